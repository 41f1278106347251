/** Vapor's routes and middleware, and the requests of its client and its tests. */
import { joinUrl } from "../../../schema/urls.ts";
import { evaluate, lookUp, typeOf } from "../../evaluator/evaluate.ts";
import { outsideTests, type Framework } from "../../evaluator/framework.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { routerKey } from "../../evaluator/routers.ts";
import { argumentOf, beside, receiverOf, textsOf, type Term } from "../../evaluator/terms.ts";
import type { Code, Site, Wiring } from "../../evaluator/wiring.ts";
import { Flag, HOLE, has, isFunction, isTypeBody, type CallExpr, type Decl } from "../../facts/model.ts";
import { declaredBy, lineage, ownerOf } from "../link/types.ts";
import { opOf, valueIn } from "../vocabulary.ts";
import { Builders, applicationOf, caseName, extendsBuilder, isVapors, middlewareIn } from "./builders.ts";
import { ownCallee, pathOf, takesBuilder, unlabelled } from "./builders.ts";
import { STUBS, STUB_NAMES } from "./stubs.ts";

const VERB = /^(get|post|put|patch|delete|head|options)$/i;

/** Of overloads, the handler is the one that takes a request. */
function handlerOf(cx: Linker, term: Term): Code {
  const meaning = lookUp(cx, term.expr);
  const takesRequest = (fn: Decl): boolean =>
    isFunction(fn) && fn.params.length > 0 && isVapors(typeOf(cx, fn.params[0]!), /^Request$/);
  return (meaning?.kind === "found" ? meaning.decls.find(takesRequest) : undefined) ?? term;
}

function route(site: Site, w: Wiring): void {
  const { cx } = w;
  const [components, last] = [unlabelled(site), site.expr.args.at(-1)];
  const applied = opOf(site.expr.callee);
  const isTrailing = applied?.name === "applied" && applied.trailing > 0;
  const given = isTrailing || (last?.kind === "named" && /^(use|onUpgrade)$/.test(last.name));
  if (!last || !given || ownCallee(cx, site.expr)) return;
  const written = site.name === "on" ? caseName(components.shift()?.expr) : site.name;
  const protocol = site.name === "webSocket" ? "websocket" : "http";
  const methods = [protocol === "websocket" ? "GET" : VERB.test(written) || /^[A-Z]+$/.test(written) ? written : "ANY"];
  for (const router of new Builders(cx, w.file).under(site))
    w.route(router, {
      methods,
      url: pathOf(cx, components),
      handler: handlerOf(cx, beside(site, valueIn(last))),
      protocol,
    });
}

/** `app.register(collection: Orders())` calls `boot(routes:)`. */
function register(site: Site, w: Wiring): void {
  const { cx } = w;
  const type = evaluate(cx, argumentOf(site, undefined, "collection")?.expr);
  const boot = (type ? lineage(cx, type) : [])
    .flatMap((each) => declaredBy(cx, each, "boot"))
    .find(({ params, file }) => !file.isPrelude && params.length === 1 && takesBuilder(cx, params[0]!));
  if (!boot) return;
  w.refer("callback", boot);
  for (const router of new Builders(cx, w.file).under(site)) w.mount(router, { key: routerKey(cx, boot.params[0]!) });
}

const buildersTakenBy = (cx: Linker, fn: Decl): Decl[] => [
  ...(extendsBuilder(cx, fn) ? [fn] : []),
  ...fn.params.filter((each) => takesBuilder(cx, each)),
];

function passesBuilder(cx: Linker, call: CallExpr): boolean {
  const fn = ownCallee(cx, call);
  return fn !== undefined && buildersTakenBy(cx, fn).length > 0;
}

function mount(site: Site, w: Wiring): void {
  const { cx } = w;
  for (const [taker, routers] of new Builders(cx, w.file).passed(site, ownCallee(cx, site.expr)!))
    for (const router of routers) w.mount(router, { key: routerKey(cx, taker) });
}

/** The member of an application or a request that a call is made on: `client` in `req.client.get(…)`. */
function serviceOf(cx: Linker, site: Site): string {
  const op = opOf(receiverOf(site)?.expr);
  const member = op?.name === "seen" && op.callee.kind === "member" ? op.callee : undefined;
  return member && isVapors(evaluate(cx, member.object), /^(Application|Request)$/) ? member.name : "";
}

function use(site: Site, w: Wiring): void {
  const { cx, file } = w;
  const [given] = unlabelled(site);
  if (given && serviceOf(cx, site) === "middleware")
    for (const code of middlewareIn(cx, given)) w.middleware(applicationOf(cx, file), code);
}

function clientRequest(site: Site, w: Wiring): void {
  const { cx } = w;
  const isClient = serviceOf(cx, site) === "client" || isVapors(evaluate(cx, receiverOf(site)?.expr), /^Client$/);
  if (isClient && !ownCallee(cx, site.expr))
    for (const url of textsOf(cx, unlabelled(site)[0]))
      w.request({ method: site.name, url, isGuess: url.startsWith(HOLE) });
}

/** `app.test(.GET, "orders")`. A method that is written so tells it from any other `test`. */
function testRequest(site: Site, w: Wiring): void {
  const [method, path] = unlabelled(site);
  if (!has(w.file.root, Flag.Test) || !VERB.test(caseName(method?.expr))) return;
  for (const text of textsOf(w.cx, path))
    w.request({ method: caseName(method!.expr), url: text.startsWith(HOLE) ? text : joinUrl("/", text) });
}

export const vapor: Framework = {
  name: "vapor",
  signs: { imports: /^(Vapor|XCTVapor|VaporTesting)$/ },
  stubs: { of: STUB_NAMES, file: "vapor.swift", text: STUBS },
  calls: [
    [/^(get|post|put|patch|delete|on|webSocket)$/, route, outsideTests],
    [/^register$/, register, outsideTests],
    [/./, mount, (cx, call, file) => outsideTests(cx, call, file) && passesBuilder(cx, call)],
    [/^use$/, use, outsideTests],
    [/^(get|post|put|patch|delete)$/, clientRequest],
    [/^(test|sendRequest|performTest)$/, testRequest],
  ],
  definition(decl, w) {
    const owner = decl.name === "schema" && isTypeBody(decl.parent!) ? ownerOf(w.cx, decl) : undefined;
    if (owner && lineage(w.cx, owner).some((each) => isVapors(each, /^Model$/))) w.entry(decl, "the table of a model");
    for (const taker of isFunction(decl) ? buildersTakenBy(w.cx, decl) : [])
      w.home(applicationOf(w.cx, w.file), { key: routerKey(w.cx, taker) });
  },
};
