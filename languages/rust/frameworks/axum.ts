/** axum, and the routers of utoipa and aide, which wrap its own. */
import type { Framework } from "../../evaluator/framework.ts";
import { argumentOf, calledName, oneOrMany, textsOf } from "../../evaluator/terms.ts";
import type { Code, Site, Wiring } from "../../evaluator/wiring.ts";
import { HOLE } from "../../facts/model.ts";
import { callsOf, handlerOf, methodIn, methodOf, middlewareIn, onRouter, passing, returning } from "./chains.ts";
import { routeByAttributes, routerOf, type Built, type Dialect } from "./chains.ts";

const dialect: Dialect = {
  routers: /^(axum|utoipa_axum|aide)\.(\w+\.)*(OpenApi|Api)?Router(\.(new|default|with_openapi))?$/,
  layers: /^(route_)?layer$/,
  urlOf: (written) => written.replace(/(?<=\/):(\w+)/g, "{$1}").replace(/(?<=\/)\*(\w+)/, "{*$1}"),
};

/** `route("/users", get(list).post(create).layer(…))`. A layer wraps the handlers before it. */
function route(router: Built, site: Site, w: Wiring): void {
  const { cx } = w;
  const calls = callsOf(cx, argumentOf(site, 1));
  const layersFrom = (first: number): Code[] =>
    calls
      .slice(first)
      .flatMap((call) => (dialect.layers!.test(calledName(call)) ? middlewareIn(cx, argumentOf(call, 0)) : []));
  for (const url of textsOf(cx, argumentOf(site, 0)).filter((text) => text !== HOLE))
    calls.forEach((call, i) => {
      const [name] = calledName(call).split("_");
      const filters = name === "on" ? [methodOf(cx, argumentOf(call, 0)) ?? "ANY"] : [];
      const [method] = [...filters, name === "any" ? "ANY" : methodIn(name)];
      const handler = handlerOf(cx, argumentOf(call, filters.length));
      if (method) w.route(router, { methods: [method], url: dialect.urlOf(url), handler, middleware: layersFrom(i) });
    });
}

function nest(router: Built, site: Site, w: Wiring): void {
  const inner = routerOf(w, dialect, argumentOf(site, -1));
  for (const prefix of site.name === "merge" ? [""] : textsOf(w.cx, argumentOf(site, 0)).map(dialect.urlOf))
    if (inner) w.mount(router, { key: inner.whole }, prefix);
}

function layer({ parts, isGuess = false }: Built, site: Site, w: Wiring): void {
  for (const code of middlewareIn(w.cx, argumentOf(site, 0)))
    for (const key of parts) w.middleware({ key, isGuess }, code);
}

export const axum: Framework = {
  name: "axum",
  signs: { imports: /^(axum|utoipa_axum|aide)\b/ },
  calls: [
    onRouter(dialect, /^(api_)?route(_with(_tsr)?)?$/, route),
    onRouter(dialect, /^(merge|nest(_api)?(_service)?)$/, nest),
    onRouter(dialect, dialect.layers!, layer),
    onRouter(dialect, /^routes$/, (router, site, w) => {
      for (const handler of oneOrMany(w.cx, argumentOf(site, 0))) routeByAttributes(w, dialect, router, handler);
    }),
    passing(dialect),
  ],
  definition: returning(dialect),
};
