/** Express: routes and middleware by the methods of applications and routers. */
import type { Framework } from "../../evaluator/framework.ts";
import { passingRouters, routersOf, type Dialect } from "../../evaluator/routers.ts";
import { argumentOf, beside, calledName, oneOrMany, receiverOf, textsOf, type Term } from "../../evaluator/terms.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";
import { HOLE } from "../../facts/model.ts";

const VERB = /^(get|post|put|patch|delete|head|options|all)$/;

const urlOf = (written: string): string =>
  written.replace(/:(\w+)(\([^)]*\))?\??/g, "{$1}").replace(/\*(\w*)/, "{*$1}");

const dialect: Dialect = {
  routers: /^package:express(\.default)?(\.(Router|Express|Application|IRouter))?$/,
  derived(cx, call) {
    const name = calledName(call);
    if (name === "route") return { prefix: urlOf(textsOf(cx, argumentOf(call, 0))[0] ?? "") };
    return VERB.test(name) || name === "use" ? {} : undefined;
  },
  isUntyped: true,
};

/** The URLs that the first argument gives, if it is written as one, and the functions that follow. */
function partsOf(site: Site, { cx }: Wiring): { urls: string[]; chain: Term[] } {
  const [first = [], ...others] = site.expr.args.map((arg) => oneOrMany(cx, beside(site, arg)));
  const urls = first.flatMap((term) => textsOf(cx, term)).filter((url) => url !== HOLE);
  return urls.length > 0
    ? { urls: urls.map(urlOf), chain: others.flat() }
    : { urls: [""], chain: [...first, ...others.flat()] };
}

function route(site: Site, w: Wiring): void {
  for (const router of routersOf(w.cx, dialect, receiverOf(site))) {
    const { urls, chain } = partsOf(site, w);
    const methods = [site.name === "all" ? "ANY" : site.name];
    for (const url of chain.length > 0 ? urls : [])
      if (url || router.prefix)
        w.route(router, { methods, url, handler: chain.at(-1), middleware: chain.slice(0, -1) });
  }
}

function use(site: Site, w: Wiring): void {
  for (const outer of routersOf(w.cx, dialect, receiverOf(site))) {
    const { urls, chain } = partsOf(site, w);
    for (const url of urls)
      for (const link of chain) {
        const routers = routersOf(w.cx, dialect, link).filter(({ isGuess }) => !isGuess);
        for (const inner of routers) w.mount(outer, inner, url);
        if (routers.length === 0) w.middleware(outer, link, url);
      }
  }
}

export const express: Framework = {
  name: "express",
  signs: { imports: /^express$/ },
  calls: [[VERB, route], [/^use$/, use], passingRouters(dialect)],
};
