/** The values of the operations and standard functions of scripts, as frameworks read them. */
import * as E from "../../facts/expr.ts";
import type { Expr } from "../../facts/model.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { LITERAL_MARK, opOf } from "../vocabulary.ts";

export function unfold(_cx: Linker, expr: Expr): Expr | undefined {
  if (expr.kind === "builtin")
    return expr.name.startsWith(LITERAL_MARK) ? E.text(expr.name.slice(LITERAL_MARK.length), expr) : undefined;
  const op = opOf(expr);
  switch (op?.name) {
    case "await":
    case "promise":
    case "except":
    case "tagged":
      return op.value;
    case "||":
      return E.union([op.left, op.right]);
    case "&&":
      return op.right;
    default:
      return undefined;
  }
}
