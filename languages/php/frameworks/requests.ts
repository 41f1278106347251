/** Requests, also those that a test sends through helpers of its own. */
import { ANY_BASE, GIVEN_URL } from "../../../schema/urls.ts";
import { resolveCall } from "../../evaluator/calls.ts";
import type { CallRule } from "../../evaluator/framework.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { argumentOf, beside, isCall, sourcesOf, termOf, textOf, textsOf, type Term } from "../../evaluator/terms.ts";
import type { Request, Site, Wiring } from "../../evaluator/wiring.ts";
import * as E from "../../facts/expr.ts";
import { HOLE, has, type CallExpr, type Decl, type Expr } from "../../facts/model.ts";
import { isTestCode } from "../link/names.ts";
import { RUN_BY_TESTS } from "../vocabulary.ts";
import { withProvidedData } from "./providers.ts";
import { inTests, type CallTerm } from "./reading.ts";

export interface Sent {
  readonly method: string | undefined;
  readonly url: Term | undefined;
}

/** One framework's client for tests. */
export interface TestClient {
  /** What a call sends, if it is one of the client's. */
  sent(cx: Linker, call: CallTerm): Sent | undefined;
  /** What the framework's functions for URLs make their result from. */
  made(
    cx: Linker,
    call: CallTerm,
  ): { readonly routeName: Term | undefined } | { readonly path: Term | undefined } | undefined;
}

/** For a call such as `request('GET', $url)`. */
export const methodThenUrl = (cx: Linker, call: CallTerm): Sent => ({
  method: textOf(cx, argumentOf(call, 0, "method")),
  url: argumentOf(call, 1, "uri"),
});

const MOST_WRAPPED = 4;

function addressesOf(cx: Linker, client: TestClient, url: Term | undefined, depth: number = 0): Request[] {
  return sourcesOf(cx, url).flatMap((source): Request[] => {
    const { expr } = source;
    // In `route('home') . '?page=2'`, only the start chooses the route.
    if (expr.kind === "text" && expr.text.startsWith(`${HOLE}?`) && depth < MOST_WRAPPED)
      return addressesOf(cx, client, beside(source, expr.holes[0]!), depth + 1);
    const made = isCall(source) && depth < MOST_WRAPPED ? client.made(cx, source) : undefined;
    if (made && "path" in made) return addressesOf(cx, client, made.path, depth + 1);
    const name = made && textOf(cx, made.routeName);
    if (name) return [{ name }];
    const isWhole = (text: string): boolean => text.startsWith("/") || text.startsWith(HOLE) || /^\w+:\/\//.test(text);
    return textsOf(cx, source).map((text) => ({ url: isWhole(text) ? text.replace(/^\/+/, "/") : `/${text}` }));
  });
}

function helperOf(cx: Linker, call: CallExpr): Decl | undefined {
  const fn = call.args.length > 0 && !call.isConstruction ? resolveCall(cx, call)?.choice?.signature.decl : undefined;
  return fn && isTestCode(fn) && fn.params.length > 0 ? fn : undefined;
}

const isUrlParameter = ({ name }: Decl): boolean => /(url|uri|endpoint)$/i.test(name);

/** What a call gives a helper that returns no response. It counts only if the helper turns out to send a request. */
function handedTo(cx: Linker, helper: Decl, site: Site): Sent | undefined {
  const given = (parameter: Decl | undefined): Term | undefined =>
    parameter && (argumentOf(site, helper.params.indexOf(parameter), parameter.name) ?? termOf(E.decl(parameter)));
  const url = given(helper.params.find(isUrlParameter));
  return url && { url, method: textOf(cx, given(helper.params.find(({ name }) => /^(method|verb)$/.test(name)))) };
}

function send(site: Site, w: Wiring, client: TestClient): void {
  const { cx } = w;
  const own = client.sent(cx, site);
  const all = own ? [own] : sourcesOf(cx, site).flatMap((each) => (isCall(each) && client.sent(cx, each)) || []);
  const through = all.length === 0 ? helperOf(cx, site.expr) : undefined;
  const handed = through && handedTo(cx, through, site);
  const helper = site.source && !has(site.source, RUN_BY_TESTS) ? site.source : undefined;
  for (const { method, url } of handed ? [handed] : all) {
    const isPassedOn = sourcesOf(cx, url).some(
      ({ expr }) => expr.kind === "decl" && helper?.params.includes(expr.decl),
    );
    // If it returns the response, its callers see that request themselves.
    if (isPassedOn && [...helper!.values, ...helper!.initials].some((value) => leadsTo(cx, value, client))) continue;
    const isGiven = helper !== undefined && (isPassedOn || helper.params.some(isUrlParameter));
    const addresses = addressesOf(cx, client, url);
    for (const address of addresses) {
      const written = address.url;
      // A helper may add a prefix only where it is missing, and which way that goes is not known.
      const isGuess = written !== undefined && addresses.some(({ url }) => url !== written && url?.endsWith(written));
      const spelled = written !== undefined && { url: forWrappers(written, isGiven, through !== undefined) };
      w.request({ method, isGuess, ...address, ...spelled, ...(through && { through }) });
    }
  }
}

/** Marks where a helper's URL ends in the one that it was given, and where a helper that gets it may add a base. */
function forWrappers(url: string, isGiven: boolean, isHandedOn: boolean): string {
  const whole = isGiven && url.endsWith(HOLE) ? url.slice(0, -HOLE.length) + GIVEN_URL : url;
  return isHandedOn && (whole.startsWith("/") || whole === GIVEN_URL) ? ANY_BASE + whole : whole;
}

export function testRequests(names: RegExp, client: TestClient): CallRule[] {
  const read: CallRule[1] = (site, w) => {
    for (const each of withProvidedData(w.cx, site)) send(each, w, client);
  };
  return [
    [names, read, (cx, call, file) => inTests(cx, call, file) && !helperOf(cx, call)],
    [/./, read, (cx, call, file) => inTests(cx, call, file) && helperOf(cx, call) !== undefined],
  ];
}

const leadsTo = (cx: Linker, value: Expr, client: TestClient): boolean =>
  sourcesOf(cx, termOf(value)).some((source) => isCall(source) && client.sent(cx, source));
