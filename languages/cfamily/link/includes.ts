/** Finds included files without knowing the include path. */
import { baseNameOf, folderOf } from "../../facts/keys.ts";
import { NONE, type Decl, type Outline } from "../../facts/model.ts";
import { nearestPaths, sharedFolders } from "../../evaluator/foreign.ts";
import { fromFolder } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { external, staticOf, type Maybe } from "../../evaluator/values.ts";
import { bestOf } from "../../common/ranking.ts";
import { INCLUDES, UNIT } from "../vocabulary.ts";
import { isForOtherPlatform } from "./preference.ts";
import { isStandardHeader } from "./standard.ts";

/** Of more headers than this that an include may equally mean, none is taken. */
const MOST_ALTERNATIVES = 8;

/**
 * The files that an include may mean: the one beside the includer, or else the nearest whose paths end that way.
 * None if it lies outside the project; `undefined` if there is no telling.
 */
function findIncluded(cx: Linker, from: string, specifier: string): readonly Decl[] | undefined {
  if (specifier.startsWith(UNIT)) return cx.index.published(specifier, (paths) => nearestPaths(from, paths));
  const isAngled = specifier.startsWith("<");
  const written = fromFolder("", specifier.slice(Number(isAngled)));
  const beside = isAngled ? undefined : cx.index.file(fromFolder(folderOf(from), written));
  if (beside) return [beside];
  if (isStandardHeader(written)) return NONE;
  const tail = `/${written.replace(/^(\.\.\/)+/, "")}`;
  const paths = cx.index.filesNamed(baseNameOf(tail)).filter((path) => path !== from && `/${path}`.endsWith(tail));
  const isRemote = paths.length > 1 && isForOtherPlatform(from);
  const best = bestOf(paths, [
    (path) => isRemote || !isForOtherPlatform(path),
    (path) => sharedFolders(from, path.slice(0, -tail.length + 1)),
    (path) => /(^|\/)(inc|include|src)$|^$/.test(path.slice(0, -tail.length)),
  ]);
  return best.length > MOST_ALTERNATIVES ? undefined : best.map((path) => cx.index.file(path)!);
}

export const includedFiles = (cx: Linker, from: Outline, specifier: string): readonly Decl[] | undefined =>
  cx.memo.cachedIn(from.root, INCLUDES, specifier, () => findIncluded(cx, from.path, specifier));

export function resolveInclude(cx: Linker, from: Outline, specifier: string): Maybe {
  const files = includedFiles(cx, from, specifier);
  if (files?.length !== 0) return files?.length === 1 ? staticOf(files[0]!) : undefined;
  return specifier.startsWith("<") || specifier.startsWith(`${UNIT}std`) || isStandardHeader(specifier)
    ? external(specifier)
    : undefined;
}
