/** Functions, methods and lambdas. */
import type { SymbolKind } from "../../../schema/vocabulary.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, enclosing, has, isModule, isTypeBody, type Decl, type Expr } from "../../facts/model.ts";
import { cAbiKey } from "../../evaluator/foreign.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import {
  CONSTRAINED,
  CONSTRUCTORS,
  CONST_METHOD,
  CONVERSIONS,
  EXPLICIT,
  EXTERN_C,
  INTERNAL,
  VIRTUAL,
  definitionKey,
  lastOfPath,
  spelledSignature,
} from "../vocabulary.ts";
import { argumentsOf, construction, expression } from "./expressions.ts";
import { ownerName, ownerOf, templateHead, writtenName } from "./owners.ts";
import { statement } from "./statements.ts";
import type { Declarator } from "./types.ts";
import {
  ANY_NAME,
  declaratorOf,
  declaredType,
  parameterNodes,
  parameters,
  reference,
  spelling,
  templateParameters,
  typeDescriptor,
  typeFlags,
  typeSpecifier,
  valueAfter,
} from "./types.ts";
import { define, enter, hasSpecifier, isInternal, noteSwitch, type Templates, type Walk } from "./walk.ts";

/** The types of the parameters as they are spelled, without names, namespaces and defaults. */
function overloadOf(tree: Tree, signature: Node, isConst: boolean): string {
  const types = parameterNodes(tree, signature).map((node) => {
    const { layers } = declaratorOf(tree, tree.field(node, "declarator"));
    const marks = layers.map((layer) => (tree.type(layer).includes("reference") ? tree.type(layer + 1) : "*")).join("");
    const base = tree.text(tree.field(node, "type") ?? node).replace(/\b(struct|enum|class|typename)\b|\w*::|\s/g, "");
    return (marks && hasSpecifier(tree, node, "const") ? "const " : "") + base + marks;
  });
  return `(${types.join(",")})${isConst ? "const" : ""}${tree.text(tree.child(signature, "ref_qualifier"))}`;
}

function functionFlags(w: Walk, node: Node, declarator: Declarator, signature: Node, isMember: boolean): number {
  const { tree } = w;
  const isDefinition = tree.type(node) === "function_definition";
  const isPure = isDefinition ? tree.has(node, "pure_virtual_clause") : valueAfter(tree, declarator.node) !== undefined;
  let flags = isPure ? Flag.Abstract : isDefinition ? 0 : Flag.Declaration;
  if (hasSpecifier(tree, node, "static")) flags |= isMember ? Flag.Static : INTERNAL;
  if (!w.isCpp) return flags;
  if (w.isExternC && !isMember) flags |= EXTERN_C;
  if (isPure || hasSpecifier(tree, node, "virtual") || tree.has(signature, "virtual_specifier")) flags |= VIRTUAL;
  if (hasSpecifier(tree, signature, "const")) flags |= CONST_METHOD;
  return hasSpecifier(tree, node, "explicit_function_specifier") ? flags | EXPLICIT : flags;
}

/** A prototype or a definition. `node` is the whole declaration. */
export function functionDeclaration(w: Walk, node: Node, declarator: Declarator, templates: Templates): void {
  const { b, tree } = w;
  const written = writtenName(tree, declarator.name!);
  const isConversion = tree.type(written.name) === "operator_cast";
  const inner = isConversion ? declaratorOf(tree, tree.field(written.name, "declarator"), true) : declarator;
  const signature = inner.signature ?? written.name;
  const { scope, qualifier, ownList } = ownerOf(w, written, templates);
  const isFriend = tree.type(tree.parent(node)) === "friend_declaration";
  const home = isFriend && qualifier === undefined ? enclosing(scope, isModule)! : scope;
  const isMember = home.kind === "impl" ? !w.namespaces.has(lastOfPath(home.name)) : isTypeBody(home);
  const name = spelling(tree, written.name);
  const kind: SymbolKind = !isMember ? "function" : name === lastOfPath(home.name) ? "constructor" : "method";
  const flags =
    functionFlags(w, node, declarator, signature, isMember) |
    typeFlags(tree, node, inner) |
    (isInternal(home) ? INTERNAL : 0);
  const overload = overloadOf(tree, signature, (flags & CONST_METHOD) !== 0);
  // Any other declaration may have thousands of declarators, which must not each search through them all.
  const definition = tree.type(node) === "function_definition" ? node : undefined;
  const initializers = tree.child(definition, "field_initializer_list");
  const body = tree.field(definition, "body") ?? tree.child(definition, "try_statement");
  const decl = define(w, kind, written.name, node, {
    name,
    owner: home,
    qualifier,
    flags,
    spaces: Space.Value,
    body: initializers ?? body,
    outer: templates.outer,
    overload: w.isCpp ? overload : undefined,
  });
  spelledSignature.set(decl, overload);
  noteSwitch(w, decl, tree.start(written.name));
  const head = ownList === undefined ? "" : b.text.slice(tree.start(ownList), tree.start(body ?? tree.after(node) - 1));
  if (/enable_?if|\brequires\b/i.test(head)) decl.flags |= CONSTRAINED;
  // A friend is a function of the namespace, but it sees the names of its class.
  if (home !== scope) decl.parent = b.declare("block", "", { owner: scope });
  templateHead(w, decl, ownList, written);
  if (qualifier === undefined) enter(w, decl, home, kind === "constructor" ? CONSTRUCTORS : name);
  if (isConversion && qualifier === undefined) enter(w, decl, home, CONVERSIONS);
  publishDefinition(w, decl, home);
  if (isMember && /^(SetUp|TearDown)(Test(Suite|Case))?$/.test(name) && enclosing(decl, (each) => has(each, Flag.Test)))
    Object.assign(b.symbols.get(decl)!, { testRole: "hook", testFramework: "gtest" });

  b.within(decl, () => {
    decl.type = declaredType(w, typeSpecifier(w, tree.field(isConversion ? written.name : node, "type")), inner);
    parameters(w, signature);
    decl.type = trailingType(w, signature) ?? decl.type;
    // The parameters of an old-style definition are declared between its head and its body.
    if (!w.isCpp)
      for (const each of tree.children(definition)) if (tree.type(each) === "declaration") statement(w, each);
    memberInitializers(w, initializers);
    statement(w, body);
  });
}

/** Lets the prototypes of other files find a definition. */
export function publishDefinition(w: Walk, decl: Decl, home: Decl): void {
  if (has(decl, Flag.Declaration | Flag.Abstract) || !(isModule(home) || home.kind === "impl")) return;
  if (has(decl, INTERNAL) && home.kind !== "impl") return;
  const hasCLinkage = decl.kind === "function" && isModule(home) && (!w.isCpp || has(decl, EXTERN_C));
  w.b.publish(hasCLinkage ? cAbiKey(decl.name) : definitionKey(ownerName(home), decl.name), decl);
}

function trailingType(w: Walk, signature: Node | undefined): Expr | undefined {
  const type = w.tree.first(w.tree.child(signature, "trailing_return_type"));
  return type === undefined ? undefined : typeDescriptor(w, type);
}

/** `: Base(a), field(b)`. Each names a field or a base, and may run its constructor. */
export function memberInitializers(w: Walk, list: Node | undefined): void {
  const { b, tree } = w;
  for (const initializer of tree.children(list)) {
    const [name, values] = tree.children(initializer);
    if (name === undefined) continue;
    // A parameter of the same name does not hide the field.
    const named = b.within(b.declare("block", "", { owner: b.scope.parent }), () => reference(w, name, ANY_NAME));
    construction(w, named, argumentsOf(w, values), name);
  }
}

export function lambda(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const fn = b.declare("lambda", "");
  for (const capture of tree.children(tree.field(node, "captures"))) {
    const value = tree.field(capture, "right");
    if (value !== undefined)
      b.local(tree.text(tree.field(capture, "left")), { owner: fn, value: expression(w, value) });
  }
  templateParameters(w, fn, tree.field(node, "template_parameters"));
  b.within(fn, () => {
    const signature = tree.field(node, "declarator");
    parameters(w, signature);
    fn.type = trailingType(w, signature);
    statement(w, tree.field(node, "body"));
  });
  return E.decl(fn);
}
