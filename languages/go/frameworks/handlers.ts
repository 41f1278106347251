/**
 * What serves a request. A handler is a function, a value with `ServeHTTP`, or a call. A call that is given a handler
 * wraps it, as `auth(list)` does; any other makes one, as `list(store)` does, and is the handler itself. Signatures tell
 * the two apart.
 */
import { asCallable, resolveCall } from "../../evaluator/calls.ts";
import { evaluate } from "../../evaluator/evaluate.ts";
import { memberOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { symbolOf } from "../../evaluator/targets.ts";
import { argumentOf, beside, calledName, isCall, isFrom, receiverOf, sourcesOf } from "../../evaluator/terms.ts";
import { textsOf, type Term } from "../../evaluator/terms.ts";
import { isTyped, type Maybe } from "../../evaluator/values.ts";
import type { Code, Router, Wiring } from "../../evaluator/wiring.ts";
import * as E from "../../facts/expr.ts";
import { HOLE, Space, enclosing, isFunction, type CallExpr, type Decl } from "../../facts/model.ts";
import { signatureShape } from "../vocabulary.ts";
import { ANY_ROUTER, argumentsFrom, routersOf } from "./routers.ts";

export interface Served {
  readonly handler?: Decl | undefined;
  /** What stands in the handler's place, if that is a router. */
  readonly routers: readonly Router[];
  readonly middleware: readonly Code[];
  /** What `http.StripPrefix` takes off, less a base that only a deployment knows. */
  readonly stripped?: string | undefined;
}

const NOTHING: Served = { routers: [], middleware: [] };
const MOST_WRAPPERS = 12;

const isSomething = ({ handler, routers }: Served): boolean => handler !== undefined || routers.length > 0;

export const servingMethod = (cx: Linker, type: Maybe): Decl | undefined =>
  isTyped(type) ? symbolOf(memberOf(cx, type, "ServeHTTP", Space.Value)) : undefined;

export const wrapsHandlers = (fn: Decl): boolean => /Handle.*→.*Handle/i.test(signatureShape.of(fn));

function roleOf(cx: Linker, { expr }: Term): "handler" | "middleware" | undefined {
  const type = evaluate(cx, expr);
  const fn = asCallable(cx, type)?.decls[0];
  if (fn && wrapsHandlers(fn)) return "middleware";
  if (fn)
    return /(Request|ResponseWriter|(?<!context\.)Context|Ctx)[^→]*→/.test(signatureShape.of(fn))
      ? "handler"
      : undefined;
  // Of what a dependency returns no type is known, and only its own arguments can show what it is.
  const isOutside = type?.kind === "external" ? /Handle|StripPrefix/.test(type.name) : type === undefined;
  return isOutside || servingMethod(cx, type) || isFrom(cx, expr, ANY_ROUTER) ? "handler" : undefined;
}

/** The middleware of `chain.Append(a, b).Then(handler)`. */
const chained = (cx: Linker, chain: Term | undefined, depth: number): Term[] =>
  (depth < MOST_WRAPPERS ? sourcesOf(cx, chain) : [])
    .filter(isCall)
    .flatMap((call) => [...chained(cx, receiverOf(call), depth + 1), ...argumentsFrom(cx, call, 0)]);

const servedByAny = (w: Wiring, args: readonly Term[], depth: number): Served | undefined =>
  args
    .filter((arg) => roleOf(w.cx, arg) === "handler")
    .map((arg) => servedBy(w, arg, depth + 1))
    .findLast(isSomething);

function servedByCall(w: Wiring, call: Term<CallExpr>, depth: number): Served {
  const { cx } = w;
  const { callee } = call.expr;
  const resolved = resolveCall(cx, callee.kind === "call" ? callee : call.expr);
  const maker = servingMethod(cx, evaluate(cx, call.expr)) ?? resolved?.choice?.signature.decl;
  const own = maker?.id === undefined ? undefined : maker;
  const args = argumentsFrom(cx, call, 0);
  const inner = servedByAny(w, args, depth);
  if (!inner) return roleOf(cx, call) === "handler" ? { ...NOTHING, handler: own } : NOTHING;
  const around = [...(/^Then/.test(calledName(call)) ? chained(cx, receiverOf(call), 0) : []), ...args];
  const isStripped = isFrom(cx, callee, /^net\/http\.StripPrefix$/);
  return {
    ...inner,
    middleware: [own, ...around.filter((arg) => roleOf(cx, arg) === "middleware"), ...inner.middleware],
    stripped: isStripped ? textsOf(cx, argumentOf(call, 0))[0]!.replace(HOLE, "") : inner.stripped,
  };
}

/** A closure inside a function that was given a handler, as `next` is, only stands around that handler. */
function servedByFunction(w: Wiring, fn: Decl, { bound }: Term, depth: number): Served {
  const maker = enclosing(fn.parent, isFunction);
  const given = maker?.params.flatMap((parameter) => bound.get(parameter) ?? []) ?? [];
  const inner = servedByAny(w, given, depth);
  return inner ? { ...inner, middleware: [maker, ...inner.middleware] } : { ...NOTHING, handler: fn };
}

/** The closure in `var list = auth(func(…) {…})` goes by the name of its variable. */
function named(served: Served, { holders }: Term): Served {
  const variable = holders.at(-1);
  const isNameless = served.handler && !enclosing(served.handler, ({ id }) => id !== undefined);
  return isNameless && variable?.id !== undefined && !isFunction(variable) ? { ...served, handler: variable } : served;
}

export function servedBy(w: Wiring, term: Term | undefined, depth: number = 0): Served {
  if (!term || depth > MOST_WRAPPERS) return NOTHING;
  const { cx } = w;
  const routers = routersOf(w, ANY_ROUTER, term);
  if (routers.length > 0) return { routers, middleware: [] };
  const all = sourcesOf(cx, term).map((source): Served => {
    if (isCall(source)) return named(servedByCall(w, source, depth), source);
    if (E.nameOf(source.expr) === "ServeHTTP" && source.expr.kind === "member")
      return servedBy(w, beside(source, source.expr.object), depth + 1);
    if (source.expr.kind === "decl" && isFunction(source.expr.decl))
      return named(servedByFunction(w, source.expr.decl, source, depth), source);
    return { ...NOTHING, handler: servingMethod(cx, evaluate(cx, source.expr)) };
  });
  return all.findLast(isSomething) ?? NOTHING;
}
