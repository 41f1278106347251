/** FastAPI: routes by decorators, and routers that include each other. */
import type { Framework } from "../../evaluator/framework.ts";
import { passingRouters, routersOf, type Dialect } from "../../evaluator/routers.ts";
import { argumentOf, itemsOf, receiverOf, textOf, textsOf } from "../../evaluator/terms.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";

const dialect: Dialect = {
  routers: /^fastapi\.(\w+\.)?(FastAPI|APIRouter)$/,
  made: (cx, call) => ({ prefix: textsOf(cx, argumentOf(call, undefined, "prefix"))[0] }),
  isUntyped: true,
};

const urlOf = (written: string): string =>
  written.replace(/\{(\w+):path\}/g, "{*$1}").replace(/\{(\w+):\w+\}/g, "{$1}");

function route(site: Site, w: Wiring): void {
  const { cx } = w;
  if (!site.decorated) return;
  const listed = itemsOf(cx, argumentOf(site, undefined, "methods")).flatMap((method) => textOf(cx, method) ?? []);
  const methods = site.name !== "api_route" ? [site.name] : listed.length > 0 ? listed : ["GET"];
  for (const router of routersOf(cx, dialect, receiverOf(site)))
    for (const url of textsOf(cx, argumentOf(site, 0, "path")))
      w.route(router, { methods, url: urlOf(url), handler: site.decorated, name: site.decorated.name });
}

function include(site: Site, w: Wiring): void {
  const { cx } = w;
  const [prefix = ""] = textsOf(cx, argumentOf(site, undefined, "prefix"));
  for (const outer of routersOf(cx, dialect, receiverOf(site)))
    for (const inner of routersOf(cx, dialect, argumentOf(site, 0, "router"))) w.mount(outer, inner, urlOf(prefix));
}

export const fastapi: Framework = {
  name: "fastapi",
  signs: { imports: /^fastapi\b/ },
  calls: [
    [/^(get|post|put|patch|delete|head|options|trace|api_route)$/, route],
    [/^include_router$/, include],
    passingRouters(dialect),
  ],
};
