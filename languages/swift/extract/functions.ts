/** Functions, initialisers, subscripts and macros. */
import { standardType } from "../../common/syntax.ts";
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, enclosing, has, isTypeBody, type Decl, type Expr } from "../../facts/model.ts";
import { passing } from "../../facts/notes.ts";
import type { Node } from "../../syntax/tree.ts";
import { TAKES_CLOSURE, isOperator, labelsOf } from "../vocabulary.ts";
import { expect } from "./context.ts";
import { expression } from "./expressions.ts";
import { annotate, attribute, define, headOf } from "./heads.ts";
import { accessors } from "./properties.ts";
import { body } from "./statements.ts";
import { markTest } from "./tests.ts";
import { constraints, nameAt, typeAfter, typeExpr, typeParameters } from "./types.ts";

/** `some P` as the type of a parameter is a type parameter without a name. */
function parameterType(b: Builder, node: Node | undefined): Expr {
  const type = typeExpr(b, node);
  if (b.tree.type(node) !== "opaque_type") return type;
  const parameter = b.typeParameter("");
  parameter.bases = [type];
  return E.decl(parameter);
}

/** Declares a parameter as its callers see it, and as a local where the body sees another type. */
function parameter(b: Builder, node: Node, needsLabel: boolean): void {
  const { tree } = b;
  const [first, second] = tree.children(node).filter((part) => tree.type(part) === "simple_identifier");
  const name = nameAt(b, second ?? first);
  const written = typeAfter(b, node, ":");
  const type = parameterType(b, written);
  const next = tree.next(node);
  const given = tree.type(next) === "=" ? expression(b, tree.next(next!)) : undefined;
  const isDelayed = /^[^:]*:[^(]*@autoclosure/.test(tree.text(node)) && type.kind === "decl";
  const passed = isDelayed ? (type.decl.type ?? E.UNKNOWN) : type;
  const flags =
    (given ? Flag.Optional : 0) |
    (tree.has(node, "...") || tree.type(written) === "type_pack_expansion" ? Flag.Rest : 0) |
    (tree.text(written).includes("->") && !isDelayed ? TAKES_CLOSURE : 0);
  const label = second !== undefined || needsLabel ? nameAt(b, first) : "_";
  const decl = b.parameter(label === "_" ? "" : label, { type: passed, flags, unnamed: true });
  // Only the first of a variadic parameter's arguments has its label.
  if (label === "_" || !has(decl, Flag.Rest)) passing.set(decl, label === "_" ? "by position" : "by name");
  if (given) expect(b, b.passed(given), E.instance(passed), true);
  if (isDelayed) b.local(name, { type });
  else if (has(decl, Flag.Rest)) b.assign(b.local(name, { type: standardType("Array", type) }), E.decl(decl));
  else b.locals.declare(b.scope, decl, name);
}

function signature(b: Builder, fn: Decl, node: Node, needsLabels: boolean): void {
  const { tree } = b;
  typeParameters(b, node);
  constraints(b, node);
  const parameters = tree.children(node).filter((part) => tree.type(part) === "parameter");
  for (const part of tree.children(node))
    if (tree.type(part) === "attribute" && part > tree.child(node, "(")!) attribute(b, part);
  for (const each of parameters) parameter(b, each, needsLabels);
  const result = typeAfter(b, node, "->");
  if (result !== undefined) fn.type = typeExpr(b, result);
  const types = [...parameters.map((each) => typeAfter(b, each, ":")), result].map((each) => tree.text(each));
  b.symbols.get(fn)!.overload = [labelsOf(fn), fn.flags & (Flag.Static | Flag.Async), ...types]
    .join()
    .replace(/\s/g, "");
}

const KEYWORDS: Readonly<Record<string, string>> = {
  init_declaration: "init",
  deinit_declaration: "deinit",
  subscript_declaration: "subscript",
};

export function functionDeclaration(b: Builder, node: Node): void {
  const { tree, scope } = b;
  const type = tree.type(node);
  const keyword = KEYWORDS[type];
  const isMacro = type === "macro_declaration";
  const name = keyword
    ? tree.child(node, keyword)
    : isMacro
      ? tree.child(node, "simple_identifier")
      : tree.field(node, "name");
  if (name === undefined) return;
  const block =
    tree.child(node, "function_body") ?? tree.child(node, "computed_property") ?? tree.child(node, "macro_definition");
  const head = headOf(b, node, block, isMacro ? Space.Macro : Space.Value);
  head.flags |= (scope.kind === "interface" ? Flag.Abstract : 0) | (tree.has(node, "async") ? Flag.Async : 0);
  const kind = isMacro ? "macro" : keyword === "init" ? "constructor" : isTypeBody(scope) ? "method" : "function";
  const fn = define(b, kind, name, node, { ...head, name: nameAt(b, name) });
  annotate(b, fn, head);
  b.within(fn, () => {
    signature(b, fn, node, keyword !== "subscript" && !isOperator(fn.name));
    if (keyword === "init" && tree.type(tree.next(name)) === "?" && enclosing(scope, isTypeBody))
      fn.type = standardType("Optional", E.selfClass(scope));
    if (keyword === "subscript") accessors(b, fn, block);
    else body(b, block);
  });
  markTest(b, fn, head.decorators);
}
