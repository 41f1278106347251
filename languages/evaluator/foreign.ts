/** Calls between languages go through the C ABI, where a function is known by its bare name. */
import type { Decl } from "../facts/model.ts";
import type { Linker } from "./policy.ts";

/** The key under which every definition with C linkage is published, whatever its language. */
export const cAbiKey = (name: string): string => `c-abi:${name}`;

const SLASH = 0x2f;

export function sharedFolders(a: string, b: string): number {
  let shared = 0;
  for (let i = 0; i < a.length && a.charCodeAt(i) === b.charCodeAt(i); i++) if (a.charCodeAt(i) === SLASH) shared++;
  return shared;
}

/** The one declaration that is nearer to a file, in the tree of folders, than all the others. */
export function nearestTo(path: string, decls: readonly Decl[]): Decl | undefined {
  const nearness = decls.map((decl) => sharedFolders(path, decl.file.path));
  const best = nearness.reduce((a, b) => Math.max(a, b), 0);
  return nearness.indexOf(best) === nearness.lastIndexOf(best) ? decls[nearness.indexOf(best)] : undefined;
}

/** The paths that share the most folders with a file. */
export function nearestPaths(from: string, paths: readonly string[]): readonly string[] {
  const nearness = paths.map((path) => sharedFolders(from, path));
  const best = nearness.reduce((a, b) => Math.max(a, b), 0);
  return paths.filter((_, i) => nearness[i] === best);
}

/** The definition that an explicit foreign declaration in a file stands for. */
export const cAbiDefinition = (cx: Linker, name: string, from: string): Decl | undefined =>
  nearestTo(
    from,
    cx.index.published(cAbiKey(name), (paths) => nearestPaths(from, paths)),
  );
