/** Type expressions, signatures, and the members of structs and interfaces. */
import { isCapitalized, readAll, standardType } from "../../common/syntax.ts";
import type { Builder, SymbolOptions } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, type Decl, type Expr } from "../../facts/model.ts";
import { docBefore, type CommentRules } from "../../facts/text.ts";
import type { Node } from "../../syntax/tree.ts";
import { expression } from "./expressions.ts";
import { SLICE, signatureShape } from "../vocabulary.ts";

const sliceOf = (element: Expr): Expr => standardType(SLICE, element);

const DOC_RULES: CommentRules = { isDoc: (comment) => !/^\/\/(go:|export |nolint)/.test(comment) };

/** The options that every symbol has: its documentation, and the visibility that its first letter gives it. */
export function described(b: Builder, name: Node, documented: Node, owner: Decl): SymbolOptions {
  const isExported = isCapitalized(b.tree.text(name));
  return {
    owner,
    body: b.tree.field(documented, "body"),
    doc: docBefore(b.tree, documented, DOC_RULES),
    flags: Flag.Hoisted | (isExported ? Flag.Exported : 0),
    visibility: isExported ? "public" : "internal",
  };
}

const part = (b: Builder, node: Node, field: string): Expr => typeExpr(b, b.tree.field(node, field));

/** Pointers are transparent: they change nothing about which member a selector finds. */
export function typeExpr(b: Builder, node: Node | undefined): Expr {
  if (node === undefined) return E.UNKNOWN;
  const { tree } = b;
  switch (tree.type(node)) {
    case "type_identifier":
      return b.name(node, Space.Type);
    case "qualified_type":
      return b.member(b.lookUp(tree.text(tree.field(node, "package"))), tree.field(node, "name") ?? node, Space.Type);
    case "pointer_type":
    case "parenthesized_type":
    case "negated_type":
      return typeExpr(b, tree.first(node));
    case "type_elem":
    case "type_constraint":
      return E.union(readAll(b, node, typeExpr));
    case "generic_type":
      return E.generic(part(b, node, "type"), typeArguments(b, node));
    case "array_type":
      expression(b, tree.field(node, "length"));
      return sliceOf(part(b, node, "element"));
    case "slice_type":
    case "implicit_length_array_type":
      return sliceOf(part(b, node, "element"));
    case "map_type":
      return standardType("map", part(b, node, "key"), part(b, node, "value"));
    case "channel_type":
      return standardType("chan", part(b, node, "value"));
    case "function_type":
      return b.lambda((fn) => signature(b, fn, node));
    case "struct_type":
    case "interface_type": {
      const type = b.declare("object", "");
      members(b, type, node);
      return E.decl(type);
    }
    default:
      return expression(b, node);
  }
}

export const typeArguments = (b: Builder, node: Node): Expr[] =>
  readAll(b, b.tree.field(node, "type_arguments"), typeExpr);

export function typeParameters(b: Builder, owner: Decl, node: Node): void {
  const { tree } = b;
  for (const group of tree.children(tree.field(node, "type_parameters"))) {
    const declared = tree.fields(group, "name").map((name) => b.typeParameter(tree.text(name), { owner }));
    const bound = b.header(owner, () => typeExpr(b, tree.field(group, "type")));
    for (const parameter of declared) parameter.bases = [bound];
  }
}

interface Slot {
  readonly name: string;
  readonly type: Expr;
  readonly isRest: boolean;
  readonly shape: string;
}

/** A type as it is written. A function type may name its parameters as it likes, so those are left out. */
export const writtenShape = ({ tree }: Builder, type: Node | undefined): string =>
  tree.type(type) === "function_type"
    ? "func"
    : tree
        .text(type)
        .replace(/\s+/g, " ")
        .replace(/interface ?\{ ?\}/g, "any");

function slots(b: Builder, list: Node | undefined): Slot[] {
  const { tree } = b;
  if (list === undefined) return [];
  if (tree.type(list) !== "parameter_list")
    return [{ name: "", type: typeExpr(b, list), isRest: false, shape: writtenShape(b, list) }];
  return tree.children(list).flatMap((group) => {
    const typeNode = tree.field(group, "type");
    const isRest = tree.type(group) === "variadic_parameter_declaration";
    const shape = (isRest ? "..." : "") + writtenShape(b, typeNode);
    const type = typeExpr(b, typeNode);
    const names = tree.fields(group, "name").map((name) => tree.text(name));
    return (names.length > 0 ? names : [""]).map((name) => ({ name, type, isRest, shape }));
  });
}

const shapesOf = (list: readonly Slot[]): string => list.map(({ shape }) => shape).join(";");

/** Declares a function's parameters and results, and notes their shapes, by which method sets are compared. */
export function signature(b: Builder, fn: Decl, node: Node): void {
  const { tree } = b;
  const params = b.within(fn, () => slots(b, tree.field(node, "parameters")));
  const results = b.within(fn, () => slots(b, tree.field(node, "result")));
  for (const { name, type, isRest } of params) {
    b.parameter(name, { owner: fn, type, flags: isRest ? Flag.Rest : 0 });
    if (isRest) b.local(name, { owner: fn, type: sliceOf(type) });
  }
  for (const { name, type } of results) b.local(name, { owner: fn, type });
  fn.type = results.length > 1 ? E.tuple(results.map(({ type }) => type)) : (results[0]?.type ?? E.UNKNOWN);
  signatureShape.set(fn, `${shapesOf(params)}→${shapesOf(results)}`);
}

/** The name that an embedded type has as a field. */
export function lastName(b: Builder, node: Node | undefined): Node | undefined {
  const { tree } = b;
  if (node === undefined || tree.type(node) === "type_identifier") return node;
  return lastName(b, tree.field(node, "name") ?? tree.field(node, "type") ?? tree.first(node));
}

/** Declares the fields of a struct or the methods of an interface. What it embeds becomes its bases. */
export function members(b: Builder, owner: Decl, node: Node): void {
  const { tree } = b;
  const declare = (kind: "field" | "method", name: Node, item: Node): Decl =>
    owner.kind === "object" && kind === "field"
      ? b.declare(kind, tree.text(name), { owner })
      : b.symbol(kind, name, item, described(b, name, item, owner));

  for (const item of tree.children(tree.child(node, "field_declaration_list") ?? node)) {
    const names = tree.fields(item, "name");
    if (tree.type(item) === "method_elem") {
      const method = declare("method", names[0] ?? item, item);
      method.flags |= Flag.Abstract;
      signature(b, method, item);
      continue;
    }
    const typeNode = tree.type(item) === "field_declaration" ? tree.field(item, "type") : item;
    const fields = names.map((name) => declare("field", name, item));
    const type = b.within(owner, () => b.crediting(fields[0] ?? owner, () => typeExpr(b, typeNode)));
    for (const field of fields) field.type = type;
    if (names.length > 0) continue;
    owner.bases = [...owner.bases, type];
    if (tree.type(node) === "struct_type") b.declare("field", tree.text(lastName(b, typeNode)), { owner, type });
  }
}
