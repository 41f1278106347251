/**
 * Impls, traits and macros are published by their bare names, which unrelated projects in one tree share. So each file
 * looks only in the folder that holds all that it can be built with.
 */
import { folderOf, inFolder, isWithin } from "../../facts/keys.ts";
import { PRELUDE_FOLDER, type Decl, type Outline } from "../../facts/model.ts";
import { upward } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { MANIFEST, cratesVisibleTo, packageOf, type CargoPackage } from "./cargo.ts";
import { UPWARD_MODULES } from "../vocabulary.ts";
import { fileOf } from "./modules.ts";

function within(folder: string, paths: readonly string[]): readonly string[] {
  if (folder === "") return paths;
  const prefix = `${folder}/`;
  return paths.filter((path) => path.startsWith(prefix) || path.startsWith(PRELUDE_FOLDER));
}

export const publishedInRegion = (cx: Linker, key: string): readonly Decl[] =>
  cx.index.published(key, (paths) => within(cx.region, paths));

export const isPublishedInRegion = (cx: Linker, key: string): boolean =>
  cx.index.published(key, (paths) => within(cx.region, paths).slice(0, 1)).length > 0;

/** The highest folder, from this one up, that has a manifest. */
const outermost = (cx: Linker, folder: string): string =>
  upward(folder).findLast((each) => cx.index.manifest(inFolder(each, MANIFEST)) !== undefined) ?? folder;

/** The nearest folder, from this one up, that holds a path too. */
const widened = (folder: string, path: string): string =>
  isWithin(path, folder) ? folder : widened(folderOf(folder), path);

function regionOfPackage(cx: Linker, first: CargoPackage): string {
  let region = outermost(cx, first.folder);
  if (region === "") return region;
  const packages = new Set([first]);
  for (const each of packages) {
    for (const { root } of each.listed) region = widened(region, root);
    for (const crate of cratesVisibleTo(cx, each).values()) {
      const dependency = crate && packageOf(cx, crate.root);
      if (crate) region = widened(region, crate.root);
      if (dependency) packages.add(dependency);
    }
  }
  for (const declaration of cx.index.published(UPWARD_MODULES, (paths) => within(region, paths)))
    region = widened(region, fileOf(cx, declaration)?.file.path ?? region);
  return region;
}

/** A file's workspace, widened to hold what its package takes from elsewhere by a `path`. */
export function regionOf(cx: Linker, { path }: Outline): string {
  const owner = packageOf(cx, path);
  return owner ? cx.memo.cachedIn(cx.project, "regions", owner.folder, () => regionOfPackage(cx, owner))! : "";
}
