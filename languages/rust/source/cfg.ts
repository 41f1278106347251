/**
 * `cfg` predicates. Code for every configuration is indexed; where one name is defined for several, the linker takes the
 * definition for the first of these typical builds that has one. A set of builds is a bit mask.
 */
import { type Decl } from "../../facts/model.ts";
import { absenceFlags } from "../vocabulary.ts";

const X86_64 = "target_arch=x86_64 target_pointer_width=64 target_endian=little target_has_atomic debug_assertions";
const LINUX = `unix target_family=unix target_os=linux target_env=gnu panic=unwind ${X86_64}`;

/** A bare key holds for each of its values, so `feature` turns all features on. */
const BUILDS = [
  `${LINUX} feature`,
  `${LINUX} feature test`,
  LINUX,
  `windows target_family=windows target_os=windows target_env=msvc feature ${X86_64}`,
  `unix target_family=unix target_os=macos target_vendor=apple feature ${X86_64}`,
  "target_family=wasm target_arch=wasm32 target_pointer_width=32 feature",
];

const BUILDS_WITH = new Map<string, number>();
BUILDS.forEach((options, i) => {
  for (const option of options.split(" ")) BUILDS_WITH.set(option, (BUILDS_WITH.get(option) ?? 0) | (1 << i));
});

export const ALL_BUILDS = (1 << BUILDS.length) - 1;

/** The first of the flags that a declaration has for the builds that leave it out. */
const ABSENT = absenceFlags(BUILDS.length)[0]!;

export const flagsForBuilds = (builds: number): number => (ALL_BUILDS & ~builds) * ABSENT;

/** The builds that a declaration's own attributes allow. */
export const ownBuilds = (decl: Decl): number => ALL_BUILDS & ~(decl.flags / ABSENT);

/** The first of a set of builds, as a set; for the empty set, something after all others. */
export const firstBuild = (builds: number): number => builds & -builds || ALL_BUILDS + 1;

const TERM = /(\w+)\s*(?:=\s*"([^"]*)"|(\())?|\)/g;

/** The set of the contexts in which a predicate holds, given that set for each option. */
function evaluate(predicate: string, all: number, ofOption: (key: string, value: string) => number): number {
  const open = [{ operator: "all", result: all }];
  TERM.lastIndex = 0;
  for (let term = TERM.exec(predicate); term; term = TERM.exec(predicate)) {
    const { 0: token, 1: key, 2: value, 3: bracket } = term;
    if (bracket) {
      open.push({ operator: key!, result: key === "any" ? 0 : all });
      continue;
    }
    const closed = token === ")" && open.length > 1 ? open.pop()! : undefined;
    const operand = closed ? closed.result ^ (closed.operator === "not" ? all : 0) : ofOption(key ?? "", value ?? "");
    const top = open.at(-1)!;
    top.result = top.operator === "any" ? top.result | operand : top.result & operand;
  }
  return open[0]!.result;
}

export const buildsWhere = (predicate: string): number =>
  evaluate(predicate, ALL_BUILDS, (key, value) => BUILDS_WITH.get(key) ?? BUILDS_WITH.get(`${key}=${value}`) ?? 0);

/** Whether a predicate asks for `test`, and fails without it, be the other options all on or all off. */
export const requiresTest = (predicate: string): boolean =>
  /(?<!not\(|")\btest\b(?!["-])/.test(predicate) && evaluate(predicate, 0b11, (key) => Number(key !== "test")) === 0;

/** The features that a predicate names, other than to rule them out. */
export function featuresIn(predicate: string): string[] {
  const positive = predicate.replace(/\bnot\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)/g, "");
  return [...positive.matchAll(/\bfeature\s*=\s*"([^"]*)"/g)].map((match) => match[1]!);
}
