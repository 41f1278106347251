/**
 * Ktor's routes. A function on `Route` is a router of its own, which is mounted wherever it is called:
 * `route("/v1") { orders() }` puts the routes of `fun Route.orders()` under `/v1`.
 */
import { joinUrl } from "../../../schema/urls.ts";
import { typeFrom, typeOf } from "../../evaluator/evaluate.ts";
import type { Framework } from "../../evaluator/framework.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { routerKey } from "../../evaluator/routers.ts";
import {
  calledName,
  isCall,
  outsideNames,
  receiverOf,
  sourcesOf,
  termOf,
  textsOf,
  type Term,
} from "../../evaluator/terms.ts";
import { declOf, type Maybe } from "../../evaluator/values.ts";
import type { Router, Site, Wiring } from "../../evaluator/wiring.ts";
import * as E from "../../facts/expr.ts";
import { isClassLike, type CallExpr, type Decl } from "../../facts/model.ts";
import { annotationsOf, itemsAt } from "../../java/frameworks/annotations.ts";
import { moduleOf } from "../../java/frameworks/application.ts";
import { handlerOf } from "../../java/frameworks/router-functions.ts";
import { outsideWildcards } from "../../java/link/packages.ts";
import { CONSTRUCTOR, packageName } from "../../java/vocabulary.ts";
import { topLevel } from "../link/names.ts";
import { parametersFor } from "../link/overloads.ts";
import { replacedBy } from "../link/relations.ts";
import { facadeName, opOf, receiverParameter } from "../vocabulary.ts";
import { accessOf, argumentsOf, isLambda, ownCallee, takerOf } from "./nesting.ts";

export const VERB = /^(get|post|put|patch|delete|head|options)$/;
const HANDLES = /^(get|post|put|patch|delete|head|options|handle|sse|webSocket(Raw)?)$/;

/** Whether a file takes a name from Ktor. */
export function isKtors(cx: Linker, scope: Decl, name: string, packages: RegExp = /^io\.ktor\./): boolean {
  const { outside } = topLevel(cx, scope.file, name);
  return outside ? packages.test(outside.name) : outsideWildcards(cx, scope.file).some((each) => packages.test(each));
}

function isRoute(cx: Linker, scope: Decl, type: Maybe): boolean {
  const names = outsideNames(cx, type).flatMap(
    (name) => /(?:^|\.)(Route|Routing(?:Node|Root)?)$/.exec(name)?.[1] ?? [],
  );
  return names.some((name) => isKtors(cx, scope, name));
}

const takesRoute = (cx: Linker, parameter: Decl | undefined): boolean =>
  parameter !== undefined && isRoute(cx, parameter, typeOf(cx, parameter));

const urlOf = (path: string): string =>
  path.replace(/\{([\w-]*)\.\.\.\}/, (_, name: string) => `{*${name || "path"}}`).replace(/(?<=^|\/)\*(?=\/|$)/g, "{}");

const RESOURCE = /^io\.ktor\.(resources\.Resource|(server\.)?locations\.Location)$/;

/** The path of a class with `@Resource`, under that of the resource which it has as a parameter. */
export function resourcePath(cx: Linker, type: Decl | undefined, depth: number = 0): string | undefined {
  const [annotation] = type && isClassLike(type) && depth < 8 ? annotationsOf(cx, type, RESOURCE) : [];
  if (!annotation) return undefined;
  const held = cx.index.members(type!, CONSTRUCTOR)[0]?.params.map((each) => declOf(typeOf(cx, each))) ?? [];
  const outer = annotation.name === "Location" ? [type!.parent] : held;
  const prefix = outer.map((each) => resourcePath(cx, each, depth + 1)).find((path) => path !== undefined);
  return joinUrl(prefix ?? "", urlOf(textsOf(cx, itemsAt(cx, annotation, "value", "path")[0])[0] ?? ""));
}

/** `HttpMethod.Put` */
export function methodAmong(args: readonly Term[]): string | undefined {
  const names = args.map(({ expr }) => opOf(expr)).map((op) => E.nameOf(op?.name === "access" ? op.callee : undefined));
  return [...names, ...args.map(({ expr }) => E.nameOf(expr))].find(
    (name) => /^[A-Z]/.test(name) && VERB.test(name.toLowerCase()),
  );
}

function pathsOf(cx: Linker, call: Term<CallExpr>): string[] {
  const [args, type] = [argumentsOf(call), accessOf(call)?.types?.[0]];
  const resource = type && resourcePath(cx, declOf(typeFrom(cx, type)));
  if (resource !== undefined) return [resource];
  return args.length < 2 || methodAmong(args.slice(0, 1)) ? [""] : textsOf(cx, args[0]).map(urlOf);
}

interface Place {
  readonly router: Router;
  readonly method?: string | undefined;
}

const below = (places: readonly Place[], paths: readonly string[], method?: string): Place[] =>
  places.flatMap((place) =>
    paths.map((path) => ({
      router: { key: place.router.key, prefix: joinUrl(place.router.prefix ?? "", path) },
      method: method ?? place.method,
    })),
  );

const routerOf = (cx: Linker, parameter: Decl): Router => ({ key: routerKey(cx, parameter) });

function placesOfValue(cx: Linker, term: Term): Place[] {
  const op = opOf(term.expr);
  if (op?.name === "this") return placesIn(cx, op.scope, term);
  const decl = term.expr.kind === "decl" ? term.expr.decl : undefined;
  return decl?.kind === "parameter" && takesRoute(cx, decl) ? [{ router: routerOf(cx, decl) }] : [];
}

/** Where a call stands: in the route that it is called on, or else in that of its scope. */
function placesOf(cx: Linker, call: Term<CallExpr>): Place[] {
  const receiver = receiverOf(call);
  return receiver ? placesOfValue(cx, receiver) : placesIn(cx, accessOf(call)?.scope, call);
}

/** The places that a call gives to its lambda. */
function placesInside(cx: Linker, call: Term<CallExpr>): Place[] | undefined {
  const [name, args, scope] = [calledName(call), argumentsOf(call), accessOf(call)?.scope];
  if (!scope) return undefined;
  if (ownCallee(cx, call)) {
    // A function of the project may be `route` under another name.
    const inner = sourcesOf(cx, call)
      .filter(isCall)
      .find((each) => each.expr !== call.expr && calledName(each) === "route");
    return inner && below(placesOf(cx, call), pathsOf(cx, inner));
  }
  const isRoot = name === "routing" || (name === "install" && /^Routing(Root)?$/.test(E.nameOf(args[0]?.expr)));
  if (isRoot && isKtors(cx, scope, name)) return [{ router: { key: `ktor ${moduleOf(scope.file.path)}` } }];
  if (/^(route|resource|location|method)$/.test(name))
    return below(placesOf(cx, call), name === "method" ? [""] : pathsOf(cx, call), methodAmong(args));
  const subject = name === "with" ? args[0] : /^(apply|run)$/.test(name) ? receiverOf(call) : undefined;
  const given = subject ? placesOfValue(cx, subject) : [];
  return given.length > 0 ? given : HANDLES.test(name) ? [] : undefined;
}

function placesIn(cx: Linker, start: Decl | undefined, { bound }: Term): Place[] {
  for (let scope = start; scope; scope = scope.parent) {
    const [taker, receiver] = [takerOf(scope), receiverParameter(scope)];
    const places = taker && placesInside(cx, { ...taker, bound });
    if (places) return places;
    if (takesRoute(cx, receiver)) return [{ router: routerOf(cx, receiver!) }];
  }
  return [];
}

function route(site: Site, w: Wiring): void {
  const { cx } = w;
  const { name } = site;
  const handler = argumentsOf(site).at(-1);
  if (!isLambda(handler) || ownCallee(cx, site)) return;
  for (const { router, method } of placesOf(cx, site)) {
    const methods = [name === "handle" ? (method ?? "ANY") : VERB.test(name) ? name : "GET"];
    const protocol = name.startsWith("webSocket") ? "websocket" : "http";
    for (const path of name === "handle" ? [""] : pathsOf(cx, site))
      w.route(router, { methods, url: path, handler: handlerOf(w, handler!), protocol });
  }
}

/** The parameters through which a call hands a route to a function of the project. */
function routesTakenBy(cx: Linker, call: Term<CallExpr>): [Decl, Term | undefined][] {
  const fn = ownCallee(cx, call);
  if (!fn?.params.some((each) => takesRoute(cx, each))) return [];
  const [receiver, args] = [receiverParameter(fn), argumentsOf(call)];
  const given = (parametersFor(fn, call.expr.args) ?? []).map((each, i): [Decl, Term] => [each, args[i]!]);
  const all: [Decl, Term | undefined][] = receiver ? [[receiver, undefined], ...given] : given;
  return all.filter(([parameter]) => takesRoute(cx, parameter));
}

function mount(site: Site, w: Wiring): void {
  const { cx } = w;
  for (const [parameter, arg] of routesTakenBy(cx, site))
    for (const { router } of arg ? placesOfValue(cx, arg) : placesOf(cx, site))
      w.mount(router, routerOf(cx, parameter));
}

const SETTINGS = ["application.conf", "application.yaml", "application.yml"];

function readFunction(fn: Decl, w: Wiring): void {
  const { cx, file } = w;
  for (const [at, parameter] of fn.params.entries())
    for (const above of takesRoute(cx, parameter) ? replacedBy(cx, fn) : [])
      if (above.params[at]) w.share(routerOf(cx, above.params[at]), routerOf(cx, parameter));
  if (fn.kind !== "function" || fn.parent !== file.root) return;
  const name = [packageName.of(file.root), facadeName.of(file.root), fn.name].filter(Boolean).join(".");
  for (const path of SETTINGS.flatMap((each) => cx.index.manifestsNamed(each))) {
    const lines = (cx.index.manifest(path) ?? "").split("\n");
    const line = lines.findIndex((text) => text.includes(name) && text.split(/[^\w.]+/).includes(name)) + 1;
    if (line === 0) continue;
    w.entry(fn, "a module of a Ktor application", { path, line });
    w.loads(fn, path, line);
  }
}

export const ktorServer: Framework = {
  name: "ktor",
  signs: { imports: /^io\.ktor\.(server|routing|application)\b/ },
  calls: [
    [HANDLES, route],
    [/./, mount, (cx, expr) => routesTakenBy(cx, termOf(expr)).length > 0],
  ],
  definition: readFunction,
};
