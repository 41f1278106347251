/** The requests of reqwest, of the `http` crate's builder, and of the frameworks' test clients. */
import type { Framework } from "../../evaluator/framework.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { argumentOf, beside, calledName, isFrom, receiverOf, sourcesOf, textsOf } from "../../evaluator/terms.ts";
import { termOf, type Term } from "../../evaluator/terms.ts";
import type { Request, Site, Wiring } from "../../evaluator/wiring.ts";
import { HOLE, type CallExpr } from "../../facts/model.ts";
import { calleeOf, callsOf, chainOf, isInTest, methodIn, methodOf } from "./chains.ts";

/** Outside tests, a base that is not known is as likely to be another program's. */
function send(site: Site, w: Wiring, urls: readonly string[], request: Request): void {
  const isTest = isInTest(site.source) || /(^|\/)tests\//.test(w.file.path);
  for (const url of urls) w.request({ ...request, url, isGuess: !isTest && !/^\w+:/.test(url) });
}

const BUILDER = /^((axum\.)?http|hyper|axum\.extract)\.(request\.)?(Request|Builder)\.|^actix_web\.test\.TestRequest\./;

/** `Request::builder().method(…).uri(…).body(…)`, `Request::get(…).body(…)` and `TestRequest::post().uri(…).to_request()`. */
function built(site: Site, w: Wiring): void {
  const { cx } = w;
  const calls = callsOf(cx, receiverOf(site));
  const [first] = calls;
  if (!first || !isFrom(cx, first.expr.callee, BUILDER)) return;
  const given = (names: RegExp): Term | undefined =>
    calls.flatMap((call) => (names.test(calledName(call)) ? (argumentOf(call, 0) ?? []) : [])).at(-1);
  const method = given(/^method$/) ? methodOf(cx, given(/^method$/)) : (methodIn(calledName(first)) ?? "GET");
  const url = given(/^(with_)?uri$/) ?? argumentOf(first, 0);
  send(site, w, url ? textsOf(cx, url) : ["/"], { method });
}

const CLIENT =
  /^(reqwest|awc|ureq|axum_test|actix_test|rocket\.local)\.(\w+\.)?(Client(Builder)?|Agent|TestServer|start\w*)\b/;

function isClient(cx: Linker, term: Term): boolean {
  if (isFrom(cx, term.expr, CLIENT)) return true;
  const roots = [chainOf(cx, term).root, ...sourcesOf(cx, term), ...callsOf(cx, term).slice(0, 1)];
  return roots.some(({ expr }) => isFrom(cx, expr.kind === "call" ? expr.callee : expr, CLIENT));
}

function asked(site: Site, w: Wiring): void {
  const { cx } = w;
  const receiver = receiverOf(site);
  const isDirect = isFrom(cx, site.expr.callee, /^(reqwest(\.blocking)?|ureq)\.\w+$/);
  if (!isDirect && (!receiver || calleeOf(cx, site) || !isClient(cx, receiver))) return;
  const method = methodIn(site.name) ?? methodOf(cx, argumentOf(site, 0));
  send(site, w, textsOf(cx, argumentOf(site, -1)), { method });
}

const isUrl = (text: string): boolean => /^\/(?!\/)/.test(text.replace(HOLE, ""));

/** A function of the project that is given a path. It counts only if it turns out to send a request. */
function wrapper(site: Site, w: Wiring): void {
  const { cx } = w;
  const args = site.expr.args.map((arg) => beside(site, arg));
  const urls = args.map((arg) => textsOf(cx, arg)).find((texts) => texts.every(isUrl)) ?? [];
  const method = args.map((arg) => methodOf(cx, arg)).find(Boolean) ?? methodIn(site.name.split("_")[0]);
  // A wrapper may put a base with a path of its own before the one that it is given.
  const whole = urls.map((url) => (/^\/\w/.test(url) ? HOLE + url : url));
  send(site, w, whole, { method, through: calleeOf(cx, site)! });
}

const mayWrap = (cx: Linker, call: CallExpr): boolean =>
  call.args.some((arg) => arg.kind === "text" && isUrl(arg.text)) && calleeOf(cx, termOf(call)) !== undefined;

export const requests: Framework = {
  name: "http",
  signs: { imports: /^(axum|actix_web|rocket|reqwest|ureq|awc)\b/ },
  calls: [
    [/^(body|to_request|send_request)$/, built],
    [/^(get|post|put|patch|delete|head|request|method)$/, asked, (_cx, { args }) => args.length > 0],
    [/./, wrapper, mayWrap],
  ],
};
