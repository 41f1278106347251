/** Requests, also those that a test sends through helpers of its own. */
import { resolveCall } from "../../evaluator/calls.ts";
import type { CallRule } from "../../evaluator/framework.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { argumentOf, beside, isCall, sourcesOf, termOf, textOf, textsOf, type Term } from "../../evaluator/terms.ts";
import type { Request } from "../../evaluator/wiring.ts";
import { HOLE, has, type CallExpr, type Expr } from "../../facts/model.ts";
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
    return textsOf(cx, source).map((text) => ({ url: isWhole(text) ? text : `/${text}` }));
  });
}

function isHelper(cx: Linker, call: CallExpr): boolean {
  const fn = call.args.length > 0 && !call.isConstruction ? resolveCall(cx, call)?.choice?.signature.decl : undefined;
  return fn !== undefined && isTestCode(fn) && fn.params.length > 0;
}

/** A helper that passes a URL on and returns the response sends no request itself: each of its callers does. */
export const testRequests = (names: RegExp, client: TestClient): CallRule[] => {
  const send: CallRule[1] = (site, w) => {
    const { cx } = w;
    const own = client.sent(cx, site);
    const all = own ? [own] : sourcesOf(cx, site).flatMap((each) => (isCall(each) && client.sent(cx, each)) || []);
    const helper = site.source && !has(site.source, RUN_BY_TESTS) ? site.source : undefined;
    for (const { method, url } of all) {
      const isPassedOn = sourcesOf(cx, url).some(
        ({ expr }) => expr.kind === "decl" && helper?.params.includes(expr.decl),
      );
      if (isPassedOn && [...helper!.values, ...helper!.initials].some((value) => leadsTo(cx, value, client))) continue;
      for (const address of addressesOf(cx, client, url)) w.request({ method, ...address });
    }
  };
  const read: CallRule[1] = (site, w) => {
    for (const each of withProvidedData(w.cx, site)) send(each, w);
  };
  return [
    [names, read, (cx, call, file) => inTests(cx, call, file) && !isHelper(cx, call)],
    [/./, read, (cx, call, file) => inTests(cx, call, file) && isHelper(cx, call)],
  ];
};

const leadsTo = (cx: Linker, value: Expr, client: TestClient): boolean =>
  sourcesOf(cx, termOf(value)).some((source) => isCall(source) && client.sent(cx, source));
