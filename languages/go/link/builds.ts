/**
 * Build constraints, which decide among declarations of one name in several files of a package.
 *
 * Every file is indexed, so `lock` may be in both `lock_unix.go` and `lock_windows.go`. A use means the one that is
 * built together with its own file: a call in `db_windows.go` takes the second. A file that many builds hold is taken
 * to be in the one nearest to linux/amd64, so a call in `db.go` takes the first.
 */
import { baseNameOf } from "../../facts/keys.ts";
import type { Decl } from "../../facts/model.ts";
import { constraintOf } from "../vocabulary.ts";

const wordsIn = (text: string): string[] => text.match(/[\w.]+/g) ?? [];

const SYSTEMS = wordsIn(
  "linux windows darwin freebsd openbsd netbsd dragonfly solaris illumos aix android ios plan9 js wasip1 zos",
);
const PROCESSORS = wordsIn("amd64 arm64 386 arm wasm riscv64 ppc64 ppc64le s390x mips mipsle mips64 mips64le loong64");
const NOT_UNIX = ["windows", "plan9", "js", "wasip1", "zos"];

/** The `//go:build` line of a declaration's file, joined with what the file's name demands. */
function conditionOf(decl: Decl): string {
  const stem = baseNameOf(decl.file.path).replace(/(_test)?\.go$/i, "");
  const words = stem.split("_").slice(1);
  const processor = PROCESSORS.includes(words.at(-1)!) ? words.pop() : undefined;
  const system = SYSTEMS.includes(words.at(-1)!) ? words.pop() : undefined;
  return [constraintOf(decl), system, processor].flatMap((part) => (part ? `(${part})` : [])).join("&&");
}

export const isConstrained = (decl: Decl): boolean => conditionOf(decl) !== "";

const releaseOf = (tag: string): number => Number(/^go1\.(\d+)$/.exec(tag)?.[1]);

function holds(condition: string, tags: readonly string[], release: number = Infinity): boolean {
  const tokens = condition.match(/[\w.]+|&&|\|\||[!()]/g) ?? [];
  let at = 0;
  const take = (token: string): boolean => tokens[at] === token && ++at > 0;
  const either = (): boolean => {
    let result = both();
    while (take("||")) result = both() || result;
    return result;
  };
  const both = (): boolean => {
    let result = single();
    while (take("&&")) result = single() && result;
    return result;
  };
  const single = (): boolean => {
    if (take("!")) return !single();
    if (!take("(")) return tags.includes(tokens[at++] ?? "") || releaseOf(tokens[at - 1] ?? "") <= release;
    const result = either();
    take(")");
    return result;
  };
  return tokens.length === 0 || either();
}

const platform = (system: string, processor: string): string[] =>
  NOT_UNIX.includes(system) ? [system, processor, "gc"] : [system, processor, "gc", "unix"];

/** The tags of the build nearest to linux/amd64 that includes a declaration's file. */
function buildWith(decl: Decl): string[] {
  const condition = conditionOf(decl);
  const words = [...new Set(wordsIn(condition))];
  const custom = words.filter((word) => !SYSTEMS.includes(word) && !PROCESSORS.includes(word) && word !== "unix");
  const mentioned = (all: string[]): string[] => all.filter((word, i) => i < 3 || words.includes(word));
  for (const extra of [["cgo"], [], ...custom.map((word) => [word, "cgo"]), custom]) {
    for (const system of mentioned(SYSTEMS)) {
      for (const processor of mentioned(PROCESSORS)) {
        const tags = [...platform(system, processor), ...extra];
        if (holds(condition, tags)) return tags;
      }
    }
  }
  return platform("linux", "amd64");
}

const DEFAULT_BUILD = [...platform("linux", "amd64"), "cgo"];

/** Of several namesakes, the one that is built together with `user`; undefined if that leaves none or many. */
export function builtWith(user: Decl | undefined, namesakes: readonly Decl[]): Decl | undefined {
  if (namesakes.length <= 1) return namesakes[0];
  const tags = user ? buildWith(user) : DEFAULT_BUILD;
  const releases = namesakes.flatMap((decl) => conditionOf(decl).match(/go1\.\d+/g) ?? []).map(releaseOf);
  // Where files differ by the release of Go, the newest release that has one counts.
  const candidates = [Infinity, ...releases.sort((a, b) => b - a)].map((release) =>
    namesakes.filter((decl) => holds(conditionOf(decl), tags, release)),
  );
  const built = candidates.find((decls) => decls.length > 0) ?? [];
  return built.find(({ file }) => file === user?.file) ?? (built.length === 1 ? built[0] : undefined);
}
