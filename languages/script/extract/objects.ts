/** Object literals. Their functions are symbols; their other properties only carry types. */
import * as E from "../../facts/expr.ts";
import { Flag, Space, enclosing, type Decl, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { ROW, op, opOf } from "../vocabulary.ts";
import { method } from "./classes.ts";
import { expression } from "./expressions.ts";
import { define, isDefinition } from "./functions.ts";
import { commentType } from "./jsdoc.ts";
import { closeOptions, isOptions, openOptions } from "./options.ts";
import { attach, attachValue, inherit } from "./places.ts";
import { initialise } from "./variables.ts";
import {
  docOf,
  expect,
  isName,
  keyOf,
  receiverAt,
  withReceiver,
  type Place,
  type Receiver,
  type Walk,
} from "./walk.ts";

export function objectLiteral(w: Walk, node: Node): Expr {
  const owner = w.b.declare("object", "");
  if (w.tree.type(w.tree.parent(node)) === "array") owner.flags |= ROW;
  const makesInstance = isOptions(w, node);
  if (makesInstance) openOptions(w, node, owner);
  w.b.within(owner, () => properties(w, node, { owner, spaces: Space.Value }, keysAround(w, node)));
  if (makesInstance) closeOptions(w, owner);
  return E.decl(owner);
}

const NESTING = /^(pair|object|(parenthesized|as|satisfies)_expression)$/;

/** `b.c` for the innermost literal of `a = { b: { c: {} } }`. The properties between are no symbols to take a name from. */
function keysAround({ b, tree }: Walk, literal: Node): string | undefined {
  // A key of `Object.defineProperties` is a symbol's name already.
  const namedAt = b.symbols.get(enclosing(b.scope, (scope) => b.symbols.has(scope))!)?.nameAt ?? -1;
  const keys: string[] = [];
  for (let node = tree.parent(literal); NESTING.test(tree.type(node)); node = tree.parent(node!)) {
    if (tree.type(node) === "pair" && tree.start(node!) > namedAt) keys.unshift(keyOf(tree, tree.first(node)!));
  }
  return keys.join(".") || undefined;
}

function receiverIn({ selves }: Walk, literal: Node, place: Place): Receiver {
  const value = selves.get(literal);
  return value ? { value, place: undefined } : receiverAt(place);
}

/** Past this many, the properties of a table of data are left out unless they lead somewhere. */
const MOST_PLAIN_PROPERTIES = 32;

/** Adds the properties of a literal to a place: the literal's own, or the one that it is merged into. */
export function properties(w: Walk, node: Node, place: Place, qualifier?: string): void {
  const { tree } = w;
  for (let child = tree.first(node), position = 0; child !== undefined; child = tree.following(child), position++) {
    const type = tree.type(child);
    const key = type === "shorthand_property_identifier" ? child : tree.field(child, "key");
    if (key !== undefined) {
      property(w, child, key, place, qualifier, position < MOST_PLAIN_PROPERTIES);
    } else if (type === "method_definition") {
      const options = { unnamed: true, flags: Flag.Exported, qualifier };
      const decl = withReceiver(w, receiverIn(w, node, place), () => method(w, child, options));
      if (decl) attach(place, decl, decl.name);
    } else {
      const value = expression(w, child);
      if (value.kind === "spread" && place.spaces === Space.Value) inherit(place, value.value);
    }
  }
}

function property(
  w: Walk,
  node: Node,
  key: Node,
  place: Place,
  qualifier: string | undefined,
  keepsPlain: boolean,
): void {
  const { b, tree } = w;
  const valueNode = tree.field(node, "value") ?? key;
  const name = keyOf(tree, key);
  if (tree.type(key) === "computed_property_name") expression(w, tree.first(key));
  if (isDefinition(w, valueNode)) {
    const naming = { kind: "method", nameNode: key, node, receiver: receiverIn(w, tree.parent(node)!, place) } as const;
    const options = { unnamed: true, flags: Flag.Exported, qualifier, name, doc: docOf(w, node) };
    return attach(place, define(w, valueNode, naming, options), name);
  }
  if (place.owner === b.scope) w.keys.push({ literal: b.scope, name, at: tree.start(key) });
  const value = expression(w, valueNode);
  const isPlain = E.isConstant(value);
  if (isPlain && !keepsPlain && !(value.kind === "text" && value.text.startsWith("/"))) return;
  const decl = attachValue(w, place, name, value);
  if (w.isJavaScript && decl.kind === "field") decl.type = commentType(w, docOf(w, node));
  initialise(w, decl, valueNode, value);
  if (place.owner === b.scope && !isPlain && !isName(value)) expect(value, op({ name: "expected", member: decl }));
}

/** Whether a type may be expected of a literal. One that lies in another takes that from the outermost. */
function mayHaveType({ context }: Decl): boolean {
  while (context?.kind === "item") context = context.whole;
  const outer = opOf(context);
  if (outer?.name === "expected") return mayHaveType(outer.member.parent!);
  return context?.kind === "returned"
    ? context.fn.type !== undefined || mayHaveType(context.fn) || context.fn.kind === "method"
    : context !== undefined;
}

/** Makes each key a reference to the field that it sets. The keys of mere data would only cost time. */
export function referToFields({ b, keys }: Walk): void {
  const expected = new Map<Decl, Expr | undefined>();
  for (const { literal, name, at } of keys) {
    if (!expected.has(literal))
      expected.set(literal, mayHaveType(literal) ? op({ name: "expected", member: literal }) : undefined);
    const type = expected.get(literal);
    const source = type && (enclosing(literal, (scope) => b.symbols.has(scope)) ?? b.root);
    if (source) b.crediting(source, () => b.refer("value", op({ name: "key", expected: type, key: name }), name, at));
  }
}
