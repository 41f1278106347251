/** The values of Python's operations and standard functions, as frameworks read them. */
import * as E from "../../facts/expr.ts";
import type { Expr } from "../../facts/model.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { isFrom } from "../../evaluator/terms.ts";
import { opOf } from "../vocabulary.ts";

/** A setting that the environment may override is taken at its default. */
const READS_ENVIRONMENT = /^(os\.(getenv|environ\.get)|decouple\.config)$/;

export function unfold(cx: Linker, expr: Expr): Expr | undefined {
  if (expr.kind === "call") {
    const { callee, args } = expr;
    if (callee.kind === "member" && callee.name === "__add__") return E.tuple([callee.object, ...args].map(E.spread));
    return args.length > 1 && isFrom(cx, callee, READS_ENVIRONMENT) ? args[1] : undefined;
  }
  const op = opOf(expr);
  switch (op?.name) {
    case "listed":
      return E.tuple(op.items);
    case "table":
      return E.tuple(op.values);
    case "assigned":
    case "narrowed":
    case "excluded":
      return op.value;
    case "enter":
      return op.manager;
    default:
      return undefined;
  }
}
