/** The public API of a JavaScript or TypeScript package. */
import { folderOf } from "../../facts/keys.ts";
import { Flag, Space, has, isClassLike, isFunction, isModule, type Decl, type Outline } from "../../facts/model.ts";
import { upward } from "../../evaluator/paths.ts";
import type { Linker, OwnFile, PublicApi } from "../../evaluator/policy.ts";
import { aliasedBy, exportedChildren, isAside, throughImport } from "../../evaluator/public-api.ts";
import { asObject, type Json } from "./manifests.ts";
import { fileOfTarget } from "./modules.ts";
import { entryFiles, packageIn } from "./packages.ts";
import { AMBIENT, MODULE, STAR_EXPORT, WHOLE_EXPORT, exportName } from "../vocabulary.ts";

const isPackage = (manifest: Json | undefined): boolean =>
  ["name", "main", "exports"].some((key) => manifest?.[key] !== undefined);

const isPublic = (manifest: Json | undefined): boolean => isPackage(manifest) && manifest!.private !== true;

const hasPublicPackage = (cx: Linker): boolean =>
  cx.memo.cached(cx.project, "has public package", () =>
    cx.index
      .manifestsNamed("package.json")
      .map(folderOf)
      .some((folder) => !isAside(folder) && isPublic(packageIn(cx, folder))),
  )!;

/** A private package beside published ones is a site, an example or a tool of theirs. */
const isPublished = (cx: Linker, folder: string): boolean => isPublic(packageIn(cx, folder)) || !hasPublicPackage(cx);

const subpathsOf = (manifest: Json): string[] =>
  Object.keys(asObject(manifest.exports)).filter((key) => key.startsWith("./"));

/** The targets that a manifest names one by one. Node's default counts only where it names none. */
export function namedTargets(manifest: Json): string[] {
  const main = entryFiles(manifest, ".");
  const subpaths = subpathsOf(manifest).filter((subpath) => !subpath.includes("*"));
  const named = [...main.slice(0, -1), ...subpaths.flatMap((subpath) => entryFiles(manifest, subpath))];
  return named.length > 0 || manifest.exports !== undefined ? named : main;
}

/** The targets of the patterns in `exports`, with each tail of a file's path in place of the `*`. */
function targetsLike(manifest: Json, path: string): string[] {
  const parts = path.split("/");
  const tails = parts.map((_, i) => parts.slice(i).join("/"));
  const stars = tails.flatMap((tail) => [tail.replace(/(\.d)?\.\w+$/, ""), folderOf(tail)]).filter(Boolean);
  return subpathsOf(manifest)
    .filter((subpath) => subpath.includes("*"))
    .flatMap((pattern) => stars.flatMap((star) => entryFiles(manifest, pattern.split("*").join(star))));
}

function isEntry(cx: Linker, file: Outline): boolean {
  const folder = upward(folderOf(file.path)).find((each) => isPackage(packageIn(cx, each)));
  if (folder !== undefined) {
    if (isAside(folder) || !isPublished(cx, folder)) return false;
    const manifest = packageIn(cx, folder)!;
    const filesOf = (targets: readonly string[]): Decl[] =>
      targets.flatMap((target) => fileOfTarget(cx, file, folder, target) ?? []);
    const named = cx.memo.cached(cx.project, `entries ${file.language} ${folder}`, () =>
      filesOf(namedTargets(manifest)),
    )!;
    if (named.length > 0 || manifest.exports !== undefined)
      return named.includes(file.root) || filesOf(targetsLike(manifest, file.path)).includes(file.root);
  }
  return !isAside(folderOf(file.path)) && !/\.config\.\w+$/.test(file.path);
}

/** An import may stand for a value, a type and a namespace that are declared apart. */
const meantBy = (cx: Linker, member: Decl): Decl[] =>
  [Space.Any, Space.Value, Space.Type, Space.Namespace].flatMap((space) => throughImport(cx, member, space));

/** `export *` passes on neither the default export nor a name that the module exports itself. */
function exportsOf(cx: Linker, module: Decl, hidden: ReadonlySet<string>, visited: Set<Decl>): Decl[] {
  if (visited.has(module) || !isModule(module)) return [];
  visited.add(module);
  const members = cx.index.allMembers(module);
  const names = [...members.keys()].filter((name) => name.startsWith(exportName("")) || name === WHOLE_EXPORT);
  const sources = (members.get(STAR_EXPORT) ?? []).flatMap((star) => throughImport(cx, star));
  const hiddenBelow = new Set([...hidden, ...names, exportName("default")]);
  return [
    ...names.flatMap((name) => (hidden.has(name) ? [] : members.get(name)!.flatMap((each) => meantBy(cx, each)))),
    ...sources.flatMap((source) => exportsOf(cx, source, hiddenBelow, visited)),
  ];
}

/** By custom, an underscore or a symbol of the project's own as its key hides a member. */
const HIDDEN_MEMBER = /^(_|#|\[(?!Symbol\.|\]))/;

/** A property that holds a private variable shows its value, and not the variable. */
function membersOf(cx: Linker, scope: Decl): Decl[] {
  const isShown = (decl: Decl): boolean =>
    decl.id === undefined || isFunction(decl) || isClassLike(decl) || has(decl, Flag.Exported);
  return [...cx.index.allMembers(scope)]
    .flatMap(([name, members]) => (HIDDEN_MEMBER.test(name) ? [] : members))
    .flatMap((member) => (member.kind === "import" ? throughImport(cx, member).filter(isShown) : member))
    .filter((decl) => !has(decl, Flag.Private));
}

const isDeclareGlobal = ({ kind, name }: Decl): boolean => kind === "namespace" && name === "";

function offers(cx: Linker, scope: Decl, own: OwnFile): readonly Decl[] {
  if (isModule(scope)) {
    // A module's declarations are marked as exported even where only a private object holds them, so its exports decide.
    const declared = scope.kind === "file" && has(scope, MODULE) ? [] : exportedChildren(cx, scope, own);
    const ambient = own.childrenOf(scope).filter((child) => has(child, AMBIENT) || isDeclareGlobal(child));
    return [...declared, ...ambient, ...exportsOf(cx, scope, new Set(), new Set())];
  }
  if (isFunction(scope) || isClassLike(scope) || scope.kind === "object") return membersOf(cx, scope);
  const literals = scope.values.flatMap((value) =>
    value.kind === "decl" && value.decl.kind === "object" ? value.decl : [],
  );
  return [...literals, ...aliasedBy(cx, scope)];
}

export const publicApi: PublicApi = {
  rule: "what the entry points in `package.json` export; without any, what any module exports",
  isEntry,
  offers,
};
