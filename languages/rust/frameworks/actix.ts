/** actix-web: applications, scopes, resources and configurations, and handlers with attributes. */
import type { Framework } from "../../evaluator/framework.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { parameterRouter } from "../../evaluator/routers.ts";
import { argumentOf, calledName, isCall, oneOrMany, sourcesOf, textsOf, type Term } from "../../evaluator/terms.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";
import { HOLE, isFunction, type CallExpr } from "../../facts/model.ts";
import { callsOf, handlerOf, methodIn, methodOf, middlewareIn, onRouter, passing, returning } from "./chains.ts";
import { routeByAttributes, routerOf, type Built, type Dialect } from "./chains.ts";

const dialect: Dialect = {
  routers: /^actix_web\.(\w+\.)?(App(\.new)?|Scope|Resource|ServiceConfig)$/,
  prefixed: /^actix_web\.(web\.(scope|resource)|(Scope|Resource)\.new)$/,
  urlOf: (written) =>
    written.replace(/\{(\w+)(:\.[*+]\}|\}\*)/, "{*$1}").replace(/\{(\w+):(?:[^{}]|\{[^{}]*\})*\}/g, "{$1}"),
};

/** What `web::get()`, `.method(Method::GET)` and `.guard(guard::Get())` allow. */
function methodsOf(cx: Linker, calls: readonly Term<CallExpr>[]): string[] {
  const methods = calls.flatMap((call) => {
    const [name, first] = [calledName(call), argumentOf(call, 0)];
    if (name === "guard") return first && isCall(first) ? (methodIn(calledName(first)) ?? []) : [];
    return (name === "method" ? methodOf(cx, first) : first ? undefined : methodIn(name)) ?? [];
  });
  return methods.length > 0 ? methods : ["ANY"];
}

/** `route("/users", web::get().to(list))`, which on a resource has no URL. */
function route(router: Built, site: Site, w: Wiring): void {
  const { cx } = w;
  const calls = callsOf(cx, argumentOf(site, -1));
  const given = (name: string): (Term | undefined)[] =>
    calls.filter((call) => calledName(call) === name).map((call) => argumentOf(call, 0));
  const middleware = given("wrap").flatMap((layer) => middlewareIn(cx, layer));
  for (const url of site.expr.args.length > 1 ? textsOf(cx, argumentOf(site, 0)).map(dialect.urlOf) : [""])
    for (const handler of url === HOLE ? [] : given("to"))
      w.route(router, { methods: methodsOf(cx, calls), url, handler: handlerOf(cx, handler), middleware });
}

/** `resource("/users").to(any)` and `.get(list)`. */
function direct(router: Built, site: Site, w: Wiring): void {
  const methods = site.name === "to" ? methodsOf(w.cx, router.chain.links) : [site.name];
  if (!router.isGuess) w.route(router, { methods, url: "", handler: handlerOf(w.cx, argumentOf(site, 0)) });
}

function service(router: Built, site: Site, w: Wiring): void {
  for (const item of oneOrMany(w.cx, argumentOf(site, 0))) {
    const inner = routerOf(w, dialect, item);
    if (inner) w.mount(router, { key: inner.whole });
    else routeByAttributes(w, dialect, router, item);
  }
}

function configure(router: Built, site: Site, w: Wiring): void {
  for (const { expr } of sourcesOf(w.cx, handlerOf(w.cx, argumentOf(site, 0))))
    if (expr.kind === "decl" && isFunction(expr.decl))
      for (const inner of parameterRouter(w.cx, expr.decl)) w.mount(router, inner);
}

export const actix: Framework = {
  name: "actix-web",
  signs: { imports: /^actix_web\b/ },
  calls: [
    onRouter(dialect, /^route$/, route),
    onRouter(dialect, /^(to|get|post|put|patch|delete|head)$/, direct),
    onRouter(dialect, /^service$/, service),
    onRouter(dialect, /^configure$/, configure),
    onRouter(dialect, /^wrap(_fn)?$/, ({ whole, isGuess = false }, site, w) => {
      for (const code of middlewareIn(w.cx, argumentOf(site, 0))) w.middleware({ key: whole, isGuess }, code);
    }),
    passing(dialect),
  ],
  definition: returning(dialect),
};
