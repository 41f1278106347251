/** Classes, and the members of classes, interfaces and object types. */
import type { Visibility } from "../../../schema/vocabulary.ts";
import type { SymbolOptions } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, type Decl, type Expr } from "../../facts/model.ts";
import { headLine } from "../../facts/text.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { CALL, CONSTRUCT, CONSTRUCTS, INDEX, SETTER, STATIC_SPACE, op } from "../vocabulary.ts";
import { decorate } from "./calls.ts";
import { declaration, exportDeclared } from "./exports.ts";
import { exactExpression, expression } from "./expressions.ts";
import { declareOwnName, define, functionBody, isDefinition, overloadOf } from "./functions.ts";
import { commentHeritage, commentType } from "./jsdoc.ts";
import { statement } from "./statements.ts";
import { namesImport, optionalType, type, typeParameters } from "./types.ts";
import { initialise, longValue } from "./variables.ts";
import { docOf, keyOf, outerOf, receiverAt, withReceiver, type Walk } from "./walk.ts";

export function classDeclaration(w: Walk, node: Node): void {
  const { tree } = w;
  const name = tree.field(node, "name");
  if (name === undefined) return;
  const body = tree.field(node, "body");
  const options = declaration(w, node, tree.has(node, "abstract") ? Flag.Abstract : 0, Space.Value | Space.Type);
  options.signature = headOf(w, node, body);
  const decl = w.b.symbol("class", name, node, options);
  exportDeclared(w, decl, node);
  classBody(w, decl, node);
}

export function classExpression(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const name = tree.field(node, "name");
  const decl =
    name === undefined
      ? b.declare("class", "")
      : b.symbol("class", name, node, { unnamed: true, body: tree.field(node, "body") });
  classBody(w, decl, node);
  return E.decl(decl);
}

/** A definition from its last decorator to its body. */
function headOf({ b, tree }: Walk, node: Node, body: Node | undefined): string {
  const decorator = tree.fields(node, "decorator").at(-1);
  const start = decorator === undefined ? tree.start(node) : tree.end(decorator);
  return headLine(b.text.slice(start, body === undefined ? tree.end(node) : tree.start(body)).trim());
}

/** The grammars put decorators in a definition, before it, or in its `export`. */
function decoratorsOf(tree: Tree, node: Node): Node[] {
  const decorators = tree.fields(node, "decorator");
  for (let above = tree.previous(node); above !== undefined; above = tree.previous(above)) {
    if (tree.type(above) === "decorator") decorators.unshift(above);
    else if (tree.isSignificant(above)) break;
  }
  return decorators;
}

function applyDecorators(w: Walk, decl: Decl, node: Node): void {
  const { b, tree } = w;
  const draft = b.symbols.get(decl);
  const decorators = draft ? decoratorsOf(tree, node) : [];
  if (!draft || decorators.length === 0) return;
  draft.decorators = decorators.map((decorator) => headLine(tree.text(decorator)));
  draft.start = Math.min(draft.start, tree.start(decorators[0]!));
  decl.decorators = b.crediting(decl, () => decorate(w, decorators));
}

function heritage(w: Walk, node: Node | undefined): Expr[] {
  const { tree } = w;
  return tree.children(node).flatMap((clause) => {
    if (tree.type(clause) === "implements_clause")
      return tree.children(clause).map((each) => op({ name: "implements", type: type(w, each) }));
    const args = tree.children(tree.field(clause, "type_arguments")).map((arg) => type(w, arg));
    const base = expression(w, tree.type(clause) === "extends_clause" ? tree.first(clause) : clause);
    return [op({ name: "instance", maker: E.generic(base, args) })];
  });
}

export function classBody(w: Walk, decl: Decl, node: Node): void {
  const { b, tree } = w;
  applyDecorators(w, decl, node);
  b.within(decl, () => {
    if (tree.type(node) === "class") declareOwnName(w, decl, node);
    typeParameters(w, node);
    decl.bases = heritage(w, tree.child(node, "class_heritage"));
    if (w.isJavaScript) commentHeritage(w, decl, docOf(w, outerOf(tree, node)));
    // Fields come first, so that an assignment in a method finds the field and does not declare another.
    const all = tree.children(tree.field(node, "body"));
    const isField = (each: Node): boolean => tree.type(each).endsWith("field_definition");
    for (const each of [...all.filter(isField), ...all.filter((other) => !isField(other))]) member(w, decl, each);
  });
}

/** Declares one member of a class, interface or object type, which is the current scope. */
export function member(w: Walk, owner: Decl, node: Node): void {
  const { tree } = w;
  const spaces = tree.has(node, "static") || tree.has(node, "static get") ? STATIC_SPACE : Space.Value;
  // The `this` of an object type is that of the class around it.
  const receiver = owner.kind === "object" ? w.receiver : receiverAt({ owner, spaces });
  withReceiver(w, receiver, () => memberOfKind(w, owner, node, spaces));
}

function memberOfKind(w: Walk, owner: Decl, node: Node, spaces: number): void {
  const { b, tree, receiver } = w;
  const flags = spaces === STATIC_SPACE ? Flag.Static : 0;
  switch (tree.type(node)) {
    case "property_signature":
    case "field_definition":
    case "public_field_definition":
      return field(w, owner, node, { spaces, flags });
    case "method_definition":
    case "method_signature":
    case "abstract_method_signature":
      return void method(w, node, { spaces, flags });
    case "call_signature":
      return functionBody(w, b.declare("lambda", CALL, { spaces }), node, receiver);
    case "construct_signature":
      return functionBody(w, b.declare("lambda", CONSTRUCT, { spaces, flags: CONSTRUCTS }), node, receiver);
    case "index_signature":
      return void b.declare("field", INDEX, { spaces, type: type(w, tree.field(node, "type")) });
    case "class_static_block":
      return statement(w, tree.field(node, "body"));
    case "decorator":
      return;
    default:
      return statement(w, node);
  }
}

/** Completes the options of a member with its name, visibility and comment. */
function describeMember(w: Walk, node: Node, nameNode: Node, options: SymbolOptions): void {
  const { tree } = w;
  if (tree.type(nameNode) === "computed_property_name") expression(w, tree.first(nameNode));
  const modifier = tree.text(tree.child(node, "accessibility_modifier"));
  options.name = keyOf(tree, nameNode);
  options.visibility = (modifier || (options.name.startsWith("#") ? "private" : "public")) as Visibility;
  options.flags = (options.flags ?? 0) | (options.visibility === "private" ? Flag.Private : Flag.Exported);
  if (w.b.scope.kind === "interface" && tree.has(node, "?")) options.flags |= Flag.Optional;
  options.doc = docOf(w, node);
}

/** A method or accessor. Its `this` is the current receiver. */
export function method(w: Walk, node: Node, options: SymbolOptions): Decl | undefined {
  const { b, tree } = w;
  const nameNode = tree.field(node, "name");
  if (nameNode === undefined) return undefined;
  describeMember(w, node, nameNode, options);
  const body = tree.field(node, "body");
  const inClass = b.scope.kind === "class";
  const isSetter = tree.has(node, "set");
  const isAbstract = body === undefined && (!inClass || tree.has(node, "abstract"));
  options.signature = headOf(w, node, body);
  options.overload = isSetter ? "set" : overloadOf(w, node);
  const decl = b.symbol(inClass && options.name === "constructor" ? "constructor" : "method", nameNode, node, options);
  if (body === undefined) decl.flags |= isAbstract ? Flag.Abstract : Flag.Declaration;
  if (isSetter || tree.has(node, "get") || tree.has(node, "static get")) decl.flags |= Flag.Property;
  if (isSetter) decl.flags |= SETTER;
  applyDecorators(w, decl, node);
  functionBody(w, decl, node, w.receiver);
  return decl;
}

/** The properties of an object type are symbols only where the type has a name. */
const isNamed = (type: Decl): boolean =>
  type.kind !== "object" ||
  type.parent!.kind === "type" ||
  (type.parent!.kind === "field" && isNamed(type.parent!.parent!));

function field(w: Walk, owner: Decl, node: Node, options: SymbolOptions): void {
  const { b, tree } = w;
  const nameNode = tree.field(node, "name") ?? tree.field(node, "property");
  if (nameNode === undefined) return;
  describeMember(w, node, nameNode, options);
  const value = tree.field(node, "value");
  const typeNode = tree.field(node, "type");
  if (isDefinition(w, value)) {
    const naming = { kind: "method", nameNode, node, typeNode, receiver: w.receiver } as const;
    return applyDecorators(w, define(w, value!, naming, options), node);
  }
  const isSymbol = isNamed(owner);
  if (isSymbol) options.signature = headOf(w, node, longValue(w, value));
  const decl = isSymbol ? b.symbol("field", nameNode, node, options) : b.declare("field", options.name!, options);
  applyDecorators(w, decl, node);
  if (namesImport(w, typeNode)) decl.flags |= Flag.Declaration;
  b.within(decl, () => {
    decl.type = optionalType(w, typeNode) ?? commentType(w, options.doc);
    initialise(w, decl, value, (tree.has(node, "readonly") ? exactExpression : expression)(w, value));
  });
}

/** A constructor's parameter with a modifier is a field too. */
export function parameterProperty(w: Walk, parameter: Decl, node: Node, nameNode: Node): void {
  const { tree } = w;
  if (!["accessibility_modifier", "readonly", "override_modifier"].some((word) => tree.has(node, word))) return;
  const owner = parameter.parent!.parent;
  const options = { spaces: Space.Value, owner, signature: headOf(w, node, undefined), value: E.decl(parameter) };
  describeMember(w, node, nameNode, options);
  w.b.symbol("field", nameNode, node, options);
}
