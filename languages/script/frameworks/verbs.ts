/** What Express, Koa and Hono share: a method for each verb, and `use`, which take a URL and a chain of functions. */
import { HOLE, Space, enclosing, isClassLike, isFunction, type CallExpr, type Decl } from "../../facts/model.ts";
import * as E from "../../facts/expr.ts";
import { outsideTests, type CallRule } from "../../evaluator/framework.ts";
import { ancestorsOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { passingRouters, routerKey, routersOf, type Dialect } from "../../evaluator/routers.ts";
import { beside, calledName, isCall, isFrom, receiverOf, sourcesOf, termOf, textsOf } from "../../evaluator/terms.ts";
import { valuesOf, type Term } from "../../evaluator/terms.ts";
import { declOf } from "../../evaluator/values.ts";
import type { Route, Router, Site, Wiring } from "../../evaluator/wiring.ts";
import { opOf } from "../vocabulary.ts";
import { argumentsOf, flattened, stringsOf, urlOf, writtenName } from "./written.ts";

export const VERB = /^(get|post|put|patch|delete|del|head|options|all)$/;

export const methodOf = (verb: string): string => (/^all$/i.test(verb) ? "ANY" : verb === "del" ? "DELETE" : verb);

/** The prefix that a value gives; none if there is no value. */
export const prefixOf = (cx: Linker, term: Term | undefined): string => urlOf(textsOf(cx, term)[0] ?? "");

const NAME_OF_URL = /(url|uri|path|prefix|base|endpoint)$/i;
const PATTERN = E.literal("RegExp");

/** The URLs that an argument gives; none if it is no URL. One that is not known is told by its type or its name. */
export function urlsOf(cx: Linker, term: Term | undefined): string[] {
  const known = stringsOf(cx, term);
  if (!term || known.length > 0) return known.map(urlOf);
  const sources = sourcesOf(cx, term).map(({ expr }) => expr);
  if (sources.some((expr) => expr.kind === "decl" && (isFunction(expr.decl) || isClassLike(expr.decl)))) return [];
  const isText = isFrom(cx, term.expr, /^script\.(String|RegExp)$/) || sources.includes(PATTERN);
  return isText || NAME_OF_URL.test(writtenName(term.expr)) ? [HOLE] : [];
}

/** The routers that a call is made on. What the functions that made them have added is theirs too. */
export function receiversOf(dialect: Dialect, site: Site, w: Wiring): Router[] {
  return routersOf(w.cx, dialect, receiverOf(site)).map((router) => whole(router, w));
}

function whole({ earlier = [], ...router }: Router, w: Wiring): Router {
  for (const key of earlier) w.share(router, { key });
  return router;
}

/** Koa's `router.prefix("/a")` comes between a router and wherever its `routes()` are mounted. */
export const outsideOf = ({ key, isGuess = false }: Router): Router => ({ key: `${key} routes`, isGuess });

/** Mounts a value if it is a router, and says whether it is known to be one. */
export function mount(dialect: Dialect, outer: Router, link: Term | undefined, url: string, w: Wiring): boolean {
  const routers = routersOf(w.cx, dialect, link);
  const isOfKoa = link !== undefined && isCall(link) && calledName(link) === "routes";
  for (const inner of routers.map((router) => whole(router, w))) {
    if (isOfKoa) w.home(outsideOf(inner), inner);
    w.mount(outer, isOfKoa ? outsideOf(inner) : inner, url);
  }
  return routers.some(({ isGuess }) => !isGuess);
}

/** In `app.get("/a", read).post(write)`, the second verb has the URL of the first. */
function urlsBefore(cx: Linker, call: Term<CallExpr>): string[] {
  const before = receiverOf(call);
  if (!before || !isCall(before) || !(VERB.test(calledName(before)) || calledName(before) === "use")) return [];
  const urls = urlsOf(cx, argumentsOf(before)[0]);
  return urls.length > 0 ? urls : urlsBefore(cx, before);
}

/** A route of `/` in a router at `/users` is known as `/users`. */
export const bare = (url: string): string => (url === "/" ? "" : url);

/** The handler among the functions of a route, and the others. Of `list = wrap(read)`, it is `read`, and `list` runs around it. */
function partsOf(chain: readonly Term[], w: Wiring): Pick<Route, "handler" | "middleware"> {
  const [handler, middleware] = [chain.at(-1), chain.slice(0, -1)];
  const [named] = w.codeOf(handler);
  const made = named && !isFunction(named) ? valuesOf(named).map(termOf).find(isCall) : undefined;
  const inner = w.codeOf(made).at(-1);
  const symbol = enclosing(inner, ({ id }) => id !== undefined);
  if (!symbol) return { handler, middleware };
  return { handler: made, middleware: symbol === named ? middleware : [...middleware, named] };
}

export function addRoutes(router: Router, methods: string[], urls: string[], links: Term[], w: Wiring): void {
  const chain = links.flatMap((link) => flattened(w.cx, link));
  for (const url of chain.length > 0 ? urls : [])
    w.route(router, { methods: methods.map(methodOf), url: bare(url), ...partsOf(chain, w) });
}

function route(dialect: Dialect, site: Site, w: Wiring): void {
  for (const router of receiversOf(dialect, site, w)) {
    const args = argumentsOf(site);
    // Koa takes the name of a route before its URL.
    const at = args.length > 2 && stringsOf(w.cx, args[1]).length > 0 ? 1 : 0;
    const urls = urlsOf(w.cx, args[at]);
    const inherited = urls.length > 0 ? [] : urlsBefore(w.cx, site);
    if (urls.length > 0) addRoutes(router, [site.name], urls, args.slice(at + 1), w);
    else if (inherited.length > 0) addRoutes(router, [site.name], inherited, args, w);
    else if (args.length > 1 && !isOnOneUrl(w.cx, receiverOf(site)))
      addRoutes(router, [site.name], [HOLE], args.slice(1), w);
    else if (isOnOneUrl(w.cx, receiverOf(site))) addRoutes(router, [site.name], [""], args, w);
  }
}

/** `app[row.method](row.url, row.handler)`, in a loop over a table. */
function computedRoute(dialect: Dialect, site: Site, w: Wiring): void {
  const callee = opOf(site.expr.callee);
  if (callee?.name !== "index") return;
  const [url, ...chain] = argumentsOf(site);
  const verbs = stringsOf(w.cx, beside(site, callee.key))
    .map((verb) => verb.toLowerCase())
    .filter((verb) => VERB.test(verb));
  for (const router of verbs.length === 1 ? routersOf(w.cx, dialect, beside(site, callee.object)) : [])
    addRoutes(whole(router, w), verbs, urlsOf(w.cx, url), chain, w);
}

/** Whether a value is what `router.route("/url")` gives. */
const isOnOneUrl = (cx: Linker, term: Term | undefined): boolean =>
  sourcesOf(cx, term)
    .filter(isCall)
    .some((call) => {
      if (calledName(call) === "route") return call.expr.args.length === 1;
      const before = receiverOf(call);
      return VERB.test(calledName(call)) && before !== undefined && isOnOneUrl(cx, beside(call, before.expr));
    });

function use(dialect: Dialect, site: Site, w: Wiring): void {
  for (const outer of receiversOf(dialect, site, w)) {
    const args = argumentsOf(site);
    const urls = args.length > 1 ? urlsOf(w.cx, args[0]) : [];
    const chain = args.slice(urls.length > 0 ? 1 : 0).flatMap((arg) => flattened(w.cx, arg));
    for (const url of urls.length > 0 ? urls : [""])
      for (const link of chain) if (!mount(dialect, outer, link, url, w)) w.middleware(outer, link, url);
  }
}

/** Those whose last function runs for any route: when a parameter is read, when none matches, or when one fails. */
const HOOK = /^(param|onError|notFound)$/;

/** Whether a method gives back its router. `app.get("setting")` does not. */
export function isChained(cx: Linker, call: Term<CallExpr>): boolean {
  const [name, args] = [calledName(call), argumentsOf(call)];
  if (name === "get" && args.length === 1) return stringsOf(cx, args[0]).length === 0;
  return VERB.test(name) || HOOK.test(name) || name === "use";
}

export const verbRules = (dialect: Dialect): CallRule[] => [
  [VERB, (site, w) => route(dialect, site, w), outsideTests],
  [
    /^/,
    (site, w) => computedRoute(dialect, site, w),
    (_, { callee, args }) => args.length > 1 && opOf(callee)?.name === "index",
  ],
  [/^use$/, (site, w) => use(dialect, site, w), outsideTests],
  [
    HOOK,
    (site, w) => receiversOf(dialect, site, w).forEach((each) => w.middleware(each, argumentsOf(site).at(-1))),
    outsideTests,
  ],
  passingRouters(dialect),
];

/** Code that mounts `controller.router` may know only the interface, or the base class, that declares that field. */
export function inheritedRouter(dialect: Dialect, field: Decl, w: Wiring): void {
  const { cx } = w;
  if (field.kind !== "field" || field.parent?.kind !== "class") return;
  const declared = ancestorsOf(cx, field.parent)
    .flatMap((ancestor) => declOf(ancestor) ?? [])
    .flatMap((type) => cx.index.members(type, field.name).filter(({ spaces }) => spaces & Space.Value));
  for (const base of declared)
    if (isFrom(cx, base.type, dialect.routers))
      mount(dialect, { key: routerKey(cx, base) }, termOf(E.decl(field)), "", w);
}
