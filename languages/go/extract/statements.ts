import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import type { Expr } from "../../facts/model.ts";
import { docBefore } from "../../facts/text.ts";
import type { Node } from "../../syntax/tree.ts";
import { readAll, walkChildren } from "../../common/syntax.ts";
import {
  constants,
  functionDeclaration,
  functionParts,
  importSpec,
  methodDeclaration,
  typeSpec,
  valueSpec,
} from "./declarations.ts";
import { expression } from "./expressions.ts";
import { keepAssigned, keepReturned, namedResults } from "./values.ts";
import { op } from "../vocabulary.ts";
import { typeExpr } from "./types.ts";
import { assign, variablesOf } from "./variables.ts";

export function statement(b: Builder, node: Node, type: string): void {
  const { tree } = b;
  switch (type) {
    case "function_declaration":
      return functionDeclaration(b, node);
    case "method_declaration":
      return methodDeclaration(b, node);
    case "type_spec":
    case "type_alias":
      return typeSpec(b, node);
    case "const_declaration":
      return constants(b, node);
    case "var_spec":
    case "const_spec":
      return void valueSpec(b, node);
    case "import_spec":
      return importSpec(b, node);
    case "short_var_declaration":
    case "assignment_statement":
    case "receive_statement":
      if (namedClosure(b, node)) return;
      return bind(b, node, (count) => valuesFor(b, tree.field(node, "right"), count));
    case "range_clause":
      return bind(b, node, () => {
        const range = expression(b, tree.field(node, "right"));
        const turn = b.importsFramework ? E.decl(b.local("", { value: E.element(range) })) : undefined;
        return [0, 1].map((position) => op({ name: "range", over: range, position, turn }));
      });
    case "return_statement":
      return keepReturned(
        b,
        tree.first(node) === undefined ? namedResults(b, node) : readAll(b, tree.first(node), expression),
      );
    case "type_switch_statement":
      return b.block(() => typeSwitch(b, node));
    case "if_statement":
    case "for_statement":
    case "expression_case":
    case "communication_case":
      b.branch();
      return b.block(() => walkChildren(b, node, expression));
    case "block":
    case "expression_switch_statement":
    case "default_case":
      return b.block(() => walkChildren(b, node, expression));
    default:
      return walkChildren(b, node, expression);
  }
}

/** The value of each of several targets: from a list of as many, or from one call with several results. */
export function valuesFor(b: Builder, list: Node | undefined, count: number): Expr[] {
  const { tree } = b;
  const nodes = tree.type(list) === "expression_list" ? tree.children(list) : [list];
  const values = nodes.map((node) => b.passed(expression(b, node)));
  if (values.length >= count) return values;
  const isMultiple = values.length === 1 && values[0]!.kind === "call";
  return Array.from({ length: count }, (_, i) => (isMultiple ? E.item(values[0]!, i) : (values[i] ?? E.UNKNOWN)));
}

/** `f := func…` defines a nested function, and so does `f = func…` after `var f func…`, the form for recursion. */
function namedClosure(b: Builder, node: Node): boolean {
  const { tree } = b;
  const literal = tree.first(tree.field(node, "right"));
  if (tree.type(literal) !== "func_literal") return false;
  const [name, ...others] = tree.children(tree.field(node, "left"));
  if (others.length > 0 || tree.type(name) !== "identifier") return false;
  const declared = b.locals.find(b.scope, tree.text(name));
  if (!tree.has(node, ":=") && (declared?.kind !== "local" || !declared.type)) return false;
  const body = tree.field(literal, "body");
  // With `:=`, the name is not in scope inside the function.
  const fn = b.symbol("function", name!, node, { body, unnamed: !declared, doc: docBefore(tree, node) });
  functionParts(b, fn, literal!);
  if (!declared) b.locals.declare(b.scope, fn, fn.name);
  variablesOf(b).declare(fn, node, E.decl(fn));
  return true;
}

function bind(b: Builder, node: Node, read: (count: number) => Expr[]): void {
  const { tree } = b;
  const targets = tree.children(tree.field(node, "left"));
  const values = read(targets.length);
  targets.forEach((target, i) => {
    const named = tree.has(node, ":=") ? undefined : expression(b, target);
    // `:=` only assigns to a name that its own scope has already.
    if (named || b.locals.find(b.scope, tree.text(target))) {
      assign(b, target, node, values[i]!);
      keepAssigned(b, target, node, named, values[i]!);
    } else variablesOf(b).declare(b.local(tree.text(target), { value: values[i] }), node, values[i]);
  });
}

function typeSwitch(b: Builder, node: Node): void {
  const { tree } = b;
  expression(b, tree.field(node, "initializer"));
  const value = expression(b, tree.field(node, "value"));
  const alias = tree.text(tree.field(node, "alias"));
  for (const clause of tree.children(node).filter((child) => tree.type(child).endsWith("_case"))) {
    b.branch();
    b.block(() => {
      const types = tree.fields(clause, "type").map((each) => typeExpr(b, each));
      b.local(alias, { value: types.length === 1 ? E.instance(types[0]!) : value });
      for (const child of tree.children(clause)) if (tree.fieldName(child) !== "type") expression(b, child);
    });
  }
}
