/** What came with a clone. */
import { existsSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { entryAt } from "../schema/entry.ts";
import { tryGitSync } from "./git.ts";

/**
 * The nearest folder upward with a `.git`. Git is started there and no deeper: it would take a committed folder that
 * looks like a bare repository for the repository, while nothing named `.git` can be committed.
 */
export function checkoutOf(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return folder === dirname(folder) ? undefined : checkoutOf(dirname(folder));
}

/** Whether git tracks anything at or below these paths in `folder`. Undefined where git cannot tell. */
export function isTracked(folder: string, paths: readonly string[]): boolean | undefined {
  const checkout = checkoutOf(folder);
  const listed =
    checkout && tryGitSync(checkout, ["ls-files", "-z", ...paths.map((path) => `./${relative(checkout, path)}`)]);
  return listed === undefined ? undefined : listed !== "";
}

/** The folders that lead from the root down to `path`, and `path` itself. None if it lies outside. */
export function stepsTo(root: string, path: string): string[] {
  const parts = relative(root, path).split(sep);
  return parts[0] === ".." ? [] : parts.map((_, index) => join(root, ...parts.slice(0, index + 1)));
}

/** The first link between the project's root and `path` that may have come with the project. */
export const committedLinkOn = (root: string, path: string): string | undefined =>
  stepsTo(root, path).find((step) => entryAt(step)?.isSymbolicLink() && isTracked(dirname(step), [step]) !== false);
