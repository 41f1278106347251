import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { baseNameOf, folderOf } from "../../facts/keys.ts";
import { Flag, enclosing, isFunction, type Expr } from "../../facts/model.ts";
import { isUntyped } from "../../facts/notes.ts";
import { ROOT, type Node, type Tree } from "../../syntax/tree.ts";
import { assignment, bindTarget, declareOuterNames } from "./bindings.ts";
import { classDefinition, functionDefinition, typeAlias } from "./definitions.ts";
import { expression, operand } from "./expressions.ts";
import { alternatives, classNarrowings, leaves, narrowed, narrowings } from "./flow.ts";
import { importModules, importNames } from "./imports.ts";
import { noteRunning } from "./running.ts";
import { GENERATOR, SETTINGS_KEY, exportedNames, folderKey, folderNameKey, op, packageKey } from "../vocabulary.ts";
import { type Walk } from "./walk.ts";

/** The names in `__all__`; undefined if there is none, or if it is computed. */
function listedNames(tree: Tree): Set<string> | undefined {
  if (!tree.source.includes("__all__")) return undefined;
  const statements = tree.children(ROOT).filter((node) => tree.source.startsWith("__all__", tree.start(node)));
  const names = new Set<string>();
  for (const statement of statements) {
    const value = tree.field(tree.first(statement), "right") ?? tree.field(tree.first(statement), "arguments");
    for (let node = value ?? Infinity; node < tree.after(statement); node++) {
      if (tree.type(node) === "identifier") return undefined;
      if (tree.type(node) === "string_content") names.add(tree.text(node));
    }
  }
  return statements.length > 0 ? names : undefined;
}

export function extract(b: Builder): void {
  const w: Walk = {
    b,
    tree: b.tree,
    all: listedNames(b.tree),
    isSetupScript: baseNameOf(b.outline.path) === "setup.py",
    outerNames: new Map(),
    annotations: new Map(),
    assigned: new Map(),
    arms: [],
    parametrized: new Map(),
    lateFields: new Map(),
  };
  b.root.flags |= Flag.Shallow;
  isUntyped.set(b.root, !b.outline.path.endsWith(".pyi"));
  statements(w, ROOT);
  const all = b.root.members?.get("__all__")?.[0];
  if (all && w.all) exportedNames.set(all, [...w.all]);

  noteRunning(w);
  if (b.root.members?.has("INSTALLED_APPS") || b.root.members?.has("ROOT_URLCONF")) b.publish(SETTINGS_KEY, b.root);
  const { path } = b.outline;
  if (path.endsWith("/__init__.py")) b.publish(packageKey(baseNameOf(folderOf(path))), b.root);
  for (let folder = folderOf(path); folder !== ""; folder = folderOf(folder)) {
    b.publish(folderKey(folder), b.root);
    b.publish(folderNameKey(baseNameOf(folder)), b.root);
  }
}

export function statements(w: Walk, block: Node | undefined): void {
  for (let child = w.tree.first(block); child !== undefined; child = w.tree.following(child)) statement(w, child);
}

function statement(w: Walk, node: Node): void {
  const { b, tree } = w;
  switch (tree.type(node)) {
    case "assignment":
      return void assignment(w, node);
    case "function_definition":
      return functionDefinition(w, node);
    case "class_definition":
      return classDefinition(w, node);
    case "decorated_definition":
      return statement(w, tree.field(node, "definition") ?? node + 1);
    case "type_alias_statement":
      return typeAlias(w, node);
    case "import_statement":
      return importModules(w, node);
    case "import_from_statement":
      return importNames(w, node);
    case "future_import_statement":
      return;
    case "return_statement": {
      const value = operand(w, tree.first(node));
      const fn = enclosing(b.scope, isFunction);
      return fn && (fn.flags & GENERATOR) === 0 ? b.assign(fn, value) : undefined;
    }
    case "if_statement":
    case "while_statement":
      return conditional(w, node);
    case "assert_statement":
      statements(w, node);
      for (const apply of narrowings(w, tree.first(node), true)) apply();
      return;
    case "for_statement":
      b.branch();
      bindTarget(w, tree.field(node, "left"), E.element(expression(w, tree.field(node, "right"))));
      statements(w, tree.field(node, "body"));
      return statements(w, tree.field(node, "alternative"));
    case "with_item":
      return aliased(w, tree.first(node), (manager) => op({ name: "enter", manager }));
    case "try_statement":
      return tryStatement(w, node);
    case "except_clause":
      b.branch();
      for (const child of tree.children(node)) {
        if (tree.type(child) === "block") statements(w, child);
        else aliased(w, child, (value) => E.instance(value.kind === "tuple" ? E.union(value.items) : value));
      }
      return;
    case "match_statement":
      return match(w, node);
    case "case_pattern":
      return casePattern(w, node);
    case "global_statement":
    case "nonlocal_statement":
      return declareOuterNames(w, node);
    case "expression_statement":
    case "block":
    case "else_clause":
    case "finally_clause":
    case "with_statement":
    case "with_clause":
    case "ERROR":
      return statements(w, node);
    default:
      expression(w, node);
  }
}

/** An `if` or a `while`, with the `elif` and `else` clauses that follow it. */
function conditional(w: Walk, node: Node): void {
  const { b, tree } = w;
  const clauses = [node, ...tree.fields(node, "alternative")];
  const bodyOf = (clause: Node): Node | undefined => tree.field(clause, "consequence") ?? tree.field(clause, "body");
  const otherwise = narrowings(w, tree.field(node, "condition"), false);
  expression(w, tree.field(node, "condition"));
  const walk = (clause: Node): void => {
    const condition = tree.field(clause, "condition");
    if (condition !== undefined) b.branch();
    if (clause !== node) expression(w, condition);
    narrowed(narrowings(w, condition, true), () => statements(w, bodyOf(clause)));
  };
  alternatives(
    w,
    clauses.map((clause) => ({
      body: bodyOf(clause),
      walk: () => narrowed(clause === node ? [] : otherwise, () => walk(clause)),
    })),
  );
  if (otherwise.length > 0 && leaves(w, bodyOf(node))) for (const apply of otherwise) apply();
}

/** Each handler, and the `else` clause, starts from what the body has assigned. */
function tryStatement(w: Walk, node: Node): void {
  const { tree } = w;
  const [body, ...clauses] = tree.children(node);
  const last = tree.type(clauses.at(-1)) === "finally_clause" ? clauses.pop() : undefined;
  statements(w, body);
  alternatives(
    w,
    clauses.map((clause) => ({ body: tree.child(clause, "block"), walk: () => statement(w, clause) })),
  );
  statements(w, last);
}

function match(w: Walk, node: Node): void {
  const { b, tree } = w;
  const subjects = tree.fields(node, "subject");
  for (const subject of subjects) expression(w, subject);
  const cases = tree.children(tree.field(node, "body")).map((clause) => ({
    body: tree.field(clause, "consequence"),
    walk: () => {
      b.branch();
      narrowed(classNarrowings(w, subjects[0], tree.first(clause)), () => statements(w, clause));
    },
  }));
  alternatives(w, cases);
}

/** `value` or `value as target`. */
function aliased(w: Walk, node: Node | undefined, bound: (value: Expr) => Expr): void {
  const { tree } = w;
  if (tree.type(node) === "parenthesized_expression") return aliased(w, tree.first(node), bound);
  if (tree.type(node) !== "as_pattern") return void expression(w, node);
  bindTarget(w, tree.field(node, "alias"), bound(expression(w, tree.first(node))));
}

/** In a pattern a dotted name, or the name of a class, is a use; a bare name captures. */
function casePattern(w: Walk, pattern: Node): void {
  const { b, tree } = w;
  const classes = new Map<Node, Expr>();
  for (let node = pattern; node < tree.after(pattern); node++) {
    const parent = tree.parent(node)!;
    if (tree.type(node) === "identifier" && tree.type(parent) === "as_pattern") {
      const type = classes.get(tree.first(tree.first(parent)) ?? ROOT);
      bindTarget(w, node, type ? E.instance(type) : E.UNKNOWN);
    }
    if (tree.type(node) === "splat_pattern") bindTarget(w, tree.first(node), E.UNKNOWN);
    if (tree.type(node) !== "dotted_name") continue;
    const [first, ...rest] = tree.children(node);
    if (rest.length === 0 && tree.type(parent) !== "class_pattern") bindTarget(w, first, E.UNKNOWN);
    else
      classes.set(
        parent,
        rest.reduce((object, name) => b.member(object, name), b.name(first!)),
      );
  }
}
