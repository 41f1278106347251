/** Minimal APIs: `MapGet` and its like, their groups and their filters. */
import { lookUp } from "../../evaluator/evaluate.ts";
import { outsideTests, type CallRule } from "../../evaluator/framework.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { overridden } from "../../evaluator/relations.ts";
import { routerKey } from "../../evaluator/routers.ts";
import { symbolOf } from "../../evaluator/targets.ts";
import { argumentOf, calledName, isCall, receiverOf, textsOf, type Term } from "../../evaluator/terms.ts";
import { declOf } from "../../evaluator/values.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";
import * as E from "../../facts/expr.ts";
import { HOLE, isFunction, type CallExpr, type Decl } from "../../facts/model.ts";
import { argumentsFor, builderOf, endpointFilters, takesBuilder } from "./builders.ts";
import { methodsNamed, ownCallee, typeGivenTo, verbsIn } from "./reading.ts";
import { applicationOf, serve } from "./templates.ts";

const MAPS = /^Map(Get|Post|Put|Patch|Delete|Methods)?$/;

/** The template and the handler of a call. The project's own `MapGet` may take them in any order. */
function partsOf(cx: Linker, call: Term<CallExpr>): [template: Term | undefined, handler: Term | undefined] {
  const fn = ownCallee(cx, call.expr);
  if (!fn) return [argumentOf(call, 0, "pattern"), argumentOf(call, -1, "handler")];
  const given = [...argumentsFor(call, fn)];
  const ofType = (name: string): Term | undefined => given.find(([{ type }]) => E.nameOf(type) === name)?.[1];
  return fn.params.some((each) => takesBuilder(cx, each))
    ? [ofType("String"), ofType("Delegate")]
    : [undefined, undefined];
}

/** `Map` is also what mappers do, and what branches the pipeline: then its lambda takes one parameter without a type. */
function isEndpoint(cx: Linker, template: string, handler: Term): boolean {
  const fn = symbolOf(lookUp(cx, handler.expr));
  if (!fn || !isFunction(fn) || template.startsWith(HOLE) || template === "") return false;
  const [first, second] = fn.params;
  if (!first || second) return true;
  return first.type ? E.nameOf(first.type) !== "IApplicationBuilder" : /^(context|ctx|http\w*)$/i.test(first.name);
}

function endpoint(call: Term<CallExpr>, w: Wiring, middleware: readonly Term[] = []): void {
  const { cx, file } = w;
  const [template, handler] = partsOf(cx, call);
  const verb = calledName(call).slice("Map".length);
  if (!handler || handler.expr === template?.expr) return;
  // A wrapper's own call stands for those of its callers.
  const given = symbolOf(lookUp(cx, handler.expr));
  if (given?.kind === "parameter" && MAPS.test(given.parent!.name)) return;
  const methods = verb === "Methods" ? verbsIn(cx, argumentOf(call, 1, "httpMethods")) : verb ? [verb] : [];
  for (const url of template ? textsOf(cx, template) : [""])
    if (verb || isEndpoint(cx, url, handler))
      serve(w, builderOf(cx, file, receiverOf(call)), { methods, url, handler, middleware });
}

/** A filter in the chain that makes a group is read with that group. */
function filter(site: Site, w: Wiring): void {
  const { cx, file } = w;
  const filters = endpointFilters(cx, site);
  let link = receiverOf(site);
  while (link && isCall(link) && !calledName(link).startsWith("Map")) link = receiverOf(link);
  const start = link;
  if (start && !isCall(start)) for (const each of filters) w.middleware(builderOf(cx, file, start), each);
  else if (start && MAPS.test(calledName(start))) w.atCall(start.expr, () => endpoint(start, w, filters));
}

/** What a library serves at a URL: a hub of SignalR, or the checks of health. */
function service(site: Site, w: Wiring): void {
  const { cx, file } = w;
  if (ownCallee(cx, site.expr)) return;
  const hub = site.name === "MapHub" ? typeGivenTo(cx, site.expr) : undefined;
  const [url = HOLE] = textsOf(cx, argumentOf(site, 0, "pattern"));
  const kind = hub ? ({ methods: ["GET"], protocol: "websocket" } as const) : { methods: [] };
  serve(w, builderOf(cx, file, receiverOf(site)), { ...kind, url, handler: declOf(hub) });
  for (const method of methodsNamed(cx, hub, /./)) w.entry(method, "a method of a hub");
}

function mount(site: Site, w: Wiring): void {
  const { cx, file } = w;
  for (const [parameter, given] of argumentsFor(site, ownCallee(cx, site.expr)!))
    if (takesBuilder(cx, parameter)) w.mount(builderOf(cx, file, given), { key: routerKey(cx, parameter) });
}

const passesBuilder = (cx: Linker, call: CallExpr): boolean =>
  ownCallee(cx, call)?.params.some((each) => takesBuilder(cx, each)) ?? false;

export const endpointRules: readonly CallRule[] = [
  [MAPS, endpoint, outsideTests],
  [/^AddEndpointFilter$/, filter, outsideTests],
  [/^Map(Hub|HealthChecks)$/, service, outsideTests],
  [/./, mount, (cx, call, file) => outsideTests(cx, call, file) && passesBuilder(cx, call)],
];

/** A builder that no call passes is what the overridden method is given, or else the application. A group then has a prefix that is not known. */
export function placeBuilders(fn: Decl, w: Wiring): void {
  const { cx, file } = w;
  fn.params.forEach((parameter, i) => {
    if (!takesBuilder(cx, parameter)) return;
    const above = overridden(cx, fn)[0]?.params[i];
    const prefix = !above && E.nameOf(parameter.type) === "RouteGroupBuilder" ? HOLE : "";
    w.home(above ? { key: routerKey(cx, above) } : applicationOf(cx, file), { key: routerKey(cx, parameter) }, prefix);
  });
}
