/** Assignments to members, which in JavaScript also declare them. */
import * as E from "../../facts/expr.ts";
import { Flag, Space, isFunction, isModule, type Expr, type MemberExpr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { assignedGlobalKey, opOf } from "../vocabulary.ts";
import { assignedValue } from "./assignments.ts";
import { expression, subscriptKey } from "./expressions.ts";
import { define, functionExpression, isDefinition } from "./functions.ts";
import { commentType } from "./jsdoc.ts";
import { properties } from "./objects.ts";
import { attach, attachValue, inherit, memberAt, placeOf, qualifierOf } from "./places.ts";
import { initialise, longValue } from "./variables.ts";
import {
  declaredAs,
  docOf,
  expect,
  isFunctionLiteral,
  isName,
  outerOf,
  receiverAt,
  type Place,
  type Walk,
} from "./walk.ts";

/** `object.name = right`. */
interface Assignment {
  readonly node: Node;
  readonly left: Node;
  readonly right: Node | undefined;
  readonly object: Node | undefined;
  readonly nameNode: Node;
  readonly name: string;
}

const MAY_BE_GLOBAL = /^(globalThis|global|window|root|context|sandbox)$/;

/** TypeScript lets an assignment declare a member only of a function. */
const takesMembers = (w: Walk, { owner }: Place): boolean =>
  w.isJavaScript || isFunction(owner) || owner.kind === "file";

export function memberAssignment(w: Walk, node: Node, left: Node, right: Node | undefined): Expr {
  const { b, tree } = w;
  const object = tree.field(left, "object");
  const nameNode = tree.field(left, "property") ?? tree.field(left, "index") ?? left;
  const name = (tree.type(left) === "member_expression" ? tree.text(nameNode) : subscriptKey(w, nameNode)) ?? "";
  const assignment = { node, left, right, object, nameNode, name };
  if (name !== "" && MAY_BE_GLOBAL.test(tree.text(object))) b.publish(assignedGlobalKey(name), b.root);
  const prototype = name === "prototype" ? placeOf(w, left) : undefined;
  if (prototype) return replacePrototype(w, prototype, assignment);

  const known = placeOf(w, object);
  const place = known && takesMembers(w, known) ? known : undefined;
  const isOnPrototype = tree.text(tree.field(object, "property")) === "prototype";
  if (name !== "" && isDefinition(w, right) && (place || isOnPrototype || isModule(b.scope)))
    return defineMember(w, place, assignment);
  const existing = known && memberAt(known, name);
  if (place && !existing && declaresField(w, place, assignment)) return declareField(w, place, assignment);

  const target = expression(w, left);
  const isMethod = place && isOnPrototype && isFunctionLiteral(tree.type(right));
  const value = isMethod ? functionExpression(w, right!, receiverAt(place)) : assignedValue(w, left, right);
  const indexed = opOf(target);
  if (existing?.kind === "field" || existing?.kind === "variable") b.assign(existing, value);
  else if (indexed?.name === "index") putInto(w, indexed.object, value);
  else if (w.isJavaScript) b.store(target, value);
  expect(value, target);
  return value;
}

/** `Foo.prototype = x` gives `Foo` the members of a literal, or else a base. */
function replacePrototype(w: Walk, place: Place, { left, right }: Assignment): Expr {
  if (w.tree.type(right) === "object") properties(w, right!, place, qualifierOf(w, left));
  else inherit(place, expression(w, right));
  return receiverAt(place).value;
}

/** A function that is assigned to something of another file is a symbol too, though no look-up finds it. */
function defineMember(w: Walk, place: Place | undefined, { node, right, object, nameNode, name }: Assignment): Expr {
  const owner = expression(w, object);
  const kind = place?.owner.kind === "file" ? "function" : "method";
  const receiver = place ? receiverAt(place) : { value: owner, place };
  const doc = docOf(w, outerOf(w.tree, node));
  const options = { name, unnamed: true, flags: place ? Flag.Exported : 0, doc, qualifier: qualifierOf(w, object) };
  const decl = define(w, right!, { kind, nameNode, node, receiver }, options);
  // One that replaces a function takes the types of its parameters from that, which stays the target of calls.
  const existing = place && memberAt(place, name);
  if (place && !(existing && isFunction(existing))) attach(place, decl, name);
  else decl.context ??= E.member(owner, name, Space.Value);
  if (!place && w.isJavaScript) w.b.store(E.member(owner, name, Space.Value), E.decl(decl));
  return E.decl(decl);
}

/** Binding a method declares nothing, nor does the `exports.a = void 0` with which compilers begin a file. */
function declaresField({ tree }: Walk, place: Place, { left, right, name }: Assignment): boolean {
  const value = tree.text(right);
  if (name === "" || name === "constructor" || value.startsWith(`${tree.text(left)}.bind(`)) return false;
  return place.owner.kind !== "file" || !(value.endsWith("void 0") || value === "undefined");
}

/** The fields of instances are symbols, and so are the exports and static fields that have a value of their own. */
function declareField(w: Walk, place: Place, { node, left, right, object, nameNode, name }: Assignment): Expr {
  const { b, tree } = w;
  const { owner } = place;
  expression(w, object);
  // In `exports.list = wrap(() => {})`, what the function does is done by `list`, which must be declared before it.
  const wraps = tree.children(tree.field(right, "arguments")).some((arg) => isFunctionLiteral(tree.type(arg)));
  const value = wraps && owner.kind === "file" && isModule(b.scope) ? undefined : assignedValue(w, left, right);
  const isOfInstance = tree.type(object) === "this";
  const isBorrowed =
    value && (isName(value) || value.kind === "op" || (value.kind === "decl" && value.decl!.kind !== "object"));
  if (value && (owner.kind === "object" || (!isOfInstance && (isBorrowed || !isModule(b.scope))))) {
    initialise(w, attachValue(w, place, name, value), right, value);
    return value;
  }
  const doc = docOf(w, outerOf(tree, node));
  const decl = b.symbol(owner.kind === "file" ? "variable" : "field", nameNode, node, {
    name,
    unnamed: true,
    owner: isOfInstance ? owner : undefined,
    flags: Flag.Exported,
    doc,
    qualifier: qualifierOf(w, object),
    type: commentType(w, doc),
    body: longValue(w, right),
  });
  attach(place, decl, name);
  const held = value ?? b.within(decl, () => assignedValue(w, left, right));
  initialise(w, decl, right, held);
  return held;
}

/** Records that an item is put into a container. In TypeScript, only one of this file that declares no type is filled so. */
export function putInto(w: Walk, container: Expr, item: Expr): void {
  const variable = container.kind === "name" && !w.isJavaScript ? declaredAs(w, container.name) : undefined;
  const [first] = variable?.values ?? [];
  const startsEmpty = first?.kind === "tuple" && first.items.length === 0;
  if (w.isJavaScript ? isName(container) : startsEmpty) w.b.store(E.element(container), item);
}

/** Records what a call puts into its receiver, in case that is a standard container. */
export function noteFilling(w: Walk, { name, object }: MemberExpr, args: readonly Expr[]): void {
  const items = name === "set" ? args.slice(1) : name === "push" || name === "unshift" || name === "add" ? args : [];
  for (const item of items) putInto(w, object, item.kind === "spread" ? E.element(item.value) : item);
}
