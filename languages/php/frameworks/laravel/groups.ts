/** What the groups around a route add to it. */
import { joinUrl } from "../../../../schema/urls.ts";
import { evaluate } from "../../../evaluator/evaluate.ts";
import { routerKey } from "../../../evaluator/routers.ts";
import { argumentOf, calledName, termOf, textOf, textsOf, type Term } from "../../../evaluator/terms.ts";
import type { Router, Wiring } from "../../../evaluator/wiring.ts";
import { isFunction, type Decl, type Expr } from "../../../facts/model.ts";
import { isOfClass } from "../../link/types.ts";
import { argumentsOf, chainOf, entriesOf, type CallTerm } from "../reading.ts";
import { ROUTER, middlewareIn, runAround } from "./middleware.ts";

export interface Group {
  /** Of the file or function that the outermost group lies in. Whoever loads that may mount it. */
  readonly key: string;
  readonly prefix: string;
  /** Begins the names of its routes. */
  readonly name: string;
  readonly namespace: string;
  readonly controller: Term | undefined;
  readonly middleware: readonly (string | Decl)[];
}

export const fileRouter = (path: string): Router => ({ key: `routes of ${path}` });

/** An attribute is written as a method of a chain, or as a key of an array. */
function withAttribute(w: Wiring, group: Group, attribute: string | undefined, values: readonly Term[]): Group {
  const text = (): string => textsOf(w.cx, values[0])[0] ?? "";
  const middleware = (): Group["middleware"] => values.flatMap((value) => middlewareIn(w, value));
  switch (attribute) {
    case "prefix":
      return { ...group, prefix: joinUrl(group.prefix, text()) };
    case "name":
    case "as":
      return { ...group, name: group.name + text() };
    case "namespace":
      return { ...group, namespace: text().startsWith("\\") ? text() : `${group.namespace}\\${text()}` };
    case "controller":
      return { ...group, controller: values[0] };
    case "middleware":
      return { ...group, middleware: [...group.middleware, ...middleware()] };
    case "withoutMiddleware": {
      const excluded = middleware();
      return { ...group, middleware: group.middleware.filter((each) => !excluded.includes(each)) };
    }
    default:
      return group;
  }
}

export const withCalls = (w: Wiring, outer: Group, calls: readonly CallTerm[]): Group =>
  calls.reduce((group, call) => withAttribute(w, group, calledName(call), argumentsOf(call)), outer);

export const withArray = (w: Wiring, outer: Group, array: Term | undefined): Group =>
  entriesOf(w.cx, array).reduce((group, { key, value }) => withAttribute(w, group, textOf(w.cx, key), [value]), outer);

/** The function or file in which a chain begins. */
export function scopeOf(start: Expr): Decl | undefined {
  if (start.kind === "call") return scopeOf(start.callee);
  if (start.kind === "member") return scopeOf(start.object);
  return start.kind === "name" ? start.scope : start.kind === "decl" ? start.decl.parent : undefined;
}

/** A router may also be the untyped parameter of a group's function. */
export function isRouter(w: Wiring, start: Expr): boolean {
  if (isOfClass(w.cx, evaluate(w.cx, start), ROUTER)) return true;
  return start.kind === "decl" && start.decl.kind === "parameter" && groupCall(w, start.decl.parent!) !== undefined;
}

/** The call of `group` that a closure is given to. */
function groupCall(w: Wiring, { context }: Decl): CallTerm | undefined {
  const call = context?.kind === "argument" ? termOf(context.call) : undefined;
  return call && calledName(call) === "group" && isRouter(w, chainOf(call).start) ? call : undefined;
}

/** What holds inside the function that a call of `group` is given. */
export function inside(w: Wiring, call: CallTerm): Group | undefined {
  const { start, calls } = chainOf(call);
  const outer = groupAround(w, scopeOf(start));
  return outer && withArray(w, withCalls(w, outer, calls), call.expr.args.length > 1 ? argumentOf(call, 0) : undefined);
}

/** Undefined inside a macro, whose routes lie wherever it is used. */
export function groupAround(w: Wiring, start: Decl | undefined): Group | undefined {
  let scope = start;
  for (; scope?.kind === "lambda"; scope = scope.parent) {
    const call = groupCall(w, scope);
    if (call) return inside(w, call);
    if (scope.context?.kind === "argument" && calledName(termOf(scope.context.call)) === "macro") return undefined;
  }
  const key = scope && isFunction(scope) ? routerKey(w.cx, scope) : fileRouter(w.file.path).key;
  return { key, prefix: "", name: "", namespace: "", controller: undefined, middleware: [] };
}

/** A router for what has the middleware of a group, and that of one handler. Its prefix is still to be added. */
export function routerFor(w: Wiring, { key, middleware }: Group, own?: Router): Router {
  const names = middleware.map((each) => (typeof each === "string" ? each : each.id));
  if (names.length === 0 && !own) return { key };
  const router = { key: [key, ...names, own?.key].join(" ") };
  if (!w.isFirst(router.key)) return router;
  w.mount({ key }, router);
  runAround(w, router, middleware);
  if (own) w.share(router, own);
  return router;
}
