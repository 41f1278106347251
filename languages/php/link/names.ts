/** Finds classes, functions, constants and included files, whose names are global. */
import { preferring } from "../../../schema/group.ts";
import { nearestPaths } from "../../evaluator/foreign.ts";
import { stub } from "../../evaluator/framework.ts";
import { builtin } from "../../evaluator/names.ts";
import { fromFolder, upward } from "../../evaluator/paths.ts";
import type { Linker, ModuleName } from "../../evaluator/policy.ts";
import { external, firstOf, one, staticOf, type Maybe, type Meaning } from "../../evaluator/values.ts";
import { baseNameOf, folderOf } from "../../facts/keys.ts";
import { Flag, Space, has, type Decl, type Expr, type Outline } from "../../facts/model.ts";
import { SOME_FOLDER, globalKey, namespaceKey, namespaceName } from "../vocabulary.ts";
import { isOwnName, loads, packagesAbove } from "./composer.ts";

export const isTestCode = (decl: Decl): boolean => has(decl.file.root, Flag.Test);

/**
 * Of the files that declare one name, the one that a file gets: itself, else one that Composer would load for it, else the
 * nearest. If that leaves several, only the running program knows.
 */
function chosen(cx: Linker, from: string, name: string, paths: readonly string[]): readonly string[] {
  if (paths.length === 1) return paths;
  if (paths.includes(from)) return [from];
  const loadedBy = (owners: ReturnType<typeof packagesAbove>, path: string): boolean =>
    owners.some((owner) => loads(owner, name, path));
  const around = packagesAbove(cx, from);
  if (around.length === 0) return nearestPaths(from, paths);
  const direct = firstOf(around, (owner) => {
    const loaded = paths.filter((path) => loads(owner, name, path));
    return loaded.length > 0 ? loaded : undefined;
  });
  return nearestPaths(from, direct ?? preferring(paths, (path) => loadedBy(packagesAbove(cx, path).slice(0, 1), path)));
}

/** What the project declares under a full name. `null` if it does so in several places that a file may get. */
export function declared(cx: Linker, from: Outline, name: string, space: number): Decl | null | undefined {
  if (from.isPrelude) return undefined;
  const all = cx.index.published(globalKey(name, space), (paths) => chosen(cx, from.path, name, paths));
  // A test may put a function or a class in the place of another's, which the product never loads.
  const seen = isTestCode(from.root)
    ? all
    : space === Space.Type
      ? preferring(all, (each) => !isTestCode(each))
      : all.filter((each) => !isTestCode(each));
  return seen.some((each) => each.file !== seen[0]!.file) ? null : seen[0];
}

/** Stubs are members of their files under the same keys as the project's declarations. */
function stubbed(cx: Linker, name: string, space: number): Meaning {
  const key = globalKey(name, space);
  return builtin(cx, key) ?? firstOf(cx.frameworks, ({ stubs }) => stubs && stub(cx, stubs.file, key));
}

export const outside = (name: string): Maybe => external(name.replaceAll("\\", "."));

/** The namespace of the function or class that a call names, or of the class whose method it names. */
export function namespaceIn(name: string, call: Expr): string | undefined {
  if (call.kind !== "call" || !/^[\w.]+$/.test(name)) return undefined;
  const { callee } = call;
  const isOfClass = callee.kind === "member" && callee.object.kind !== "member";
  const own = callee.kind === "name" ? 1 : isOfClass ? 2 : Infinity;
  return name.split(".").slice(0, -own).join("\\") || undefined;
}

/** A name that the project lacks is outside it, unless it lies in one of its own namespaces. */
export function globalNamed(cx: Linker, from: Outline, name: string, space: number): Meaning {
  const own = declared(cx, from, name, space);
  if (own !== undefined) return one(own ?? undefined);
  return stubbed(cx, name, space) ?? (!from.isPrelude && isOwnName(cx, from.path, name) ? undefined : outside(name));
}

/** A namespace as the subject of an import. Its nearest file stands for it. */
export function namespaceNamed(cx: Linker, from: Outline, name: string): Maybe {
  const [file] = cx.index.published(namespaceKey(name), (paths) => nearestPaths(from.path, paths).slice(0, 1));
  return file && { kind: "package", name, file };
}

/** The file that `require` loads. A bare path is looked for from the file's folder upward, where scripts usually start. */
export function included(cx: Linker, from: Outline, specifier: string): Maybe {
  const folder = folderOf(from.path);
  if (/(^|\/)vendor\//.test(specifier) && !cx.index.file(fromFolder(folder, specifier))) return external(specifier);
  if (specifier.startsWith(SOME_FOLDER)) {
    const ending = specifier.slice(SOME_FOLDER.length);
    const fitting = cx.index.filesNamed(baseNameOf(ending)).filter((path) => `/${path}`.endsWith(ending));
    const [path, other] = nearestPaths(
      from.path,
      fitting.filter((each) => each !== from.path),
    );
    return path === undefined || other ? undefined : staticOf(cx.index.file(path)!);
  }
  const starts = specifier.startsWith("/") ? [] : specifier.startsWith(".") ? [folder] : upward(folder);
  const file = firstOf(starts, (start) => cx.index.file(fromFolder(start, specifier)));
  return file && staticOf(file);
}

/** A folder is named by its namespace, and those above it by the namespaces above, as far as they are spelled alike. */
export function modules(_cx: Linker, { path, root }: Outline): ModuleName[] {
  let parts = namespaceName.of(root).split("\\");
  const folders = upward(folderOf(path)).filter((folder, i) => folder !== "" || i === 0);
  return folders.map((folder) => {
    const name = parts.join("\\") || folder || ".";
    parts = parts.at(-1) === baseNameOf(folder) ? parts.slice(0, -1) : [];
    return { path: folder || ".", name };
  });
}
