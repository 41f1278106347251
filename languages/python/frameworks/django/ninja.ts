/** Django Ninja: routes by decorators, on routers that a list of patterns includes by `api.urls`. */
import type { CallRule } from "../../../evaluator/framework.ts";
import { routersOf, type Dialect } from "../../../evaluator/routers.ts";
import { argumentOf, itemsOf, receiverOf, textOf, textsOf } from "../../../evaluator/terms.ts";
import * as E from "../../../facts/expr.ts";
import type { Site, Wiring } from "../../../evaluator/wiring.ts";

export const ninjaRouters: Dialect = { routers: /^ninja\.(\w+\.)?(NinjaAPI|Router)$/ };

const urlOf = (written: string): string =>
  written.replace(/\{path:(\w+)\}/g, "{*$1}").replace(/\{\w+:(\w+)\}/g, "{$1}");

function route(site: Site, w: Wiring): void {
  const { cx } = w;
  const isListed = site.name === "api_operation";
  for (const router of site.decorated ? routersOf(cx, ninjaRouters, receiverOf(site)) : []) {
    const methods = isListed
      ? itemsOf(cx, argumentOf(site, 0, "methods")).flatMap((each) => textOf(cx, each) ?? [])
      : [site.name];
    for (const url of textsOf(cx, argumentOf(site, Number(isListed), "path")))
      w.route(router, { methods, url: urlOf(url), handler: site.decorated });
  }
}

function addRouter(site: Site, w: Wiring): void {
  const { cx } = w;
  const given = argumentOf(site, 1, "router");
  const named = cx.policy.codeNamed!(cx, w.file, textOf(cx, given) ?? "");
  const [prefix = ""] = textsOf(cx, argumentOf(site, 0, "prefix"));
  for (const outer of routersOf(cx, ninjaRouters, receiverOf(site)))
    for (const inner of routersOf(cx, ninjaRouters, named ? { ...site, expr: E.decl(named), holders: [] } : given))
      w.mount(outer, inner, urlOf(prefix));
}

export const ninjaRules: readonly CallRule[] = [
  [/^(get|post|put|patch|delete|api_operation)$/, route],
  [/^add_router$/, addRouter],
];
