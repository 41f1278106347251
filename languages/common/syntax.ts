/** What several languages spell alike, and their extractors read alike. */

import type { Builder } from "../facts/builder.ts";
import * as E from "../facts/expr.ts";
import type { Expr } from "../facts/model.ts";
import type { Node, Tree } from "../syntax/tree.ts";

/** Hands each significant child of a node to an extractor's walk. */
export function walkChildren(b: Builder, node: Node, walk: (b: Builder, child: Node) => unknown): void {
  for (let child = b.tree.first(node); child !== undefined; child = b.tree.following(child)) walk(b, child);
}

/** What an extractor's function makes of each significant child of a node, such as the arguments in a list. */
export function readAll<Walk extends { readonly tree: Tree }, Result>(
  w: Walk,
  node: Node | undefined,
  read: (w: Walk, child: Node) => Result,
): Result[] {
  return w.tree.children(node).map((child) => read(w, child));
}

/** The type that the standard library has under a name, with some type arguments. */
export const standardType = (name: string, ...args: Expr[]): Expr => E.generic(E.builtin(name), args);

export const isCapitalized = (name: string): boolean => /^\p{Lu}/u.test(name);

/** Whether a binary operator is a comparison, `&&` or `||`. */
export const givesBoolean = (operator: string): boolean => /^([=!<>]=|[<>]|&&|\|\|)$/.test(operator);
