/** The walk over a file: declarations and statements alike, and whatever an ERROR node holds. */
import { FunctionVariables } from "../../common/function-values.ts";
import type { ControlFlow } from "../../common/reaching.ts";
import type { Visibility } from "../../../schema/vocabulary.ts";
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { ROOT, type Node } from "../../syntax/tree.ts";
import { includeFolderKey, isHeader, libraryOf } from "../vocabulary.ts";
import type { Masked } from "../source/mask.ts";
import { aliasDeclaration, declaration, namespaceDefinition, useNamespace, usingDeclaration } from "./declarations.ts";
import { includes, readHidden } from "./directives.ts";
import { MOST_EXPANDED_TOKENS } from "./expansions.ts";
import { expression } from "./expressions.ts";
import { memberInitializers } from "./functions.ts";
import { listedWords } from "./pasted.ts";
import { isRecord, record } from "./records.ts";
import { reference, TYPE_NAME } from "./types.ts";
import { NO_TEMPLATES, type Templates, type Walk } from "./walk.ts";

const FLOW: ControlFlow = {
  functions: /^(function_definition|lambda_expression)$/,
  loops: /^((for|while|do)_statement|for_range_loop)$/,
  switches: /^switch_statement$/,
  cases: /^case_statement$/,
  casesFallThrough: true,
  jumps: /^(labeled|try)_statement$/,
  // A function may take it by reference, and a macro may assign to it.
  lends: (tree, parent) =>
    tree.type(parent) === "argument_list" ||
    (tree.type(parent) === "pointer_expression" && tree.has(parent, "&")) ||
    (tree.type(parent) === "init_declarator" && tree.has(parent, "reference_declarator")),
};

export function extract(b: Builder, masked: Masked): void {
  const w: Walk = {
    b,
    tree: b.tree,
    masked,
    isCpp: b.outline.language === "cpp",
    isHeader: isHeader(b.outline.path) && !b.outline.isPrelude,
    namespaces: new Set(),
    nameParts: new Set(),
    variables: new FunctionVariables(b, FLOW),
    macros: new Map(),
    hasPasting: false,
    expansionBudget: MOST_EXPANDED_TOKENS,
    hiddenRead: 0,
    access: "public",
    isExternC: false,
  };
  includes(w);
  // The other headers of a library must know that it has chosen its public ones.
  const library = libraryOf(b.outline.path);
  if (library !== undefined) b.publish(includeFolderKey(library), b.root);
  statements(w, ROOT);
  readHidden(w, Infinity);
  listedWords(w);
  w.variables.finish();
}

/** Walks the children of a node, and the hidden code between them. */
export function statements(w: Walk, parent: Node | undefined, templates: Templates = NO_TEMPLATES): void {
  const { tree } = w;
  if (parent === undefined) return;
  for (let node = parent + 1, end = tree.after(parent); node < end; node = tree.after(node)) {
    readHidden(w, tree.start(node));
    if (tree.isSignificant(node)) statement(w, node, templates);
  }
}

export function statement(w: Walk, node: Node | undefined, templates: Templates = NO_TEMPLATES): void {
  const { b, tree } = w;
  if (node === undefined) return;
  switch (tree.type(node)) {
    case "function_definition":
    case "declaration":
    case "field_declaration":
    case "parameter_declaration":
    case "type_definition":
      return declaration(w, node, templates);
    case "template_declaration": {
      const list = tree.field(node, "parameters");
      const lists = list === undefined ? templates.lists : [...templates.lists, list];
      return statement(w, tree.children(node).at(-1), { lists, outer: templates.outer ?? node });
    }
    case "friend_declaration": {
      const inner = tree.first(node);
      if (tree.type(inner) === "function_definition") return statement(w, inner, templates);
      return tree.type(inner) === "declaration" ? undefined : void reference(w, inner, TYPE_NAME);
    }
    case "alias_declaration":
      return aliasDeclaration(w, node, templates);
    case "using_declaration":
      return usingDeclaration(w, node);
    case "namespace_definition":
      return namespaceDefinition(w, node);
    case "namespace_alias_definition":
      return useNamespace(w, b.scope, tree.text(tree.field(node, "name")), tree.text(tree.children(node).at(-1)));
    case "linkage_specification": {
      const { isExternC } = w;
      w.isExternC = tree.text(tree.field(node, "value")) === '"C"';
      statement(w, tree.field(node, "body"));
      w.isExternC = isExternC;
      return;
    }
    case "access_specifier":
      w.access = tree.text(node) as Visibility;
      return;
    case "field_initializer_list":
      return memberInitializers(w, node);
    case "return_statement":
      return b.returns(b.passed(expression(w, tree.first(node))));
    case "for_range_loop":
      b.branch();
      return b.block(() => {
        statement(w, tree.field(node, "initializer"));
        declaration(w, node, NO_TEMPLATES, E.element(expression(w, tree.field(node, "right"))));
        statement(w, tree.field(node, "body"));
      });
    case "case_statement":
      if (tree.field(node, "value") !== undefined) b.branch();
      return statements(w, node);
    case "if_statement":
    case "for_statement":
    case "while_statement":
    case "do_statement":
    case "catch_clause":
      b.branch();
      return b.block(() => statements(w, node));
    case "compound_statement":
    case "switch_statement":
      return b.block(() => statements(w, node));
    case "template_instantiation":
    case "template_parameter_list":
    case "concept_definition":
    case "statement_identifier":
      return;
    case "ERROR":
    case "declaration_list":
    case "expression_statement":
    case "else_clause":
    case "condition_clause":
    case "init_statement":
    case "labeled_statement":
    case "parameter_list":
    case "try_statement":
      return statements(w, node);
    default:
      if (isRecord(tree.type(node))) record(w, node, templates, tree.type(tree.next(node)) === ";");
      else expression(w, node);
  }
}
