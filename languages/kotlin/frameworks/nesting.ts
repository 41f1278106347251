/** Kotlin's frameworks declare things in nested lambdas, so a call means what the calls around it make it mean. */
import { resolveCall } from "../../evaluator/calls.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { beside, termOf, type Term } from "../../evaluator/terms.ts";
import type { CallExpr, Decl } from "../../facts/model.ts";
import { opOf, type Access } from "../vocabulary.ts";

export function accessOf({ expr }: Term<CallExpr>): Access | undefined {
  const op = opOf(expr.callee);
  return op?.name === "access" ? op : undefined;
}

/** The call that a scope is a lambda of. */
export const takerOf = ({ kind, context }: Decl): Term<CallExpr> | undefined =>
  kind === "lambda" && context?.kind === "argument" ? termOf(context.call) : undefined;

/** The calls whose lambdas hold a call, the innermost first. */
export function callsAround(call: Term<CallExpr>): Term<CallExpr>[] {
  const calls: Term<CallExpr>[] = [];
  for (let scope = accessOf(call)?.scope; scope; scope = scope.parent) {
    const taker = takerOf(scope);
    if (taker) calls.push(beside(call, taker.expr));
  }
  return calls;
}

/** The function of the project that a call runs. */
export function ownCallee(cx: Linker, { expr }: Term<CallExpr>): Decl | undefined {
  const choice = resolveCall(cx, expr)?.choice;
  return choice && !choice.isAmbiguous && !choice.signature.decl.file.isPrelude ? choice.signature.decl : undefined;
}

export const isLambda = (term: Term | undefined): boolean =>
  term?.expr.kind === "decl" && term.expr.decl.kind === "lambda";

export const argumentsOf = (call: Term<CallExpr>): Term[] =>
  call.expr.args.map((arg) => beside(call, arg.kind === "named" ? arg.value : arg));
