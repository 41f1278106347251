/** The project's own packages: which one a name means, and which files its package.json offers. */
import picomatch from "picomatch";
import { folderOf, inFolder } from "../../../facts/keys.ts";
import { addTo } from "../../../facts/model.ts";
import { fromFolder, upward } from "../../../link/paths.ts";
import type { Linker } from "../../../link/policy.ts";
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

function isWorkspaceMember(cx: Linker, root: string, folder: string): boolean {
  const matches = (glob: string): boolean => {
    const pattern = fromFolder(root, glob);
    return pattern === folder || (pattern !== "" && picomatch.isMatch(folder, pattern));
  };
  const globs = workspaceGlobs(cx, root);
  return (
    globs.some((glob) => glob[0] !== "!" && matches(glob)) &&
    !globs.some((glob) => glob[0] === "!" && matches(glob.slice(1)))
  );
}

function foldersByName(cx: Linker): Map<string, string[]> | undefined {
  return cx.memo.cached(cx.project, "packages", () => {
    const folders = new Map<string, string[]>();
    for (const folder of cx.index.manifestsNamed("package.json").map(folderOf))
      for (const name of stringsIn(packageIn(cx, folder)?.name)) addTo(folders, name, folder);
    return folders;
  });
}

const DEPENDENCY_LISTS = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

/**
 * The folder of the package that a name means in another folder: a package around that folder, one that it depends on
 * by path, or one of the same workspace. A package that merely has the name is not enough.
 */
export function packageFolder(cx: Linker, from: string, name: string): string | undefined {
  for (const folder of upward(from)) {
    const manifest = packageIn(cx, folder) ?? {};
    if (manifest.name === name) return folder;
    const [version = ""] = DEPENDENCY_LISTS.flatMap((list) => stringsIn(asObject(manifest[list])[name]));
    const path = /^(?:file|link|portal):(.+)/.exec(version)?.[1];
    if (path !== undefined) return fromFolder(folder, path);
    const member = foldersByName(cx)
      ?.get(name)
      ?.find((each) => version.startsWith("workspace:") || isWorkspaceMember(cx, folder, each));
    if (member !== undefined) return member;
  }
  return undefined;
}

/** Every path in an entry of `exports` or `imports`, under whatever conditions. */
const targetsIn = (entry: unknown): string[] =>
  typeof entry === "object" && entry !== null ? Object.values(entry).flatMap(targetsIn) : stringsIn(entry);

export function mappedTargets(table: Json, key: string): string[] {
  const match = matchPattern(table, key);
  return targetsIn(match?.entry).map((target) => target.split("*").join(match!.star));
}

/** The files that a package offers under a subpath such as `.` or `./extra`, as written in its manifest. */
export function entryFiles(manifest: Json, subpath: string): string[] {
  const { exports } = manifest;
  const bySubpath = Object.keys(asObject(exports)).some((key) => key.startsWith("."));
  const exported = mappedTargets(bySubpath ? asObject(exports) : { ".": exports }, subpath);
  if (subpath !== ".") return exports ? exported : [subpath];
  return [
    ...exported,
    ...["source", "types", "typings", "module", "main"].flatMap((key) => stringsIn(manifest[key])),
    "index",
  ];
}
