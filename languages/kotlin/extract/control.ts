/** Branches, loops and jumps, most of which have values. */
import * as E from "../../facts/expr.ts";
import { enclosing, isFunction, type Decl, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { op } from "../vocabulary.ts";
import { operator } from "./calls.ts";
import { variables } from "./declarations.ts";
import { expression, statements } from "./expressions.ts";
import { assume, assuming, factsOf, leaves, pathOf, type Fact } from "./smart-casts.ts";
import { typeExpr, typeIn } from "./types.ts";
import { nameAt, type Walk } from "./walk.ts";

const MOST_BRANCHES = 24;

/** The value of whichever branch is taken. One that jumps away has none. */
export function oneOf(options: readonly Expr[]): Expr {
  const branches = options.filter((each) => each !== E.UNKNOWN).slice(0, MOST_BRANCHES);
  // A lambda learns through a union what its place expects of it.
  return branches.length < 2 || branches.some((each) => each.kind === "decl" && each.decl.kind === "lambda")
    ? E.union(branches)
    : op({ name: "either", branches });
}

const branch = (w: Walk, facts: readonly Fact[], node: Node | undefined): Expr =>
  w.b.block(() => assuming(w, facts, () => expression(w, node)));

export function ifExpression(w: Walk, node: Node): Expr {
  const { tree } = w.b;
  const [condition, keyword] = [tree.field(node, "condition"), tree.child(node, "else")];
  const otherwise = keyword === undefined ? undefined : tree.following(keyword);
  const then = tree.children(node).find((child) => child !== condition && child !== otherwise);
  w.b.branch();
  expression(w, condition);
  const [ifTrue, ifFalse] = [factsOf(w, condition, true), factsOf(w, condition, false)];
  const values = [branch(w, ifTrue, then), branch(w, ifFalse, otherwise)];
  assume(w, leaves(w, then) ? ifFalse : leaves(w, otherwise) ? ifTrue : []);
  return oneOf(values);
}

/** Reads the type of an `is` or an `as`, and keeps it for smart casts. */
export function testedType(w: Walk, node: Node | undefined): Expr {
  const type = typeExpr(w, node);
  if (node !== undefined) w.tested.set(w.b.tree.start(node), type);
  return type;
}

/** `paths` are those of the subject, if there is one. */
function whenEntry(w: Walk, entry: Node, paths: readonly string[] | undefined): Expr {
  const { b } = w;
  const { tree } = b;
  const conditions = tree.fields(entry, "condition");
  const guard = conditions.find((each) => /\bif\s*$/.test(b.text.slice(tree.start(each) - 5, tree.start(each))));
  const isLone = conditions.length === (guard === undefined ? 1 : 2);
  let afterwards: Fact[] = [];
  if (conditions.length > 0) b.branch();
  const value = b.block(() => {
    for (const condition of conditions) {
      if (tree.type(condition) === "type_test") {
        const type = testedType(w, typeIn(tree, condition));
        const facts = isLone ? (paths ?? []).map((path) => ({ path, type })) : [];
        if (tree.has(condition, "is")) assume(w, facts);
        else afterwards = facts;
        continue;
      }
      expression(w, condition);
      if (condition === guard || (isLone && !paths)) assume(w, factsOf(w, condition, true));
      if (!paths) afterwards = factsOf(w, condition, false);
      else if (nameAt(w, condition) === "null") afterwards = paths.map((path) => ({ path }));
    }
    return expression(
      w,
      tree.children(entry).findLast((child) => !conditions.includes(child)),
    );
  });
  assume(w, afterwards);
  return value;
}

export function whenExpression(w: Walk, node: Node): Expr {
  const { b } = w;
  const { tree } = b;
  return b.block(() => {
    const subject = tree.child(node, "when_subject");
    const [variable, written] = [tree.child(subject, "variable_declaration"), tree.children(subject).at(-1)];
    const value = expression(w, written);
    if (variable !== undefined) variables(w, variable, value);
    const paths = subject === undefined ? undefined : [nameAt(w, variable), pathOf(tree, written)];
    const entries = tree.children(node).filter((child) => child !== subject);
    return oneOf(entries.map((entry) => whenEntry(w, entry, paths)));
  });
}

export function tryExpression(w: Walk, node: Node): Expr {
  const { b } = w;
  const { tree } = b;
  const values = tree.children(node).map((part) => {
    if (tree.type(part) !== "catch_block") return expression(w, part);
    b.branch();
    return b.block(() => {
      b.local(nameAt(w, tree.child(part, "identifier")), { type: typeExpr(w, typeIn(tree, part)) });
      return expression(w, tree.child(part, "block"));
    });
  });
  return oneOf(values);
}

export function loop(w: Walk, node: Node): void {
  const { b } = w;
  const { tree } = b;
  const parts = tree.children(node).filter((child) => tree.type(child) !== "label");
  b.branch();
  b.block(() => {
    if (tree.type(node) === "do_while_statement")
      return statements(
        w,
        parts.flatMap((part) => (tree.type(part) === "block" ? tree.children(part) : part)),
      );
    if (tree.type(node) === "while_statement") {
      expression(w, parts[0]);
      return branch(w, factsOf(w, parts[0], true), parts[1]);
    }
    const collection = expression(w, parts[1]);
    operator(w, collection, "iterator", [], parts[1] ?? node);
    variables(w, parts[0], E.element(collection));
    return expression(w, parts[2]);
  });
}

/** The function, class or lambda that a label names. */
export const labelled = (w: Walk, label: string): Decl | undefined =>
  enclosing(w.b.scope, (scope) => (w.labels.get(scope) ?? scope.name) === label);

/** A `return` without a label leaves the lambdas around it. */
export function returnExpression(w: Walk, node: Node): void {
  const { b } = w;
  const label = b.tree.field(node, "label");
  const value = b.passed(
    expression(
      w,
      b.tree.children(node).find((child) => child !== label),
    ),
  );
  const isNamed = (scope: Decl): boolean => (isFunction(scope) || scope.id !== undefined) && !w.labels.has(scope);
  const fn = label === undefined ? enclosing(b.scope, isNamed) : labelled(w, nameAt(w, label));
  if (fn && isFunction(fn) && fn.kind !== "constructor") b.assign(fn, value);
}
