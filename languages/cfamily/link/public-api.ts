/** The public API of a C or C++ library. */
import { upward } from "../../evaluator/paths.ts";
import { folderOf } from "../../facts/keys.ts";
import { Flag, has, isClassLike, isModule, type Decl, type Outline } from "../../facts/model.ts";
import type { Linker, OwnFile, PublicApi } from "../../evaluator/policy.ts";
import { isAside } from "../../evaluator/public-api.ts";
import { sees } from "./view.ts";
import { includeFolderKey, isHeader, libraryOf } from "../vocabulary.ts";

const PRIVATE_PATH = /(^|[/_.-])(private|priv|internals?|details?|impl)[/_.-]|_p\.\w+$/i;
const PRIVATE_NAMESPACE = /^(details?|internal|impl|priv|_.*|.*_(detail|internal))$/;
const INCLUDE_GUARD = /_(H|HH|HPP|HXX|INCLUDED)_*$/;

function isEntry(cx: Linker, { path }: Outline): boolean {
  const library = libraryOf(path);
  if (!isHeader(path) || PRIVATE_PATH.test(path) || isAside(library ?? folderOf(path))) return false;
  return library !== undefined || !upward(folderOf(path)).some((each) => cx.index.isPublished(includeFolderKey(each)));
}

function isHidden({ kind, name }: Decl): boolean {
  if (kind === "namespace") return PRIVATE_NAMESPACE.test(name);
  return kind === "macro" && INCLUDE_GUARD.test(name);
}

/** A member that is defined outside its class does not say there who may use it; its declaration stands for it. */
function offers(cx: Linker, scope: Decl, own: OwnFile): Decl[] {
  if (!isModule(scope) && !isClassLike(scope) && scope.kind !== "object") return [];
  return own.childrenOf(scope).flatMap((child) => {
    // The constants of an enum without a name belong to the scope around it.
    if (child.kind === "object")
      return offers(cx, child, own).filter(({ kind }) => kind === "constant" && isModule(scope));
    return child.id !== undefined && has(child, Flag.Exported) && !isHidden(child) ? child : [];
  });
}

export const publicApi: PublicApi = {
  rule: "what the headers under `include/` declare; without such a folder, what any header declares",
  isEntry,
  offers,
  // An opaque type stays opaque.
  sees: (cx, from, { file }) => isHeader(file.path) && sees(cx, from, file),
};
