/** The requests of Ktor's client, which its tests use too. */
import { joinUrl } from "../../../schema/urls.ts";
import { evaluate } from "../../evaluator/evaluate.ts";
import type { Framework } from "../../evaluator/framework.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { argumentOf, calledName, isFrom, receiverOf, textsOf, type Term } from "../../evaluator/terms.ts";
import { declOf } from "../../evaluator/values.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";
import { Flag, HOLE, has, type CallExpr } from "../../facts/model.ts";
import { throughHelpers } from "../../java/frameworks/requests.ts";
import { receiversOf } from "../link/receivers.ts";
import { each } from "../prelude.ts";
import { VERB, isKtors, methodAmong, resourcePath } from "./ktor.ts";
import { accessOf, argumentsOf, callsAround, isLambda, ownCallee } from "./nesting.ts";

/** `Outside` stands for the ancestors that are left out. */
const STUBS = `
class HttpClient : Outside { fun config(block: Outside.() -> Any): HttpClient }
open class ClientProvider : Outside { val client: HttpClient; fun createClient(block: Outside.() -> Any): HttpClient }
class ApplicationTestBuilder : ClientProvider()
class TestApplication(block: Outside.() -> Any) : ClientProvider()
fun testApplication(context: Any = x, block: ApplicationTestBuilder.() -> Any)
${each("receive receiveNullable receiveOrNull body principal receiveDeserialized", "fun <T> Any.#(vararg how: Any): T")}
`;

const SENDS =
  /^(prepare)?(get|post|put|patch|delete|head|options|request|submitForm(WithBinaryData)?|webSocket|wss?|sse)$/i;

function isOfClient(cx: Linker, call: Term<CallExpr>): boolean {
  const [receiver, scope] = [receiverOf(call), accessOf(call)?.scope];
  if (!scope || !SENDS.test(calledName(call)) || ownCallee(cx, call)) return false;
  if (!receiver) return declOf(receiversOf(cx, scope)[0]?.value)?.name === "HttpClient";
  return isFrom(cx, receiver.expr, /^ktor\.HttpClient$/);
}

function send(w: Wiring, call: Term<CallExpr>, target: Term | undefined): void {
  const { cx, file } = w;
  if (!target || isLambda(target)) return;
  const name = calledName(call)
    .replace(/^prepare/, "")
    .toLowerCase();
  const usual = name.startsWith("submit") ? "POST" : name.endsWith("request") ? methodAmong(argumentsOf(call)) : "GET";
  const resource = resourcePath(cx, declOf(evaluate(cx, target.expr)));
  const isTest = has(file.root, Flag.Test);
  for (const text of resource === undefined ? textsOf(cx, target) : [resource.replace(/\{.*?\}/g, HOLE)]) {
    const url = text.includes("://") || text.startsWith(HOLE) ? text : joinUrl(isTest ? "/" : HOLE, text);
    const protocol = /^(websocket|wss?)$/.test(name) ? "websocket" : "http";
    w.request({ method: VERB.test(name) ? name : usual, url, protocol, isGuess: !isTest && url.startsWith(HOLE) });
  }
}

function request(site: Site, w: Wiring): void {
  const named = ["urlString", "url", "path"].map((name) => argumentOf(site, undefined, name)).find(Boolean);
  if (isOfClient(w.cx, site)) send(w, site, named ?? argumentOf(site, 0));
}

/** `client.get { url("/orders") }` */
function builtUrl(site: Site, w: Wiring): void {
  const [call] = callsAround(site);
  if (call?.expr.args.length === 1 && isOfClient(w.cx, call)) send(w, call, argumentOf(site, 0));
}

/** `handleRequest(HttpMethod.Get, "/orders")`, of the test engine before version 3. */
function handleRequest(site: Site, w: Wiring): void {
  if (!ownCallee(w.cx, site) && isKtors(w.cx, w.file.root, site.name)) send(w, site, argumentOf(site, 1, "uri"));
}

export const ktorClient: Framework = {
  name: "ktor-client",
  signs: { imports: /^io\.ktor\b/ },
  stubs: { of: /^io\.ktor\.([a-z]+\.)*\w+$/, file: "ktor.kt", text: STUBS },
  calls: [[SENDS, request], [/^url$/, builtUrl], [/^handleRequest$/, handleRequest], throughHelpers],
};
