import type { FunctionVariables } from "../../common/function-values.ts";
import type { Builder } from "../../facts/builder.ts";
import type { Decl, Expr } from "../../facts/model.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import type { Omitted } from "../source/expansion.ts";

/** The state of one file's extraction. */
export interface Walk {
  readonly b: Builder;
  readonly tree: Tree;
  readonly omitted: Omitted;
  /** The Cargo features that the surrounding items are built with. */
  readonly features: readonly string[];
  /** The values that the loops around this point break with, those of the innermost last. */
  readonly breaks: Expr[];
  readonly variables: FunctionVariables;
  /** The items of the arrays that locals hold for good. */
  readonly arrays: Map<Decl | Expr, readonly Expr[]>;
  /** How often each function has made each call so far. */
  readonly calls: Map<string, number>;
}

export const withFeatures = (w: Walk, features: readonly string[]): Walk =>
  features === w.features ? w : { ...w, features };

/** An identifier, without the `r#` that lets a keyword be one. */
export function nameOf(tree: Tree, node: Node | undefined): string {
  const text = tree.text(node);
  return text.length > 2 && text[1] === "#" && text[0] === "r" ? text.slice(2) : text;
}

/** Whether a rewrite has taken the `!` of a macro from behind this path. */
export function wasMacro({ b, tree }: Walk, path: Node): boolean {
  const end = tree.end(path);
  return b.text[end] === "!" && b.text[end + 1] !== "=";
}
