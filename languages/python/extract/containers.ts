/** Lists, sets and dictionaries: what they start with, and what is put into them later. */
import { groupBy } from "../../../schema/group.ts";
import * as E from "../../facts/expr.ts";
import type { Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { op, opOf } from "../vocabulary.ts";
import { stored } from "./expressions.ts";
import type { Walk } from "./walk.ts";

/** A standard container of values like these. */
export const containerOf = (type: string, items: readonly Expr[]): Expr =>
  items.every((item) => item === E.UNKNOWN) ? E.literal(type) : op({ name: "container", type, items });

/** Of a longer literal, these entries tell enough. */
const MOST_ENTRIES = 48;
const MOST_SAMPLES = 8;
const MOST_LISTED = 2000;

/** The value of a string or a small integer, as it may be written between brackets. */
export function literalKey({ tree }: Walk, node: Node | undefined): string | number | undefined {
  const text = tree.text(node);
  if (tree.type(node) === "string") return /^(["'])([^"'\\]{0,80})\1$/.exec(text)?.[2];
  return /^-?\d\d?$/.test(text) ? Number(text) : undefined;
}

/** Whether a value may be a function or a class, so that it matters which entry a key selects. */
const mayBeCalled = ({ kind }: Expr): boolean => kind === "name" || kind === "member" || kind === "decl";

/** Only the types of the entries matter, so of the calls of one name, or of the entries of another kind, one is kept. */
function sampleOf(values: readonly Expr[]): Expr[] {
  const kindOf = (value: Expr): string =>
    value.kind === "call"
      ? `${E.nameOf(value.callee)}()`
      : E.nameOf(value) || (value.kind === "decl" ? "" : value.kind);
  const samples: Expr[] = [];
  groupBy(values, kindOf).forEach((alike, kind) => (kind === "" ? samples.push(...alike) : samples.push(alike[0]!)));
  return samples.filter((value, i) => i < MOST_SAMPLES || mayBeCalled(value));
}

/** A view may be told by a dictionary what to run for each. */
const isHttpMethod = (key: unknown): boolean =>
  typeof key === "string" && /^(get|post|put|patch|delete|head|options)$/.test(key);

function table(type: string, keyType: readonly Expr[], keys: readonly unknown[], all: readonly Expr[]): Expr {
  const entries = all.slice(0, MOST_ENTRIES).map((value) => (value.kind === "spread" ? E.element(value.value) : value));
  const container = containerOf(type, [...keyType, E.union(entries.length > 1 ? sampleOf(entries) : entries)]);
  const isTable =
    type !== "set" &&
    all.length > 1 &&
    all.every(({ kind }) => kind !== "spread") &&
    (entries.every(mayBeCalled) || (type === "dict" && (entries.some(mayBeCalled) || entries.some(isUrl))));
  return isTable || (keys.length > 0 && keys.every(isHttpMethod))
    ? op({ name: "table", container, keys: JSON.stringify(keys.slice(0, MOST_ENTRIES)), values: entries })
    : container;
}

export const isUrl = (item: Expr): boolean =>
  item.kind === "text" ? item.text.startsWith("/") : item.kind === "tuple" && item.items.some(isUrl);

export function sequence(w: Walk, node: Node): Expr {
  const items = stored(w, node);
  const value = table(
    w.tree.type(node),
    [],
    items.map((_, index) => index),
    items,
  );
  // A module that imports its application from another has no import of the framework.
  const isOption =
    items.length <= MOST_SAMPLES && /^(keyword_argument|argument_list)$/.test(w.tree.type(w.tree.parent(node)));
  const isWanted = w.b.importsFramework || items.some(isUrl);
  return isOption || (isWanted && items.length <= MOST_LISTED) ? op({ name: "listed", items, value }) : value;
}

export function dictionary(w: Walk, node: Node): Expr {
  const { tree } = w;
  const entries = tree.children(node).map((entry) => ({ entry, parts: stored(w, entry) }));
  const pairs = entries.filter(({ entry }) => tree.type(entry) === "pair");
  const keys = pairs.map(({ entry }) => literalKey(w, tree.first(entry)));
  return table(
    "dict",
    [pairs[0]?.parts[0] ?? E.UNKNOWN],
    keys,
    pairs.map(({ parts }) => parts[1] ?? E.UNKNOWN),
  );
}

/** Records that an item is put into a container. One that is itself an entry, as in `groups[key]`, fills its holder. */
export function putInto(w: Walk, container: Expr, item: Expr, type: string = "list"): void {
  if (E.isConstant(item)) return;
  const inner = opOf(container);
  const isDefault = container.kind === "call" && E.nameOf(container.callee) === "setdefault";
  const holder = inner?.name === "subscript" ? inner.base : isDefault ? E.operandsOf(container.callee)[0] : undefined;
  if (holder) putInto(w, holder, containerOf(type, type === "dict" ? [E.UNKNOWN, item] : [item]), "dict");
  else if (mayBeCalled(container)) w.b.store(E.element(container), item);
}

/** Records what a call puts into its receiver, in case that is a standard container. */
export function noteFilling(w: Walk, callee: Expr, args: readonly Expr[]): void {
  if (callee.kind !== "member" || args.length === 0) return;
  const { name, object } = callee;
  if (name === "append" || name === "appendleft" || name === "add" || name === "insert")
    putInto(w, object, args.at(-1)!);
  else if (name === "put" || name === "put_nowait") putInto(w, object, args[0]!);
  else if (name === "setdefault" && args[1]) putInto(w, object, args[1], "dict");
  else if (name === "extend") putInto(w, object, E.element(args[0]!));
}
