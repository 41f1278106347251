/** What the extractors of several languages read alike. */
import type { Builder } from "../facts/builder.ts";
import type { Node } from "../syntax/tree.ts";

/** Hands each significant child of a node to an extractor's walk. */
export function walkChildren(b: Builder, node: Node, walk: (b: Builder, child: Node) => unknown): void {
  for (let child = b.tree.first(node); child !== undefined; child = b.tree.following(child)) walk(b, child);
}

/** Whether a binary operator is a comparison, `&&` or `||`. */
export const givesBoolean = (operator: string): boolean => /^([=!<>]=|[<>]|&&|\|\|)$/.test(operator);
