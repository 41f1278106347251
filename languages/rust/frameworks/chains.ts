/**
 * Rust builds a router, or a request, as one value by a chain of calls, which often has no variable:
 * `Router::new().nest("/api", Router::new().route(…))`. So a router goes by the call at the root of its chain. That key
 * holds in one file only. Between files stand the keys of the function that returns it and the parameter that takes it.
 */
import { joinUrl } from "../../../schema/urls.ts";
import { resolveCall } from "../../evaluator/calls.ts";
import { evaluate, lookUp } from "../../evaluator/evaluate.ts";
import type { CallRule } from "../../evaluator/framework.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { routerKey } from "../../evaluator/routers.ts";
import { argumentOf, beside, calledName, isCall, isFrom, receiverOf } from "../../evaluator/terms.ts";
import { sourcesOf, termOf, textsOf, type Term } from "../../evaluator/terms.ts";
import { declOf } from "../../evaluator/values.ts";
import type { Code, Router, Site, Wiring } from "../../evaluator/wiring.ts";
import * as E from "../../facts/expr.ts";
import { Flag, WILDCARD, enclosing, has, type CallExpr, type Decl, type Expr } from "../../facts/model.ts";
import { moduleAround } from "../link/modules.ts";
import { opOf, usedPath } from "../vocabulary.ts";

export const isInTest = (decl: Decl | undefined): boolean => !!enclosing(decl, (scope) => has(scope, Flag.Test));

/** The function of the project that a call runs. */
export function calleeOf(cx: Linker, { expr }: Term): Decl | undefined {
  const fn = expr.kind === "call" ? resolveCall(cx, expr)?.choice?.signature.decl : undefined;
  return fn?.file.isPrelude ? undefined : fn;
}

/** Like `isFrom`. A name that nothing declares may also come by a glob, as after `use actix_web::web::*`. */
export function isNamed(cx: Linker, expr: Expr | undefined, names: RegExp): boolean {
  if (!expr || isFrom(cx, expr, names)) return expr !== undefined;
  let [first, path] = [expr, ""];
  for (;;) {
    const op = opOf(first);
    if (op?.name === "associated") first = op.callee;
    else if (first.kind === "generic") first = first.base;
    else if (first.kind === "decl" && first.decl.kind === "parameter" && first.decl.type) first = first.decl.type;
    else if (first.kind === "member") [first, path] = [first.object, `.${first.name}${path}`];
    else break;
  }
  if (first.kind !== "name" || lookUp(cx, first)) return false;
  const globs = cx.index.members(moduleAround(first.scope), WILDCARD);
  return globs.some((glob) => names.test(`${usedPath.of(glob).replaceAll("::", ".")}.${first.name}${path}`));
}

export interface Chain {
  readonly root: Term;
  /** The method calls on it, the first first. */
  readonly links: readonly Term<CallExpr>[];
}

const MOST_LINKS = 1000;

/** Follows locals and receivers, up to a call of the project's. One that extends its argument is passed through. */
export function chainOf(cx: Linker, start: Term, depth: number = 0): Chain {
  const links: Term<CallExpr>[] = [];
  let root = start;
  for (let steps = 0; steps < MOST_LINKS; steps++) {
    const { expr } = root;
    const local = expr.kind === "decl" && expr.decl.kind === "local" ? expr.decl.values[0] : undefined;
    const plainer = expr.kind === "union" ? expr.options[0] : (local ?? cx.policy.unfold!(cx, expr));
    const fn = plainer ? undefined : calleeOf(cx, root);
    if (plainer) root = { ...root, expr: plainer };
    else if (!isCall(root)) break;
    else if (fn) {
      const extended = extendedBy(cx, fn, root, depth);
      if (!extended) break;
      links.push(root);
      root = extended;
    } else if (opOf(E.withoutArguments(root.expr.callee))?.name === "method") {
      links.push(root);
      root = receiverOf(root)!;
    } else break;
  }
  return { root, links: links.reverse() };
}

const MOST_CALLS = 4;

/** The argument that a function gives back, with more calls on it. */
function extendedBy(cx: Linker, fn: Decl, call: Term<CallExpr>, depth: number): Term | undefined {
  const root =
    fn.initials[0] && depth < MOST_CALLS ? chainOf(cx, termOf(fn.initials[0]), depth + 1).root.expr : undefined;
  const position = root?.kind === "decl" ? fn.params.indexOf(root.decl) : -1;
  if (position < 0) return undefined;
  const isMethod = opOf(call.expr.callee)?.name === "method";
  return isMethod && position === 0 ? receiverOf(call) : argumentOf(call, position - Number(isMethod));
}

/** All the calls that a value is made by, through the project's functions too. */
export function callsOf(cx: Linker, term: Term | undefined, depth: number = 0): Term<CallExpr>[] {
  const call = depth < MOST_LINKS ? sourcesOf(cx, term).find(isCall) : undefined;
  if (!call) return [];
  const isMethod = opOf(E.withoutArguments(call.expr.callee))?.name === "method";
  return [...(isMethod ? callsOf(cx, receiverOf(call), depth + 1) : []), call];
}

/** One framework's words for routers. */
export interface Dialect {
  /** The whole names of the types of routers, and of the functions that make one. */
  readonly routers: RegExp;
  /** Those of the functions that take a prefix. */
  readonly prefixed?: RegExp;
  /** The methods that wrap only what the router has by then. */
  readonly layers?: RegExp;
  urlOf(written: string): string;
}

export interface Built extends Router {
  /** The router's own key. `key` is that of the part that is being added to, after the layers so far. */
  readonly whole: string;
  readonly parts: readonly string[];
  readonly chain: Chain;
}

const keys = new WeakMap<Wiring, Map<Expr | string, string>>();

/** The key of a root or a part in this file. `tie` is run when it is first asked for. */
function keyOf(w: Wiring, what: Expr | string, tie: (key: string) => void): string {
  if (!keys.has(w)) keys.set(w, new Map());
  const known = keys.get(w)!;
  if (!known.has(what)) {
    known.set(what, `${w.file.path} #${known.size}`);
    tie(known.get(what)!);
  }
  return known.get(what)!;
}

/** The prefix that a chain's root gives, if that root is a router. */
function prefixOf(cx: Linker, dialect: Dialect, root: Term, depth: number = 0): string | undefined {
  const returned = calleeOf(cx, root)?.initials[0];
  if (returned && depth < MOST_CALLS) {
    const prefix = prefixOf(cx, dialect, chainOf(cx, termOf(returned)).root, depth + 1);
    if (prefix !== undefined) return prefix;
  }
  if (isCall(root) && dialect.prefixed && isNamed(cx, root.expr.callee, dialect.prefixed))
    return dialect.urlOf(textsOf(cx, argumentOf(root, 0))[0]!);
  const named = isCall(root) && !calleeOf(cx, root) ? root.expr.callee : root.expr;
  return isNamed(cx, named, dialect.routers) ? "" : undefined;
}

export function routerOf(w: Wiring, dialect: Dialect, term: Term | undefined): Built | undefined {
  if (!term) return undefined;
  const { cx } = w;
  const chain = chainOf(cx, term);
  const { expr } = chain.root;
  const parameter = expr.kind === "decl" && expr.decl.kind === "parameter" ? expr.decl : undefined;
  const isGuess = parameter !== undefined && !parameter.type;
  const prefix = isGuess ? "" : prefixOf(cx, dialect, chain.root);
  if (prefix === undefined) return undefined;
  const whole = parameter ? routerKey(cx, parameter) : keyOf(w, expr, () => undefined);
  const partAt = (i: number): string => keyOf(w, `${whole} ${i}`, (key) => w.mount({ key: whole, isGuess }, { key }));
  const parts = [partAt(0)];
  for (const link of [chain.root, ...chain.links]) {
    const fn = calleeOf(cx, link);
    const inner = fn && routerKey(cx, fn);
    if (inner) keyOf(w, `${whole} ${inner}`, () => w.mount({ key: parts.at(-1)!, isGuess }, { key: inner }));
    else if (isCall(link) && dialect.layers?.test(calledName(link))) parts.push(partAt(parts.length));
  }
  return { key: parts.at(-1)!, prefix, isGuess, whole, parts, chain };
}

/** A rule for the methods of routers. The routers that tests build are not the project's. */
export const onRouter = (
  dialect: Dialect,
  names: RegExp,
  read: (router: Built, site: Site, w: Wiring) => void,
): CallRule => [
  names,
  (site, w) => {
    const router = isInTest(site.source) ? undefined : routerOf(w, dialect, receiverOf(site));
    if (router) read(router, site, w);
  },
  (_cx, call) => opOf(E.withoutArguments(call.callee))?.name === "method",
];

/** Ties the router that a function returns to the function's key. */
export const returning =
  (dialect: Dialect) =>
  (fn: Decl, w: Wiring): void => {
    const router = fn.initials[0] && !isInTest(fn) ? routerOf(w, dialect, termOf(fn.initials[0])) : undefined;
    if (router) w.mount({ key: routerKey(w.cx, fn) }, { key: router.whole });
  };

/** Follows routers into the project's functions, which add to them or else put them inside their own. */
export function passing(dialect: Dialect): CallRule {
  const takers = (cx: Linker, call: CallExpr): Decl[] =>
    (calleeOf(cx, termOf(call))?.params ?? []).filter(({ type }) => isNamed(cx, type, dialect.routers));
  function read(site: Site, w: Wiring): void {
    const { cx } = w;
    const fn = calleeOf(cx, site)!;
    if (isInTest(site.source)) return;
    if (extendedBy(cx, fn, site, 0)) return void routerOf(w, dialect, site);
    for (const parameter of takers(cx, site.expr)) {
      const given = routerOf(w, dialect, argumentOf(site, fn.params.indexOf(parameter) - fn.params.length));
      const key = routerKey(cx, parameter);
      if (given && isNamed(cx, parameter.type, /ServiceConfig$/)) w.mount(given, { key });
      else if (given) w.mount({ key, isGuess: true }, { key: given.whole });
    }
  }
  return [/./, read, (cx, call) => call.args.length > 0 && takers(cx, call).length > 0];
}

/** A handler, without its type arguments and the layers that are put on it. */
export function handlerOf(cx: Linker, term: Term | undefined): Term | undefined {
  const root = term && chainOf(cx, term).root;
  return root && beside(root, E.withoutArguments(root.expr));
}

const TAKES_FUNCTION = /^(from_fn\w*|map_(request|response)\w*|bearer|basic|with_fn|on_\w+)$/;

/** The project's code in a layer: a function that is made into one, or a type that is one. */
export function middlewareIn(cx: Linker, layer: Term | undefined, depth: number = 0): Code[] {
  const type = layer && declOf(evaluate(cx, layer.expr));
  if (type && !type.file.isPrelude && type.id !== undefined) return [type];
  if (layer?.expr.kind === "decl" && layer.expr.decl.kind === "lambda") return [layer];
  return (depth < MOST_CALLS ? callsOf(cx, layer) : []).flatMap((call) => {
    if (TAKES_FUNCTION.test(calledName(call))) return [handlerOf(cx, argumentOf(call, -1))];
    return /^(option_)?layer$/.test(calledName(call)) ? middlewareIn(cx, argumentOf(call, 0), depth + 1) : [];
  });
}

const VERB = /^(get|post|put|patch|delete|head|options|trace|connect)$/i;

/** The HTTP method that a name, a constant such as `Method::GET`, or a string says. */
export const methodIn = (name: string | undefined): string | undefined => (name && VERB.test(name) ? name : undefined);

export const methodOf = (cx: Linker, term: Term | undefined): string | undefined =>
  methodIn(E.nameOf(term?.expr)) ?? methodIn(textsOf(cx, term)[0]);

/** The routes that a handler's attributes declare: `#[get("/a")]`, `#[route("/a", method = "GET")]`, utoipa's `path`. */
export function routeByAttributes(w: Wiring, dialect: Dialect, router: Router, term: Term, base: string = ""): void {
  const { cx } = w;
  for (const handler of w.codeOf(handlerOf(cx, term))) {
    const scope = handler.parent!.decorators.filter((each) => each.kind === "call").map(termOf);
    const prefix = scope.flatMap((each) => (calledName(each) === "scope" ? textsOf(cx, argumentOf(each, 0)) : []));
    for (const attribute of handler.decorators.filter((each) => each.kind === "call").map(termOf)) {
      const { args } = attribute.expr;
      const given = args.filter((arg) => arg.kind !== "named" || arg.name === "method");
      const named = [calledName(attribute), ...given.flatMap((arg) => textsOf(cx, termOf(arg)))];
      const methods = named.flatMap((name) => methodIn(name) ?? []);
      const written = argumentOf(attribute, undefined, "uri") ?? argumentOf(attribute, 0, "path");
      for (const url of methods.length > 0 ? textsOf(cx, written) : [])
        w.route(router, { methods, url: dialect.urlOf([base, ...prefix, url].reduce(joinUrl)), handler });
    }
  }
}
