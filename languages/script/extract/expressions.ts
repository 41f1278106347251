import * as E from "../../facts/expr.ts";
import { Space, enclosing, isFunction, type Expr } from "../../facts/model.ts";
import { takesAnyArguments } from "../../facts/notes.ts";
import type { Node } from "../../syntax/tree.ts";
import { op, stringLiteral } from "../vocabulary.ts";
import { MOST_TEXT_CHARS, sum, template } from "../../common/texts.ts";
import { assignment } from "./assignments.ts";
import { call, construction, jsxElement } from "./calls.ts";
import { classExpression } from "./classes.ts";
import { functionExpression } from "./functions.ts";
import { commentCast } from "./jsdoc.ts";
import { narrowed } from "./narrowing.ts";
import { objectLiteral } from "./objects.ts";
import { isModuleExports } from "./places.ts";
import { statements } from "./statements.ts";
import { arrayOf, type, typeArguments } from "./types.ts";
import { declaredAs, expect, stringIn, type Walk } from "./walk.ts";

const STRING = E.literal("String");
const NUMBER = E.literal("Number");
const BOOLEAN = E.literal("Boolean");

/** Walks an expression, recording its references, and returns what is needed to work out its type. */
export function expression(w: Walk, node: Node | undefined): Expr {
  if (node === undefined) return E.UNKNOWN;
  const { b, tree } = w;
  switch (tree.type(node)) {
    case "identifier":
    case "shorthand_property_identifier":
      return isModuleExports(w, node)
        ? E.decl(b.root)
        : (allArguments(w, node) ?? w.component?.name?.(w, node) ?? b.name(node));
    case "member_expression":
      return memberAccess(w, node);
    case "call_expression":
      return call(w, node, tree.field(node, "function"));
    case "string":
    case "template_string":
      return string(w, node);
    case "number":
      return NUMBER;
    case "new_expression":
      return construction(w, node);
    case "true":
    case "false":
      return BOOLEAN;
    case "regex":
      return E.literal("RegExp");
    case "this":
      return w.receiver.value;
    case "super":
      return w.receiver.place ? op({ name: "super", receiver: w.receiver.value }) : E.UNKNOWN;
    case "arrow_function":
    case "function_expression":
    case "generator_function":
      return functionExpression(w, node);
    case "class":
      return classExpression(w, node);
    case "object":
      return objectLiteral(w, node);
    case "array":
      return arrayLiteral(w, node);
    case "subscript_expression":
      return subscript(w, node);
    case "await_expression":
      return op({ name: "await", value: expression(w, tree.first(node)) });
    case "parenthesized_expression":
      return cast(expression(w, tree.first(node)), w.isJavaScript ? commentCast(w, node) : undefined);
    case "non_null_expression":
      return lastOperand(w, tree.first(node));
    case "jsx_expression":
      return expression(w, tree.first(node));
    case "as_expression":
    case "satisfies_expression":
      return assertion(w, node);
    case "type_assertion":
      return cast(expression(w, tree.children(node)[1]), typeArguments(w, node)[0]);
    case "instantiation_expression":
      return E.generic(expression(w, tree.first(node)), typeArguments(w, node));
    case "binary_expression":
      return binary(w, node);
    case "unary_expression":
      return unary(w, node, expression(w, tree.field(node, "argument")));
    case "ternary_expression":
      return ternary(w, node);
    case "assignment_expression":
    case "augmented_assignment_expression":
      return assignment(w, node);
    case "sequence_expression":
      return tree.children(node).reduce((_, child) => expression(w, child), E.UNKNOWN);
    case "spread_element":
      return E.spread(expression(w, tree.first(node)));
    case "yield_expression":
      return yields(w, node);
    case "jsx_opening_element":
    case "jsx_self_closing_element":
      return jsxElement(w, node);
    case "jsx_closing_element":
      return E.UNKNOWN;
    case "type_annotation":
    case "type_identifier":
      return type(w, node);
    default:
      if (tree.after(node) > node + 1) statements(w, node);
      return E.UNKNOWN;
  }
}

function string(w: Walk, node: Node): Expr {
  const { tree } = w;
  const isShort = tree.end(node) - tree.start(node) <= MOST_TEXT_CHARS;
  const parts: (string | Expr)[] = [];
  for (let part = tree.first(node); part !== undefined; part = tree.following(part)) {
    if (tree.type(part) === "template_substitution") parts.push(expression(w, tree.first(part)));
    else if (isShort) parts.push(tree.text(part));
  }
  return isShort ? template(parts, STRING) : STRING;
}

/** The grammar reads `a === b!.c` as `(a === b)!.c`, and `!b!.c` likewise. It is `b` that has the member. */
function lastOperand(w: Walk, node: Node | undefined): Expr {
  const { tree } = w;
  if (tree.type(node) === "unary_expression") return lastOperand(w, tree.first(node));
  if (tree.type(node) !== "binary_expression") return expression(w, node);
  const left = expression(w, tree.first(node));
  const operator = tree.type(tree.field(node, "operator"));
  if (/^(&&|\|\||\?\?)$/.test(operator)) w.b.branch();
  return narrowed(w, operator === "&&" ? left : E.UNKNOWN, true, lastOperand, tree.field(node, "right"));
}

const KEY_LIKE = /^[\w$:.-]{1,40}$/;

/** Like `expression`, but a string that may select an overload or a member keeps its text. */
export function exactExpression(w: Walk, node: Node | undefined): Expr {
  const text = stringIn(w.tree, node);
  return text !== undefined && KEY_LIKE.test(text) ? stringLiteral(text) : expression(w, node);
}

function memberAccess(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  if (isModuleExports(w, node)) return op({ name: "whole", module: E.decl(b.root) });
  const object = expression(w, tree.field(node, "object"));
  const property = tree.field(node, "property");
  return property === undefined ? E.UNKNOWN : b.member(object, property);
}

function isConstant(w: Walk, name: string): boolean {
  const decl = declaredAs(w, name);
  return decl?.parent === w.b.root && decl.kind !== "variable";
}

/** The member that a subscript names: a string, or a symbol that a constant of the file holds. */
export function subscriptKey(w: Walk, index: Node | undefined): string | undefined {
  const { tree } = w;
  const type = tree.type(index);
  if (type !== "identifier" && type !== "member_expression") return stringIn(tree, index);
  const text = tree.text(index);
  return (type === "identifier" ? isConstant(w, text) : /^Symbol\.\w+$/.test(text)) ? `[${text}]` : undefined;
}

function subscript(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const object = expression(w, tree.field(node, "object"));
  const index = tree.field(node, "index");
  const position = tree.type(index) === "number" ? Number(tree.text(index)) : NaN;
  if (Number.isInteger(position) && position < MOST_ITEMS) return E.item(object, position);
  const value = expression(w, index);
  const key = subscriptKey(w, index);
  return key === undefined
    ? op({ name: "index", object, key: value })
    : b.refer("value", E.member(object, key, Space.Value), key, tree.start(index!));
}

/** Of a longer array, these tell enough. */
const MOST_ITEMS = 24;
/** But a framework reads every item of a table of routes. */
const MOST_LISTED = 200;

function arrayLiteral(w: Walk, node: Node): Expr {
  const items = w.tree.children(node).map((child) => expression(w, child));
  for (const item of items) w.b.passed(item);
  const kept = items.slice(0, MOST_ITEMS);
  const isList = w.b.importsFramework && items.length <= MOST_LISTED;
  if (!kept.some(({ kind }) => kind === "spread")) return E.tuple(isList ? items : kept);
  const elements = kept.map((item) => (item.kind === "spread" ? E.element(item.value) : item));
  return written(w, E.tuple(isList ? items : kept), E.instance(arrayOf(E.union(elements))));
}

const written = ({ b }: Walk, value: Expr, typed: Expr): Expr =>
  b.importsFramework && value !== E.UNKNOWN ? op({ name: "written", value, typed }) : typed;

function cast(value: Expr, asserted: Expr | undefined): Expr {
  if (!asserted) return value;
  expect(value, E.instance(asserted));
  return E.instance(asserted);
}

function assertion(w: Walk, node: Node): Expr {
  const [operand, asserted] = w.tree.children(node);
  if (asserted === undefined) return exactExpression(w, operand);
  const value = expression(w, operand);
  const result = cast(value, type(w, asserted));
  return w.tree.type(node) === "as_expression" ? written(w, value, result) : value;
}

function binary(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const operator = tree.type(tree.field(node, "operator"));
  const left = expression(w, tree.field(node, "left"));
  const right = tree.field(node, "right");
  switch (operator) {
    case "&&":
    case "||":
      b.branch();
      return op({ name: operator, left, right: narrowed(w, left, operator === "&&", expression, right) });
    case "??":
      b.branch();
      return E.union([left, expression(w, right)]);
    case "instanceof":
      return op({ name: operator, left, right: expression(w, right) });
    case "===":
    case "==":
    case "!==":
    case "!=":
      return comparison(left, exactExpression(w, right), operator.startsWith("="));
    default: {
      const added = expression(w, right);
      const isString = E.plain(added) === STRING || E.plain(left) === STRING;
      return operator === "+" ? sum(left, added, isString ? STRING : E.UNKNOWN) : E.UNKNOWN;
    }
  }
}

/** Only the comparison of a member with a string, as in `shape.kind === "square"`, narrows anything. */
export function comparison(left: Expr, right: Expr, isEqual: boolean): Expr {
  if (left.kind !== "member" || left.object.kind !== "name" || right.kind !== "builtin") return E.UNKNOWN;
  const test = op({ name: "===", left, right });
  return isEqual ? test : op({ name: "!", operand: test });
}

function allArguments({ tree, variadic, isJavaScript }: Walk, node: Node): Expr | undefined {
  if (!variadic || !isJavaScript || tree.text(node) !== "arguments") return undefined;
  takesAnyArguments.set(variadic, true);
  return E.given(variadic, "*");
}

export const unary = (w: Walk, node: Node, operand: Expr): Expr =>
  w.tree.type(node + 1) === "!" ? op({ name: "!", operand }) : E.UNKNOWN;

function ternary(w: Walk, node: Node): Expr {
  const { tree } = w;
  w.b.branch();
  const condition = expression(w, tree.field(node, "condition"));
  return E.union([
    narrowed(w, condition, true, expression, tree.field(node, "consequence")),
    narrowed(w, condition, false, expression, tree.field(node, "alternative")),
  ]);
}

function yields(w: Walk, node: Node): Expr {
  const value = expression(w, w.tree.first(node));
  const fn = enclosing(w.b.scope, isFunction);
  if (fn) w.b.assign(fn, w.tree.has(node, "*") ? E.element(value) : value);
  return E.UNKNOWN;
}
