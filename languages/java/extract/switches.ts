/** `switch`, as a statement and as an expression. The grammar has one node for both. */
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Space, enclosing, has, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { expression, oneOf } from "./expressions.ts";
import { YIELDS, op } from "../vocabulary.ts";

const HOLDS_STATEMENTS =
  /^(block|constructor_body|switch_block_statement_group|\w*(if|for|while|do|labeled)_statement)$/;

function label(b: Builder, node: Node, subject: Expr): Expr {
  const { tree } = b;
  if (tree.type(node) !== "identifier") return expression(b, node);
  const asConstant = E.member(subject, tree.text(node), Space.Value);
  return b.use(op({ name: "label", asConstant, asVariable: b.lookUp(asConstant.name) }), node);
}

export function switchExpression(b: Builder, node: Node): Expr {
  const { tree } = b;
  const subject = expression(b, tree.field(node, "condition"));
  const scope = b.declare("block", "");
  if (!HOLDS_STATEMENTS.test(tree.type(tree.parent(node)))) scope.flags |= YIELDS;
  const walkCase = (group: Node): void => {
    const hasValue = has(scope, YIELDS) && tree.type(group) === "switch_rule";
    for (const item of tree.children(group)) {
      if (tree.type(item) === "switch_label") {
        if (tree.children(item).map((each) => label(b, each, subject)).length > 0) b.branch();
      } else if (hasValue && tree.type(item) === "expression_statement") {
        b.assign(scope, expression(b, tree.first(item)));
      } else expression(b, item);
    }
  };
  b.within(scope, () => {
    // The cases with a colon share their variables, and those with an arrow do not.
    for (const group of tree.children(tree.field(node, "body"))) {
      if (tree.type(group) === "switch_rule") b.block(() => walkCase(group));
      else walkCase(group);
    }
  });
  return oneOf(scope.values);
}

export function yieldStatement(b: Builder, node: Node): void {
  const value = expression(b, b.tree.first(node));
  const scope = enclosing(b.scope, (each) => has(each, YIELDS));
  if (scope) b.assign(scope, value);
}
