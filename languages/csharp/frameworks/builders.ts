/**
 * Which of ASP.NET Core's builders of routes a value is. One that a function takes is a router of its own, which is
 * mounted wherever the function is called. One that cannot be followed is the application.
 */
import { lookUp, typeOf } from "../../evaluator/evaluate.ts";
import { parameterFor } from "../../evaluator/overloads.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { routerKey } from "../../evaluator/routers.ts";
import { symbolOf } from "../../evaluator/targets.ts";
import { argumentOf, beside, calledName, isCall, receiverOf, termOf, textsOf } from "../../evaluator/terms.ts";
import { valuesOf, type Term } from "../../evaluator/terms.ts";
import type { Router } from "../../evaluator/wiring.ts";
import * as E from "../../facts/expr.ts";
import { Flag, HOLE, has, type CallExpr, type Decl, type Outline } from "../../facts/model.ts";
import { ROUTE_BUILDERS } from "../vocabulary.ts";
import { isA, methodsNamed, ownCallee, typeGivenTo } from "./reading.ts";
import { applicationOf, urlOf } from "./templates.ts";

export const takesBuilder = (cx: Linker, parameter: Decl): boolean =>
  parameter.type !== undefined && isA(cx, typeOf(cx, parameter), ROUTE_BUILDERS);

/** What a call gives to each parameter of a function of the project. An extension's first is the receiver. */
export function argumentsFor(call: Term<CallExpr>, fn: Decl): Map<Decl, Term> {
  const [first, receiver] = [fn.params[0], receiverOf(call)];
  const isExtension = first && receiver && has(first, Flag.Receiver) && E.nameOf(receiver.expr) !== fn.parent!.name;
  const args = isExtension ? [receiver.expr, ...call.expr.args] : call.expr.args;
  return new Map(
    args.flatMap((arg, i): [Decl, Term][] => {
      const parameter = parameterFor(fn.params, args, i);
      return parameter ? [[parameter, beside(call, arg)]] : [];
    }),
  );
}

/** The code that a call of `AddEndpointFilter` runs around handlers. */
export const endpointFilters = (cx: Linker, { expr }: Term<CallExpr>): Term[] =>
  methodsNamed(cx, typeGivenTo(cx, expr), /^InvokeAsync$/).map((method) => termOf(E.decl(method)));

const MOST_LINKS = 60;

export function builderOf(cx: Linker, file: Outline, term: Term | undefined, depth: number = 0): Router {
  const onward = (next: Term | undefined): Router => builderOf(cx, file, next, depth + 1);
  if (!term || depth > MOST_LINKS) return applicationOf(cx, file);
  const plainer = term.expr.kind === "named" ? term.expr.value : cx.policy.unfold!(cx, term.expr);
  if (plainer) return onward(beside(term, plainer.kind === "union" ? plainer.options[0]! : plainer));
  if (!isCall(term)) {
    const decl = symbolOf(lookUp(cx, term.expr));
    if (decl?.kind !== "parameter") return onward(decl && valuesOf(decl)[0] && beside(term, valuesOf(decl)[0]!));
    const isOpen = !term.bound.has(decl) && decl.parent!.id !== undefined && takesBuilder(cx, decl);
    return isOpen ? { key: routerKey(cx, decl) } : onward(term.bound.get(decl));
  }
  const fn = ownCallee(cx, term.expr);
  const [returned] = fn ? valuesOf(fn) : [];
  if (fn && returned) return onward({ ...termOf(returned), bound: argumentsFor(term, fn) });
  const outer = onward(receiverOf(term));
  if (calledName(term) === "AddEndpointFilter")
    return { ...outer, middleware: [...(outer.middleware ?? []), ...endpointFilters(cx, term)] };
  if (calledName(term) !== "MapGroup") return outer;
  return { ...outer, prefix: urlOf(outer.prefix ?? "", textsOf(cx, argumentOf(term, 0, "prefix"))[0] ?? HOLE) };
}
