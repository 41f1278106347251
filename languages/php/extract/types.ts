/** Declared types, and the type that a declaration has from its code and its comment together. */
import * as E from "../../facts/expr.ts";
import type { Decl, Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { DOCUMENTED, op } from "../vocabulary.ts";
import { tagged, type Doc } from "./doc-comments.ts";
import { TypeReader, isVague } from "./doc-types.ts";
import { classAt, type Walk } from "./walk.ts";

/** An intersection is kept as a union: either way, a value has the members of all its parts. */
export function typeExpr(w: Walk, node: Node | undefined): Expr {
  const { tree } = w;
  if (tree.type(node) !== "named_type") return E.union(tree.children(node).map((part) => typeExpr(w, part)));
  const name = tree.first(node);
  return name === undefined || /^(object|never|iterable|mixed)$/i.test(tree.text(name)) ? E.UNKNOWN : classAt(w, name);
}

export function setType(w: Walk, decl: Decl, node: Node | undefined, inComment: Expr | undefined): void {
  const inCode = node === undefined || isVague(w.tree.text(node)) ? undefined : typeExpr(w, node);
  if (inComment) decl.flags |= DOCUMENTED;
  const isTwice = inComment && inCode && inCode !== E.UNKNOWN;
  decl.type = isTwice ? op({ name: "documented", inComment, inCode }) : (inComment ?? inCode);
}

/** Declares the templates of a class or function. They are in `typeNames` until the caller puts the earlier ones back. */
export function declareTemplates(w: Walk, owner: Decl, doc: Doc): void {
  const tags = tagged(doc, /^template(-(co|contra)variant)?$/);
  if (tags.length === 0) return;
  const names = (w.typeNames = new Map(w.typeNames));
  for (const tag of tags) {
    const reader = new TypeReader(w, tag);
    const name = reader.take(/\w+/y)?.[0];
    if (!name) continue;
    const parameter =
      owner.typeParams.find((each) => each.name === name) ?? w.b.typeParameter(name, { owner, unnamed: true });
    names.set(name, E.decl(parameter));
    const bound = reader.take(/[ \t]+(of|as)\b/y, false) ? reader.type() : E.UNKNOWN;
    if (bound !== E.UNKNOWN) parameter.bases = [bound];
  }
}
