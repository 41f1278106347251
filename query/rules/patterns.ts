/** What the patterns of a rule stand for. */
import type { Rule } from "../../project/config.ts";
import { compilePatterns } from "../../project/patterns.ts";
import { BrainError } from "../../schema/errors.ts";
import { PACKAGE, type Files, type Step } from "./steps.ts";

/** The patterns that say which files a rule is about. */
export const subjectsOf = ({ forbid, layers, acyclic }: Rule): string[] =>
  forbid?.from ?? layers?.flat() ?? acyclic ?? [];

export const exceptionsOf = ({ except = [] }: Rule): ((path: string) => boolean) => compilePatterns(except);

export const matchesNoFile = (rule: Rule, pattern: string, why: string = ""): BrainError =>
  new BrainError(
    "CONFIG_INVALID",
    `In the rule "${rule.name}", "${pattern}" matches no file of code in the graph${why}, so it could never fail; correct the pattern, or remove it.`,
  );

/** Throws if there are none. */
export function filesMatching(rule: Rule, pattern: string, files: Files): Set<string> {
  const [matches, isExcepted] = [compilePatterns([pattern]), exceptionsOf(rule)];
  const found = [...files.keys()].filter((path) => matches(path) && !isExcepted(path));
  if (found.length === 0) throw matchesNoFile(rule, pattern, rule.except ? ", outside its exceptions" : "");
  return new Set(found);
}

/** Gives a name with `/` between its parts. */
type Spelling = (name: string) => string;

/** Without a scheme such as `node:`. */
const slashed: Spelling = (name) => name.replace(/^\w+:(?!:)/, "");

/** A file inside a package is also known without its ending. */
const withoutEnding = (name: string): string => name.replace(/^((@[^/]+\/|(?!@))[^/]+\/.+)\.\w+$/, "$1");

/** With `_` for `-`, as imports spell a package. */
const dotted: Spelling = (name) => name.replace(/::|[\\.]/g, "/").replaceAll("-", "_");

/** Whether a step leads to a package, or to a part of it. A `*` stands for any text. */
export function packageTest(pattern: string, files: Files): (step: Step) => boolean {
  const testBy = (spell: Spelling): ((module: string, names: readonly string[]) => boolean) => {
    const parts = spell(pattern.slice(PACKAGE.length).trim()).split(/\*+/);
    const expression = new RegExp(`^${parts.map((part) => part.replace(/\W/g, "\\$&")).join(".*")}($|/)`);
    return (module, names) =>
      [spell(module), withoutEnding(spell(module)), ...names.map((name) => `${spell(module)}/${spell(name)}`)].some(
        (name) => expression.test(name),
      );
  };
  const [bySlashes, byDots] = [testBy(slashed), testBy(dotted)];
  return ({ path, to, names }) =>
    names !== undefined &&
    // A path that is written from the file itself names no package, though it leads nowhere.
    !to.startsWith(`${PACKAGE}.`) &&
    (files.get(path)?.slashes_packages ? bySlashes : byDots)(to.slice(PACKAGE.length), names);
}
