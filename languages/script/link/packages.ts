/** The project's own packages: which one a name means, and which files its package.json offers. */
import picomatch from "picomatch";
import { folderOf, inFolder } from "../../facts/keys.ts";
import { nearestPaths } from "../../evaluator/foreign.ts";
import { fromFolder, upward } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { asObject, matchPattern, readJson, stringsIn, type Json } from "./manifests.ts";

export const packageIn = (cx: Linker, folder: string): Json | undefined =>
  readJson(cx, inFolder(folder, "package.json"));

/** `@a/b/c` is the subpath `./c` of the package `@a/b`. */
export function splitSpecifier(specifier: string): { name: string; subpath: string } {
  const name = /^(@[^/]*\/)?[^/]*/.exec(specifier)![0];
  return { name, subpath: `.${specifier.slice(name.length)}` };
}

/** The globs of the workspace that has its root in a folder, for npm, Yarn, Lerna and pnpm. */
function workspaceGlobs(cx: Linker, folder: string): string[] {
  const workspaces = packageIn(cx, folder)?.workspaces;
  const yaml = cx.index.manifest(inFolder(folder, "pnpm-workspace.yaml")) ?? "";
  const listed = /^packages:((?:.*\n(?=[\s#-]))*.*)/m.exec(yaml)?.[1]?.replace(/#.*/g, "") ?? "";
  return [
    ...stringsIn(asObject(workspaces).packages ?? workspaces),
    ...stringsIn(readJson(cx, inFolder(folder, "lerna.json"))?.packages),
    ...(listed.match(/[^\s"',[\]-][^\s"',[\]]*/g) ?? []),
  ];
}

/** The packages of the workspace that has its root in a folder: the folder of each, by its name. */
function workspaceMembers(cx: Linker, root: string): ReadonlyMap<string, string> {
  const members = new Map<string, string>();
  const globs = workspaceGlobs(cx, root);
  if (globs.length === 0) return members;
  const matcherOf = (chosen: readonly string[]): ((folder: string) => boolean) => {
    const patterns = chosen.map((glob) => fromFolder(root, glob.replace(/^!/, "")));
    const matches = picomatch(patterns.filter(Boolean));
    return (folder) => patterns.includes(folder) || matches(folder);
  };
  const isListed = matcherOf(globs.filter((glob) => glob[0] !== "!"));
  const isExcluded = matcherOf(globs.filter((glob) => glob[0] === "!"));
  for (const folder of cx.index.manifestsNamed("package.json").map(folderOf)) {
    const [name] = isListed(folder) && !isExcluded(folder) ? stringsIn(packageIn(cx, folder)?.name) : [];
    if (name !== undefined && !members.has(name)) members.set(name, folder);
  }
  return members;
}

/** The nearest package of a name. It takes a look at every package.json in the tree. */
function nearestNamed(cx: Linker, from: string, name: string): string | undefined {
  const manifests = cx.memo.cachedIn(cx.project, "packages named", name, () =>
    cx.index.manifestsNamed("package.json").filter((path) => readJson(cx, path)?.name === name),
  )!;
  return nearestPaths(`${from}/`, manifests).map(folderOf)[0];
}

export const DEPENDENCY_LISTS = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

/**
 * The folder of the package that a name means in another folder: a package around that folder, one that it depends on
 * by path, or one of the same workspace. A package that merely has the name is not enough.
 */
export function packageFolder(cx: Linker, from: string, name: string): string | undefined {
  let isOfWorkspace = false;
  for (const folder of upward(from)) {
    const manifest = packageIn(cx, folder) ?? {};
    if (manifest.name === name) return folder;
    const [version = ""] = DEPENDENCY_LISTS.flatMap((list) => stringsIn(asObject(manifest[list])[name]));
    const path = /^(?:file|link|portal):(.+)/.exec(version)?.[1];
    if (path !== undefined) return fromFolder(folder, path);
    isOfWorkspace ||= version.startsWith("workspace:");
    const member = cx.memo.cachedIn(cx.project, "workspaces", folder, () => workspaceMembers(cx, folder))!.get(name);
    if (member !== undefined) return member;
  }
  // Some tools list the members of a workspace in files of their own.
  return isOfWorkspace ? nearestNamed(cx, from, name) : undefined;
}

/** Every path in an entry of `exports` or `imports`, under whatever conditions. */
const targetsIn = (entry: unknown): string[] =>
  typeof entry === "object" && entry !== null ? Object.values(entry).flatMap(targetsIn) : stringsIn(entry);

export function mappedTargets(table: Json, key: string): string[] {
  const match = matchPattern(table, key);
  return targetsIn(match?.entry).map((target) => target.split("*").join(match!.star));
}

export const ENTRY_KEYS = ["source", "types", "typings", "module", "main"];

/** The files that a package offers under a subpath such as `.` or `./extra`, as written in its manifest. */
export function entryFiles(manifest: Json, subpath: string): string[] {
  const { exports } = manifest;
  const bySubpath = Object.keys(asObject(exports)).some((key) => key.startsWith("."));
  const exported = mappedTargets(bySubpath ? asObject(exports) : { ".": exports }, subpath);
  if (subpath !== ".") return exports ? exported : [subpath];
  return [...exported, ...ENTRY_KEYS.flatMap((key) => stringsIn(manifest[key])), "index"];
}
