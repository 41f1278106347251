/** What tests ask of the application: through a test client, by URL or by the name of a route. */
import type { CallRule } from "../../../evaluator/framework.ts";
import type { Linker } from "../../../evaluator/policy.ts";
import { resolveCall } from "../../../evaluator/calls.ts";
import { evaluate } from "../../../evaluator/evaluate.ts";
import {
  argumentOf,
  beside,
  calledName,
  isCall,
  isFrom,
  receiverOf,
  sourcesOf,
  termOf,
  textOf,
  textsOf,
  type Term,
} from "../../../evaluator/terms.ts";
import type { Request, Site, Wiring } from "../../../evaluator/wiring.ts";
import * as E from "../../../facts/expr.ts";
import { HOLE, isFunction, type CallExpr, type Decl, type Expr } from "../../../facts/model.ts";
import { isInTests, ownMembers } from "./classes.ts";
import { REQUEST } from "./events.ts";
import { FOLLOW } from "./redirects.ts";

const CLIENT = /^(django\.test|rest_framework\.test)\.(\w+\.)?\w*Client$|^django_webtest\.DjangoTestApp$/;
const FACTORY = /RequestFactory$/;
/** The attributes of Django's test cases, and the fixtures of pytest-django. */
const GIVEN_CLIENT = /^((admin_|async_)?client|django_app)$/;
const REVERSE =
  /^(django\.(urls|core\.urlresolvers)|rest_framework\.reverse)\.(base\.)?reverse(_lazy)?$|^django\.shortcuts\.resolve_url$/;
const MOST_DEPTH = 4;

/** The URLs that a value may be. One that `reverse` makes is known by its name, whatever query is added to it. */
function addressesOf(cx: Linker, term: Term | undefined, depth: number = 0): Request[] {
  return (depth < MOST_DEPTH ? sourcesOf(cx, term) : []).flatMap((source): Request[] => {
    if (isCall(source) && isFrom(cx, source.expr.callee, REVERSE))
      return textsOf(cx, argumentOf(source, 0, "viewname")).map((name) =>
        name.includes(HOLE) ? { url: HOLE } : { name },
      );
    if (isCall(source) && /^(replace|[lr]?strip|remove(pre|suf)fix)$/.test(calledName(source)))
      return addressesOf(cx, receiverOf(source), depth + 1);
    const { expr } = source;
    const inner =
      expr.kind === "text" ? expr.holes.flatMap((hole) => addressesOf(cx, beside(source, hole), depth + 1)) : [];
    const named = inner.filter(({ name }) => name !== undefined);
    const isBase = expr.kind === "text" && /^[^/?]*$/.test(expr.text.split(HOLE)[0]!);
    const urls = textsOf(cx, source);
    return named.length > 0 && isBase && urls.every((url) => url.startsWith(HOLE))
      ? named.slice(0, 1)
      : urls.map((url) => ({ url: url || HOLE }));
  });
}

function isClient(cx: Linker, receiver: Term): boolean {
  if (isFrom(cx, receiver.expr, CLIENT)) return true;
  const { expr } = receiver;
  const isGiven = expr.kind === "decl" ? expr.decl.kind === "parameter" : expr.kind === "member";
  return isGiven && GIVEN_CLIENT.test(nameOf(expr)) && !evaluate(cx, expr);
}

function send(w: Wiring, method: string | undefined, addresses: readonly Request[]): void {
  for (const address of addresses) w.request({ method, ...address });
  w.emit(REQUEST, undefined, true);
}

function request(site: Site, w: Wiring): void {
  const { cx } = w;
  const receiver = receiverOf(site);
  if (!receiver || !isInTests(w.file.root)) return;
  const isGeneric = site.name === "generic";
  const url = argumentOf(site, Number(isGeneric), "path");
  const method = isGeneric ? textOf(cx, argumentOf(site, 0, "method")) : site.name;
  if (!url || !isClient(cx, receiver)) return;
  send(w, method, addressesOf(cx, url));
  if (textOf(cx, argumentOf(site, undefined, "follow")) === "True") w.emit(FOLLOW, undefined, true);
}

/** It fetches the page that it expects. */
function assertRedirects(site: Site, w: Wiring): void {
  const { cx } = w;
  if (textOf(cx, argumentOf(site, undefined, "fetch_redirect_response")) === "False") return;
  if (isInTests(w.file.root) && !resolveCall(cx, site.expr)?.choice)
    send(w, "GET", addressesOf(cx, argumentOf(site, 1, "expected_url")));
}

const nameOf = (expr: Expr): string => (expr.kind === "decl" ? expr.decl.name : E.nameOf(expr));

const mayBeUrl = (arg: Expr): boolean =>
  arg.kind === "named"
    ? mayBeUrl(arg.value)
    : arg.kind === "text"
      ? arg.text.startsWith("/") || arg.text.startsWith(HOLE)
      : /url|path|reverse/i.test(nameOf(arg.kind === "call" ? arg.callee : arg));

const isLive = (arg: Expr): boolean =>
  arg.kind === "text" &&
  arg.holes.some(
    (hole) => E.nameOf(hole) === "live_server_url" || (hole.kind === "member" && nameOf(hole.object) === "live_server"),
  );

/** A URL that a test hands to a function of its own; or one that it hands to a browser, if that is plainly the application's. */
function handedOn(site: Site, w: Wiring): void {
  const { cx } = w;
  const receiver = receiverOf(site);
  if (!isInTests(w.file.root) || (receiver && (isClient(cx, receiver) || isFrom(cx, receiver.expr, FACTORY)))) return;
  const fn = resolveCall(cx, site.expr)?.choice?.signature.decl;
  const through = fn?.id !== undefined && isInTests(fn) ? fn : undefined;
  if (!through && (fn || !/^(get|post|put|patch|delete|goto|visit|open)$/.test(site.name))) return;
  const method = /^(get|post|put|patch|delete)$/.test(site.name) ? site.name : undefined;
  for (const arg of site.expr.args.filter(mayBeUrl))
    for (const address of addressesOf(cx, beside(site, arg))) {
      if (through && (address.name !== undefined || address.url!.startsWith("/")))
        w.request({ method, ...address, through });
      else if (address.name !== undefined || (!through && isLive(arg))) send(w, method, [address]);
    }
}

/** A class of tests sets `self.url`, and a method that it inherits asks for that. */
export function readInheritedRequests(field: Decl, w: Wiring): void {
  const { cx } = w;
  if (field.kind !== "field" || !/^(\w+_)?(url|endpoint)$/i.test(field.name) || !isInTests(field)) return;
  const suite = field.parent!;
  const helpers = ownMembers(cx, suite).filter((member) => member.parent !== suite && isFunction(member));
  const addresses = helpers.length > 0 ? addressesOf(cx, termOf(E.decl(field))) : [];
  w.at(suite, () => {
    for (const address of addresses.filter(({ name, url }) => name !== undefined || url!.startsWith("/")))
      for (const through of helpers) w.request({ ...address, through, isGuess: true });
  });
}

export const requestRules: readonly CallRule[] = [
  [/^(get|post|put|patch|delete|head|options|trace|generic)$/, request],
  [/^assertRedirects$/, assertRedirects],
  [/./, handedOn, (_cx, { args }: CallExpr) => args.some(mayBeUrl)],
];
