import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import type { Expr } from "../../facts/model.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { expression } from "./expressions.ts";
import { body } from "./statements.ts";
import { nameAt, typeAfter, typeExpr } from "./types.ts";

const MOST_SHORTHANDS = 16;

/** How many parameters a closure takes by `$0`, `$1` and so on. Those in the closures inside it are theirs. */
function shorthandsIn(tree: Tree, closure: Node): number {
  let count = 0;
  for (let node = closure + 1, end = tree.after(closure); node < end; node++) {
    const type = tree.type(node);
    if (type === "lambda_literal") node = tree.after(node) - 1;
    else if (type.endsWith("_identifier") && tree.source[tree.start(node)] === "$")
      count = Math.max(count, Number(tree.text(node).slice(1)) + 1 || 0);
  }
  return Math.min(count, MOST_SHORTHANDS);
}

export function closure(b: Builder, node: Node): Expr {
  const { tree } = b;
  const head = tree.child(node, "lambda_function_type");
  const captures = tree
    .children(tree.child(node, "capture_list"))
    .map((item) => [nameAt(b, tree.field(item, "name")), expression(b, tree.field(item, "value"))] as const);
  return b.lambda((fn) => {
    for (const [name, value] of captures) if (value !== E.UNKNOWN) b.local(name, { value });
    for (const item of tree.children(tree.child(head, "lambda_function_type_parameters"))) {
      const name = tree.children(item).findLast((part) => tree.type(part) === "simple_identifier");
      b.parameter(nameAt(b, name), { type: tree.has(item, ":") ? typeExpr(b, typeAfter(b, item, ":")) : undefined });
    }
    for (let i = 0, count = head === undefined ? shorthandsIn(tree, node) : 0; i < count; i++) b.parameter(`$${i}`);
    if (tree.has(head, "->")) fn.type = typeExpr(b, typeAfter(b, head, "->"));
    body(b, node);
  });
}
