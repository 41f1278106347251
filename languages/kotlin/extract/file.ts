/** Where the walk over a file begins: its package, its imports and its statements. */
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Space, WILDCARD } from "../../facts/model.ts";
import { packageName, typeKey } from "../../java/vocabulary.ts";
import { ROOT, type Node, type Tree } from "../../syntax/tree.ts";
import type { PlainSource } from "../source/plain.ts";
import { op } from "../vocabulary.ts";
import { expression } from "./expressions.ts";
import { nameFacade } from "./jvm.ts";
import { annotation } from "./leads.ts";
import { nameAt, type Walk } from "./walk.ts";

const partsOf = (w: Walk, node: Node | undefined): string[] =>
  w.b.tree.children(w.b.tree.child(node, "qualified_identifier")).map((part) => nameAt(w, part));

function importDirective(w: Walk, node: Node): void {
  const { b } = w;
  const parts = partsOf(w, node);
  const name = b.tree.has(node, "*") ? WILDCARD : (parts.pop() ?? "");
  const container = parts.reduce((outer, part) => E.member(outer, part, Space.Type), E.module("", b.root));
  const alias = nameAt(w, b.tree.child(node, "identifier")) || name;
  const value = op(name === WILDCARD ? { name: "contents", container } : { name: "imported", container, member: name });
  const [module, target] = name === WILDCARD ? [value, undefined] : [E.UNKNOWN, value];
  b.import(node, { specifier: parts.join("."), module, name, alias, target });
  b.declare("import", alias, { value, owner: b.root });
}

export function extract(b: Builder, source: PlainSource, asides: Tree | undefined): void {
  const { tree, text } = b;
  const w: Walk = {
    ...{ b, source, asides, labels: new Map(), tested: new Map(), narrowed: new Set(), spec: undefined },
    initialised: undefined,
    asideAt: new Map(asides?.children(ROOT).map((node) => [asides.start(node), node])),
    unread: new Set([...source.leads.values()].flatMap(({ annotations }) => annotations)),
    variables: new Set(text.match(/(?<=\bva[lr] )\w+/g)),
  };
  packageName.set(b.root, partsOf(w, tree.child(ROOT, "package_header")).join("."));
  if (!b.outline.isPrelude) b.publish(typeKey(packageName.of(b.root), ""), b.root);
  const ofFile = [...w.unread].filter(({ site }) => site === "file");
  nameFacade(
    w,
    ofFile.map(({ start, end }) => text.slice(start, end)),
  );
  for (const node of tree.children(ROOT)) {
    if (tree.type(node) === "import") importDirective(w, node);
    else if (tree.type(node) !== "package_header") expression(w, node);
  }
  // Those of the file, and of types, expressions and locals.
  for (const each of w.unread) annotation(w, each);
}
