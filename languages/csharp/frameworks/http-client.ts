/** The requests of `HttpClient`, which the tests of an application use too. */
import { joinUrl } from "../../../schema/urls.ts";
import { evaluate } from "../../evaluator/evaluate.ts";
import type { Framework } from "../../evaluator/framework.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { argumentOf, beside, calledName, isCall, receiverOf, sourcesOf, textsOf } from "../../evaluator/terms.ts";
import type { Term } from "../../evaluator/terms.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";
import { Flag, HOLE, has, type Expr } from "../../facts/model.ts";
import { isA, ownCallee, verbIn } from "./reading.ts";

const SENDS = /^(Get|Post|Put|Patch|Delete)(String|Stream|ByteArray|FromJson|AsJson)?Async$/;

/** A factory from a library makes most clients, so their type is often not known. */
const isClient = (cx: Linker, term: Term | undefined): boolean =>
  isA(cx, evaluate(cx, term?.expr), /^HttpClient$/) ||
  sourcesOf(cx, term)
    .filter(isCall)
    .some((call) => /^(Create(Default|Http)?|GetTest)Client$/.test(calledName(call)) && !ownCallee(cx, call.expr));

/** A test's client is at the root of the application. Any other has a base that is set elsewhere. */
function send(w: Wiring, method: string | undefined, target: Term | undefined): void {
  const isTest = has(w.file.root, Flag.Test);
  for (const text of textsOf(w.cx, target)) {
    const url = text.includes("://") || text.startsWith(HOLE) ? text : joinUrl(isTest ? "/" : HOLE, text);
    w.request({ method, url, isGuess: !isTest && url.startsWith(HOLE) });
  }
}

function request(site: Site, w: Wiring): void {
  const [, verb, format = ""] = SENDS.exec(site.name)!;
  if (!ownCallee(w.cx, site.expr) && (format.endsWith("Json") || isClient(w.cx, receiverOf(site))))
    send(w, verb, argumentOf(site, 0, "requestUri"));
}

/** `new HttpRequestMessage(HttpMethod.Put, url)` */
function message(site: Site, w: Wiring): void {
  if (site.expr.args.length === 2 && isA(w.cx, evaluate(w.cx, site.expr), /^HttpRequestMessage$/))
    send(w, verbIn(w.cx, argumentOf(site, 0, "method")), argumentOf(site, 1, "requestUri"));
}

const isPath = (arg: Expr): boolean => arg.kind === "text" && /^(\/|api\/)/.test(arg.text);

/** A helper of the tests that is handed a URL, as in `PostJson("/orders", order)`. */
function helper(site: Site, w: Wiring): void {
  const { cx } = w;
  const through = ownCallee(cx, site.expr);
  if (!through || !has(through.file.root, Flag.Test)) return;
  const method = verbIn(cx, argumentOf(site, 0)) ?? /(Get|Post|Put|Patch|Delete)(?![a-z])/.exec(site.name)?.[0];
  for (const text of textsOf(cx, beside(site, site.expr.args.find(isPath)!)))
    w.request({ method, url: joinUrl(HOLE, text), through });
}

export const httpClient: Framework = {
  name: "httpclient",
  signs: { calls: new RegExp(`${SENDS.source}|^(HttpRequestMessage|SendAsync)$`) },
  calls: [
    [SENDS, request],
    [/^(HttpRequestMessage|new)$/, message],
    [/./, helper, (_, { args }, file) => has(file.root, Flag.Test) && args.some(isPath)],
  ],
};
