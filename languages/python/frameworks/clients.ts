/** The requests of requests, httpx, aiohttp, urllib and urllib3, and of the test clients of Flask and Starlette. */
import { joinUrl } from "../../../schema/urls.ts";
import { resolveCall, type Call } from "../../evaluator/calls.ts";
import { lookUp } from "../../evaluator/evaluate.ts";
import type { Framework } from "../../evaluator/framework.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { argumentOf, beside, calledName, isCall, isFrom, receiverOf } from "../../evaluator/terms.ts";
import { sourcesOf, textOf, textsOf, valuesOf, type Term } from "../../evaluator/terms.ts";
import { external, type Maybe } from "../../evaluator/values.ts";
import type { Request, Site, Wiring } from "../../evaluator/wiring.ts";
import * as E from "../../facts/expr.ts";
import { Flag, HOLE, has, isFunction, type CallExpr, type Expr } from "../../facts/model.ts";
import { VERBS } from "./handlers.ts";
import { comesFrom, keyword } from "./origins.ts";

const TEST_CLIENT =
  /^((fastapi|starlette)\.testclient|async_asgi_testclient)\.TestClient$|^(flask|quart)\.testing\.\w+Client$|^werkzeug\.(test\.)?Client$|^(flask_)?webtest\.(app\.)?TestApp$/;
const CLIENT =
  /^(requests|httpx|aiohttp|urllib3)(\.(api|client|sessions))?(\.((Async)?Client|(Client)?[Ss]ession|PoolManager))?$/;

interface Client {
  /** What stands before a URL that is not whole. */
  readonly base: string;
  /** It hands its requests to an application of the project, whatever host they name. */
  readonly isLocal: boolean;
  /** Only its name says that it is a client. */
  readonly isGuess?: boolean;
}

const IN_PROCESS: Client = { base: "", isLocal: true };

function madeClient(cx: Linker, call: Term<CallExpr>): Client | undefined {
  const { callee } = call.expr;
  const [base = ""] = textsOf(cx, keyword(call, "base_url"));
  if (calledName(call) === "test_client" || isFrom(cx, callee, TEST_CLIENT)) return { base, isLocal: true };
  if (!isFrom(cx, callee, CLIENT)) return undefined;
  const isLocal =
    keyword(call, "app") !== undefined ||
    sourcesOf(cx, keyword(call, "transport")).some(
      (each) => isCall(each) && /^[AW]SGITransport$/.test(calledName(each)),
    );
  const [first = base] = isFrom(cx, callee, /ClientSession$/) ? textsOf(cx, argumentOf(call, 0)) : [];
  return { base: first, isLocal };
}

function clientOf({ cx, file }: Wiring, term: Term | undefined): Client | undefined {
  if (!term) return undefined;
  const sources = sourcesOf(cx, term);
  const made = sources.flatMap((each) => (isCall(each) ? (madeClient(cx, each) ?? []) : []))[0];
  if (made) return made;
  const isTest = has(file.root, Flag.Test);
  if (isFrom(cx, term.expr, TEST_CLIENT) || comesFrom(cx, term.expr, /^flask_testing\..*TestCase\.client$/))
    return IN_PROCESS;
  if (isFrom(cx, term.expr, CLIENT)) return { base: "", isLocal: false };
  // A test's helper is handed its client, and a plug-in's fixture gives one, with no type to tell by.
  const isHanded = ({ expr }: Term): boolean =>
    expr.kind === "op"
      ? expr.op.name === "provided" && !lookUp(cx, expr)
      : expr.kind === "decl" && expr.decl.kind === "parameter" && !expr.decl.type && valuesOf(expr.decl).length === 0;
  const name = term.expr.kind === "decl" ? term.expr.decl.name : E.nameOf(term.expr);
  return isTest && /client$|^test_?app$/.test(name) && sources.some(isHanded)
    ? { ...IN_PROCESS, isGuess: true }
    : undefined;
}

/** The name in `url_for("auth.login")`. */
function routeNames(cx: Linker, url: Term | undefined): string[] {
  const call = sourcesOf(cx, url)
    .filter(isCall)
    .find((each) => /^url_(path_)?for$/.test(calledName(each)));
  return textsOf(cx, call && argumentOf(call, 0, "endpoint")).filter((name) => !name.includes(HOLE));
}

const ORIGIN = /^\w+:\/\/[^/]*/;

function send(w: Wiring, client: Client, written: Term | undefined, request: Request): void {
  const names = routeNames(w.cx, written);
  for (const name of names) w.request({ ...request, name });
  for (const text of names.length > 0 ? [] : textsOf(w.cx, written)) {
    if (client.isGuess && !text.includes("/")) continue;
    const whole = ORIGIN.test(text) ? text : joinUrl(client.base, text);
    const path = whole.replace(ORIGIN, "");
    const url = !client.isLocal ? whole : path.startsWith(HOLE) ? path : joinUrl("/", path);
    const isOwn = client.isLocal || has(w.file.root, Flag.Test) || ORIGIN.test(url.split(HOLE)[0]!);
    // Only a client with a base can send a URL that begins with a slash.
    const open = !isOwn && url.startsWith("/") ? HOLE + url : url;
    w.request({ ...request, url: open, isGuess: client.isGuess ?? !isOwn });
  }
}

const onlyText = (cx: Linker, term: Term | undefined): string | undefined =>
  textsOf(cx, term).length === 1 ? textOf(cx, term) : undefined;

function sent(site: Site, w: Wiring): void {
  const { cx } = w;
  if (site.decorated) return;
  const receiver = receiverOf(site);
  const isImported = !receiver && isFrom(cx, site.expr.callee, /^(requests|httpx|aiohttp)\.(api\.)?\w+$/);
  const client = isImported ? { base: "", isLocal: false } : clientOf(w, receiver);
  if (!client) return;
  const takesMethod = /^(request|stream|build_request)$/.test(site.name);
  const url = argumentOf(site, takesMethod ? 1 : 0, "url") ?? keyword(site, "path");
  const given = argumentOf(site, takesMethod ? 0 : undefined, "method");
  const verb = VERBS.find((each) => site.name.startsWith(each));
  const method = verb ?? (given ? onlyText(cx, given) : "GET");
  send(w, client, url, { method, protocol: site.name.endsWith("connect") ? "websocket" : "http" });
}

/** The `getattr(client, verb)` that a call's callee is, or that a local holds. */
function lookedUp({ callee }: CallExpr): CallExpr | undefined {
  const value = callee.kind === "decl" && callee.decl.kind === "local" ? callee.decl.values[0] : callee;
  return value?.kind === "call" && E.nameOf(value.callee) === "getattr" && value.args.length > 1 ? value : undefined;
}

function sentByVerb(site: Site, w: Wiring): void {
  const [object, verb] = lookedUp(site.expr)!.args.map((arg) => beside(site, arg));
  const client = clientOf(w, object);
  if (client) send(w, client, argumentOf(site, 0, "url"), { method: onlyText(w.cx, verb) });
}

/** `urlopen(url)`, or `urlopen(Request(url))`. A request with data is a `POST`. */
function opened(site: Site, w: Wiring): void {
  const { cx } = w;
  if (!isFrom(cx, site.expr.callee, /^urllib\.request\.urlopen$/)) return;
  const made = sourcesOf(cx, argumentOf(site, 0, "url")).filter(isCall);
  const call = made.find(({ expr }) => isFrom(cx, expr.callee, /^urllib\.request\.Request$/)) ?? site;
  const hasData = (argumentOf(call, 1, "data") ?? argumentOf(site, 1, "data")) !== undefined;
  const method = keyword(call, "method") ? textOf(cx, keyword(call, "method")) : hasData ? "POST" : "GET";
  send(w, { base: "", isLocal: false }, argumentOf(call, 0, "url"), { method });
}

const firstArguments = ({ args }: CallExpr): Expr[] =>
  args.slice(0, 3).map((arg) => (arg.kind === "named" ? arg.value : arg));

const isUrl = (arg: Expr): boolean => arg.kind === "text" && /^(https?:\/\/|\W?\/[^/])/.test(arg.text);

const isText = (arg: Expr): boolean => (arg.kind === "named" ? arg.value : arg).kind === "text";

const takesUrl = (_cx: Linker, call: CallExpr): boolean => call.args.some(isText) && firstArguments(call).some(isUrl);

/** A function of the project that is given a URL, as in `api.post("/users")` or `self._call("GET", "/users")`. */
function wrapped(site: Site, w: Wiring): void {
  const { cx } = w;
  const args = firstArguments(site.expr);
  const url = args.find(isUrl);
  const through = url && !site.decorated ? resolveCall(cx, site.expr)?.choice?.signature.decl : undefined;
  if (!url || !through || through.file.isPrelude || !isFunction(through)) return;
  const words = [...args.map((arg) => (arg.kind === "text" ? arg.text : "")), ...site.name.split("_")];
  const method = words.find((word) => VERBS.includes(word.toLowerCase()));
  send(w, { base: HOLE, isLocal: false }, beside(site, url), { method, through });
}

const RESPONDS = new RegExp(
  `Client\\.(${VERBS.join("|")}|open|request)$|^(requests|httpx)\\.(Session\\.)?(${VERBS.join("|")}|request)$`,
);

/** A client and its responses lie outside. Otherwise `client.get(…)` might be a call of any method `get` of the project. */
function result(_cx: Linker, { expr, callee }: Call): Maybe {
  const name = callee?.kind === "external" ? callee.name : undefined;
  if (name !== undefined && RESPONDS.test(name)) return external("http.Response");
  const isOutside = !callee || name !== undefined;
  return isOutside && E.nameOf(expr.callee) === "test_client" ? external("flask.testing.FlaskClient") : undefined;
}

export const clients: Framework = {
  name: "http",
  signs: { imports: /^(requests|httpx|aiohttp|urllib3|fastapi|starlette|flask|quart|webtest)\b/ },
  result,
  calls: [
    [new RegExp(`^((${VERBS.join("|")})(_json)?|request|stream|build_request|open|w(eb)?s(ocket)?_connect)$`), sent],
    [/^\(\)$|method|verb|func|fn|call|request|send/, sentByVerb, (_cx, call) => lookedUp(call) !== undefined],
    [/./, wrapped, takesUrl],
  ],
};

/** Many libraries download one file with urllib, and should not pay for the rules of all clients. */
export const urllib: Framework = {
  name: "urllib",
  signs: { imports: /^urllib(\.request)?$/ },
  calls: [
    [/^urlopen$/, opened],
    [/get|post|put|patch|delete|request|call|fetch|send|api|http/, wrapped, takesUrl],
  ],
};
