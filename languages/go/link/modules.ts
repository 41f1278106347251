/** The project's modules, as `go.mod`, `go.work` and their `replace` directives describe them. */
import { folderOf, inFolder, isWithin } from "../../facts/keys.ts";
import { addTo } from "../../facts/model.ts";
import { nearestPaths } from "../../evaluator/foreign.ts";
import { fromFolder, upward } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { firstOf } from "../../evaluator/values.ts";

const MANIFESTS = ["go.work", "go.mod"];

export const MODULE_LINE = /^[^\S\n]*module\b\s*\(?\s*(\S+)/m;

/** Quotes go too. */
export const withoutComments = (text: string): string => text.replace(/\/\/.*|["`]/g, "");

/** What the manifests of one folder say. */
interface GoMod {
  readonly folder: string;
  readonly modulePath: string | undefined;
  /** The folder that stands in for each module path. */
  readonly replacements: ReadonlyMap<string, string>;
  readonly requirements: readonly string[];
  /** The folders of a workspace. */
  readonly uses: readonly string[];
}

function manifestIn(cx: Linker, folder: string): GoMod | undefined {
  return cx.memo.cachedIn(cx.project, "manifests", folder, () => {
    const texts = MANIFESTS.flatMap((name) => cx.index.manifest(inFolder(folder, name)) ?? []);
    if (texts.length === 0) return undefined;
    const lines = withoutComments(texts.join("\n"));
    const matches = (pattern: RegExp): string[][] => [...lines.matchAll(pattern)].map((match) => match.slice(1));
    const replaced = matches(/^[^\S\n]*(?:replace\s+)?(\S+)(?: +v\S+)?\s*=>\s*(\.\S*)/gm);
    return {
      folder,
      modulePath: MODULE_LINE.exec(lines)?.[1],
      // Of two for one path the workspace's counts, which comes first.
      replacements: new Map(replaced.reverse().map(([path, target]) => [path!, fromFolder(folder, target!)])),
      requirements: matches(/^[^\S\n]*(?:require\s+)?(\S+)[ \t]+v\d/gm).flat(),
      uses: matches(/^[^\S\n]*(?:use\s+)?(\.\S*)/gm).map(([target]) => fromFolder(folder, target!)),
    };
  });
}

/** The manifests that govern a folder, nearest first. */
export const manifestsAbove = (cx: Linker, folder: string): GoMod[] =>
  cx.memo.cachedIn(cx.project, "manifests above", folder, () =>
    upward(folder).flatMap((each) => manifestIn(cx, each) ?? []),
  )!;

const allManifests = (cx: Linker): GoMod[] =>
  [...new Set(MANIFESTS.flatMap((name) => cx.index.manifestsNamed(name)).map(folderOf))].flatMap(
    (folder) => manifestIn(cx, folder) ?? [],
  );

/** For each module path, the `go.mod` files that declare it. */
export const modulesByPath = (cx: Linker): ReadonlyMap<string, readonly string[]> =>
  cx.memo.cached(cx.project, "modules", () => {
    const modules = new Map<string, string[]>();
    for (const { modulePath, folder } of allManifests(cx))
      if (modulePath !== undefined) addTo(modules, modulePath, inFolder(folder, "go.mod"));
    return modules;
  })!;

/** The folder that a module path means in another folder. Of several copies of a module, it is the nearest. */
export function moduleFolder(cx: Linker, from: string, path: string): string | undefined {
  const stated = firstOf(manifestsAbove(cx, from), ({ replacements, modulePath, folder }) =>
    modulePath === path ? folder : replacements.get(path),
  );
  const copies = modulesByPath(cx).get(path);
  return cx.index.provided(from, path) ?? stated ?? (copies && folderOf(nearestPaths(`${from}/`, copies)[0]!));
}

export const outermost = (cx: Linker, folder: string): string | undefined => manifestsAbove(cx, folder).at(-1)?.folder;

/** For each outermost module or workspace, the others that it depends on, or that depend on it. */
function dependencies(cx: Linker): ReadonlyMap<string, readonly string[]> {
  const linked = new Map<string, string[]>();
  for (const { folder, requirements, replacements, uses } of allManifests(cx)) {
    const required = requirements.flatMap((path) => moduleFolder(cx, folder, path) ?? []);
    const own = outermost(cx, folder)!;
    for (const target of [...required, ...replacements.values(), ...uses]) {
      const other = outermost(cx, target) ?? target;
      if (other === own) continue;
      addTo(linked, own, other);
      addTo(linked, other, own);
    }
  }
  return linked;
}

/** Of some paths, those that can be built into one program with the code in a folder. */
export function buildableWith(cx: Linker, folder: string, paths: readonly string[]): readonly string[] {
  const own = outermost(cx, folder) ?? "";
  if (own === "") return paths;
  const others = cx.memo.cached(cx.project, "dependencies", () => dependencies(cx))!.get(own) ?? [];
  return paths.filter((path) => isWithin(path, own) || others.some((other) => isWithin(path, other)));
}
