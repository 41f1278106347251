/** The declarations that only TypeScript has. */
import { publishContract } from "../../common/structural.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, has, type Decl } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { AMBIENT, STATIC_SPACE, ambientModuleKey, augmentationKey, interfaces } from "../vocabulary.ts";
import { member } from "./classes.ts";
import { declaration, exportDeclared, publishGlobals } from "./exports.ts";
import { expression } from "./expressions.ts";
import { statements } from "./statements.ts";
import { type, typeParameters } from "./types.ts";
import { longValue } from "./variables.ts";
import { docOf, keyOf, stringIn, type Walk } from "./walk.ts";

/** Declares a named type, and walks the rest of it in its scope. */
function declareType(w: Walk, kind: "interface" | "type" | "enum", node: Node, walk: (decl: Decl) => void): void {
  const { b, tree } = w;
  const name = tree.field(node, "name");
  if (name === undefined) return;
  const spaces = kind === "enum" ? Space.Value | Space.Type | Space.Namespace : Space.Type;
  const body = tree.field(node, "body") ?? longValue(w, tree.field(node, "value"));
  const decl = b.symbol(kind, name, node, declaration(w, node, 0, spaces, body));
  exportDeclared(w, decl, node);
  b.within(decl, () => {
    typeParameters(w, node);
    walk(decl);
  });
}

export function interfaceDeclaration(w: Walk, node: Node): void {
  const { tree } = w;
  declareType(w, "interface", node, (decl) => {
    decl.bases = tree.children(tree.child(node, "extends_type_clause")).map((base) => type(w, base));
    for (const each of tree.children(tree.field(node, "body"))) member(w, decl, each);
    if (!w.isAmbient && !has(w.b.root, Flag.Test)) publishContract(w.b, decl, interfaces);
  });
}

export function typeAlias(w: Walk, node: Node): void {
  declareType(w, "type", node, (decl) => (decl.type = type(w, w.tree.field(node, "value"))));
}

export function enumeration(w: Walk, node: Node): void {
  const { b, tree } = w;
  declareType(w, "enum", node, () => {
    for (const entry of tree.children(tree.field(node, "body"))) {
      const nameNode = tree.field(entry, "name") ?? entry;
      if (tree.type(nameNode) === "ERROR") continue;
      const options = { name: keyOf(tree, nameNode), spaces: STATIC_SPACE, flags: Flag.Exported, doc: docOf(w, entry) };
      const constant = b.symbol("constant", nameNode, entry, options);
      b.crediting(constant, () => b.assign(constant, expression(w, tree.field(entry, "value"))));
    }
  });
}

/** The parts of `A.B.C`. */
const partsOf = (w: Walk, name: Node | undefined): Node[] =>
  name === undefined
    ? []
    : w.tree.first(name) === undefined
      ? [name]
      : w.tree.children(name).flatMap((part) => partsOf(w, part));

export function namespace(w: Walk, node: Node): void {
  const { b, tree } = w;
  const [name, body] = [tree.field(node, "name"), tree.field(node, "body")];
  const specifier = stringIn(tree, name);
  if (specifier !== undefined) return ambientModule(w, node, specifier);
  const open = ([part, ...inner]: Node[], flags: number): void => {
    if (part === undefined) return statements(w, body);
    const earlier = b.scope.members?.get(tree.text(part))?.find(({ kind }) => kind === "namespace");
    const decl = b.symbol("namespace", part, node, declaration(w, node, flags, Space.Value | Space.Namespace, body));
    if (earlier) decl.members = earlier.members ??= new Map();
    exportDeclared(w, decl, node);
    b.within(decl, () => open(inner, Flag.Exported));
  };
  open(partsOf(w, name), 0);
}

/** `declare module "m"` describes a module that the project has no source for, or adds to the interfaces of one. */
function ambientModule(w: Walk, node: Node, specifier: string): void {
  const { b, tree } = w;
  const body = tree.field(node, "body");
  const options = { ...declaration(w, node, AMBIENT, Space.Any, body), name: specifier, unnamed: true };
  const decl = b.symbol("namespace", tree.field(node, "name")!, node, options);
  b.within(decl, () => statements(w, body));
  decl.values = [E.module(specifier, b.root)];
  b.publish(ambientModuleKey(specifier), decl);
  for (const [name, members] of decl.members ?? [])
    for (const each of members)
      if (each.kind === "interface" && has(each, Flag.Exported)) b.publish(augmentationKey(name), each);
}

/** What follows `declare`. */
export function ambient(w: Walk, node: Node): void {
  const { b, tree, isAmbient } = w;
  w.isAmbient = true;
  if (tree.has(node, "global")) {
    const scope = b.declare("namespace", "");
    b.within(scope, () => statements(w, tree.child(node, "statement_block")));
    publishGlobals(w, scope, true);
  } else {
    statements(w, node);
  }
  w.isAmbient = isAmbient;
}
