/**
 * Tells which router a value is, for all of Go's libraries alike, since one is often mounted in another.
 *
 * Go declares its types, so a field, a parameter or a package's variable that has a router's type is a router with a key
 * of its own. Whatever is put there, or passed there, is tied to that key by a mount.
 */
import { joinUrl } from "../../../schema/urls.ts";
import { resolveCall } from "../../evaluator/calls.ts";
import { evaluate, lookUp } from "../../evaluator/evaluate.ts";
import { memberOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { routerKey } from "../../evaluator/routers.ts";
import { symbolOf } from "../../evaluator/targets.ts";
import { argumentOf, beside, calledName, isCall, isFrom, itemsOf, outsideNames } from "../../evaluator/terms.ts";
import { receiverOf, sourcesOf, textsOf, type Term } from "../../evaluator/terms.ts";
import { declOf, isTyped, lastName } from "../../evaluator/values.ts";
import type { Router, Wiring } from "../../evaluator/wiring.ts";
import * as E from "../../facts/expr.ts";
import { HOLE, Space, isFunction, type CallExpr, type Decl, type Expr } from "../../facts/model.ts";
import { signatureShape } from "../vocabulary.ts";

/** For each library, the whole names of the types of its routers, and of the functions that make one. */
export const ROUTERS = {
  http: /^net\/http\.(NewServeMux|ServeMux|DefaultServeMux)$/,
  gin: /^github\.com\/gin-gonic\/gin\.(New|Default|Engine|RouterGroup|IRouter|IRoutes)$/,
  chi: /^github\.com\/go-chi\/chi(\/v\d+)?\.(NewRouter|NewMux|Mux|Router)$/,
  echo: /^github\.com\/labstack\/echo(\/v\d+)?\.(New|NewWithConfig|Echo|Group)$/,
  gorilla: /^github\.com\/gorilla\/mux\.(NewRouter|Router)$/,
  fiber: /^github\.com\/gofiber\/fiber(\/v\d+)?\.(New|App|Router)$/,
  httprouter: /^github\.com\/julienschmidt\/httprouter\.(New|Router)$/,
} as const;

export const ANY_ROUTER = new RegExp(
  Object.values(ROUTERS)
    .map(({ source }) => source)
    .join("|"),
);

export const DEFAULT_MUX: Router = { key: "net/http" };

/** `{id:[0-9]+}`, `:id` and `*path` as a route has them. */
export const urlOf = (written: string): string =>
  written
    .replace(/\/{2,}/g, "/")
    .replace(/\{(\w+):(?:[^{}]|\{[^{}]*\})*\}/g, (whole, name: string) =>
      /:\.[*+]\}$/.test(whole) ? `{${name}...}` : `{${name}}`,
    )
    .replace(/(?<=^|[/.-]):(\w+)(<[^>]*>)?\??/g, "{$1}")
    .replace(/\*(\w*)$|\{(\w+)\.\.\.\}/, "{*$1$2}");

export const calleeOf = (cx: Linker, call: CallExpr): Decl | undefined => resolveCall(cx, call)?.choice?.signature.decl;

/** The arguments from a position on, with a slice that is spread as its items. */
export const argumentsFrom = (cx: Linker, call: Term<CallExpr>, first: number): Term[] =>
  call.expr.args
    .slice(first)
    .flatMap((arg) => (arg.kind === "spread" ? itemsOf(cx, beside(call, arg.value)) : [beside(call, arg)]));

/** Of `limit(newStore())`, it is `limit` that runs for a request. */
export const asMiddleware = (term: Term): Term =>
  isCall(term) && !/^Wrap/.test(calledName(term)) ? beside(term, term.expr.callee) : term;

/** A router, and the call that made it if it is a group of another. */
export interface Grouped extends Router {
  readonly group?: CallExpr;
}

const used = new WeakMap<Wiring, Map<CallExpr, readonly Term[]>>();

/** A group has no key, and its siblings may have its prefix. What it uses holds for the rest of the file that made it. */
export function useInGroup(w: Wiring, group: CallExpr, middleware: readonly Term[]): void {
  if (!used.has(w)) used.set(w, new Map());
  used.get(w)!.set(group, [...(used.get(w)!.get(group) ?? []), ...middleware]);
}

const DERIVES = /^(Group|Route|PathPrefix|Path|With|Use|Subrouter|NewRoute|Host|Schemes|Headers|Methods|StrictSlash)$/;

/** The group that a call makes of a router. */
export function grouped(w: Wiring, outer: Router, call: Term<CallExpr>): Grouped {
  const name = calledName(call);
  const first = argumentOf(call, 0);
  const takesFunction = first && evaluate(w.cx, first.expr)?.kind === "function";
  const hasPrefix = /^(Group|Route|Path)/.test(name) && !takesFunction;
  const prefix = hasPrefix ? urlOf(textsOf(w.cx, first)[0] ?? HOLE) : "";
  const given = /^(With|Use|Group)$/.test(name) ? argumentsFrom(w.cx, call, name === "Group" ? 1 : 0) : [];
  const own = given.map(asMiddleware);
  return {
    ...outer,
    prefix: joinUrl(outer.prefix ?? "", prefix),
    middleware: [...(outer.middleware ?? []), ...own, ...(used.get(w)?.get(call.expr) ?? [])],
    ...(name === "Group" && { group: call.expr }),
  };
}

const ECHO = "github.com/labstack/echo.Echo";

/** echo has no interface that both its router and its groups satisfy, so projects and generators declare one. */
export const isEchoInterface = (cx: Linker, type: Decl | undefined): boolean =>
  type?.kind === "interface" &&
  ["GET", "Add"].some((verb) =>
    cx.index.members(type, verb).some((method) => /echo\.HandlerFunc/.test(signatureShape.of(method))),
  );

/** The router that a variable, a field or a parameter is by its type. A struct that embeds one is that field. */
export function declaredRouter(cx: Linker, names: RegExp, expr: Expr): Router[] {
  const type = evaluate(cx, expr);
  const name = outsideNames(cx, type).find((each) => names.test(each));
  if (name === undefined && !(names.test(ECHO) && isEchoInterface(cx, declOf(type)))) return [];
  if (name?.endsWith("DefaultServeMux")) return [DEFAULT_MUX];
  const decl = symbolOf(name && isTyped(type) ? memberOf(cx, type, lastName(name), Space.Value) : lookUp(cx, expr));
  return decl && !isFunction(decl) ? [{ key: routerKey(cx, decl) }] : [];
}

/**
 * The key of a variable that may hold any handler. A router that is put there is mounted in it as a guess, which holds
 * only if the variable is mounted somewhere itself.
 */
export const handlerVariable = (cx: Linker, expr: Expr): Router[] =>
  declaredRouter(cx, /^net\/http\.Handler$/, expr).map(({ key }) => ({ key, isGuess: true }));

const MOST_LINKS = 50;

/** The routers that a value may be, of the libraries whose `names` are given. */
export function routersOf(w: Wiring, names: RegExp, term: Term | undefined, depth: number = 0): Grouped[] {
  if (!term || depth > MOST_LINKS) return [];
  const { cx } = w;
  const routers = sourcesOf(cx, term).flatMap((source): Grouped[] => {
    const { expr, holders } = source;
    if (expr.kind === "member" && expr.name === "RouterGroup")
      return routersOf(w, names, { ...source, expr: expr.object }, depth + 1);
    if (isCall(source) && DERIVES.test(calledName(source)) && !calleeOf(cx, source.expr))
      return routersOf(w, names, receiverOf(source), depth + 1).map((outer) => grouped(w, outer, source));
    const made = expr.kind === "call" && E.nameOf(expr.callee) !== "new" ? expr.callee : expr;
    const isMade = (expr.kind === "call" || expr.kind === "instance") && !isTyped(evaluate(cx, expr));
    if (!isMade || !isFrom(cx, made, names)) return declaredRouter(cx, names, expr);
    const [key, ...earlier] = holders.map((holder) => routerKey(cx, holder));
    return key === undefined ? [] : [{ key, earlier }];
  });
  return routers.length > 0 ? routers : declaredRouter(cx, names, term.expr);
}
