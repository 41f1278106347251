import { resolveCall } from "../../evaluator/calls.ts";
import { evaluate, valueOf } from "../../evaluator/evaluate.ts";
import { inheritedMember, typeParametersOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { isOwnType } from "../../evaluator/slots.ts";
import { firstDecl, isTyped, type Maybe, type Meaning } from "../../evaluator/values.ts";
import { Space, type Expr } from "../../facts/model.ts";

/** The object in a value: itself, the first of a pair, or what a query finds, which is its first type argument. */
function subjectOf(cx: Linker, value: Maybe): Maybe {
  if (value?.kind === "tuple") return value.items[0];
  const isQuery = isTyped(value) && value.args.length > typeParametersOf(cx, value.decl).length;
  return isTyped(value) && (value.decl.file.isPrelude || isQuery) ? value.args[0] : value;
}

/**
 * The field that a keyword argument sets. A dataclass, a model and their like get their constructor from a library, so
 * a keyword means a field unless a function of the project takes it as a parameter.
 */
export function fieldOfKeyword(cx: Linker, expr: Expr, name: string): Meaning {
  const call = expr.kind === "call" ? resolveCall(cx, expr) : undefined;
  const signature = call?.choice?.signature;
  const isOwn = signature && !signature.decl.file.isPrelude;
  if (!call || (isOwn && (!call.constructed || signature.params.some((each) => each.name === name)))) return undefined;
  // What `books.update(price=1)` gives is a number.
  const receiver = call.callee?.kind === "function" ? call.callee.receiver : undefined;
  const isRows = isTyped(receiver) && /^a?update$/.test(signature?.decl.name ?? "");
  let object = call.constructed ?? subjectOf(cx, isRows ? receiver : evaluate(cx, expr));
  let field: Meaning;
  for (const part of name.split("__")) {
    if (field) object = subjectOf(cx, valueOf(cx, field));
    field = isOwnType(object) ? inheritedMember(cx, object, part, Space.Value) : undefined;
    if (firstDecl(field)?.kind !== "field") return undefined;
  }
  return field;
}
