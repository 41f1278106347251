/** The values of Java's operations and standard methods, as frameworks read them. */
import { formatted, template } from "../../common/texts.ts";
import type { Linker } from "../../evaluator/policy.ts";
import * as E from "../../facts/expr.ts";
import type { Expr } from "../../facts/model.ts";
import { opOf } from "../vocabulary.ts";

export function unfold(_cx: Linker, expr: Expr): Expr | undefined {
  const op = opOf(expr);
  if (op) return op.name === "either" ? E.union(op.branches) : undefined;
  if (expr.kind !== "call") return undefined;
  const { args } = expr;
  const callee = E.withoutArguments(expr.callee);
  if (callee.kind !== "member")
    return expr.isConstruction && /^UR[IL]$/.test(E.nameOf(callee)) && args.length === 1 ? args[0] : undefined;
  if (callee.name === "formatted") return formatted(callee.object, args, E.UNKNOWN);
  if (callee.name === "concat" && args.length === 1) return template([callee.object, args[0]!], E.UNKNOWN);
  switch (`${E.nameOf(callee.object)}.${callee.name}`) {
    case "String.format":
      return args[0] && formatted(args[0], args.slice(1), E.UNKNOWN);
    case "URI.create":
      return args[0];
    case "List.of":
    case "Set.of":
    case "Arrays.asList":
      return E.tuple(args);
    default:
      return undefined;
  }
}
