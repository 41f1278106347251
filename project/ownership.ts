/**
 * Tells what the user put in a project from what came with it. A repository is not trusted, so only the user's own
 * files and links may lead brain to a host, a credential or a folder outside the project.
 */
import { existsSync, lstatSync, readlinkSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { gitLists } from "./git.ts";
import { realPlace } from "./real-place.ts";
import { pathInside } from "./root.ts";
import { stepsTo } from "./tracked.ts";

/** The project path that `path` leads to; undefined if that is outside the project, or among git's own files. */
export function realPathInside(root: string, path: string): string | undefined {
  const inside = pathInside(realPlace(root), realPlace(path));
  return inside === undefined || /(^|\/)\.git(\/|$)/i.test(inside) ? undefined : inside;
}

/** An archive that was unpacked inside some other repository is untracked from top to bottom, which proves nothing. */
const isCheckout = (root: string): boolean => existsSync(join(root, ".git")) || gitLists(root, "--cached", ".");

/** Whether an existing file is provably the user's: it lies outside the project, or git tracks no step to it. */
export function isUsersOwn(root: string, file: string): boolean {
  if (pathInside(root, file) === undefined) return true;
  const link = stepsTo(root, file).find((step) => lstatSync(step).isSymbolicLink());
  // Asked at the root: a folder below could be a submodule, or be committed in the shape of a repository of its own.
  if (!isCheckout(root) || !gitLists(root, "--others", relative(root, link ?? file))) return false;
  // Each link is followed by itself, so that a committed one cannot hide behind one of the user's.
  return link === undefined || isUsersOwn(root, join(resolve(dirname(link), readlinkSync(link)), relative(link, file)));
}

/** Whether brain may read an existing file: it is in the project, or the user's own link leads to it. */
export const mayRead = (root: string, file: string): boolean =>
  realPathInside(root, file) !== undefined || isUsersOwn(root, file);
