/** The rules that Go's routers share. Each library adds its own words for a route. */
import { evaluate } from "../../evaluator/evaluate.ts";
import type { CallRule } from "../../evaluator/framework.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { parameterRouter, routerKey } from "../../evaluator/routers.ts";
import {
  argumentOf,
  beside,
  calledName,
  oneOrMany,
  receiverOf,
  sourcesOf,
  textOf,
  textsOf,
  type Term,
} from "../../evaluator/terms.ts";
import type { Router, Site, Wiring } from "../../evaluator/wiring.ts";
import * as E from "../../facts/expr.ts";
import { Flag, HOLE, NONE, Space, has, type CallExpr, type Decl } from "../../facts/model.ts";
import { AT_CALLERS, REGISTRATIONS } from "../vocabulary.ts";
import { servedBy, type Served } from "./handlers.ts";
import {
  argumentsFrom,
  asMiddleware,
  calleeOf,
  grouped,
  handlerVariable,
  isEchoInterface,
  routersOf,
  urlOf,
  useInGroup,
  type Grouped,
} from "./routers.ts";

/** The routers that a method is called on, unless the method is the project's own. */
export function receiversOf(w: Wiring, names: RegExp, site: Site): Grouped[] {
  const own = calleeOf(w.cx, site.expr);
  return own && !isEchoInterface(w.cx, own.parent) ? [] : routersOf(w, names, receiverOf(site));
}

export const methodsIn = (cx: Linker, terms: readonly Term[]): string[] =>
  terms
    .flatMap((term) => oneOrMany(cx, term))
    .flatMap((term) => textsOf(cx, term))
    .map((method) => (/^\w+$/.test(method) ? method : "ANY"));

export interface Registration {
  readonly methods: readonly string[];
  readonly url: string;
  readonly handler: Term | undefined;
  readonly middleware?: readonly Term[];
  readonly name?: string | undefined;
  /** What a router in the handler's place no longer sees of the URL. Default: nothing, but for `http.StripPrefix`. */
  readonly prefix?: string;
}

/** A handler may hand its requests on to a router, and a variable may be given one: see `passing.ts`. */
function routersBehind(cx: Linker, { routers, handler }: Served, term: Term | undefined): readonly Router[] {
  if (routers.length > 0) return routers;
  const variables = sourcesOf(cx, term).flatMap(({ expr }) => handlerVariable(cx, expr));
  return handler ? [{ key: routerKey(cx, handler) }, ...variables] : variables;
}

/** A route, or a mount if its handler is a router. */
export function register(w: Wiring, router: Router, route: Registration): void {
  const { url, prefix, middleware = [] } = route;
  const served = servedBy(w, route.handler);
  const around = [...middleware.map(asMiddleware), ...served.middleware];
  const isUnknown = url.includes(HOLE) && !/\w/.test(url);
  const isTree = /(\{\*[\w*]*\}|\/)$/.test(url);
  for (const inner of isTree || served.routers.length > 0 ? routersBehind(w.cx, served, route.handler) : []) {
    const isRelative = prefix !== undefined && served.stripped === undefined;
    w.mount(isRelative ? router : { ...router, prefix: "" }, inner, served.stripped ?? prefix);
    if (served.routers.length > 0) for (const code of around) w.middleware(inner, code);
  }
  if (served.routers.length === 0 && !isUnknown)
    w.route(router, { ...route, handler: served.handler, middleware: around });
}

export interface Words {
  /** Matches the names of the library's routers. */
  readonly routers: RegExp;
  /** The methods that are named for an HTTP method, or for all of them, and take a URL first. */
  readonly verbs: RegExp;
  /** Those that take the HTTP method, or several, and then the URL. */
  readonly withMethod: RegExp;
  /** Whether the handler comes before its middleware. */
  readonly isHandlerFirst?: boolean;
}

const ANY = /^(Any|All|Handle|HandleFunc)$/;

/** A loop over a table may choose the verb by `switch row.Method`, and then each call is for the rows of its method only. */
function fitsRow(cx: Linker, site: Site): boolean {
  const [url] = site.expr.args;
  if (url?.kind !== "member" || ANY.test(site.name)) return true;
  const method = textOf(cx, beside(site, E.member(url.object, "Method", Space.Value)));
  return method === undefined || method.toUpperCase() === site.name.toUpperCase();
}

/** The rules for routes by such words. */
export function routeRules({ routers, verbs, withMethod, isHandlerFirst }: Words): CallRule[] {
  const rule = (at: number) => (site: Site, w: Wiring) => {
    const { cx } = w;
    for (const router of site.expr.args.length > at + 1 ? receiversOf(w, routers, site) : []) {
      const middleware = argumentsFrom(cx, site, at + 1);
      const handler = isHandlerFirst ? middleware.shift() : middleware.pop();
      for (const written of textsOf(cx, argumentOf(site, at))) {
        const [, method = ANY.test(site.name) ? "ANY" : site.name, path] = /^(?:([A-Z]+) +)?(.*)/s.exec(written)!;
        const methods = at > 0 ? methodsIn(cx, [argumentOf(site, 0)!]) : [method];
        if (at > 0 || fitsRow(cx, site)) register(w, router, { methods, url: urlOf(path!), handler, middleware });
      }
    }
  };
  return [
    [verbs, rule(0)],
    [withMethod, rule(1)],
  ];
}

/** `Use`, which in Fiber may begin with a prefix. */
export const using = (routers: RegExp): CallRule => [
  /^(Use|Pre)$/,
  (site, w) => {
    for (const router of receiversOf(w, routers, site)) {
      const middleware = argumentsFrom(w.cx, site, 0);
      const prefix = textsOf(w.cx, middleware[0]).find((text) => text.startsWith("/"));
      if (router.group && prefix === undefined) useInGroup(w, router.group, middleware.map(asMiddleware));
      for (const code of middleware) {
        const inner = routersOf(w, routers, code);
        for (const each of inner) w.mount(router, each, prefix && urlOf(prefix));
        if (inner.length === 0 && (!router.group || prefix !== undefined))
          w.middleware(router, asMiddleware(code), prefix);
      }
    }
  },
];

/** `Route("/users", func(r Router) {…})` and `Group(func(r Router) {…})`, and `Mount`. */
export const nesting = (routers: RegExp): CallRule => [
  /^(Route|Group|Mount)$/,
  (site, w) => {
    const { cx } = w;
    for (const router of receiversOf(w, routers, site)) {
      if (site.name === "Mount") {
        for (const prefix of textsOf(cx, argumentOf(site, 0)).map(urlOf)) {
          const url = `${prefix.replace(/\/$/, "")}/{*}`;
          register(w, router, { methods: ["ANY"], url, prefix, handler: argumentOf(site, 1) });
        }
        continue;
      }
      const given = argumentOf(site, site.name === "Route" ? 1 : 0);
      if (!given || evaluate(cx, given.expr)?.kind !== "function") continue;
      for (const fn of w.codeOf(given))
        for (const inner of parameterRouter(cx, fn)) w.mount(grouped(w, router, site), inner);
    }
  },
];

const MOST_REGISTRARS = 3;

function registrationsOf(cx: Linker, call: CallExpr): readonly Decl[] {
  const fn = call.args.length > 0 ? calleeOf(cx, call) : undefined;
  return fn ? cx.index.members(fn, REGISTRATIONS) : NONE;
}

/** Has the rules read a registration whose URL is a parameter at each call of its function, and not where it stands. */
export function alsoAtCallers(...rules: CallRule[]): CallRule[] {
  function replay(site: Site, w: Wiring, depth: number = 0): void {
    const { cx } = w;
    const bound = new Map(site.bound);
    calleeOf(cx, site.expr)?.params.forEach((parameter, i) => {
      const [arg, rest] = [site.expr.args[i], E.tuple(site.expr.args.slice(i))];
      if (arg) bound.set(parameter, beside(site, has(parameter, Flag.Rest) ? rest : arg));
    });
    for (const { values } of depth < MOST_REGISTRARS ? registrationsOf(cx, site.expr) : NONE) {
      const call = { ...site, expr: values[0] as CallExpr, bound };
      const inner = { ...call, name: calledName(call) };
      for (const [names, read, when] of rules)
        if (names.test(inner.name) && (when?.(cx, inner.expr, w.file) ?? true)) read(inner, w);
      replay(inner, w, depth + 1);
    }
  }
  const all: CallRule[] = [...rules, [/./, replay, (cx, call) => registrationsOf(cx, call).length > 0]];
  return all.map(([names, read, when]) => [
    names,
    read,
    (cx, call, file) => !(call.flags & AT_CALLERS) && (when?.(cx, call, file) ?? true),
  ]);
}
