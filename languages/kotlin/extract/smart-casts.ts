/**
 * Smart casts: after `if (shape is Circle)`, `shape` is a `Circle` for as far as that holds.
 *
 * What is known of a path such as `shape` or `order.item` is kept as a local under a name that no code can spell, so it
 * ends with its block. What is known of `this` opens a scope, since it also changes what bare names mean.
 */
import * as E from "../../facts/expr.ts";
import { Flag, NONE, isTypeBody, type Decl, type Expr } from "../../facts/model.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { op } from "../vocabulary.ts";
import { nameAt, type Walk } from "./walk.ts";

/** That a path is not null, and has a type if one is given. */
export interface Fact {
  readonly path: string;
  readonly type?: Expr | undefined;
}

const MOST_PATH_CHARS = 80;
const MOST_FACTS = 16;

/** The variable or chain of properties that a node spells; "" for any other expression. */
export function pathOf(tree: Tree, node: Node | undefined): string {
  if (node === undefined || tree.end(node) - tree.start(node) > MOST_PATH_CHARS) return "";
  const text = tree.text(node).replace(/\?\./g, ".");
  return /^[\w.@]+$/.test(text) ? text.replace(/^this\./, "") : "";
}

const localName = (path: string): string => `is ${path}`;

function knownOf({ b, narrowed }: Walk, path: string): Decl | undefined {
  if (!narrowed.has(path)) return undefined;
  const [name, root] = [localName(path), path.split(".")[0]!];
  for (let scope: Decl | undefined = b.scope; scope; scope = scope.parent) {
    const known = b.locals.find(scope, name);
    if (known ?? b.locals.find(scope, root)) return known?.flags ? undefined : known;
  }
  return undefined;
}

/** The value at a node, with all that is known of it here. */
export function narrowedAt(w: Walk, node: Node, value: Expr): Expr {
  const known = w.narrowed.size > 0 ? knownOf(w, pathOf(w.b.tree, node)) : undefined;
  return known ? op({ name: "narrowed", value, types: known.bases }) : value;
}

/** From here to the end of the current block. */
export function assume(w: Walk, facts: readonly Fact[]): void {
  const { b } = w;
  if (b.scope === b.root || isTypeBody(b.scope)) return;
  for (const { path, type } of facts) {
    if (path === "this" && type) b.scope = b.declare("block", "", { type, flags: Flag.Lexical });
    if (path === "this" || path === "") continue;
    const earlier = knownOf(w, path)?.bases ?? NONE;
    b.local(localName(path)).bases = type ? [type, ...earlier].slice(0, MOST_FACTS) : earlier;
    w.narrowed.add(path);
  }
}

/** An assignment ends what was known. */
export function forget(w: Walk, node: Node | undefined): void {
  const path = pathOf(w.b.tree, node);
  if (knownOf(w, path)) w.b.local(localName(path), { flags: Flag.Optional });
}

export function assuming(w: Walk, facts: readonly Fact[], read: () => Expr): Expr {
  if (facts.length === 0) return read();
  return w.b.block(() => {
    assume(w, facts);
    return read();
  });
}

/** What follows if a condition, which has been read, has an outcome. */
export function factsOf(w: Walk, node: Node | undefined, outcome: boolean, depth: number = 0): Fact[] {
  const { tree } = w.b;
  const [left, right] = [tree.field(node, "left"), tree.field(node, "right")];
  const operator = tree.type(tree.field(node, "operator"));
  if (depth > MOST_FACTS) return [];
  switch (tree.type(node)) {
    case "parenthesized_expression":
    case "value_argument":
      return factsOf(w, tree.first(node), outcome, depth + 1);
    case "unary_expression":
      return operator === "!" ? factsOf(w, tree.first(node), !outcome, depth + 1) : [];
    case "is_expression": {
      const type = right === undefined ? undefined : w.tested.get(tree.start(right));
      return tree.has(node, "is") === outcome ? [{ path: pathOf(tree, left), type }] : [];
    }
    case "binary_expression":
      if (operator === (outcome ? "&&" : "||"))
        return [left, right].flatMap((part) => factsOf(w, part, outcome, depth + 1));
      return operator.startsWith(outcome ? "!=" : "==") && nameAt(w, right) === "null"
        ? [{ path: pathOf(tree, left) }]
        : [];
    default:
      return [];
  }
}

/** What the contracts of the standard library promise once a call has returned. */
export function promisedBy(w: Walk, name: string, first: Node | undefined, types: readonly Expr[]): Fact[] {
  if (/^(require|check|assertTrue)$/.test(name)) return factsOf(w, first, true);
  if (/^(require|check|assert)NotNull$|^assertIs$/.test(name))
    return [{ path: pathOf(w.b.tree, first), type: name === "assertIs" ? types[0] : undefined }];
  return [];
}

/** Whether code never goes on to what follows it. */
export function leaves(w: Walk, node: Node | undefined): boolean {
  const { tree } = w.b;
  if (tree.type(node) === "block") return leaves(w, tree.children(node).at(-1));
  const words = tree.type(node) === "call_expression" ? /^(error|TODO|fail)$/ : /^(return|throw|continue|break)$/;
  return words.test(nameAt(w, node));
}

export const NULL = E.literal("null");
