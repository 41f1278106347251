/** Variables, and the properties and items of variables: what is read from them, and what a condition tells of them. */
import * as E from "../../facts/expr.ts";
import { Flag, Space, has, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { op, simpleName } from "../vocabulary.ts";
import { constantKey } from "./strings.ts";
import { className, isName, type Walk } from "./walk.ts";

export const variableName = (w: Walk, node: Node | undefined): string => w.tree.text(node).replace(/^&?\s*\$/, "");

export function variable(w: Walk, name: string): Expr {
  const { b, owner } = w;
  const known = w.variables.get(name);
  if (known) return known;
  if (name === "this") return owner ? E.self(owner) : has(b.root, Flag.Test) ? testCase(w) : E.UNKNOWN;
  return b.scope === b.root && w.seen.includes ? op({ name: "global", variable: name, from: b.root }) : E.UNKNOWN;
}

export const testCase = ({ b }: Walk): Expr => op({ name: "test case", from: b.root });

export const isAccess = (type: string): boolean =>
  type === "member_access_expression" || type === "nullsafe_member_access_expression";

const MOST_STEPS = 3;

/** The key under which `Variables` knows a variable, or a part of one such as `$this->items['a']`. */
export function keyOf(w: Walk, node: Node | undefined): string | undefined {
  const { tree } = w;
  let base = node;
  for (let steps = 0; tree.type(base) !== "variable_name"; steps++) {
    const type = tree.type(base);
    if (steps === MOST_STEPS || !(isAccess(type) || type === "subscript_expression")) return undefined;
    base = tree.first(base);
  }
  const name = variableName(w, base);
  return base === node ? name : w.variables.keyOfPart(name, tree.source.slice(tree.end(base!), tree.end(node!)));
}

/** What a node that has a key holds. Its references are recorded already. */
export function heldIn(w: Walk, node: Node): Expr {
  const { tree } = w;
  if (tree.type(node) === "variable_name") return variable(w, variableName(w, node));
  const [whole, part] = tree.children(node);
  return (
    w.variables.get(keyOf(w, node)!) ??
    (isAccess(tree.type(node))
      ? E.member(heldIn(w, whole!), tree.text(part), Space.Value)
      : op({ name: "at", collection: heldIn(w, whole!), key: constantKey(w, part) }))
  );
}

/** Narrows a subject to the class that `type` names, by a name or by `Name::class`. */
export function narrow(w: Walk, subject: Node | undefined, type: Node | undefined, outcome: boolean): void {
  const { tree } = w;
  while (/^(parenthesized|assignment)_expression$/.test(tree.type(subject))) subject = tree.first(subject);
  const key = keyOf(w, subject);
  const name = tree.text(type).endsWith("::class") ? tree.first(type) : type;
  if (key === undefined || !isName(tree.type(name))) return;
  w.variables.narrow(key, heldIn(w, subject!), className(w, tree.text(name)), outcome);
}

/** Each operand of a chain looks back at those before it, so a long chain is read only this far back. */
const MOST_DEPTH = 10;

/** Narrows what a condition tests, for the code that runs if it has an outcome. */
export function assume(w: Walk, condition: Node | undefined, outcome: boolean, depth: number = 0): void {
  const { tree, variables } = w;
  if (depth > MOST_DEPTH) return;
  const operator = tree.text(tree.field(condition, "operator")).toLowerCase();
  switch (tree.type(condition)) {
    case "parenthesized_expression":
      return assume(w, tree.first(condition), outcome, depth + 1);
    case "unary_op_expression":
      return operator === "!" ? assume(w, tree.first(condition), !outcome, depth + 1) : undefined;
    case "function_call_expression": {
      if (simpleName(tree.text(tree.first(condition))) !== "is_a") return;
      const [subject, type] = tree.children(tree.field(condition, "arguments"));
      return narrow(w, tree.first(subject), tree.first(type), outcome);
    }
    case "binary_expression": {
      const sides = [tree.field(condition, "left"), tree.field(condition, "right")];
      if (operator === "instanceof") return narrow(w, sides[0], sides[1], outcome);
      const literal = /^[=!]==?$/.test(operator) ? sides.findIndex((side) => tree.type(side) === "boolean") : -1;
      if (literal >= 0) {
        const isKept = /^t/i.test(tree.text(sides[literal])) === operator.startsWith("=");
        return assume(w, sides[1 - literal], outcome === isKept, depth + 1);
      }
      if (!/^(&&|\|\||and|or)$/.test(operator)) return;
      const each = sides.map((side) => () => assume(w, side, outcome, depth + 1));
      if (/&&|and/.test(operator) === outcome) each.forEach((step) => step());
      else variables.join(each.map((step) => variables.branch(step)));
    }
  }
}
