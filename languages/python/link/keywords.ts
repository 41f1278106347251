import { resolveCall } from "../../evaluator/calls.ts";
import { evaluate } from "../../evaluator/evaluate.ts";
import { inheritedMember } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { isOwnType } from "../../evaluator/slots.ts";
import { firstDecl, isTyped, type Maybe, type Meaning } from "../../evaluator/values.ts";
import { Space, type Expr } from "../../facts/model.ts";

/** The object in a result: itself, the first of a pair, or what a query finds. */
const subjectOf = (value: Maybe): Maybe =>
  value?.kind === "tuple" ? value.items[0] : isTyped(value) && value.decl.file.isPrelude ? value.args[0] : value;

/**
 * The field that a keyword argument sets. A dataclass, a model and their like get their constructor from a library, so
 * a keyword means a field unless a function of the project takes it as a parameter.
 */
export function fieldOfKeyword(cx: Linker, expr: Expr, name: string): Meaning {
  const call = expr.kind === "call" ? resolveCall(cx, expr) : undefined;
  const signature = call?.choice?.signature;
  const isOwn = signature && !signature.decl.file.isPrelude;
  if (!call || (isOwn && (!call.constructed || signature.params.some((each) => each.name === name)))) return undefined;
  const object = call.constructed ?? subjectOf(evaluate(cx, expr));
  const member = isOwnType(object) ? inheritedMember(cx, object, name, Space.Value) : undefined;
  return firstDecl(member)?.kind === "field" ? member : undefined;
}
