/** FastAPI, and Starlette beneath it: routes by decorators, calls and lists, and what runs around them. */
import type { Framework } from "../../evaluator/framework.ts";
import { passingRouters, routersOf, type Dialect } from "../../evaluator/routers.ts";
import { argumentOf, isCall, isFrom, itemsOf, receiverOf, sourcesOf, textOf, textsOf } from "../../evaluator/terms.ts";
import type { Term } from "../../evaluator/terms.ts";
import type { Router, Site, Wiring } from "../../evaluator/wiring.ts";
import { joinUrl } from "../../../schema/urls.ts";
import type { Linker } from "../../evaluator/policy.ts";
import * as E from "../../facts/expr.ts";
import { Flag, has, type CallExpr, type Expr } from "../../facts/model.ts";
import { dependenciesOf, provided } from "./depends.ts";
import { VERBS, around, methodsIn, serve, verbsOf, wrap } from "./handlers.ts";
import { classAt, decorating, keyword } from "./origins.ts";
import { adding } from "./relayed.ts";

const dialect: Dialect = {
  routers: /^(fastapi|starlette|fastapi_(utils|restful))\.(\w+\.)?(FastAPI|Starlette|(API|Inferring)?Router)$/,
  made: (cx, call) => (hasGivenPrefix(call) ? {} : { prefix: ownPrefix(cx, call) }),
  isUntyped: true,
};

const urlOf = (written: string): string =>
  written.replace(/\{(\w+):path\}/g, "{*$1}").replace(/\{(\w+):\w+\}/g, "{$1}");

const ownPrefix = (cx: Linker, call: Term<CallExpr>): string => urlOf(textsOf(cx, keyword(call, "prefix"))[0] ?? "");

const takesParameter = (expr: Expr): boolean =>
  expr.kind === "decl"
    ? expr.decl.kind === "parameter" && !has(expr.decl, Flag.Receiver)
    : E.operandsOf(expr).some(takesParameter);

/** A factory's routes cannot know the prefix that its caller gives it, so that is added where the router is included. */
const hasGivenPrefix = (call: Term<CallExpr>): boolean => takesParameter(keyword(call, "prefix")?.expr ?? E.UNKNOWN);

/** An application's own router is the application. */
function routersAt(w: Wiring, site: Site): Router[] {
  const receiver = receiverOf(site);
  const routers = routersOf(w.cx, dialect, receiver);
  return routers.length === 0 && receiver?.expr.kind === "member" && receiver.expr.name === "router"
    ? routersOf(w.cx, dialect, { ...receiver, expr: receiver.expr.object })
    : routers;
}

/** The classes in a list of `Middleware(…)`, and the functions that they are given. */
const middlewareIn = (w: Wiring, call: Term<CallExpr>): Term[] =>
  itemsOf(w.cx, keyword(call, "middleware"))
    .flatMap((item) => sourcesOf(w.cx, item).filter(isCall))
    .flatMap((each) => [argumentOf(each, 0, "cls"), keyword(each, "dispatch"), keyword(each, "backend")])
    .filter((each) => each !== undefined);

/** `word` is the name of the method or class that declares the route. */
function route(w: Wiring, router: Router, call: Term<CallExpr>, word: string, handler: Term | undefined): void {
  const { cx } = w;
  const [view, listed, code] = [classAt(cx, handler), keyword(call, "methods"), w.codeOf(handler).slice(-1)];
  const isSocket = /websocket/i.test(word);
  const verbs = view && !isSocket ? verbsOf(cx, view, listed) : [];
  const methods = VERBS.includes(word) ? [word] : view && !isSocket && !listed ? ["ANY"] : methodsIn(cx, listed);
  for (const each of verbs.length > 0 ? verbs : [{ methods, handler }])
    serve(w, router, argumentOf(call, 0, "path"), urlOf, {
      ...each,
      middleware: [...dependenciesOf(cx, keyword(call, "dependencies"), code), ...middlewareIn(w, call)],
      name: textOf(cx, keyword(call, "name")) ?? code[0]?.name,
      protocol: isSocket ? "websocket" : "http",
    });
}

const MOST_MOUNTS = 8;

/** A list of `Route(…)` and `Mount(…)`. */
function routeList(w: Wiring, router: Router, list: Term | undefined, depth: number = 0): void {
  const { cx } = w;
  for (const call of depth < MOST_MOUNTS ? itemsOf(cx, list).flatMap((item) => sourcesOf(cx, item)) : []) {
    if (!isCall(call)) continue;
    const isOf = (names: RegExp): boolean => isFrom(cx, call.expr.callee, names);
    if (isOf(/^(starlette|fastapi)\.routing\.\w*Route$/))
      route(w, router, call, isOf(/WebSocket/) ? "websocket" : "route", argumentOf(call, 1, "endpoint"));
    if (!isOf(/^(starlette|fastapi)\.routing\.(Mount|Host)$/)) continue;
    const [prefix = ""] = isOf(/Mount$/) ? textsOf(cx, argumentOf(call, 0, "path")) : [];
    const inner = {
      ...router,
      prefix: joinUrl(router.prefix ?? "", urlOf(prefix)),
      middleware: [...(router.middleware ?? []), ...middlewareIn(w, call)],
    };
    routeList(w, inner, keyword(call, "routes"), depth + 1);
    for (const app of sourcesOf(cx, argumentOf(call, 1, "app"))) {
      if (isCall(app) && app.holders.length === 0) routeList(w, inner, argumentOf(app, 0, "routes"), depth + 1);
      for (const each of routersOf(cx, dialect, app)) w.mount(inner, each, "", textOf(cx, keyword(call, "name")));
    }
  }
}

/** What an application or a router is made with. */
function made(site: Site, w: Wiring): void {
  const { cx } = w;
  if (!isFrom(cx, site.expr.callee, dialect.routers)) return;
  for (const router of routersOf(cx, dialect, site)) {
    if (hasGivenPrefix(site)) w.home({ key: `before ${router.key}` }, router, ownPrefix(cx, site));
    routeList(w, router, keyword(site, "routes") ?? (site.name === "Router" ? argumentOf(site, 0) : undefined));
    for (const each of [...dependenciesOf(cx, keyword(site, "dependencies")), ...middlewareIn(w, site)])
      w.middleware({ key: router.key }, each);
  }
  const hooks = ["on_startup", "on_shutdown"].flatMap((name) => itemsOf(cx, keyword(site, name)));
  for (const hook of [keyword(site, "lifespan"), ...hooks]) w.entry(hook, LIFESPAN);
  for (const handler of itemsOf(cx, keyword(site, "exception_handlers"))) w.entry(handler, ON_ERROR);
}

const LIFESPAN = "runs as the application starts or stops";
const ON_ERROR = "handles an exception";

function include(site: Site, w: Wiring): void {
  const { cx } = w;
  const isMount = site.name === "mount";
  const prefixes = textsOf(cx, isMount ? argumentOf(site, 0, "path") : keyword(site, "prefix"));
  const middleware = dependenciesOf(cx, keyword(site, "dependencies"));
  for (const source of sourcesOf(cx, isMount ? argumentOf(site, 1, "app") : argumentOf(site, 0, "router"))) {
    const own = isCall(source) && hasGivenPrefix(source) ? ownPrefix(cx, source) : "";
    const prefix = joinUrl(urlOf(prefixes[0] ?? ""), own);
    for (const inner of routersOf(cx, dialect, source))
      for (const outer of routersAt(w, site))
        w.mount({ ...around(outer, inner), middleware }, inner, prefix, textOf(cx, keyword(site, "name")));
  }
}

function hook(site: Site, code: Term | undefined, w: Wiring): void {
  for (const router of routersAt(w, site)) {
    if (site.name.endsWith("middleware"))
      for (const each of [code, keyword(site, "dispatch"), keyword(site, "backend")]) wrap(w, router, each);
    else if (!router.isGuess || /^(add_)?exception_handler$/.test(site.name))
      w.entry(code, site.name.includes("exception") ? ON_ERROR : LIFESPAN);
    if (site.name.includes("exception")) wrap(w, router, code);
  }
}

function declared(site: Site, handler: Term | undefined, w: Wiring): void {
  for (const router of routersAt(w, site)) route(w, router, site, site.name, handler);
}

export const fastapi: Framework = {
  name: "fastapi",
  signs: { imports: /^(fastapi|starlette)/ },
  result: provided,
  calls: [
    ...decorating(new RegExp(`^(${VERBS.join("|")}|(api_|websocket_)?route|websocket)$`), declared),
    ...adding(/^add_(api_)?(websocket_)?route$/, (site, w) =>
      declared(site, argumentOf(site, 1, "endpoint") ?? keyword(site, "route"), w),
    ),
    [/^(include_router|mount)$/, include],
    [/^(FastAPI|Starlette|\w*(Router|App|Application|API))$/, made],
    ...decorating(/^(middleware|exception_handler|on_event)$/, hook),
    [/^add_middleware$/, (site, w) => hook(site, argumentOf(site, 0, "middleware_class"), w)],
    [
      /^add_(exception|event)_handler$/,
      (site, w) => hook(site, argumentOf(site, 1, "handler") ?? keyword(site, "func"), w),
    ],
    passingRouters(dialect),
  ],
};
