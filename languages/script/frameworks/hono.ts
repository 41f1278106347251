/** Hono: routes by verbs and by zod-openapi's descriptions, and its clients. */
import { HOLE, type Expr } from "../../facts/model.ts";
import { ANY_BASE, joinUrl } from "../../../schema/urls.ts";
import type { Framework } from "../../evaluator/framework.ts";
import type { Dialect } from "../../evaluator/routers.ts";
import { argumentOf, beside, calledName, isCall, receiverOf, sourcesOf, type Term } from "../../evaluator/terms.ts";
import type { Linker } from "../../evaluator/policy.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";
import { isBuilt, methodIn, send } from "./requests.ts";
import { addRoutes, isChained, mount, prefixOf, receiversOf, urlsOf, verbRules } from "./verbs.ts";
import { argumentsOf, comesFrom, flattened, propertyOf, stringsOf, urlOf } from "./written.ts";

const PACKAGES = String.raw`package:((jsr|npm):)?(@hono\/)?(hono|zod-openapi)(\/\w+)?`;

const FACTORY = new RegExp(String.raw`^${PACKAGES}\.createFactory$`);

const dialect: Dialect = {
  routers: new RegExp(String.raw`^${PACKAGES}\.(Hono|OpenAPIHono|createFactory\.createApp)$`),
  derived(cx, call) {
    if (calledName(call) === "basePath") return { prefix: prefixOf(cx, argumentOf(call, 0)) };
    return isChained(cx, call) || /^(route|on|openapi|doc|doc31|mount)$/.test(calledName(call)) ? {} : undefined;
  },
  isUntyped: true,
};

function route(site: Site, w: Wiring): void {
  for (const outer of site.expr.args.length > 1 ? receiversOf(dialect, site, w) : [])
    mount(dialect, outer, argumentOf(site, 1), prefixOf(w.cx, argumentOf(site, 0)), w);
}

function on(site: Site, w: Wiring): void {
  const [methods, url, ...chain] = argumentsOf(site);
  for (const router of chain.length > 0 ? receiversOf(dialect, site, w) : [])
    addRoutes(router, stringsOf(w.cx, methods), urlsOf(w.cx, url), chain, w);
}

/** `app.openapi(createRoute({ method, path }), handler)`. Its path may have `{id}` already. */
function openapi(site: Site, w: Wiring): void {
  const { cx } = w;
  for (const router of receiversOf(dialect, site, w))
    for (const source of sourcesOf(cx, argumentOf(site, 0))) {
      const option = (name: string): Term | undefined =>
        propertyOf(cx, isCall(source) ? argumentOf(source, 0) : source, name);
      const chain = [...flattened(cx, option("middleware")), ...argumentsOf(site).slice(1, 2)];
      addRoutes(router, stringsOf(cx, option("method")), urlsOf(cx, option("path")), chain, w);
    }
}

function request(site: Site, w: Wiring): void {
  const [router] = receiversOf(dialect, site, w).filter(({ isGuess }) => !isGuess);
  const [url, options] = argumentsOf(site);
  if (router && !isBuilt(w.cx, url)) send(w, [""], url, methodIn(w.cx, options), { router });
}

const CLIENTS = new RegExp(String.raw`^${PACKAGES}\.(hc|testClient)$`);

/** The URL that `client.posts[":id"]` spells, if `client` is one of Hono's. */
function spelledUrl(cx: Linker, term: Term | undefined): string | undefined {
  for (const source of sourcesOf(cx, term)) {
    const expr: Expr = source.expr;
    if (isCall(source)) return comesFrom(cx, beside(source, source.expr.callee), CLIENTS) ? ANY_BASE : undefined;
    const head = expr.kind === "member" ? spelledUrl(cx, beside(source, expr.object)) : undefined;
    if (expr.kind === "member" && head) return joinUrl(head, expr.name === "index" ? "/" : urlOf(expr.name));
  }
  return undefined;
}

function typedRequest(site: Site, w: Wiring): void {
  const url = spelledUrl(w.cx, receiverOf(site));
  if (url) w.request({ method: site.name.slice(1), url: url.replace(/\{\w+\?\}/g, HOLE) });
}

export const hono: Framework = {
  name: "hono",
  signs: { imports: /^((jsr|npm):)?(@hono\/(hono|zod-openapi)|hono)(\/|$)/ },
  // A factory stays Hono's, whatever options it is given.
  result: (_, { callee }) => (callee?.kind === "external" && FACTORY.test(callee.name) ? callee : undefined),
  calls: [
    ...verbRules(dialect),
    [/^route$/, route],
    [/^on$/, on],
    [/^openapi$/, openapi],
    [/^request$/, request],
    [/^\$(get|post|put|patch|delete)$/, typedRequest],
  ],
};
