/** The values of the operations and standard functions of scripts, as frameworks read them. */
import * as E from "../../facts/expr.ts";
import { HOLE, enclosing, type CallExpr, type Decl, type Expr } from "../../facts/model.ts";
import { evaluate } from "../../evaluator/evaluate.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { declOf } from "../../evaluator/values.ts";
import { LITERAL_MARK, WHOLE_EXPORT, exportName, opOf } from "../vocabulary.ts";

/** For a URL or a handler, these give back their receiver. `replace` fills in parameters, or drops a slash. */
const KEEPS_RECEIVER = /^(bind|toString|trim|replace|replaceAll)$/;

function unfoldCall({ callee, args: [first, second], isConstruction }: CallExpr): Expr | undefined {
  if (callee.kind === "name" && callee.name === "URL" && isConstruction && first)
    return second ? E.text(HOLE + HOLE, E.UNKNOWN, [second, first]) : first;
  if (callee.kind !== "member") return undefined;
  if (callee.name === "freeze" && E.nameOf(callee.object) === "Object") return first;
  return KEEPS_RECEIVER.test(callee.name) ? callee.object : undefined;
}

export function unfold(_cx: Linker, expr: Expr): Expr | undefined {
  if (expr.kind === "builtin")
    return expr.name.startsWith(LITERAL_MARK) ? E.text(expr.name.slice(LITERAL_MARK.length), expr) : undefined;
  if (expr.kind === "call") return unfoldCall(expr);
  const op = opOf(expr);
  switch (op?.name) {
    case "await":
    case "promise":
    case "except":
    case "tagged":
    case "written":
      return op.value;
    case "||":
      return E.union([op.left, op.right]);
    case "&&":
      return op.right;
    default:
      return undefined;
  }
}

export function exportedValue(cx: Linker, expr: Expr): Expr | undefined {
  const aliasIn = (scope: Decl | undefined, name: string): Expr | undefined =>
    scope && cx.index.members(scope, name).find(({ kind }) => kind === "import")?.values[0];
  const fileOf = (module: Expr): Decl | undefined =>
    module.kind === "module" || module.kind === "decl" ? declOf(evaluate(cx, module)) : undefined;
  if (expr.kind === "decl") return expr.decl.kind === "import" ? expr.decl.values[0] : undefined;
  if (expr.kind === "name")
    return aliasIn(
      enclosing(expr.scope, ({ kind }) => kind === "file"),
      expr.name,
    );
  if (expr.kind === "member") {
    const file = fileOf(expr.object);
    return aliasIn(file, exportName(expr.name)) ?? (expr.name === "default" ? aliasIn(file, WHOLE_EXPORT) : undefined);
  }
  const op = opOf(expr);
  return op?.name === "whole" ? aliasIn(fileOf(op.module), WHOLE_EXPORT) : undefined;
}
