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

/** Without a scheme such as `node:`, with `.` between the parts, and with `_` for `-`, as imports spell a package. */
const plain = (name: string): string =>
  name
    .replace(/^\w+:(?!:)/, "")
    .replace(/::|[\\/]/g, ".")
    .replaceAll("-", "_");

/** Whether a step leads to a package, or to a part of it. A `*` stands for any text. */
export function packageTest(pattern: string): (step: Step) => boolean {
  const parts = plain(pattern.slice(PACKAGE.length).trim()).split(/\*+/);
  const expression = new RegExp(`^${parts.map((part) => part.replace(/\W/g, "\\$&")).join(".*")}($|\\.)`);
  return ({ to, names }) => {
    // A path that is written from the file itself names no package, though it leads nowhere.
    const module = names && !to.startsWith(`${PACKAGE}.`) ? plain(to.slice(PACKAGE.length)) : undefined;
    return (
      module !== undefined &&
      [module, ...names!.map((name) => `${module}.${plain(name)}`)].some((name) => expression.test(name))
    );
  };
}
