/**
 * Which module a file is in, and so what it sees.
 *
 * A module is a target of a `Package.swift`. Its files see each other without imports, and see what is public in the
 * modules that they import. An Xcode project keeps its targets elsewhere, so files that no package claims are *loose*:
 * they see each other, the nearest first, and are imported by the name of any folder that they lie in.
 */
import { EXAMPLE_FOLDER } from "../../../schema/folders.ts";
import { preferring } from "../../../schema/group.ts";
import { nearestPaths } from "../../evaluator/foreign.ts";
import { fromFolder, upward } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { external, type Maybe } from "../../evaluator/values.ts";
import { baseNameOf, folderOf, inFolder, isWithin } from "../../facts/keys.ts";
import { Flag, NONE, has, type Decl, type Outline } from "../../facts/model.ts";
import { MANIFEST, PACKAGE_WIDE, folderKey, globalKey, reexportKey, type PackageTarget } from "../vocabulary.ts";
import { importsOf, targetsOf, testableImportsOf } from "../vocabulary.ts";

export interface Module extends PackageTarget {
  /** As an import spells it. */
  readonly moduleName: string;
  /** The root of its `Package.swift`. */
  readonly manifest: Decl;
  readonly folders: readonly string[];
}

const USUAL_FOLDERS = ["Sources", "Source", "src", "srcs"];

const asImported = (name: string): string => name.replace(/[^\p{L}\p{N}_]/gu, "_");

function modulesIn(cx: Linker, folder: string): readonly Module[] {
  return cx.memo.cachedIn(cx.project, "package", folder, () => {
    const manifest = cx.index.file(inFolder(folder, MANIFEST));
    return (manifest ? targetsOf.of(manifest) : NONE).map((json): Module => {
      const target = JSON.parse(json) as PackageTarget;
      const { name, kind, path, sources } = target;
      const parents =
        kind === "testTarget" ? ["Tests", ...USUAL_FOLDERS] : kind === "plugin" ? ["Plugins"] : USUAL_FOLDERS;
      const roots = path === undefined ? parents.map((parent) => `${parent}/${name}`) : [path];
      const parts = roots.flatMap((root) => (sources.length > 0 ? sources.map((part) => `${root}/${part}`) : root));
      const folders = parts.map((part) => fromFolder(folder, part));
      return { ...target, moduleName: asImported(name), manifest: manifest!, folders };
    });
  })!;
}

/** The module of a file; undefined for a loose one. A target that its manifest computes is known by its usual folder. */
export function moduleAt(cx: Linker, path: string): Module | undefined {
  return cx.memo.cachedIn(cx.project, "module", path, () => {
    for (const folder of upward(folderOf(path))) {
      const depthIn = ({ folders }: Module): number => folders.find((each) => isWithin(path, each))?.length ?? -1;
      const [module] = modulesIn(cx, folder)
        .filter((each) => depthIn(each) >= 0)
        .sort((a, b) => depthIn(b) - depthIn(a));
      if (module) return module;
      const manifest = cx.index.file(inFolder(folder, MANIFEST));
      const usual = manifest && /^\/?(Sources|Tests)\/([^/]+)\//.exec(path.slice(folder.length));
      if (!usual) continue;
      const [name, kind] = [usual[2]!, usual[1] === "Tests" ? "testTarget" : "target"];
      const folders = [inFolder(folder, `${usual[1]}/${name}`)];
      return {
        name,
        moduleName: asImported(name),
        kind,
        manifest,
        folders,
        path: undefined,
        sources: NONE,
        dependencies: NONE,
      };
    }
    return undefined;
  });
}

const isSame = (a: Module | undefined, b: Module | undefined): boolean =>
  a?.name === b?.name && a?.manifest === b?.manifest;

/** The names by which a file's module is imported. */
const namesAt = (cx: Linker, path: string): readonly string[] =>
  [moduleAt(cx, path)?.moduleName ?? folderOf(path).split("/").map(asImported)].flat();

/** Whether a file imports the module of a name, itself or through modules that export it again. */
function imports(cx: Linker, from: Outline, name: string, visited: string[] = []): boolean {
  if (importsOf.of(from.root).includes(name)) return true;
  if (visited.includes(name)) return false;
  visited.push(name);
  return cx.index
    .published(reexportKey(name))
    .some(
      ({ file }) =>
        isSame(moduleAt(cx, file.path), moduleAt(cx, from.path)) ||
        namesAt(cx, file.path).some((each) => imports(cx, from, each, visited)),
    );
}

/** The names of the targets that a module depends on, at any distance in its package. */
function dependenciesOf(cx: Linker, module: Module): ReadonlySet<string> {
  return cx.memo.cachedIn(module.manifest, "dependencies", module.name, () => {
    const names = new Set(module.dependencies);
    const siblings = modulesIn(cx, folderOf(module.manifest.file.path));
    for (const name of names)
      siblings.find((each) => each.name === name)?.dependencies.forEach((each) => names.add(each));
    return names;
  })!;
}

/** How much of another file a file sees. Of a module that it only depends on, it sees the members of types. */
const Sight = { None: 0, Members: 1, Public: 2, Internal: 3, Own: 4 } as const;

export const isManifest = (path: string): boolean => /^Package(@.*)?\.swift$/.test(baseNameOf(path));

/** The folder of examples that a file lies in, or "". */
function examplesAround(path: string): string {
  const found = EXAMPLE_FOLDER.exec(path);
  return found ? path.slice(0, found.index + found[0].length - 1) : "";
}

function sightOf(cx: Linker, from: Outline, path: string): number {
  if (path === from.path) return Sight.Own;
  if (isManifest(path) || isManifest(from.path)) return Sight.None;
  const [own, other] = [moduleAt(cx, from.path), moduleAt(cx, path)];
  if (own && isSame(own, other)) return Sight.Own;
  if (!own && !other && isWithin(from.path, examplesAround(path)))
    if (has(from.root, Flag.Test) || !has(cx.index.file(path)!, Flag.Test)) return Sight.Own;
  const names = namesAt(cx, path);
  if (names.some((name) => testableImportsOf.of(from.root).includes(name))) return Sight.Internal;
  if (names.some((name) => imports(cx, from, name))) return Sight.Public;
  const isUsed = other && (own ? dependenciesOf(cx, own).has(other.name) : other.kind === "target");
  return isUsed ? Sight.Members : Sight.None;
}

function sight(cx: Linker, from: Outline, { file }: Decl): number {
  if (file.isPrelude || from.isPrelude) return file.isPrelude ? Sight.Members : Sight.None;
  return cx.memo.cachedIn(from.root, "sight", file.path, () => sightOf(cx, from, file.path))!;
}

/** Whether a file can name a member. One that its type declares is seen wherever a value of that type has come. */
export function seesMember(cx: Linker, from: Outline, member: Decl): boolean {
  if (member.file === from || member.file.isPrelude) return true;
  if (has(member, Flag.Private)) return false;
  const seen = sight(cx, from, member);
  if (seen >= Sight.Internal) return true;
  return has(member, Flag.Exported | PACKAGE_WIDE) && (seen > Sight.None || member.parent!.kind !== "impl");
}

/** What the project declares at the top level under a name, as a file sees it. */
export function globalsFor(cx: Linker, from: Outline, name: string, module?: string): readonly Decl[] {
  if (from.isPrelude) return NONE;
  return cx.memo.cachedIn(from.root, `globals ${module}`, name, () => {
    const isInSight = (path: string): boolean =>
      sightOf(cx, from, path) >= Sight.Public && (module === undefined || namesAt(cx, path).includes(module));
    const all = cx.index
      .published(globalKey(name), (paths) => paths.filter(isInSight))
      .filter((decl) => has(decl, Flag.Exported | PACKAGE_WIDE) || sight(cx, from, decl) >= Sight.Internal);
    const hidden =
      module === undefined ? cx.index.members(from.root, name).filter((decl) => has(decl, Flag.Private)) : NONE;
    return [...hidden, ...all];
  })!;
}

/** Whether an internal declaration of a loose file lies in another folder at the top, and so perhaps in another target. */
export function mayBeOutOfSight(cx: Linker, from: Outline, decl: Decl): boolean {
  const topOf = ({ path }: Outline): string => path.slice(0, path.indexOf("/") + 1);
  return (
    !has(decl, Flag.Exported) &&
    topOf(from) !== topOf(decl.file) &&
    !moduleAt(cx, decl.file.path) &&
    !moduleAt(cx, from.path)
  );
}

/** Of namesakes that are otherwise alike, those of the file's own module, and of several modules the nearest. */
export function nearest<Item>(
  cx: Linker,
  from: Outline,
  items: readonly Item[],
  declOf: (item: Item) => Decl,
): readonly Item[] {
  if (items.length < 2) return items;
  const pathOf = (item: Item): string => declOf(item).file.path;
  const inProject = preferring(items, (item) => !declOf(item).file.isPrelude);
  const own = preferring(inProject, (item) => sight(cx, from, declOf(item)) === Sight.Own);
  const first = moduleAt(cx, pathOf(own[0]!));
  if (first && own.every((item) => isSame(first, moduleAt(cx, pathOf(item))))) return own;
  const paths = new Set(nearestPaths(from.path, own.map(pathOf)));
  return preferring(
    own.filter((item) => paths.has(pathOf(item))),
    (item) => declOf(item).file === from,
  );
}

/** The module that an import names. Its first file stands for it. */
export function moduleNamed(cx: Linker, from: Outline, name: string): Maybe {
  const declared = upward(folderOf(from.path))
    .flatMap((folder) => modulesIn(cx, folder))
    .find(({ moduleName }) => moduleName === name);
  const folders = new Set([name, name.replaceAll("_", "-"), ...(declared?.folders.map(baseNameOf) ?? [])]);
  const isOfModule = (path: string): boolean => namesAt(cx, path).includes(name);
  // A loose file may well lie in a folder that is named after what it imports.
  const isOther = (path: string): boolean =>
    moduleAt(cx, path) !== undefined || !importsOf.of(cx.index.file(path)!).includes(name);
  const [file] = [...folders].flatMap((folder) =>
    cx.index.published(folderKey(folder), (paths) => {
      const own = preferring(paths.filter(isOfModule), (path) => moduleAt(cx, path) !== undefined);
      const [first] = nearestPaths(from.path, own);
      return first !== undefined && isOther(first) ? [first] : NONE;
    }),
  );
  return file ? { kind: "package", name, file } : external(name);
}
