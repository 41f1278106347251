/** The standard functions that give an object members or a base: `Object.assign`, `util.inherits` and their like. */
import * as E from "../../facts/expr.ts";
import { Flag, Space, type Expr, type MemberExpr, type NameExpr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { STATIC_SPACE } from "../vocabulary.ts";
import { expression } from "./expressions.ts";
import { properties } from "./objects.ts";
import { attach, inherit, placeOf, qualifierOf } from "./places.ts";
import { keyOf, stringIn, type Place, type Walk } from "./walk.ts";

/** The first argument, which the others add to. */
interface Subject {
  readonly place: Place;
  readonly qualifier: string | undefined;
}

/** A member that is given by a descriptor has the type of the descriptor's value or getter. */
function describe(w: Walk, { place, qualifier }: Subject, key: Node, descriptor: Node): void {
  const { b, tree } = w;
  const name = keyOf(tree, key);
  const options = { name, qualifier, unnamed: true, flags: Flag.Exported, signature: name };
  const decl = b.symbol("field", key, tree.parent(descriptor)!, options);
  const described = b.within(decl, () => expression(w, descriptor));
  decl.values = [E.member(described, "value", Space.Value), E.call(E.member(described, "get", Space.Value), [])];
  attach(place, decl, name);
}

function defineProperty(w: Walk, subject: Subject, args: readonly Node[]): void {
  const [key, descriptor] = args;
  const name = stringIn(w.tree, key);
  if (name && name !== "__esModule" && descriptor !== undefined) describe(w, subject, key!, descriptor);
  else for (const arg of args) expression(w, arg);
}

function defineProperties(w: Walk, subject: Subject, args: readonly Node[]): void {
  const { tree } = w;
  for (const entry of args.flatMap((arg) => (tree.type(arg) === "object" ? tree.children(arg) : [arg]))) {
    const [key, descriptor] = [tree.field(entry, "key"), tree.field(entry, "value")];
    if (key === undefined || descriptor === undefined) expression(w, entry);
    else describe(w, subject, key, descriptor);
  }
}

function assign(w: Walk, { place, qualifier }: Subject, args: readonly Node[]): void {
  for (const arg of args) {
    if (w.tree.type(arg) === "object") properties(w, arg, place, qualifier);
    else if (place.spaces === STATIC_SPACE) expression(w, arg);
    else inherit(place, expression(w, arg));
  }
}

function inherits(w: Walk, { place }: Subject, args: readonly Node[]): void {
  for (const arg of args) inherit(place, expression(w, arg));
}

/** By the name of the function, which is a member of `Object`, or for `inherits` may be one of `util`. */
const ADDITIONS = new Map([
  ["defineProperty", defineProperty],
  ["defineProperties", defineProperties],
  ["assign", assign],
  ["setPrototypeOf", assign],
  ["inherits", inherits],
]);

/** Whether a callee is `Object.x`, `util.inherits` or `inherits`. */
function mayReflect(callee: Expr): callee is NameExpr | MemberExpr {
  if (callee.kind !== "member") return callee.kind === "name" && callee.name === "inherits";
  const { object, name } = callee;
  return object.kind === "name" && object.name === (name === "inherits" ? "util" : "Object");
}

/** `Object.assign({}, a, b)` is `{ ...a, ...b }`. */
function merged(w: Walk, args: readonly Node[]): Expr {
  const place = { owner: w.b.declare("object", ""), spaces: Space.Value };
  for (const arg of args) inherit(place, expression(w, arg));
  return E.decl(place.owner);
}

/** If the callee is one of these functions, walks its arguments and returns the object that it makes or adds to. */
export function reflectiveCall(w: Walk, callee: Expr, args: readonly Node[]): Expr | undefined {
  if (!mayReflect(callee)) return undefined;
  if (callee.name === "create") {
    const object = w.b.declare("object", "");
    object.bases = args.map((arg) => expression(w, arg)).slice(0, 1);
    return E.decl(object);
  }
  const first = args[0];
  if (callee.name === "assign" && w.tree.type(first) === "object") return merged(w, args);
  const add = ADDITIONS.get(callee.name);
  const place = add && placeOf(w, first);
  if (!place) return undefined;
  const object = expression(w, first);
  add(w, { place, qualifier: qualifierOf(w, first) }, args.slice(1));
  return object;
}
