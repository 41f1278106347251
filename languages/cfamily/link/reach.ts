/**
 * Any file may be linked with any other, but a tree of many programs, or with copies of one library, defines a common name
 * over and over. The paths alone tell which of those files are worth loading.
 */
import { baseNameOf, folderOf, isWithin } from "../../facts/keys.ts";
import type { Decl, Outline } from "../../facts/model.ts";
import { sharedFolders } from "../../evaluator/foreign.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { isForOtherPlatform } from "./preference.ts";

/** Among more files than this, all equally near, there is no telling which is meant. */
const MOST_PUBLISHERS = 64;

/** How many folders down a file's own part of the tree begins: the largest that holds no other file of its name. */
function depthOfHome(cx: Linker, { root, path }: Outline): number {
  return cx.memo.cached(root, "#home", () => {
    // A twin for another platform, or in a folder above, belongs to the same program.
    const namesakes = cx.index
      .filesNamed(baseNameOf(path))
      .filter((other) => !isWithin(path, folderOf(other)) && isForOtherPlatform(other) === isForOtherPlatform(path));
    return namesakes.reduce((depth, other) => Math.max(depth, sharedFolders(path, other) + 1), 0);
  })!;
}

/** The paths in a file's own part of the tree. That is widened until it has some, and narrowed while it has too many. */
function inReach(cx: Linker, from: Outline, paths: readonly string[]): readonly string[] {
  if (paths.length === 1) return paths;
  const depths = paths.map((path) => sharedFolders(from.path, path));
  const nearest = depths.reduce((a, b) => Math.max(a, b));
  for (let depth = Math.min(nearest, depthOfHome(cx, from)); depth <= nearest; depth++) {
    const near = paths.filter((_, i) => depths[i]! >= depth);
    if (near.length <= MOST_PUBLISHERS) return near;
  }
  return paths.filter((path) => path === from.path);
}

/** What the files that are likely to be built with one have published under a key. */
export const publishedInReach = (cx: Linker, from: Outline, key: string): readonly Decl[] =>
  cx.index.published(key, (paths) => inReach(cx, from, paths));
