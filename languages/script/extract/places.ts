/** The objects that JavaScript builds piece by piece: a file's exports, prototypes, functions and literals. */
import * as E from "../../facts/expr.ts";
import { Space, addMember, isFunction, type Decl, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { CONSTRUCTS, MODULE, NAMED_EXPORTS, STATIC_SPACE, exportName, op, opOf } from "../vocabulary.ts";
import { markExported } from "./exports.ts";
import { declaredAs, isName, type Place, type Walk } from "./walk.ts";

/** `module.exports`, or `exports`. */
export function isModuleExports(w: Walk, node: Node | undefined): boolean {
  if (!w.mentionsExports) return false;
  const text = w.tree.text(node);
  if (text !== "exports") return text === "module.exports";
  // The wrapper of a universal module takes `exports` as a parameter.
  return (declaredAs(w, text)?.kind ?? "parameter") === "parameter";
}

function placeOfDecl(decl: Decl): Place | undefined {
  if (decl.kind === "object" || decl.kind === "file") return { owner: decl, spaces: Space.Value };
  return isFunction(decl) || decl.kind === "class" ? { owner: decl, spaces: STATIC_SPACE } : undefined;
}

export const placeOfValue = (value: Expr): Place | undefined =>
  value.kind === "decl" ? placeOfDecl(value.decl!) : undefined;

export const memberAt = ({ owner, spaces }: Place, name: string): Decl | undefined =>
  owner.members?.get(owner.kind === "file" ? exportName(name) : name)?.find((decl) => decl.spaces & spaces);

const heldBy = (w: Walk, decl: Decl | undefined): Place | undefined =>
  decl && (w.places.get(decl) ?? placeOfDecl(decl));

/** The place that an expression names, if this file has declared it. */
export function placeOf(w: Walk, node: Node | undefined): Place | undefined {
  const { tree } = w;
  if (isModuleExports(w, node)) return placeOfDecl(w.b.root);
  switch (tree.type(node)) {
    case "this":
      return w.receiver.place;
    case "identifier":
      return heldBy(w, declaredAs(w, tree.text(node)));
    case "assignment_expression":
      return placeOf(w, tree.field(node, "left"));
    case "member_expression": {
      const outer = placeOf(w, tree.field(node, "object"));
      const name = tree.text(tree.field(node, "property"));
      if (name !== "prototype") return heldBy(w, outer && memberAt(outer, name));
      return outer?.spaces === STATIC_SPACE ? { owner: outer.owner, spaces: Space.Value } : undefined;
    }
    default:
      return undefined;
  }
}

/** The containers that an expression spells out: `Foo` for `Foo.prototype`, and none for `this` or `exports`. */
export function qualifierOf(w: Walk, node: Node | undefined): string | undefined {
  const text = w.tree.text(node);
  if (!/^[\w$.]+$/.test(text)) return undefined;
  return text.replace(/^(module\.exports|exports|this)(\.|$)|\.prototype\b/g, "") || undefined;
}

/** Makes a declaration a member of a place. */
export function attach({ owner, spaces }: Place, decl: Decl, name: string): void {
  if (owner.kind === "file") {
    owner.flags |= MODULE | NAMED_EXPORTS;
    return addMember(owner, decl, exportName(name));
  }
  decl.spaces = spaces;
  addMember(owner, decl, name);
  if (spaces === STATIC_SPACE || !isFunction(owner)) return;
  owner.flags |= CONSTRUCTS;
  if (decl.kind === "method")
    decl.context ??= E.member(op({ name: "super", receiver: E.self(owner) }), name, Space.Value);
}

/** Gives a place a member that is no symbol. A member that merely names something leads to that. */
export function attachValue(w: Walk, place: Place, name: string, value: Expr): Decl {
  const isAlias = isName(value) || opOf(value)?.name === "whole";
  const decl = w.b.declare(isAlias ? "import" : "field", name, { unnamed: true, owner: place.owner });
  if (place.owner.kind === "file") markExported(w, value);
  attach(place, decl, name);
  return decl;
}

const MOST_SPREADS = 200;

/** Lets a place have the members of something else too. */
export function inherit({ owner }: Place, base: Expr): void {
  if (owner.kind === "object") owner.values = [base, ...owner.values.slice(0, MOST_SPREADS)];
  else if (owner.kind !== "file") owner.bases = [...owner.bases, op({ name: "instance", maker: base })];
}
