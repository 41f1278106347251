/** The values of Swift's operations, as frameworks read them. */
import type { Linker } from "../../evaluator/policy.ts";
import { writtenCallee } from "../../evaluator/terms.ts";
import * as E from "../../facts/expr.ts";
import type { Expr } from "../../facts/model.ts";
import { opOf, valueIn } from "../vocabulary.ts";

/** The types that are made from one string, and stand for it. */
const TEXTUAL = /^(String|URL|URI|PathComponent)$/;

export function unfold(_cx: Linker, expr: Expr): Expr | undefined {
  if (expr.kind === "call")
    return expr.args.length === 1 && TEXTUAL.test(E.nameOf(writtenCallee(expr))) ? valueIn(expr.args[0]!) : undefined;
  const op = opOf(expr);
  switch (op?.name) {
    case "unwrapped":
    case "optional":
      return op.value;
    case "coalesced":
      return E.union([op.value, op.fallback]);
    case "either":
      return E.union(op.branches);
    case "array":
      return E.tuple(op.items);
    default:
      return undefined;
  }
}
