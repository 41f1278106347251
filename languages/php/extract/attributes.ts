/** Attributes, and the annotations in comments that came before them. Both are kept as constructions. */
import * as E from "../../facts/expr.ts";
import type { Decl, Expr } from "../../facts/model.ts";
import { headLine } from "../../facts/text.ts";
import type { Node } from "../../syntax/tree.ts";
import { CONSTANTS, classNameOf, op } from "../vocabulary.ts";
import { argumentsOf } from "./calls.ts";
import type { Doc, Tag } from "./doc-comments.ts";
import { TypeReader } from "./doc-types.ts";
import { text } from "./strings.ts";
import { classAt, className, referTo, type Walk } from "./walk.ts";

const MOST_DEPTH = 6;
const KEY = /("?)([\w.-]+)\1\s*(=|:(?!:))/y;

/** The items up to a closing bracket, as in `"/a", methods={"GET"}`, each with its key if it has one. */
function itemsOf(w: Walk, reader: TypeReader, depth: number): [key: string | undefined, value: Expr][] {
  const items: [string | undefined, Expr][] = [];
  do items.push([reader.take(KEY)?.[2], valueOf(w, reader, depth)]);
  while (reader.take(/,(?!\s*[)}])/y));
  reader.take(/,?\s*[)}]/y);
  return items;
}

function valueOf(w: Walk, reader: TypeReader, depth: number): Expr {
  const quoted = reader.take(/"([^"]*)"/y);
  if (quoted) return text(quoted[1]!);
  if (depth < MOST_DEPTH && reader.take(/\{|@[\w\\]+\(/y)) {
    const items = itemsOf(w, reader, depth + 1);
    const keys = items.map(([key]) => (key === undefined ? E.UNKNOWN : text(key)));
    return op({ name: "array", keys, values: items.map(([, value]) => value) });
  }
  const [, name, constant] = reader.take(/@?([\w\\.-]+)(?:::(\w+))?/y) ?? [];
  if (!constant) return E.UNKNOWN;
  const type = className(w, name!);
  return constant === "class" ? E.instance(classNameOf(type)) : E.member(type, constant, CONSTANTS);
}

function annotation(w: Walk, tag: Tag): Expr {
  const reader = new TypeReader(w, tag);
  const items = reader.take(/\((?!\s*\))/y, false) ? itemsOf(w, reader, 0) : [];
  const type = referTo(w, className(w, tag.name), tag.name, tag.start - tag.name.length);
  const args = items.map(([key, value]) => (key === undefined ? value : E.named(key, value)));
  return E.bareCall(type, args, true);
}

export function annotate(w: Walk, decl: Decl, node: Node, doc?: Doc): void {
  const { b, tree } = w;
  const attributes = tree.children(tree.field(node, "attributes")).flatMap((group) => tree.children(group));
  const annotations = doc?.tags.filter(({ name }) => /^[A-Z\\]/.test(name)) ?? [];
  if (attributes.length + annotations.length === 0) return;
  const construction = (attribute: Node): Expr =>
    b.call(classAt(w, tree.first(attribute) ?? attribute), argumentsOf(w, attribute), attribute, true);
  decl.decorators = b.crediting(decl, () => [
    ...attributes.map(construction),
    ...annotations.map((tag) => annotation(w, tag)),
  ]);
  const symbol = b.symbols.get(decl);
  if (symbol) symbol.decorators = attributes.map((attribute) => headLine(`#[${tree.text(attribute)}]`));
}
