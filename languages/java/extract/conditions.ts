/** How far the variable of a pattern such as `x instanceof T t` reaches. Beyond that, `t` may be a field. */
import type { Builder } from "../../facts/builder.ts";
import type { Expr } from "../../facts/model.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { expression } from "./expressions.ts";

/** Whether a condition may bind its patterns where it fails, as `!(x instanceof T t)` does. */
function isNegative(tree: Tree, condition: Node | undefined): boolean {
  if (tree.type(condition) === "parenthesized_expression") return isNegative(tree, tree.first(condition));
  return tree.type(condition) === "unary_expression" || tree.type(tree.field(condition, "operator")) === "||";
}

const leaves = (tree: Tree, node: Node | undefined): boolean =>
  tree.type(node) === "block"
    ? leaves(tree, tree.children(node).at(-1))
    : /^(return|throw|continue|break|yield)_statement$/.test(tree.type(node));

/** Walks a condition and the branch that it guards. The variables of its patterns end there, unless they hold after it too. */
export function guarded(b: Builder, node: Node, branch: string): Expr {
  const condition = b.tree.field(node, "condition");
  const walk = (): Expr => {
    expression(b, condition);
    return expression(b, b.tree.field(node, branch));
  };
  b.branch();
  return isNegative(b.tree, condition) || leaves(b.tree, b.tree.field(node, "alternative")) ? walk() : b.block(walk);
}
