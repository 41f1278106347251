/** Binds the variables of a pattern to the parts of a value. A pattern inside a macro was parsed as an expression. */
import { isCapitalized } from "../../common/syntax.ts";
import * as E from "../../facts/expr.ts";
import { Space, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { FIELD, op } from "../vocabulary.ts";
import { optionalType, path } from "./types.ts";
import { nameOf, type Walk } from "./walk.ts";

export const fieldOf = (shape: Expr, field: string, value: Expr): Expr => op({ name: "field of", shape, field, value });

/** What comes after `..` is counted from the end, which is not known here. */
function positional(w: Walk, parts: readonly Node[], partAt: (position: string) => Expr): void {
  let position = 0;
  for (const part of parts) {
    if (w.tree.text(part) === "..") position = NaN;
    if (w.tree.isSignificant(part)) pattern(w, part, Number.isNaN(position) ? E.UNKNOWN : partAt(String(position)));
    else if (w.tree.type(part) === ",") position++;
  }
}

function namedFields(w: Walk, shape: Expr, fields: readonly Node[], value: Expr): void {
  const { b, tree } = w;
  for (const field of fields) {
    const name = tree.field(field, "name") ?? tree.field(field, "field") ?? tree.first(field);
    if (name === undefined) continue;
    const part = b.use(fieldOf(shape, nameOf(tree, name), value), name, Space.Value, nameOf(tree, name));
    const inner = tree.field(field, "pattern") ?? tree.field(field, "value");
    if (inner === undefined) b.local(nameOf(tree, name), { value: part });
    else pattern(w, inner, part);
  }
}

export function pattern(w: Walk, node: Node | undefined, value: Expr): void {
  if (node === undefined) return;
  const { b, tree } = w;
  switch (tree.type(node)) {
    case "identifier":
      if (isCapitalized(tree.text(node))) path(w, node, Space.Value);
      else b.local(nameOf(tree, node), { value });
      return;
    case "scoped_identifier":
      return void path(w, node, Space.Value);
    case "tuple_pattern":
    case "tuple_expression":
      if (!tree.has(node, ",")) return pattern(w, tree.first(node), value);
      return positional(w, tree.tokens(node), (position) => E.member(value, position, FIELD));
    case "tuple_struct_pattern":
    case "call_expression": {
      const shape = path(w, tree.first(node), Space.Value);
      const list = tree.field(node, "arguments");
      const parts = list === undefined ? tree.tokens(node).slice(1) : tree.tokens(list);
      return positional(w, parts, (position) => fieldOf(shape, position, value));
    }
    case "struct_pattern":
      return namedFields(w, path(w, tree.first(node), Space.Type), tree.children(node).slice(1), value);
    case "struct_expression":
      return namedFields(w, path(w, tree.first(node), Space.Type), tree.children(tree.field(node, "body")), value);
    case "slice_pattern":
      for (const part of tree.children(node))
        pattern(w, part, tree.text(part).endsWith("..") ? value : E.element(value));
      return;
    default:
      for (const part of tree.children(node)) pattern(w, part, value);
  }
}

/** A parameter of a function or a closure, with or without a type. */
export function parameter(w: Walk, node: Node): void {
  const { b, tree } = w;
  const hasType = tree.type(node) === "parameter";
  const binding = hasType ? tree.field(node, "pattern") : node;
  const type = hasType ? optionalType(w, tree.field(node, "type")) : undefined;
  if (tree.type(binding) === "identifier") b.parameter(nameOf(tree, binding), { type });
  else pattern(w, binding, E.decl(b.parameter("", { type })));
}
