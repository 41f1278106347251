/** Plainer forms of the expressions that hold URLs and lists, for the rules of frameworks. */
import type { Linker } from "../../evaluator/policy.ts";
import { writtenCallee } from "../../evaluator/terms.ts";
import * as E from "../../facts/expr.ts";
import { HOLE, type Expr } from "../../facts/model.ts";
import { opOf } from "../vocabulary.ts";

/** `string.Format` names its values by their places. */
function formatted([format, ...values]: readonly Expr[]): Expr | undefined {
  if (format?.kind !== "text" || format.holes.length > 0) return undefined;
  const holes: Expr[] = [];
  const text = format.text.replace(/\{(\d+)[^{}]*\}/g, (_, place: string) => {
    holes.push(values[Number(place)] ?? E.UNKNOWN);
    return HOLE;
  });
  return E.text(text, E.UNKNOWN, holes);
}

export function unfold(_cx: Linker, expr: Expr): Expr | undefined {
  const op = opOf(expr);
  if (op?.name === "either") return E.union(op.branches);
  if (op?.name === "unwrapped") return op.value;
  if (op?.name === "array") return E.tuple(op.items);
  if (expr.kind !== "call") return undefined;
  const callee = writtenCallee(expr);
  const [first, second] = expr.args;
  if (expr.isConstruction && E.nameOf(callee) === "Uri") {
    const isKind = second?.kind === "member" && E.nameOf(second.object) === "UriKind";
    return first && second && !isKind ? E.text(`${HOLE}/${HOLE}`, E.UNKNOWN, [first, second]) : first;
  }
  return callee.kind === "member" && callee.name === "Format" ? formatted(expr.args) : undefined;
}
