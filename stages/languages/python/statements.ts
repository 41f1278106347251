import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { baseNameOf, folderOf } from "../../facts/keys.ts";
import { Flag, Space, WILDCARD, enclosing, isFunction, type Expr } from "../../facts/model.ts";
import { ROOT, type Node, type Tree } from "../../syntax/tree.ts";
import { assignment, bindTarget } from "./bindings.ts";
import { classDefinition, functionDefinition, typeAlias } from "./definitions.ts";
import { expression, operand } from "./expressions.ts";
import { alternatives, classNarrowings, leaves, narrowed, narrowings } from "./flow.ts";
import { GENERATOR, folderKey, folderNameKey, packageKey, type Walk } from "./walk.ts";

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
    outerNames: new Map(),
    annotations: new Map(),
    arms: [],
    lateFields: new Map(),
  };
  b.root.flags |= Flag.Shallow;
  statements(w, ROOT);
  const all = b.root.members?.get("__all__")?.[0];
  if (all && w.all) all.tag = ` ${[...w.all].join(" ")} `;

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
      bindTarget(w, tree.field(node, "left"), E.op("element", [expression(w, tree.field(node, "right"))]));
      statements(w, tree.field(node, "body"));
      return statements(w, tree.field(node, "alternative"));
    case "with_item":
      return aliased(w, tree.first(node), (value) => E.op("enter", [value]));
    case "except_clause":
      b.branch();
      for (const child of tree.children(node)) {
        if (tree.type(child) === "block") statements(w, child);
        else aliased(w, child, (value) => E.instance(value.kind === "tuple" ? E.union(value.operands) : value));
      }
      return;
    case "match_statement":
      return match(w, node);
    case "case_pattern":
      return casePattern(w, node);
    case "global_statement":
    case "nonlocal_statement": {
      const names = w.outerNames.get(b.scope) ?? new Set();
      for (const name of tree.children(node)) names.add(tree.text(name));
      return void w.outerNames.set(b.scope, names);
    }
    case "expression_statement":
    case "block":
    case "else_clause":
    case "try_statement":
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

const dotted = ({ tree }: Walk, node: Node | undefined): string => tree.text(node).replace(/[\s\\]/g, "");

function bindImport(w: Walk, name: string, value: Expr): void {
  const { b } = w;
  const decl = b.declare("import", name, { value, flags: Flag.Hoisted });
  if (b.scope.kind === "class") b.locals.declare(b.scope, decl, name);
}

function importModules(w: Walk, node: Node): void {
  const { b, tree } = w;
  for (const item of tree.children(node)) {
    const specifier = dotted(w, tree.field(item, "name") ?? item);
    const alias = tree.text(tree.field(item, "alias")) || null;
    const module = E.module(specifier, b.root);
    b.import(item, { specifier, module, alias });
    const top = specifier.split(".")[0]!;
    bindImport(w, alias ?? top, alias ? module : E.module(top, b.root));
  }
}

function importNames(w: Walk, node: Node): void {
  const { b, tree } = w;
  const specifier = dotted(w, tree.field(node, "module_name"));
  const module = E.module(specifier, b.root);
  const offersImports = b.scope === b.root && baseNameOf(b.outline.path).startsWith("__init__.");
  const wildcard = tree.child(node, "wildcard_import");
  if (wildcard !== undefined) {
    b.import(wildcard, { specifier, module, name: WILDCARD, isReexport: offersImports });
    b.declare("import", WILDCARD, { value: module });
    // A later import replaces the names of an earlier one.
    const wildcards = b.scope.members!.get(WILDCARD)!;
    wildcards.unshift(wildcards.pop()!);
  }
  for (const item of tree.fields(node, "name")) {
    const name = dotted(w, tree.field(item, "name") ?? item);
    const alias = tree.text(tree.field(item, "alias")) || null;
    const target = E.member(module, name, Space.Value);
    const isReexport = w.all
      ? w.all.has(alias ?? name)
      : alias === name || (offersImports && !(alias ?? name).startsWith("_"));
    b.import(item, { specifier, module, name, alias, target, isReexport });
    bindImport(w, alias ?? name, target);
  }
}
