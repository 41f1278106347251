import { folderOf } from "../facts/keys.ts";
import type { ModuleName } from "./policy.ts";

/** A module, then each folder above it, all named by their paths. */
export function foldersAbove(path: string, name: string = path.replace(/\.\w+$/, "")): ModuleName[] {
  const modules = [{ path, name }];
  for (let folder = folderOf(path); folder !== ""; folder = folderOf(folder))
    modules.push({ path: folder, name: folder });
  return modules;
}
