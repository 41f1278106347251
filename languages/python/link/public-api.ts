/** The public API of Python code. */
import { baseNameOf, folderOf } from "../../facts/keys.ts";
import { Space, WILDCARD, type Decl, type Outline } from "../../facts/model.ts";
import { memberOf } from "../../evaluator/members.ts";
import type { Linker, OwnFile, PublicApi } from "../../evaluator/policy.ts";
import { aliasedBy, declarationsOf, exportedChildren, isAside, throughImport } from "../../evaluator/public-api.ts";
import { staticOf } from "../../evaluator/values.ts";
import { moduleNames } from "./modules.ts";
import { isPrivateName, exportedNames } from "../vocabulary.ts";

const PROGRAM = /^(__main__|setup|noxfile|manage)\.py$/;

function isEntry(cx: Linker, file: Outline): boolean {
  const parts = moduleNames(cx, file)[0]?.name.split(".") ?? [];
  if (parts.some(isPrivateName) || PROGRAM.test(baseNameOf(file.path)) || !/\.pyi?$/i.test(file.path)) return false;
  // A subpackage may well be called `tools`; only the outermost package and the folders above it say what this is for.
  let outermost = folderOf(file.path);
  for (let folder = outermost; folder !== ""; folder = folderOf(folder))
    if (cx.index.file(`${folder}/__init__.py`)) outermost = folder;
  return !isAside(outermost);
}

export function listedIn(cx: Linker, module: Decl): readonly string[] | undefined {
  const [all] = cx.index.members(module, "__all__");
  return all && exportedNames.of(all);
}

const isPackage = ({ file }: Decl): boolean => baseNameOf(file.path).startsWith("__init__.");

/** The names that a module means to be used. Any module's imports can be imported again, but only a package intends it. */
function namesOf(cx: Linker, module: Decl, visited: Set<Decl>): string[] {
  if (visited.has(module) || module.kind !== "file" || module.file.isPrelude) return [];
  visited.add(module);
  const listed = listedIn(cx, module);
  if (listed) return [...listed];
  return [...cx.index.allMembers(module)].flatMap(([name, decls]) => {
    if (name === WILDCARD)
      return decls.flatMap((each) => throughImport(cx, each)).flatMap((source) => namesOf(cx, source, visited));
    const isMeant = isPackage(module) || decls.some(({ kind }) => kind !== "import");
    return isMeant && !name.startsWith("_") ? [name] : [];
  });
}

function offers(cx: Linker, scope: Decl, own: OwnFile): readonly Decl[] {
  if (scope.kind === "variable") return aliasedBy(cx, scope);
  const declared = exportedChildren(cx, scope, own).filter(({ name }) => name !== "__all__" && name !== "__slots__");
  if (scope.kind !== "file") return declared;
  const reexported = own.imports.flatMap(({ isReexport, alias, name }) => (isReexport ? (alias ?? name ?? []) : []));
  const names = [...namesOf(cx, scope, new Set()), ...reexported.filter((name) => name !== WILDCARD)];
  return [...declared, ...names.flatMap((name) => declarationsOf(memberOf(cx, staticOf(scope), name, Space.Value)))];
}

export const publicApi: PublicApi = {
  rule: "what `__all__` lists, or else has no underscore, in a module whose name has none",
  isEntry,
  offers,
};
