/** The values of Kotlin's operations and standard functions, as frameworks read them. */
import { formatted } from "../../common/texts.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { writtenCallee } from "../../evaluator/terms.ts";
import * as E from "../../facts/expr.ts";
import type { Expr } from "../../facts/model.ts";
import { opOf } from "../vocabulary.ts";

export function unfold(_cx: Linker, expr: Expr): Expr | undefined {
  const op = opOf(expr);
  if (op) return op.name === "either" ? E.union(op.branches) : op.name === "narrowed" ? op.value : undefined;
  if (expr.kind !== "call") return undefined;
  const [callee, { args }] = [writtenCallee(expr), expr];
  if (callee.kind === "name" && /^(list|set|array)Of$/.test(callee.name)) return E.tuple(args);
  if (callee.kind !== "member") return /^UR[IL]$/.test(E.nameOf(callee)) && args.length === 1 ? args[0] : undefined;
  if (callee.name === "create" && E.nameOf(callee.object) === "URI") return args[0];
  return callee.name === "format" && callee.object.kind === "text"
    ? formatted(callee.object, args, E.UNKNOWN)
    : undefined;
}
