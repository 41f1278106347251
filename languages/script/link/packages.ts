/** The project's own packages: which one a name means, and which files its package.json offers. */
import picomatch from "picomatch";
import { folderOf, inFolder } from "../../facts/keys.ts";
import { nearestPaths } from "../../evaluator/foreign.ts";
import { fromFolder, upward } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { DENO_FILES, denoIn } from "./deno.ts";
import { asObject, matchPattern, readJson, stringsIn, type Json, type Match } from "./manifests.ts";

export const packageIn = (cx: Linker, folder: string): Json | undefined =>
  readJson(cx, inFolder(folder, "package.json"));

/** What package.json and deno.json say of the package in a folder. They spell its name and its exports alike. */
export const manifestIn = (cx: Linker, folder: string): Json =>
  cx.memo.cachedIn(cx.project, "manifest", folder, () => {
    const { name, exports } = denoIn(cx, folder) ?? {};
    return { name, exports, ...packageIn(cx, folder) };
  })!;

/** `@a/b/c` is the subpath `./c` of the package `@a/b`. */
export function splitSpecifier(specifier: string): { name: string; subpath: string } {
  const name = /^(@[^/]*\/)?[^/]*/.exec(specifier)![0];
  return { name, subpath: `.${specifier.slice(name.length)}` };
}

/** The globs of the workspace that has its root in a folder, for npm, Yarn, Lerna, pnpm and Deno. */
function workspaceGlobs(cx: Linker, folder: string): string[] {
  const workspaces = packageIn(cx, folder)?.workspaces;
  const ofDeno = denoIn(cx, folder)?.workspace;
  const yaml = cx.index.manifest(inFolder(folder, "pnpm-workspace.yaml")) ?? "";
  const listed = /^packages:((?:.*\n(?=[\s#-]))*.*)/m.exec(yaml)?.[1]?.replace(/#.*/g, "") ?? "";
  return [
    ...stringsIn(asObject(workspaces).packages ?? workspaces),
    ...stringsIn(asObject(ofDeno).members ?? ofDeno),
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
  const manifests = ["package.json", ...DENO_FILES].flatMap((name) => cx.index.manifestsNamed(name));
  for (const folder of manifests.map(folderOf)) {
    const [name] = isListed(folder) && !isExcluded(folder) ? stringsIn(manifestIn(cx, folder).name) : [];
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

export const dependsOn = (cx: Linker, folder: string, name: string): boolean =>
  DEPENDENCY_LISTS.some((list) => Object.hasOwn(asObject(packageIn(cx, folder)?.[list]), name));

/**
 * The folder of the package that a name means in another folder: a package around that folder, one that it depends on
 * by path, or one of the same workspace. A package that merely has the name is not enough.
 */
export function packageNamed(cx: Linker, from: string, written: string): string | undefined {
  let [name, isOfWorkspace] = [written, false];
  for (const folder of upward(from)) {
    const manifest = manifestIn(cx, folder);
    const [version = ""] = DEPENDENCY_LISTS.flatMap((list) => stringsIn(asObject(manifest[list])[name]));
    // Without `exports`, a package that depends on its own name gets an earlier release of itself.
    if (manifest.name === name && (manifest.exports || version === "")) return folder;
    const path = /^(?:(?:file|link|portal):|(?:workspace:)?(?=\.\.?\/))(.+)/.exec(version)?.[1];
    if (path !== undefined) return fromFolder(folder, path);
    if (version.startsWith("npm:") && !isOfWorkspace) return undefined;
    isOfWorkspace ||= version.startsWith("workspace:");
    name = /^workspace:(@?[^@]+)@/.exec(version)?.[1] ?? name;
    const member = cx.memo.cachedIn(cx.project, "workspaces", folder, () => workspaceMembers(cx, folder))!.get(name);
    if (member !== undefined) return member;
  }
  // Some tools list the members of a workspace in files of their own.
  return isOfWorkspace ? nearestNamed(cx, from, name) : undefined;
}

/** An entry of `exports` or `imports`, with what the `*` of its key stands for. */
export type Entry = Match | undefined;

/** Of two patterns with one prefix, Node takes the longer. */
export const entryIn = (table: Json, key: string): Entry =>
  matchPattern(
    table,
    key,
    Object.keys(table).sort((a, b) => b.length - a.length),
  );

/** The entry of `exports` for a subpath such as `.` or `./extra`. */
export function entryOf({ exports }: Json, subpath: string): Entry {
  const bySubpath = Object.keys(asObject(exports)).some((key) => key.startsWith("."));
  return entryIn(bySubpath ? asObject(exports) : { ".": exports ?? undefined }, subpath);
}

/** The targets of an entry under the conditions that hold, in the order in which they are written. `null` bars the way. */
export function targetsUnder(match: Entry, holds: (condition: string) => boolean): (string | null)[] {
  const targetsIn = (entry: unknown): (string | null)[] => {
    if (entry === null) return [null];
    if (typeof entry !== "object") return stringsIn(entry).map((target) => target.split("*").join(match!.star));
    if (Array.isArray(entry)) return entry.filter((each) => each !== null).flatMap(targetsIn);
    return Object.entries(entry).flatMap(([key, inner]) => (key === "default" || holds(key) ? targetsIn(inner) : []));
  };
  return targetsIn(match?.entry);
}

export const ENTRY_KEYS = ["source", "types", "typings", "main", "module"];

/** What a package offers under a subpath apart from `exports`. */
export function plainFiles(manifest: Json, subpath: string): string[] {
  if (subpath === ".") return [...ENTRY_KEYS.flatMap((key) => stringsIn(manifest[key])), "index"];
  const typed = matchPattern(asObject(Object.values(asObject(manifest.typesVersions))[0]), subpath.slice(2));
  return [subpath, ...stringsIn(targetsUnder(typed, () => true))];
}

/** The files that a package offers under a subpath to anyone, as written in its manifest. */
export const entryFiles = (manifest: Json, subpath: string): string[] => [
  ...stringsIn(targetsUnder(entryOf(manifest, subpath), () => true)),
  ...(subpath === "." || !manifest.exports ? plainFiles(manifest, subpath) : []),
];
