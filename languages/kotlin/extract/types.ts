import * as E from "../../facts/expr.ts";
import { Flag, Space, type Decl, type Expr } from "../../facts/model.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { NULLABLE, VARIANT } from "../vocabulary.ts";
import { nameAt, type Walk } from "./walk.ts";

export const isType = (tree: Tree, node: Node | undefined): boolean => tree.type(node).endsWith("_type");

/** The first type among the children of a node. */
export const typeIn = (tree: Tree, node: Node | undefined): Node | undefined =>
  tree.children(node).find((child) => isType(tree, child));

export const nullability = (tree: Tree, type: Node | undefined): number =>
  tree.type(type) === "nullable_type" ? NULLABLE : 0;

export const variance = (tree: Tree, node: Node | undefined): number =>
  /(^|[<,])\s*(in|out)\s/.test(tree.text(node)) ? VARIANT : 0;

export function typeNamed(w: Walk, node: Node, outer?: Expr): Expr {
  const name = nameAt(w, node);
  const type = outer ? E.member(outer, name, Space.Type) : w.b.lookUp(name, Space.Type);
  return w.b.use(type, node, Space.Type, name);
}

/** A projection counts as its bound, and `*` is not known. */
export function typeArguments(w: Walk, list: Node | undefined): Expr[] {
  const { tree } = w.b;
  return tree.children(list).map((projection) => {
    const type = typeIn(tree, projection);
    if (type !== undefined) return typeExpr(w, type);
    return nameAt(w, projection) === "" ? E.UNKNOWN : typeNamed(w, projection);
  });
}

/** Declares the receiver of the extension or the function type that is the current scope. */
export function receiverParameter(w: Walk, type: Node | undefined): void {
  if (type === undefined) return;
  w.b.parameter("", {
    type: typeExpr(w, type),
    flags: Flag.Receiver | nullability(w.b.tree, type) | variance(w.b.tree, type),
  });
}

function functionType(w: Walk, node: Node): Expr {
  const { b } = w;
  const { tree } = b;
  return b.lambda((fn) => {
    const parts = tree.children(node);
    const list = tree.child(node, "function_type_parameters");
    if (parts[0] !== list) receiverParameter(w, parts[0]);
    for (const each of tree.children(list))
      b.parameter("", { type: typeExpr(w, isType(tree, each) ? each : typeIn(tree, each)) });
    fn.type = typeExpr(w, parts.at(-1));
  });
}

export function typeExpr(w: Walk, node: Node | undefined): Expr {
  const { tree } = w.b;
  switch (tree.type(node)) {
    case "user_type": {
      let type: Expr | undefined;
      for (const part of tree.children(node)) {
        if (tree.type(part) === "identifier") type = typeNamed(w, part, type && E.withoutArguments(type));
        else if (type) type = E.generic(type, typeArguments(w, part));
      }
      return type ?? E.UNKNOWN;
    }
    case "function_type":
      return functionType(w, node!);
    case "nullable_type":
    case "non_nullable_type":
    case "parenthesized_type":
      return typeExpr(w, typeIn(tree, node));
    default:
      return E.UNKNOWN;
  }
}

export const declaredType = (w: Walk, node: Node | undefined): Expr | undefined =>
  node === undefined ? undefined : typeExpr(w, node);

export function typeParameters(w: Walk, owner: Decl, node: Node): void {
  const { b } = w;
  const { tree } = b;
  const written = tree.children(tree.child(node, "type_parameters"));
  for (const each of written)
    b.typeParameter(nameAt(w, tree.child(each, "identifier")), { owner }).flags |= variance(tree, each);
  for (const each of [...written, ...tree.children(tree.child(node, "type_constraints"))]) {
    const name = nameAt(w, tree.child(each, "identifier"));
    const [parameter, bound] = [owner.typeParams.find((one) => one.name === name), typeIn(tree, each)];
    if (parameter && bound !== undefined)
      parameter.bases = [...parameter.bases, b.header(owner, () => typeExpr(w, bound))];
  }
}
