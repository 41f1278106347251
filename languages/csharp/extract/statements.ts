import { walkChildren } from "../../common/syntax.ts";
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { enclosing, isFunction } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { initialize } from "./calls.ts";
import { declaration } from "./declarations.ts";
import { expression, give, giveBack, operand, part } from "./expressions.ts";
import { method } from "./members.ts";
import { pattern, takeApart } from "./patterns.ts";
import { declaredType, identifier } from "./types.ts";

export function statement(b: Builder, node: Node, type: string): void {
  const { tree } = b;
  switch (type) {
    case "variable_declaration":
      return variables(b, node);
    case "local_function_statement":
      return method(b, node);
    case "return_statement":
      return giveBack(b, expression(b, operand(b, node)));
    case "yield_statement": {
      const fn = enclosing(b.scope, isFunction);
      return initialize(b, fn ? E.element(E.returned(fn)) : E.UNKNOWN, operand(b, node));
    }
    case "if_statement":
      b.branch();
      return walkChildren(b, node, expression);
    case "for_statement":
    case "while_statement":
    case "do_statement":
    case "catch_clause":
      b.branch();
      return b.block(() => walkChildren(b, node, expression));
    case "block":
    case "using_statement":
    case "fixed_statement":
      return b.block(() => walkChildren(b, node, expression));
    case "foreach_statement":
      b.branch();
      return b.block(() => loop(b, node));
    case "catch_declaration":
      b.local(identifier(b, tree.field(node, "name")), { type: declaredType(b, tree.field(node, "type")) });
      return;
    case "switch_statement":
      return switchStatement(b, node);
    case "labeled_statement":
      return void expression(b, tree.children(node)[1]);
    case "goto_statement":
      return void (tree.has(node, "case") && expression(b, tree.first(node)));
    default:
      if (!type.endsWith("_declaration") || !declaration(b, node, type)) walkChildren(b, node, expression);
  }
}

function variables(b: Builder, node: Node): void {
  const { tree } = b;
  const [typeNode, ...declarators] = tree.children(node);
  const type = declaredType(b, typeNode);
  for (const declarator of declarators) {
    const target = tree.first(declarator) ?? declarator;
    const value = tree.has(declarator, "=") ? expression(b, operand(b, declarator, true)) : E.UNKNOWN;
    if (tree.type(target) === "tuple_pattern") takeApart(b, target, value);
    else give(b, b.local(identifier(b, target), { type }), value);
  }
}

function loop(b: Builder, node: Node): void {
  const { tree } = b;
  const value = E.element(part(b, node, "right"));
  const [left, type] = [tree.field(node, "left"), declaredType(b, tree.field(node, "type"))];
  if (left !== undefined) takeApart(b, left, type ? E.instance(type) : value);
  part(b, node, "body");
}

function switchStatement(b: Builder, node: Node): void {
  const { tree } = b;
  const subject = part(b, node, "value");
  b.block(() => {
    for (const section of tree.children(tree.field(node, "body"))) {
      if (tree.has(section, "case")) b.branch();
      for (const child of tree.children(section)) pattern(b, child, subject);
    }
  });
}
