/** The values of PHP's operations and standard functions, as frameworks read them. */
import { formatted } from "../../common/texts.ts";
import type { Linker } from "../../evaluator/policy.ts";
import * as E from "../../facts/expr.ts";
import type { Expr } from "../../facts/model.ts";
import { wholeText } from "../extract/strings.ts";
import { functionName, opOf } from "../vocabulary.ts";
import { pairedMethod } from "./operations.ts";

/** An array is a `tuple`, in which an item with a key is `named`. A key that is no string follows its value in a `first`. */
function itemsOf(keys: readonly Expr[], values: readonly Expr[]): Expr {
  const item = (key: Expr, i: number): Expr =>
    key === E.UNKNOWN
      ? values[i]!
      : key.kind === "text"
        ? E.named(key.text, values[i]!)
        : E.named("", E.first([values[i]!, key]));
  return E.tuple(keys.map(item));
}

export function unfold(cx: Linker, expr: Expr): Expr | undefined {
  const op = opOf(expr);
  if (op?.name === "array") return itemsOf(op.keys, op.values);
  if (op?.name === "pair") return pairedMethod(cx, op.owner, op.method) ? undefined : unfold(cx, op.array);
  if (op?.name === "narrowed" || op?.name === "assigned") return op.value;
  if (expr.kind !== "call") return undefined;
  const [first, ...rest] = expr.args;
  switch (functionName(expr)) {
    case "sprintf":
      return first && formatted(first, rest, E.UNKNOWN);
    case "ltrim":
      // Slashes that are doubled in a URL count as one.
      return wholeText(rest[0]) === "/" ? first : undefined;
    case "array_merge":
      return E.tuple(expr.args.map(E.spread));
    default:
      return undefined;
  }
}

export function keyedBy(expr: Expr): Expr | undefined {
  const op = opOf(expr);
  return op?.name === "key" ? op.collection : undefined;
}
