import { lstatSync, statSync } from "node:fs";
import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { readText } from "../../project/decode.ts";
import { unlessThrown } from "../../project/failures.ts";
import { mayRead } from "../../project/ownership.ts";
import { folderPrefixOf, withContents } from "../../project/patterns.ts";
import { BrainError } from "../../schema/errors.ts";

export interface IgnoreFiles {
  /** Reads the ignore file at this project path. A folder's file must be added before its contents are tested. */
  add(path: string): void;
  /** Takes the rules of a folder, which is empty or ends in `/`, as text. */
  addRules(folder: string, rules: string): void;
  /** A folder's path ends in `/`. */
  ignores(path: string): boolean;
}

/** Files in the syntax of `.gitignore`. The one nearest to a path has the last word. */
export function createIgnoreFiles(root: string, ignorecase = false): IgnoreFiles {
  const rulesByFolder = new Map<string, Ignore>();
  const decide = (path: string, folder: string): boolean => {
    const verdict = rulesByFolder.get(folder)?.test(path.slice(folder.length));
    if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
    return folder !== "" && decide(path, folderPrefixOf(folder));
  };
  const ignores = withContents((path) => decide(path, folderPrefixOf(path)));
  const addRules = (folder: string, rules: string): void =>
    void rulesByFolder.set(folder, ignore({ ignorecase, allowRelativePaths: true }).add(rules));
  return {
    addRules,
    add(path) {
      const file = join(root, path);
      // Git follows no link to its rules, and reading a pipe or a device would never end.
      if (!unlessThrown(() => (path.endsWith(".gitignore") ? lstatSync : statSync)(file).isFile())) return;
      if (!mayRead(root, file)) {
        const cause = `${path} is a link that came with the project and leads out of it, so it is not read`;
        throw new BrainError("CONFIG_INVALID", `${cause}: put a copy in its place.`);
      }
      const rules = unlessThrown(() => readText(file));
      // Git passes over rules that it cannot read. To pass over brain's own would publish what they hide.
      if (rules === undefined && !path.endsWith(".gitignore")) {
        const cause = `${path} cannot be read, so the files that it hides are not known`;
        throw new BrainError("CONFIG_INVALID", `${cause}: check its permissions and its encoding.`);
      }
      addRules(folderPrefixOf(path), rules ?? "");
    },
    ignores: (path) => rulesByFolder.size > 0 && ignores(path),
  };
}
