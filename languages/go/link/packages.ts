/** Finds the package that an import path means, and the import path of a package. */
import { folderOf, inFolder } from "../../facts/keys.ts";
import type { Decl, Outline } from "../../facts/model.ts";
import { below, fromFolder, upward } from "../../evaluator/paths.ts";
import type { Linker, ModuleName } from "../../evaluator/policy.ts";
import { external, firstOf, type Maybe } from "../../evaluator/values.ts";
import { packageNameOf } from "../vocabulary.ts";
import { manifestsAbove, moduleFolder, modulesByPath } from "./modules.ts";

/** The pseudo-package of cgo is named by this and the importing file; a package of the project, by a slash and its folder. */
export const CGO = "C";

/** The file that stands for a package: the first that is neither a test nor a program beside it. */
function firstFile(cx: Linker, folder: string): Decl | undefined {
  return cx.memo.cachedIn(cx.project, "packages", folder, () => {
    const paths = cx.index.filesIn(folder).filter((path) => /(?<!_test)\.go$/i.test(path));
    const library = firstOf(paths, (path) => [cx.index.file(path)!].find((root) => packageNameOf(root) !== "main"));
    return library ?? (paths[0] === undefined ? undefined : cx.index.file(paths[0]));
  });
}

function candidateFolders(cx: Linker, from: string, specifier: string): string[] {
  if (specifier.startsWith(".")) return [fromFolder(from, specifier)];
  const prefixes = upward(specifier);
  // Without a module, a path under GOPATH ends with the package's folder.
  if (modulesByPath(cx).size === 0 && manifestsAbove(cx, from).length === 0) {
    const endings = prefixes.slice(1).map((prefix) => below(prefix, specifier));
    return specifier.includes(".") ? endings.reverse() : [];
  }
  return prefixes.flatMap((prefix) => {
    const folder = moduleFolder(cx, from, prefix);
    return folder === undefined ? [] : inFolder(folder, below(prefix, specifier));
  });
}

export function resolveImport(cx: Linker, from: Outline, specifier: string): Maybe {
  if (specifier === CGO) return { kind: "package", name: CGO + from.path, file: undefined };
  const folder = folderOf(from.path);
  return cx.memo.cachedIn(cx.project, `imports ${folder}`, specifier, (): Maybe => {
    const file = firstOf(candidateFolders(cx, folder, specifier), (candidate) => firstFile(cx, candidate));
    return file ? { kind: "package", name: `/${folderOf(file.file.path)}`, file } : external(specifier);
  });
}

/** A package is named by its import path. */
export function packageNames(cx: Linker, file: Outline): ModuleName[] {
  const folders = upward(folderOf(file.path));
  const module = manifestsAbove(cx, folders[0]!).find(({ modulePath }) => modulePath !== undefined);
  if (!module) return folders.map((folder) => ({ path: folder || ".", name: folder || "." }));
  return folders
    .slice(0, folders.indexOf(module.folder) + 1)
    .map((folder) => ({ path: folder || ".", name: inFolder(module.modulePath!, below(module.folder, folder)) }));
}
