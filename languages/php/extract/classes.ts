/** Classes, interfaces, traits and enums, with their properties and constants. */
import type { SymbolKind } from "../../../schema/vocabulary.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, addMember, type Decl, type DeclKind, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import {
  CONSTANTS,
  CONSTRUCTOR,
  DOCUMENTED,
  FUNCTIONS,
  MIXINS,
  PARENT,
  VIRTUAL,
  controllerKey,
  heirsKey,
  opOf,
} from "../vocabulary.ts";
import { annotate } from "./attributes.ts";
import { argumentsOf } from "./calls.ts";
import { docOf, tagged, type Doc, type Tag } from "./doc-comments.ts";
import { TypeReader, typedVariable } from "./doc-types.ts";
import { expression } from "./expressions.ts";
import { functionDeclaration, propertyHooks } from "./functions.ts";
import { described } from "./modifiers.ts";
import { variableName } from "./places.ts";
import { declareTemplates, setType } from "./types.ts";
import { classAt, className, give, inNamespace, isName, publish, type Walk } from "./walk.ts";

export const CLASS_KINDS: Readonly<Record<string, SymbolKind>> = {
  class_declaration: "class",
  interface_declaration: "interface",
  trait_declaration: "trait",
  enum_declaration: "enum",
};

/** A member that is no symbol. */
function hiddenMember(w: Walk, kind: DeclKind, name: string, spaces: number, flags: number = 0): Decl {
  const member = w.b.declare(kind, name, { spaces, flags, unnamed: true });
  addMember(w.b.scope, member, spaces === FUNCTIONS ? name.toLowerCase() : name);
  return member;
}

/** `@phpstan-type Row array{…}`, and `@phpstan-import-type Row from Table as Line`. */
function typeAliases(w: Walk, doc: Doc): void {
  for (const tag of tagged(doc, /^(import-)?type$/).filter(({ isOfTool }) => isOfTool)) {
    const reader = new TypeReader(w, tag);
    const [, name, from, as] = reader.take(/(\w+)(?:\s+from\s+([\w\\]+)(?:\s+as\s+(\w+))?|\s*=)?/y) ?? [];
    if (!name) continue;
    const alias = hiddenMember(w, "type", as ?? name, Space.Type);
    alias.type = from ? E.member(className(w, from), name, Space.Type) : reader.type();
    w.typeNames = new Map(w.typeNames).set(alias.name, E.decl(alias));
  }
}

/** `@method static Type name(…)`. A lone `static` is the type. */
function virtualMethod(w: Walk, tag: Tag): void {
  const reader = new TypeReader(w, tag);
  reader.take(/static\s+(?!\w+\s*\()/y);
  const type = /^\s*\w+\(/.test(tag.text.slice(reader.at)) ? undefined : reader.type();
  const name = reader.take(/(\w+)\s*\(/y)?.[1];
  if (!name) return;
  const method = hiddenMember(w, "method", name, FUNCTIONS, VIRTUAL | DOCUMENTED);
  method.type = type;
  w.b.within(method, () => reader.parameters());
}

function virtualMembers(w: Walk, doc: Doc): void {
  for (const tag of tagged(doc, /^method$/).reverse()) virtualMethod(w, tag);
  for (const tag of tagged(doc, /^property(-read|-write)?$/).reverse()) {
    const [name, type] = typedVariable(w, tag);
    if (name && type) hiddenMember(w, "field", name, Space.Value, VIRTUAL).type = type;
  }
  const mixins = tagged(doc, /^mixin$/).map((tag) => new TypeReader(w, tag).type());
  if (mixins.length > 0) hiddenMember(w, "object", MIXINS, Space.Type).bases = mixins;
}

/** `Trait::method as other` gives a method a second name, and `Trait::method insteadof Other` chooses among namesakes. */
function adaptTraits(w: Walk, use: Node): void {
  const { b, tree } = w;
  const traits = tree.children(use).filter((child) => isName(tree.type(child)));
  for (const clause of tree.children(tree.child(use, "use_list"))) {
    const [source, ...rest] = tree.children(clause);
    const [trait, method] = tree.type(source) === "name" ? [undefined, source] : tree.children(source);
    const alias = tree.type(clause) === "use_as_clause" ? rest.find((each) => tree.type(each) === "name") : method;
    if (alias === undefined) continue;
    const owners = (trait === undefined ? traits : [trait]).map((each) => className(w, tree.text(each)));
    const value = b.member(E.union(owners), method, FUNCTIONS);
    hiddenMember(w, "import", tree.text(alias), FUNCTIONS).values = [value];
  }
}

/** In the order in which members are looked for: traits, the parent, interfaces. Comments give their type arguments. */
function basesOf(w: Walk, node: Node, doc: Doc): Expr[] {
  const { tree } = w;
  const uses = tree.children(tree.field(node, "body")).filter((member) => tree.type(member) === "use_declaration");
  const applied = new Map<string, Expr>();
  for (const each of [doc, ...uses.map((use) => docOf(w, use))]) {
    for (const tag of tagged(each, /^(template-)?(extends|implements|use|inherits)$/)) {
      const type = new TypeReader(w, tag).type();
      const operation = opOf(type);
      applied.set(E.nameOf(operation?.name === "of" ? operation.type : E.withoutArguments(type)), type);
    }
  }
  const clauses = [...uses, tree.child(node, "base_clause"), tree.child(node, "class_interface_clause")];
  const names = clauses.flatMap((clause) => tree.children(clause)).filter((child) => isName(tree.type(child)));
  for (const use of uses) adaptTraits(w, use);
  return names.map((name) => {
    const base = classAt(w, name);
    if (w.owner!.kind !== "object" && !w.b.outline.isPrelude) w.b.publish(heirsKey(E.nameOf(base)), w.owner!);
    const type = applied.get(E.nameOf(base)) ?? base;
    if (tree.type(tree.parent(name)) === "base_clause") hiddenMember(w, "field", PARENT, Space.Type).type = type;
    return type;
  });
}

export function declaredInComment(w: Walk, doc: Doc, name: string): Expr | undefined {
  const all = tagged(doc, /^var$/).map((tag) => typedVariable(w, tag));
  return (all.findLast(([variable]) => variable === name) ?? all.at(-1))?.[1];
}

function properties(w: Walk, node: Node): void {
  const { b, tree } = w;
  const doc = docOf(w, node);
  const elements = tree.children(node).filter((child) => tree.type(child) === "property_element");
  const options = described(w, node, doc, elements[0]);
  for (const element of elements) {
    const nameNode = tree.field(element, "name") ?? element;
    const [name, signature] = [variableName(w, nameNode), `${options.signature} ${tree.text(nameNode)}`];
    const field = b.symbol("field", nameNode, node, { ...options, name, signature, spaces: Space.Value });
    addMember(b.scope, field);
    annotate(w, field, node, doc);
    b.crediting(field, () => {
      const type = tree.field(node, "type");
      setType(w, field, type, declaredInComment(w, doc, name));
      w.seen.untyped ||= type === undefined && !field.type && tree.field(element, "default_value") === undefined;
      give(w, field, expression(w, tree.field(element, "default_value")));
      propertyHooks(w, node);
    });
  }
}

/** In a class, or outside any. */
export function constants(w: Walk, node: Node): void {
  const { b, tree } = w;
  const doc = docOf(w, node);
  const isCase = tree.type(node) === "enum_case";
  const elements = isCase ? [node] : tree.children(node).filter((child) => tree.type(child) === "const_element");
  const options = described(w, node, doc, isCase ? undefined : elements[0]);
  for (const element of elements) {
    const [name, value] = tree.children(element).filter((child) => tree.type(child) !== "attribute_list");
    if (name === undefined) continue;
    const signature = isCase ? options.signature! : `${options.signature} ${tree.text(name)}`;
    const constant = b.symbol("constant", name, node, { ...options, signature, spaces: CONSTANTS });
    if (b.scope === w.owner) addMember(b.scope, constant);
    else publish(w, constant, inNamespace(w, constant.name));
    if (isCase) constant.type = E.decl(b.scope);
    annotate(w, constant, node);
    b.crediting(constant, () => give(w, constant, expression(w, value)));
  }
}

/** A property without a type has that of whatever its class assigns to it. */
function settleAssignments(w: Walk, type: Decl): void {
  for (const [name, value] of w.assigned) {
    const field = type.members?.get(name)?.find(({ kind }) => kind === "field");
    if (!field) w.stores.push({ target: E.member(E.self(type), name, Space.Value), value });
    else if (!field.type) give(w, field, value);
  }
}

function classBody(w: Walk, type: Decl, node: Node, doc: Doc): void {
  const { b, tree, owner, assigned, typeNames } = w;
  Object.assign(w, { owner: type, assigned: [] });
  b.within(type, () => {
    declareTemplates(w, type, doc);
    typeAliases(w, doc);
    annotate(w, type, node, doc);
    type.bases = basesOf(w, node, doc);
    if (type.kind === "enum") type.bases = [...type.bases, E.builtin("BackedEnum")];
    for (const member of tree.children(tree.field(node, "body"))) {
      const kind = tree.type(member);
      if (kind === "method_declaration") functionDeclaration(w, member);
      else if (kind === "property_declaration") properties(w, member);
      else if (kind === "const_declaration" || kind === "enum_case") constants(w, member);
      else if (kind !== "use_declaration") expression(w, member);
    }
    virtualMembers(w, doc);
  });
  settleAssignments(w, type);
  Object.assign(w, { owner, assigned, typeNames });
}

/** Wherever a class is declared, its name is global. */
export function classDeclaration(w: Walk, node: Node): void {
  const { b, tree } = w;
  const name = tree.field(node, "name");
  if (name === undefined) return;
  const doc = docOf(w, node);
  const options = { ...described(w, node, doc, tree.field(node, "body")), spaces: Space.Type, owner: b.root };
  if (/TestCase$/.test(tree.text(tree.child(node, "base_clause"))) && /Test$/.test(tree.text(name)))
    options.flags |= Flag.Test;
  if (tree.has(node, "abstract_modifier")) options.flags |= Flag.Abstract;
  const type = b.symbol(CLASS_KINDS[tree.type(node)]!, name, node, options);
  publish(w, type, inNamespace(w, type.name));
  if (type.name.endsWith("Controller")) b.publish(controllerKey(type.name), type);
  classBody(w, type, node, doc);
}

export function anonymousClass(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const args = argumentsOf(w, node);
  const type = b.declare("object", "");
  classBody(w, type, node, docOf(w, node));
  if (args.length > 0 || type.members?.has(CONSTRUCTOR))
    b.call(b.refer("value", E.member(E.decl(type), CONSTRUCTOR, FUNCTIONS), "class", tree.start(node)), args, node);
  return E.decl(type);
}
