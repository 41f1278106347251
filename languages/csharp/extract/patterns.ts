/** Patterns, deconstruction and `switch`. */
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import type { Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { op } from "../vocabulary.ts";
import { expression, oneOf, operand, operands, qualifier } from "./expressions.ts";
import { declaredType, identifier } from "./types.ts";

/** Declares the variables that a value is taken apart into, as in `var (a, (b, _))` or `(int a, this.b)`. */
export function takeApart(b: Builder, node: Node, value: Expr): void {
  const { tree } = b;
  const type = tree.type(node);
  if (/^(tuple_|parenthesized_variable)/.test(type))
    tree.children(node).forEach((child, i) => takeApart(b, child, E.item(value, i)));
  else if (type === "argument") takeApart(b, operand(b, node, true) ?? node + 1, value);
  else if (type === "declaration_expression")
    b.local(identifier(b, tree.field(node, "name")), { type: declaredType(b, tree.field(node, "type")), value });
  else if (type === "identifier" && tree.type(tree.parent(node)) !== "argument")
    b.local(identifier(b, node), { value });
  else expression(b, node);
}

/** The member that `Address.City:` names in a pattern. */
function path(b: Builder, node: Node | undefined, subject: Expr): Expr {
  const { tree } = b;
  if (tree.type(node) !== "member_access_expression") return b.member(subject, node);
  return b.member(path(b, tree.first(node), subject), tree.field(node, "name"));
}

/** A constant or a type. In `x is Circle && y`, the grammar takes all after `is` for one. */
function constant(b: Builder, node: Node | undefined): void {
  const { tree } = b;
  if (tree.type(node) !== "binary_expression") return void qualifier(b, node);
  if (tree.has(node, "&&") || tree.has(node, "||")) b.branch();
  constant(b, tree.field(node, "left"));
  expression(b, tree.field(node, "right"));
}

/** Declares the variables of a pattern that is matched against `subject`. */
export function pattern(b: Builder, node: Node | undefined, subject: Expr): void {
  const { tree } = b;
  const kind = tree.type(node);
  if (node === undefined || !kind.endsWith("_pattern")) return void qualifier(b, node);
  if (kind === "constant_pattern" || kind === "relational_pattern") return constant(b, tree.first(node));
  const type = declaredType(b, tree.field(node, "type"));
  const value = type ? E.instance(type) : op({ name: "unwrapped", value: subject });
  for (const child of tree.children(node)) {
    const part = tree.type(child);
    if (tree.fieldName(child) === "type") continue;
    if (tree.fieldName(child) === "name" || part === "parenthesized_variable_designation") takeApart(b, child, value);
    else if (part.endsWith("_clause"))
      tree.children(child).forEach((subpattern, i) => {
        const parts = tree.children(subpattern);
        const isProperty = part === "property_pattern_clause" && parts.length > 1;
        pattern(b, parts.at(-1), isProperty ? path(b, parts[0], value) : E.item(value, i));
      });
    else pattern(b, child, kind === "list_pattern" && part !== "slice_pattern" ? E.element(subject) : subject);
  }
}

export function switchExpression(b: Builder, node: Node): Expr {
  const { tree } = b;
  const subject = expression(b, operand(b, node));
  const arms = tree.children(node).filter((child) => tree.type(child) === "switch_expression_arm");
  const values = arms.map((arm) =>
    b.block(() => {
      const [label, ...rest] = operands(b, arm);
      if (tree.type(label) !== "discard") b.branch();
      pattern(b, label, subject);
      return rest.map((child) => b.passed(expression(b, child))).at(-1) ?? E.UNKNOWN;
    }),
  );
  return oneOf(values);
}
