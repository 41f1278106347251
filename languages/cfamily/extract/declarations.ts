/** Variables, fields, aliases and namespaces, and the dispatch of whatever else a declaration declares. */
import type { SymbolKind } from "../../../schema/vocabulary.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, addMember, isClassLike, isModule, type Decl, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import {
  CONST,
  INTERNAL,
  MUTABLE,
  NAMESPACES,
  REFERENCE,
  USINGS,
  joinPath,
  namespaceOf,
  namespacePath,
} from "../vocabulary.ts";
import { STAND_IN } from "../source/words.ts";
import { argumentsOf, construction, initializer } from "./expressions.ts";
import { functionDeclaration, publishDefinition } from "./functions.ts";
import { macroFunction } from "./macro-functions.ts";
import { ownerOf, templateHead, writtenName } from "./owners.ts";
import { isRecord, record, typedefNameOf } from "./records.ts";
import { statement, statements } from "./statements.ts";
import type { Declarator } from "./types.ts";
import {
  declaratorOf,
  declaredType,
  reference,
  spelling,
  typeDescriptor,
  typeFlags,
  typeSpecifier,
  valueAfter,
} from "./types.ts";
import { define, enter, hasSpecifier, isInternal, type Templates, type Walk } from "./walk.ts";

/** A declaration or definition with any number of declarators. `value` is what a loop gives its variable. */
export function declaration(w: Walk, node: Node, templates: Templates, value?: Expr): void {
  const { tree } = w;
  const typeNode = tree.field(node, "type");
  const nodes = tree.fields(node, "declarator");
  if (nodes.length === 0 && isRecord(tree.type(typeNode))) return void record(w, typeNode!, templates, true);
  // The type is read once, and credited to the first thing that is declared, unless it is defined here.
  let base = tree.field(typeNode, "body") === undefined ? undefined : typeSpecifier(w, typeNode);
  const baseType = (): Expr | undefined => (base ??= typeSpecifier(w, typeNode));
  const isTypedef = tree.type(node) === "type_definition";
  const typeName = isTypedef ? typedefNameOf(w, typeNode) : undefined;
  for (const each of nodes) {
    const declarator = declaratorOf(tree, each, !isTypedef);
    const { name } = declarator;
    if (name === undefined) continue;
    if (tree.text(name) === STAND_IN) {
      if (tree.type(node) === "function_definition") macroFunction(w, node, typeNode ?? name);
      else initializer(w, declarator.initializer);
    } else if (isTypedef) {
      if (name !== typeName) alias(w, node, name, templates, () => declaredType(w, baseType(), declarator));
    } else if (typeNode === undefined && w.b.scope.kind === "block") {
      // Nothing inside a function is declared without a type: this is a macro that is shaped like `catch`.
      statement(w, tree.field(node, "body"));
    } else if (declarator.signature !== undefined || tree.type(writtenName(tree, name).name) === "operator_cast") {
      functionDeclaration(w, node, declarator, templates);
    } else if (tree.type(node) === "function_definition") statements(w, node);
    else variable(w, node, declarator, baseType, templates, value);
  }
}

function variableSymbol(w: Walk, node: Node, declarator: Declarator, templates: Templates, body?: Node): Decl {
  const { tree } = w;
  const written = writtenName(tree, declarator.name!);
  const { scope, qualifier, ownList } = ownerOf(w, written, templates);
  const [isMember, isStatic] = [!isModule(scope), hasSpecifier(tree, node, "static")];
  let flags = typeFlags(tree, node, declarator);
  const pointer = declarator.layers.findLast((layer) => tree.type(layer) === "pointer_declarator");
  const isConstant =
    hasSpecifier(tree, node, "constexpr") ||
    (pointer === undefined ? (flags & CONST) !== 0 : hasSpecifier(tree, pointer, "const"));
  const kind: SymbolKind =
    isConstant && (isStatic || !isClassLike(scope)) ? "constant" : isMember ? "field" : "variable";
  if (isStatic) flags |= isMember ? Flag.Static : INTERNAL;
  if (isInternal(scope)) flags |= INTERNAL;
  if (hasSpecifier(tree, node, "mutable")) flags |= MUTABLE;
  const isElsewhere = isMember
    ? isStatic && !isConstant && !hasSpecifier(tree, node, "inline")
    : hasSpecifier(tree, node, "extern");
  if (isElsewhere && body === undefined) flags |= Flag.Declaration;
  const options = { owner: scope, qualifier, flags, body, outer: templates.outer, spaces: Space.Value };
  const decl = define(w, kind, written.name, node, options);
  templateHead(w, decl, ownList, written);
  if (qualifier === undefined) enter(w, decl, scope);
  publishDefinition(w, decl, scope);
  return decl;
}

function variable(
  w: Walk,
  node: Node,
  declarator: Declarator,
  baseType: () => Expr | undefined,
  templates: Templates,
  given: Expr | undefined,
): void {
  const { b, tree } = w;
  const name = declarator.name!;
  const source = declarator.initializer ?? valueAfter(tree, declarator.node);
  if (tree.type(name) === "structured_binding_declarator") {
    const whole = given ?? initializer(w, source);
    tree.children(name).forEach((each, i) => b.local(tree.text(each), { value: E.item(whole, i) }));
    return;
  }
  const initialize = (decl: Decl): void => {
    const type = (decl.type = declaredType(w, baseType(), declarator));
    const kind = tree.type(source);
    const isObject = w.isCpp && type && declarator.layers.length === 0 && type.kind !== "builtin";
    const isDefault = source === undefined && !given && decl.kind !== "field" && !(decl.flags & Flag.Declaration);
    const hasArguments =
      kind === "argument_list" || (kind === "initializer_list" && !tree.has(source, "initializer_pair"));
    const args = isObject && (isDefault || hasArguments) ? argumentsOf(w, source) : undefined;
    const value = args ? (args[0] ?? E.UNKNOWN) : (given ?? initializer(w, source, type));
    if (args) construction(w, type!, args, tree.field(node, "type")!);
    else b.assign(decl, value);
    // A static local keeps its value from call to call, and a reference shares another's.
    if (decl.kind === "local" && !given && !hasSpecifier(tree, node, "static") && !(decl.flags & REFERENCE))
      w.variables.declare(decl, declarator.node!, source === undefined ? undefined : value);
  };
  const { scope } = b;
  if (!isModule(scope) && !isClassLike(scope) && scope.kind !== "object") {
    if (!hasSpecifier(tree, node, "extern"))
      initialize(b.local(tree.text(name), { flags: typeFlags(tree, node, declarator) }));
    return;
  }
  const isShort = source === undefined || tree.end(source) - tree.start(source) < 80;
  const decl = variableSymbol(w, node, declarator, templates, source);
  if (isShort && source !== undefined && tree.type(source) !== "lambda_expression")
    b.symbols.get(decl)!.signature +=
      `${b.text[tree.start(source)] === "(" ? "" : " = "}${tree.text(source).replace(/\s+/g, " ")}`;
  b.within(decl, () => initialize(decl));
}

function alias(w: Walk, node: Node, name: Node, templates: Templates, type: () => Expr | undefined): void {
  const { b, tree } = w;
  const body = tree.field(tree.field(node, "type"), "body");
  const written = tree.type(node) === "alias_declaration" ? (tree.field(node, "type") ?? node) : node;
  const flags = hasSpecifier(tree, written, "const") ? CONST : 0;
  const decl = define(w, "type", name, node, { flags, spaces: Space.Type, outer: templates.outer, body });
  templateHead(w, decl, templates.lists.at(-1), writtenName(tree, name));
  decl.type = b.within(decl, type) ?? E.UNKNOWN;
  enter(w, decl, b.scope);
}

export function aliasDeclaration(w: Walk, node: Node, templates: Templates): void {
  const name = w.tree.field(node, "name");
  if (name !== undefined) alias(w, node, name, templates, () => typeDescriptor(w, w.tree.field(node, "type")));
}

/** Records that `name`, or with no name all that is in it, stands for the namespace that `path` leads to. */
export function useNamespace({ b, namespaces }: Walk, scope: Decl, name: string, path: string): void {
  const using = b.declare("import", name, { owner: scope, unnamed: true });
  namespacePath.set(using, path.replace(/\s/g, ""));
  for (const each of namespacePath.of(using).split("::")) namespaces.add(each);
  addMember(isModule(scope) ? b.root : scope, using, USINGS);
  scope.flags |= isModule(scope) ? 0 : Flag.Lexical;
}

export function usingDeclaration(w: Walk, node: Node): void {
  const { b, tree } = w;
  const target = tree.first(node);
  if (target === undefined) return;
  if (tree.has(node, "namespace")) return useNamespace(w, b.scope, "", tree.text(target));
  const value = reference(w, target, Space.Value | Space.Type);
  const written = writtenName(tree, target);
  const name = spelling(tree, written.name);
  // `using Base::Base` inherits constructors, and declares no name.
  if (isClassLike(b.scope) && tree.text(written.qualifiers.at(-1)).replace(/<[^]*/, "") === name) return;
  enter(w, b.declare("import", name, { unnamed: true, value, spaces: Space.Value | Space.Type }), b.scope);
}

/** `namespace a::b { … }` opens one scope for each name. */
export function namespaceDefinition(w: Walk, node: Node): void {
  const { b, tree } = w;
  const [whole, body] = [tree.field(node, "name"), tree.field(node, "body")];
  let scope = b.scope;
  if (whole === undefined) {
    scope = b.declare("namespace", "", { flags: INTERNAL });
    namespacePath.set(scope, namespaceOf(b.scope));
  }
  for (let name = whole ?? 0, end = whole === undefined ? 0 : tree.after(whole); name < end; name++) {
    if (tree.type(name) !== "namespace_identifier") continue;
    const outer = scope;
    scope = define(w, "namespace", name, node, { owner: outer, body });
    w.namespaces.add(scope.name);
    const isInline = tree.has(node, "inline") || tree.type(name - 1) === "inline";
    namespacePath.set(scope, isInline ? namespaceOf(outer) : joinPath(namespaceOf(outer), scope.name));
    if (isInline) useNamespace(w, outer, scope.name, `::${namespacePath.of(scope)}`);
    else addMember(b.root, scope, NAMESPACES);
  }
  b.within(scope, () => statements(w, body));
}
