import { walkChildren } from "../../common/syntax.ts";
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import type { Expr } from "../../facts/model.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { op } from "../vocabulary.ts";
import { identifier } from "./chains.ts";
import { expect, returns } from "./context.ts";
import { declaration } from "./declarations.ts";
import { expression, oneOf } from "./expressions.ts";
import { asLocal, pattern, unwrapped } from "./patterns.ts";
import { annotatedType, nameAt, scopeOf } from "./types.ts";

/** Reads the statements directly in a node, and returns their value if they are one expression. */
function statementsIn(b: Builder, statements: Node | undefined): Expr {
  const values = (statements === undefined ? [] : b.tree.children(statements)).map((each) => expression(b, each));
  return values.length === 1 ? values[0]! : E.UNKNOWN;
}

/** Reads the body of the current function, which returns its one expression without a `return`. */
export function body(b: Builder, node: Node | undefined): void {
  const value = statementsIn(b, b.tree.child(node, "statements"));
  if (value !== E.UNKNOWN) returns(b, value);
}

/** The runs of tokens between the commas that are in no parentheses. */
export function splitAtCommas(tree: Tree, tokens: readonly Node[]): Node[][] {
  const runs: Node[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    const type = tree.type(token);
    depth += type === "(" ? 1 : type === ")" ? -1 : 0;
    if (type === "," && depth === 0) runs.push([]);
    else if (!type.endsWith("comment")) runs.at(-1)!.push(token);
  }
  return runs.filter((run) => run.length > 0);
}

function condition(b: Builder, run: readonly Node[]): void {
  const { tree } = b;
  const types = run.map((token) => tree.type(token));
  if (types[0] !== "case" && types[0] !== "value_binding_pattern") return run.forEach((each) => expression(b, each));
  const equals = types.indexOf("=");
  const left = equals < 0 ? run : run.slice(0, equals);
  const annotation = left.find((token) => tree.type(token) === "type_annotation");
  const type = annotatedType(b, annotation);
  // `if let name` unwraps what had that name before.
  const given =
    equals < 0 ? (run[1] === undefined ? E.UNKNOWN : identifier(b, run[1])) : expression(b, run[equals + 1]);
  if (type) expect(b, given, E.instance(type), true);
  const value = type ? E.instance(type) : types[0] === "case" ? given : unwrapped(given);
  const names = left.filter((token) => token !== annotation);
  pattern(b, names, value, false, (name, part) => (nameAt(b, name) === "self" ? undefined : asLocal(b)(name, part)));
}

/** Reads the conditions of an `if`, `guard` or `while`. */
function conditions(b: Builder, node: Node): void {
  const { tree } = b;
  const tokens = tree.tokens(node);
  const end = tokens.findIndex((token) => tree.type(token) === "{" || tree.type(token) === "else");
  b.branch();
  for (const run of splitAtCommas(tree, tokens.slice(1, end < 0 ? undefined : end))) condition(b, run);
}

function ifStatement(b: Builder, node: Node): Expr {
  const { tree } = b;
  const otherwise = tree.child(node, "else");
  const rest = otherwise === undefined ? undefined : tree.following(otherwise);
  const first = tree.child(node, "statements");
  const value = b.block(() => {
    conditions(b, node);
    return statementsIn(b, first === rest ? undefined : first);
  });
  const other = b.block(() => (tree.type(rest) === "statements" ? statementsIn(b, rest) : expression(b, rest)));
  return branchesOf(b, node, [value, other]);
}

/** An `if` or `switch` has a value only where nothing stands beside it. */
function branchesOf(b: Builder, node: Node, values: readonly Expr[]): Expr {
  const parent = b.tree.parent(node);
  const isAlone =
    b.tree.type(parent) !== "statements" || (b.tree.first(parent) === node && b.tree.following(node) === undefined);
  return isAlone ? oneOf(b, values) : E.UNKNOWN;
}

function switchStatement(b: Builder, node: Node): Expr {
  const { tree } = b;
  const subject = expression(b, tree.field(node, "expr"));
  const entry = (part: Node): Expr => {
    if (tree.has(part, "case")) b.branch();
    for (const each of tree.children(part)) {
      if (tree.type(each) === "switch_pattern") pattern(b, [each], subject, false);
      else if (tree.type(each) === "statements") return statementsIn(b, each);
      else if (tree.type(each) !== "modifiers") expression(b, each);
    }
    return E.UNKNOWN;
  };
  const entries = tree.children(node).filter((each) => tree.fieldName(each) !== "expr");
  return branchesOf(
    b,
    node,
    entries.map((each) => b.block(() => entry(each))),
  );
}

function forStatement(b: Builder, node: Node): void {
  const { tree } = b;
  const item = tree.field(node, "item");
  const sequence = expression(b, tree.field(node, "collection"));
  const type = annotatedType(b, tree.child(node, "type_annotation"));
  const value = type ? E.instance(type) : op({ name: "looped", sequence, scope: scopeOf(b) });
  b.branch();
  if (item !== undefined) pattern(b, [item], value, !tree.has(item, "case"));
  expression(b, tree.child(node, "where_clause"));
  expression(b, tree.child(node, "statements"));
}

function catchBlock(b: Builder, node: Node): void {
  const { tree } = b;
  const caught = tree.field(node, "error");
  b.branch();
  if (caught === undefined) b.local("error", { value: E.literal("Error") });
  else pattern(b, [caught], E.literal("Error"), false);
  expression(b, tree.child(node, "where_clause"));
  expression(b, tree.child(node, "statements"));
}

export function statement(b: Builder, node: Node, type: string): Expr {
  const { tree } = b;
  switch (type) {
    case "if_statement":
      return ifStatement(b, node);
    case "switch_statement":
      return switchStatement(b, node);
    case "guard_statement":
      // What it binds is not visible in its own block.
      b.block(() => expression(b, tree.child(node, "statements")));
      conditions(b, node);
      break;
    case "while_statement":
      b.block(() => (conditions(b, node), expression(b, tree.child(node, "statements"))));
      break;
    case "for_statement":
      b.block(() => forStatement(b, node));
      break;
    case "catch_block":
      b.block(() => catchBlock(b, node));
      break;
    case "repeat_while_statement":
    case "do_statement":
      if (type !== "do_statement") b.branch();
      for (const part of tree.children(node)) b.block(() => expression(b, part));
      break;
    case "control_transfer_statement":
      if (tree.has(node, "return")) returns(b, expression(b, tree.field(node, "result")));
      else if (!tree.has(node, "break") && !tree.has(node, "continue")) walkChildren(b, node, expression);
      break;
    default:
      if (!declaration(b, node, type)) walkChildren(b, node, expression);
  }
  return E.UNKNOWN;
}
