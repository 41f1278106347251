/** Follows the paths that imports and manifests spell. */
import { baseNameOf, folderOf, inFolder } from "../facts/keys.ts";

/** Where a relative path leads from a folder, in the form that the index uses. Outside the project it begins with `..`. */
export function fromFolder(folder: string, path: string): string {
  let reached = folder;
  for (const step of path.replaceAll("\\", "/").split("/")) {
    if (step === ".." && reached !== "" && baseNameOf(reached) !== "..") reached = folderOf(reached);
    else if (step !== ".") reached = inFolder(reached, step);
  }
  return reached;
}

/** The part of a path below one of its folders. */
export const below = (folder: string, path: string): string => (folder === "" ? path : path.slice(folder.length + 1));

/** A folder and those above it, nearest first, down to the project's root. */
export function upward(folder: string): string[] {
  const folders = [folder];
  while (folder !== "") folders.push((folder = folderOf(folder)));
  return folders;
}
