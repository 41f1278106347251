/** Express and Koa: routes and middleware by the methods of applications and routers. */
import type { Framework } from "../../evaluator/framework.ts";
import type { Dialect } from "../../evaluator/routers.ts";
import { argumentOf, calledName } from "../../evaluator/terms.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";
import { bare, inheritedRouter, isChained, outsideOf, prefixOf, receiversOf, verbRules } from "./verbs.ts";
import { propertyOf } from "./written.ts";

const ofExpress: Dialect = {
  routers:
    /^package:express(-promise-router|-serve-static-core)?(\.default)?(\.(Router|Express|Application|IRouter))?$/,
  derived(cx, call) {
    if (calledName(call) === "route") return { prefix: bare(prefixOf(cx, argumentOf(call, 0))) };
    return isChained(cx, call) || /^(set|enable|disable|engine)$/.test(calledName(call)) ? {} : undefined;
  },
  isUntyped: true,
};

export const express: Framework = {
  name: "express",
  signs: { imports: /^express(-promise-router)?$/ },
  calls: verbRules(ofExpress),
  definition: (decl, w) => inheritedRouter(ofExpress, decl, w),
};

const ofKoa: Dialect = {
  routers: /^package:(koa|koa-router|@koa\/router)(\.default)?(\.Router)?$/,
  made: (cx, call) => ({ prefix: prefixOf(cx, propertyOf(cx, argumentOf(call, 0), "prefix")) }),
  derived: (cx, call) =>
    isChained(cx, call) || /^(routes|middleware|prefix)$/.test(calledName(call)) ? {} : undefined,
  isUntyped: true,
};

function prefix(site: Site, w: Wiring): void {
  for (const router of receiversOf(ofKoa, site, w))
    w.mount(outsideOf(router), router, prefixOf(w.cx, argumentOf(site, 0)));
}

export const koa: Framework = {
  name: "koa",
  signs: { imports: /^(koa-router|@koa\/router)$/ },
  calls: [...verbRules(ofKoa), [/^prefix$/, prefix]],
};
