import { readAll, standardType } from "../../common/syntax.ts";
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Space, has, type Decl, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { ARRAY, USES_LOMBOK } from "../vocabulary.ts";

export const isAnnotation = (type: string): boolean => type === "annotation" || type === "marker_annotation";

export const arrayOf = (element: Expr): Expr => standardType(ARRAY, element);

/** Wraps a type once for each pair of brackets among some nodes. */
export function withDimensions(b: Builder, element: Expr, dimensions: readonly Node[]): Expr {
  let type = element;
  for (const node of dimensions)
    for (const token of b.tree.tokens(node)) if (b.tree.type(token) === "[") type = arrayOf(type);
  return type;
}

/** Undefined for `var`, and for Lombok's `val`. */
export function declaredType(b: Builder, node: Node | undefined): Expr | undefined {
  const text = b.tree.text(node);
  const isInferred = text === "var" || (has(b.root, USES_LOMBOK) && /^(lombok\.)?va[lr]$/.test(text));
  return node === undefined || isInferred ? undefined : typeExpr(b, node);
}

/** A wildcard counts as its bound. */
export function typeExpr(b: Builder, node: Node | undefined): Expr {
  if (node === undefined) return E.UNKNOWN;
  const { tree } = b;
  const type = tree.type(node);
  if (type === "type_identifier" || type === "identifier") return b.name(node, Space.Type);
  const parts = tree.children(node).filter((child) => !isAnnotation(tree.type(child)));
  switch (type) {
    case "scoped_type_identifier":
    case "scoped_identifier":
      return b.member(typeExpr(b, parts[0]), parts.at(-1) ?? node, Space.Type);
    case "generic_type":
      return E.generic(typeExpr(b, parts[0]), typeList(b, parts[1]));
    case "array_type":
      return withDimensions(b, typeExpr(b, parts[0]), parts.slice(1));
    case "wildcard":
      return parts.length > 0 ? typeExpr(b, parts.at(-1)) : E.builtin("Object");
    case "annotated_type":
      return typeExpr(b, parts[0]);
    case "integral_type":
    case "floating_point_type":
    case "boolean_type":
      return E.builtin(tree.text(node));
    default:
      return E.UNKNOWN;
  }
}

export const typeList = (b: Builder, list: Node | undefined): Expr[] =>
  readAll(b, b.tree.child(list, "type_list") ?? list, typeExpr);

export function typeParameters(b: Builder, owner: Decl, node: Node): void {
  const { tree } = b;
  for (const item of tree.children(tree.field(node, "type_parameters"))) {
    const parameter = b.typeParameter(tree.text(tree.child(item, "type_identifier")), { owner });
    parameter.bases = b.header(owner, () => typeList(b, tree.child(item, "type_bound")));
  }
}
