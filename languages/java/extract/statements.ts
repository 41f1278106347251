import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import type { Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { walkChildren } from "../../common/syntax.ts";
import { guarded } from "./conditions.ts";
import {
  TYPE_KINDS,
  enumConstant,
  fieldDeclaration,
  importDeclaration,
  methodDeclaration,
  typeDeclaration,
} from "./declarations.ts";
import { delegation, expression } from "./expressions.ts";
import { yieldStatement } from "./switches.ts";
import { declaredType, typeExpr, typeList, withDimensions } from "./types.ts";

export function statement(b: Builder, node: Node, type: string): void {
  const { tree } = b;
  switch (type) {
    case "package_declaration":
    case "module_declaration":
    case "break_statement":
    case "continue_statement":
      return;
    case "import_declaration":
      return importDeclaration(b, node);
    case "method_declaration":
    case "constructor_declaration":
    case "compact_constructor_declaration":
    case "annotation_type_element_declaration":
      return methodDeclaration(b, node);
    case "field_declaration":
    case "constant_declaration":
      return fieldDeclaration(b, node);
    case "enum_constant":
      return enumConstant(b, node);
    case "local_variable_declaration": {
      const declared = declaredType(b, tree.field(node, "type"));
      for (const declarator of tree.fields(node, "declarator"))
        variable(b, declarator, declared, expression(b, tree.field(declarator, "value")));
      return;
    }
    case "resource":
      if (tree.field(node, "name") === undefined) return walkChildren(b, node, expression);
      return variable(b, node, declaredType(b, tree.field(node, "type")), expression(b, tree.field(node, "value")));
    case "catch_formal_parameter":
      b.branch();
      return variable(b, node, E.union(typeList(b, tree.child(node, "catch_type"))), E.UNKNOWN);
    case "enhanced_for_statement":
      b.branch();
      return b.block(() => {
        const declared = declaredType(b, tree.field(node, "type"));
        variable(b, node, declared, E.element(expression(b, tree.field(node, "value"))));
        expression(b, tree.field(node, "body"));
      });
    case "type_pattern":
    case "record_pattern_component": {
      const [written, name] = tree.children(node).filter((child) => tree.type(child) !== "modifiers");
      return void b.local(tree.text(name), { type: declaredType(b, written) });
    }
    case "record_pattern":
      typeExpr(b, tree.first(node));
      return void expression(b, tree.children(node)[1]);
    case "labeled_statement":
      return void expression(b, tree.children(node)[1]);
    case "explicit_constructor_invocation":
      return delegation(b, node);
    case "return_statement":
      return b.returns(expression(b, tree.first(node)));
    case "yield_statement":
      return yieldStatement(b, node);
    case "if_statement":
      guarded(b, node, "consequence");
      return void expression(b, tree.field(node, "alternative"));
    case "while_statement":
      return void guarded(b, node, "body");
    case "do_statement":
      b.branch();
      return walkChildren(b, node, expression);
    case "for_statement":
      b.branch();
      return b.block(() => walkChildren(b, node, expression));
    case "block":
    case "catch_clause":
    case "try_with_resources_statement":
      return b.block(() => walkChildren(b, node, expression));
    default:
      return Object.hasOwn(TYPE_KINDS, type) ? typeDeclaration(b, node) : walkChildren(b, node, expression);
  }
}

function variable(b: Builder, declarator: Node, declared: Expr | undefined, value: Expr): void {
  const { tree } = b;
  const type = declared && withDimensions(b, declared, tree.fields(declarator, "dimensions"));
  b.local(tree.text(tree.field(declarator, "name")), { type, value });
}
