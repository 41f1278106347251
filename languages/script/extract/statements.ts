import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { enclosing, has, isFunction } from "../../facts/model.ts";
import { isUntyped } from "../../facts/notes.ts";
import { ROOT, type Node } from "../../syntax/tree.ts";
import { GENERATOR, isDeclarationFile, op } from "../vocabulary.ts";
import { publishAliases } from "./aliases.ts";
import { classDeclaration } from "./classes.ts";
import { exportStatement, finishExports } from "./exports.ts";
import { comparison, exactExpression, expression } from "./expressions.ts";
import { functionDeclaration, hoistFunction } from "./functions.ts";
import { importAlias, importStatement } from "./imports.ts";
import { commentDeclarations } from "./jsdoc.ts";
import { narrow, narrowed, narrowedWithin } from "./narrowing.ts";
import { referToFields } from "./objects.ts";
import { frameworkOfGlobals } from "./tests.ts";
import { ambient, enumeration, interfaceDeclaration, namespace, typeAlias } from "./type-declarations.ts";
import { optionalType } from "./types.ts";
import { bindPattern, variables } from "./variables.ts";
import { expect, type ComponentWalk, type Walk } from "./walk.ts";

export function newWalk(b: Builder, isJavaScript: boolean, component?: ComponentWalk): Walk {
  isUntyped.set(b.root, isJavaScript);
  return {
    b,
    tree: b.tree,
    isJavaScript,
    mentionsExports: b.text.includes("exports"),
    receiver: { value: E.UNKNOWN, place: undefined },
    variadic: undefined,
    isAmbient: isDeclarationFile(b.outline.path),
    testFramework: frameworkOfGlobals(b),
    hoisted: new Map(),
    places: new Map(),
    narrowed: new Map(),
    standIns: [],
    exportedNames: [],
    selves: new Map(),
    component,
    keys: [],
  };
}

export function finish(w: Walk): void {
  if (w.isJavaScript) commentDeclarations(w);
  referToFields(w);
  finishExports(w);
}

export function extract(b: Builder): void {
  const w = newWalk(b, b.outline.language === "javascript");
  statements(w, ROOT);
  publishAliases(w);
  finish(w);
}

/** Walks the children of a node in the current scope. */
export function statements(w: Walk, node: Node | undefined): void {
  const { tree } = w;
  const first = tree.first(node);
  if (w.isJavaScript)
    for (let child = first; child !== undefined; child = tree.following(child)) hoistFunction(w, child);
  for (let child = first; child !== undefined; child = tree.following(child)) statement(w, child);
}

export function statement(w: Walk, node: Node | undefined): void {
  if (node === undefined) return;
  const { b, tree } = w;
  switch (tree.type(node)) {
    case "expression_statement": {
      // The grammar takes a namespace for an expression.
      const inner = tree.first(node);
      return tree.type(inner) === "internal_module" ? namespace(w, inner!) : void expression(w, inner);
    }
    case "else_clause":
      return statement(w, tree.first(node));
    case "lexical_declaration":
    case "variable_declaration":
    case "using_declaration":
      return variables(w, node);
    case "return_statement":
      return returns(w, tree.first(node));
    case "if_statement":
      return ifStatement(w, node);
    case "statement_block":
      return b.block(() => statements(w, node));
    case "for_statement":
    case "while_statement":
    case "do_statement":
      b.branch();
      return b.block(() => statements(w, node));
    case "switch_statement":
      return switchStatement(w, node);
    case "for_in_statement":
      return b.block(() => forEach(w, node));
    case "catch_clause":
      return b.block(() => catchClause(w, node));
    case "function_declaration":
    case "generator_function_declaration":
    case "function_signature":
      return functionDeclaration(w, node);
    case "class_declaration":
    case "abstract_class_declaration":
      return classDeclaration(w, node);
    case "interface_declaration":
      return interfaceDeclaration(w, node);
    case "type_alias_declaration":
      return typeAlias(w, node);
    case "enum_declaration":
      return enumeration(w, node);
    case "internal_module":
    case "module":
      return namespace(w, node);
    case "ambient_declaration":
      return ambient(w, node);
    case "import_statement":
      return importStatement(w, node);
    case "import_alias":
      return importAlias(w, node);
    case "export_statement":
      return exportStatement(w, node);
    default:
      expression(w, node);
  }
}

export function returns(w: Walk, node: Node | undefined): void {
  const value = expression(w, node);
  const fn = enclosing(w.b.scope, isFunction);
  if (!fn || has(fn, GENERATOR)) return;
  // What a function returns by calling itself adds nothing, and would put its type on a cycle.
  if (value.kind === "call" && !value.isConstruction && value.callee.kind === "name")
    if (value.callee.name === fn.name) return;
  if (value.kind === "tuple") expect(value, E.returned(fn));
  w.b.assign(fn, value);
}

function leaves(w: Walk, node: Node | undefined): boolean {
  const type = w.tree.type(node);
  return type === "statement_block"
    ? leaves(w, w.tree.children(node).at(-1))
    : /^(return|throw|continue|break)_/.test(type);
}

function ifStatement(w: Walk, node: Node): void {
  const { tree } = w;
  const consequence = tree.field(node, "consequence");
  const alternative = tree.field(node, "alternative");
  w.b.branch();
  const condition = expression(w, tree.field(node, "condition"));
  narrowed(w, condition, true, statement, consequence);
  if (alternative !== undefined) narrowed(w, condition, false, statement, alternative);
  else if (leaves(w, consequence)) narrow(w, condition, false);
}

/** A case knows its subject's value, unless the one before it falls through. */
function switchStatement(w: Walk, node: Node): void {
  const { b, tree } = w;
  const subject = expression(w, tree.field(node, "value"));
  let isEnteredAtTop = true;
  b.block(() => {
    for (const clause of tree.children(tree.field(node, "body"))) {
      const value = tree.field(clause, "value");
      const body = tree.children(clause).filter((each) => each !== value);
      if (value !== undefined) b.branch();
      narrowedWithin(w, () => {
        const test = comparison(subject, exactExpression(w, value), true);
        if (isEnteredAtTop) narrow(w, test, true);
        if (w.isJavaScript) for (const each of body) hoistFunction(w, each);
        for (const each of body) statement(w, each);
      });
      isEnteredAtTop = leaves(w, body.at(-1));
    }
  });
}

function forEach(w: Walk, node: Node): void {
  const { tree } = w;
  w.b.branch();
  const source = expression(w, tree.field(node, "right"));
  const item = tree.has(node, "of") ? E.element(source) : E.literal("String");
  const left = tree.field(node, "left");
  if (tree.field(node, "kind") === undefined) expression(w, left);
  else bindPattern(w, left, tree.has(node, "await") ? op({ name: "await", value: item }) : item);
  statement(w, tree.field(node, "body"));
}

function catchClause(w: Walk, node: Node): void {
  const { tree } = w;
  w.b.branch();
  optionalType(w, tree.field(node, "type"));
  bindPattern(w, tree.field(node, "parameter"), E.UNKNOWN);
  statements(w, tree.field(node, "body"));
}
