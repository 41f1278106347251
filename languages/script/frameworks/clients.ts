/** The clients that send requests: `fetch`, the libraries, those of tests, generated ones, and the project's own. */
import * as E from "../../facts/expr.ts";
import { Flag, HOLE, enclosing, has, isFunction, type CallExpr, type Decl, type Expr } from "../../facts/model.ts";
import { resolveCall } from "../../evaluator/calls.ts";
import { lookUp } from "../../evaluator/evaluate.ts";
import type { Framework } from "../../evaluator/framework.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { symbolOf } from "../../evaluator/targets.ts";
import {
  argumentOf,
  beside,
  calledName,
  isCall,
  isFrom,
  receiverOf,
  sourcesOf,
  termOf,
} from "../../evaluator/terms.ts";
import { textsOf, type Term } from "../../evaluator/terms.ts";
import { firstOf } from "../../evaluator/values.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";
import { ANY_BASE } from "../../../schema/urls.ts";
import { METHOD, NAME_OF_URL, isBuilt, methodIn, methodsOf, send } from "./requests.ts";
import { VERB, methodOf } from "./verbs.ts";
import { MOST_DEPTH, argumentsOf, comesFrom, propertyOf, resultsOf, stringsOf, writtenName } from "./written.ts";

/** The values that are clients, and the types that clients have. */
const CLIENTS = new RegExp(
  `^(${[
    String.raw`package:(axios|redaxios|ky|ky-universal|got|superagent|ofetch)(\.default)?(\.(ky|got|ofetch|\$fetch))?`,
    String.raw`package:(axios|ky|got)\.(Axios|AxiosInstance|AxiosStatic|KyInstance|Got)`,
    String.raw`package:(@angular/common/http\.HttpClient|@nestjs/axios\.HttpService(\.axiosRef)?)`,
    String.raw`package:supertest(/lib/agent)?(\.default)?\.(SuperTest|SuperAgentTest|TestAgent|Agent)`,
    String.raw`package:(@playwright/test|playwright(-core)?)\.(APIRequestContext|Page\.request)`,
    String.raw`\$fetch|useFetch|useLazyFetch`,
  ].join("|")})$`,
);

/** The functions that make a client from an application or a base, and those that do so from options. */
const TEST_MAKERS = /^package:(supertest(\.default)?(\.agent)?|chai(-http)?(\.default)?\.request(\.(agent|execute))?)$/;
const MAKERS = /^package:(openapi-fetch|@hey-api\/client-\w+|@playwright\/test\.request\.newContext)\b/;

const BASE_KEYS = ["baseURL", "baseUrl", "prefixUrl"];

function basesIn(cx: Linker, options: Term | undefined): string[] | undefined {
  const base = firstOf(BASE_KEYS, (key) => propertyOf(cx, options, key));
  return base && textsOf(cx, base).map((text) => (text === HOLE ? ANY_BASE : text));
}

/** A member of the object that Playwright gives to a test, as in `async ({ page }) => {}`. */
function isFixture({ expr }: Term, name: string): boolean {
  if (expr.kind !== "member" || expr.name !== name) return false;
  return (
    expr.object.kind === "decl" && expr.object.decl.kind === "parameter" && has(expr.object.decl.parent!, Flag.Test)
  );
}

/** What a plug-in of Vue or Nuxt puts on each component, store and context, where no import shows it. */
const INJECTED = /^\$(axios|http)$/;

/** The bases that a value has if it is a client; else none. Most clients can be given a base anywhere in the project. */
function basesOf(cx: Linker, term: Term | undefined, depth: number = 0): string[] {
  const bases = (depth < MOST_DEPTH ? sourcesOf(cx, term) : []).flatMap((source): string[] => {
    if (!isCall(source)) {
      const owner = source.expr.kind === "member" && source.expr.name === "request" ? source.expr.object : undefined;
      const isOfTest = isFixture(source, "request") || writtenName(owner) === "page";
      return isOfTest || isFrom(cx, source.expr, CLIENTS) ? [ANY_BASE] : [];
    }
    const [first] = argumentsOf(source);
    const callee = E.withoutArguments(source.expr.callee);
    if (isFrom(cx, callee, TEST_MAKERS)) return [stringsOf(cx, first)[0] ?? ANY_BASE];
    if (isFrom(cx, callee, MAKERS)) return basesIn(cx, first) ?? [ANY_BASE];
    if (calledName(source) === "inject") return isFrom(cx, first?.expr, CLIENTS) ? [ANY_BASE] : [];
    const isDerived = /^(create|extend|agent)$/.test(calledName(source));
    const inherited = isDerived ? basesOf(cx, receiverOf(source), depth + 1) : [];
    return inherited.length > 0 ? (basesIn(cx, first) ?? inherited) : [];
  });
  if (bases.length > 0) return [...new Set(bases)];
  return isFrom(cx, term?.expr, CLIENTS) || INJECTED.test(writtenName(term?.expr)) ? [ANY_BASE] : [];
}

const urlIn = (cx: Linker, options: Term | undefined): Term | undefined =>
  firstOf(["url", "path", "endpoint"], (key) => propertyOf(cx, options, key));

/** `client(url, options)`, `client(options)` or `client(method, url)`. */
function sendBy(bases: string[], site: Site, w: Wiring): void {
  const { cx } = w;
  const [first, second] = argumentsOf(site);
  const url = urlIn(cx, first);
  if (url) return send(w, basesIn(cx, first) ?? bases, url, methodIn(cx, first));
  const [word = ""] = stringsOf(cx, first);
  if (second && (METHOD.test(word) || writtenName(first!.expr) === "method"))
    return send(w, bases, second, methodsOf(cx, first));
  const isOptions = !second && word === "" && !NAME_OF_URL.test(writtenName(first?.expr));
  send(w, basesIn(cx, second) ?? bases, first, methodIn(cx, isOptions ? first : second));
}

/** Whether a call is of the host's function or class, or of a package's or a framework's that stands in for it. */
function isStandard(cx: Linker, site: Site): boolean {
  const { callee } = site.expr;
  if (callee.kind === "member")
    return /^(window|globalThis|global|self|event|undici)$/.test(writtenName(callee.object));
  return symbolOf(lookUp(cx, callee))?.id === undefined;
}

function standard(site: Site, w: Wiring): boolean {
  const { cx } = w;
  if (!isStandard(cx, site)) return false;
  const [url, options] = argumentsOf(site);
  if (!isBuilt(cx, url)) send(w, [""], url, methodIn(cx, options));
  return true;
}

function library(site: Site, w: Wiring): boolean {
  const { cx } = w;
  const verb = site.name.toLowerCase().replace(/^\$|form$/g, "");
  const isMethod = VERB.test(verb) && verb !== "all";
  const receiver = isMethod || /^(\$?request|fetch|raw)$/.test(site.name) ? receiverOf(site) : undefined;
  const bases = basesOf(cx, receiver ?? beside(site, E.withoutArguments(site.expr.callee)));
  if (bases.length === 0) return false;
  const [first] = argumentsOf(site);
  if (receiver && isMethod) send(w, bases, urlIn(cx, first) ?? first, [methodOf(verb)]);
  else sendBy(bases, site, w);
  return true;
}

/**
 * Generators put layers that cannot be followed between a call and its client. But they write each request out, as
 * `client.post({ url })` in a file `*.gen.ts`, or as `this.request({ path, method })`.
 */
function generated(site: Site, w: Wiring): boolean {
  const { cx } = w;
  const options = argumentsOf(site).at(-1);
  const isVerb = METHOD.test(site.name) && /\.gen\.\w+$/.test(w.file.path);
  const isLayered = site.name === "request" && receiverOf(site) !== undefined && !hasBody(calleeOf(cx, site.expr));
  const url = isVerb || isLayered ? urlIn(cx, options) : site.name === "request" && propertyOf(cx, options, "path");
  if (!url || !stringsOf(cx, url)[0]?.startsWith("/")) return false;
  if (!isVerb && (!receiverOf(site) || !propertyOf(cx, options, "method"))) return false;
  send(w, [ANY_BASE], url, isVerb ? [site.name] : methodIn(cx, options));
  return true;
}

const calleeOf = (cx: Linker, call: CallExpr): Decl | undefined => resolveCall(cx, call)?.choice?.signature.decl;

const hasBody = (fn: Decl | undefined): fn is Decl => fn !== undefined && !fn.file.isPrelude && !has(fn, Flag.Abstract);

/** A call of the project's function with a URL. It is a request if that function turns out to send what it is given. */
function wrapper(site: Site, w: Wiring): void {
  const { cx } = w;
  const fn = calleeOf(cx, site.expr);
  if (!hasBody(fn) || site.expr.isConstruction) return;
  const args = argumentsOf(site);
  const isUrl = (arg: Term, i: number): boolean =>
    NAME_OF_URL.test(fn.params[i]?.name ?? "") || (i === 0 && /^(\/|https?:)/.test(stringsOf(cx, arg)[0] ?? ""));
  const isOptions = (_: Term, i: number): boolean => NAME_OF_OPTIONS.test(fn.params[i]?.name ?? "");
  const url = args.find((arg, i) => isUrl(arg, i) && !urlIn(cx, arg)) ?? firstOf(args, (arg) => urlIn(cx, arg));
  const method =
    args.find((_, i) => fn.params[i]?.name === "method") ?? firstOf(args, (arg) => propertyOf(cx, arg, "method"));
  const methods = method
    ? methodsOf(cx, method)
    : VERB.test(site.name)
      ? [methodOf(site.name)]
      : methodIn(cx, args.find(isOptions));
  const given = url ?? args.find(isOptions);
  if (given) send(w, [ANY_BASE], given, methods, { through: fn });
}

const NAME_OF_OPTIONS = /^(\w*(options|opts|config)|init|args)$/i;

function mayBeRequest(arg: Expr): boolean {
  if (arg.kind === "text") return /^(\/|https?:)|\w\/|^\W/.test(arg.text);
  if (arg.kind === "union") return arg.options.some(mayBeRequest);
  if (arg.kind === "call") return NAME_OF_URL.test(writtenName(arg.callee));
  if (arg.kind === "decl" && arg.decl.kind === "object")
    return ["url", "path", "endpoint"].some((key) => arg.decl.members?.has(key)) || arg.decl.values.some(mayBeRequest);
  const name = writtenName(arg);
  const names = arg.kind === "member" ? [name, writtenName(arg.object).replace(/s$/i, "")] : [name];
  return NAME_OF_OPTIONS.test(name) || names.some((each) => NAME_OF_URL.test(each));
}

const NAME_OF_CLIENT = /^(\$?(get|post|put|patch|delete|head|request|fetch|axios)|del|use(Lazy)?Fetch|ky|got|ofetch)$/i;

function request(site: Site, w: Wiring): void {
  if (/^(fetch|Request|NextRequest|EventSource)$/.test(site.name) && standard(site, w)) return;
  if (!library(site, w) && !generated(site, w)) wrapper(site, w);
}

/** openapi-generator's axios client builds each request in one function, which returns its options, and sends it in another. */
function described(site: Site, w: Wiring): void {
  if (writtenName(site.expr.args[1]) !== "DUMMY_BASE_URL") return;
  const fn = enclosing(site.source, isFunction);
  const options = firstOf(resultsOf(w.cx, fn && termOf(E.decl(fn))), (result) => propertyOf(w.cx, result, "options"));
  send(w, [ANY_BASE], argumentOf(site, 0), options ? methodIn(w.cx, options) : ["ANY"]);
}

/** The key of SWR is by custom the URL that its fetcher gets. */
function swr(site: Site, w: Wiring): void {
  const key = argumentOf(site, 0);
  if (isFrom(w.cx, site.expr.callee, /^package:swr\b/) && /^\/|^\W+\//.test(textsOf(w.cx, key)[0] ?? ""))
    send(w, [ANY_BASE], key, ["GET"]);
}

/** An endpoint of RTK Query: `build.query({ query: (id) => url })`. */
function endpoint(site: Site, w: Wiring): void {
  const { cx } = w;
  const builder = receiverOf(site)?.expr;
  if (builder?.kind !== "decl" || builder.decl.parent?.name !== "endpoints") return;
  for (const result of resultsOf(cx, propertyOf(cx, argumentOf(site, 0), "query"))) {
    const url = urlIn(cx, result);
    send(w, [ANY_BASE], url ?? result, url ? methodIn(cx, result) : ["GET"]);
  }
}

/** A browser that a test drives: Playwright's page, or Cypress. */
function browser(site: Site, w: Wiring): void {
  const driver = receiverOf(site);
  const isCypress = isFrom(w.cx, driver?.expr, /^cy$/);
  if (site.name === "request") return isCypress ? sendBy([ANY_BASE], site, w) : undefined;
  const isPage = /page$/i.test(writtenName(driver?.expr)) && !hasBody(calleeOf(w.cx, site.expr));
  if (site.name === "visit" ? isCypress : isPage || comesFrom(w.cx, driver, /^package:(@playwright\/|playwright)/))
    send(w, [""], argumentOf(site, 0), ["GET"]);
}

export const clients: Framework = {
  name: "http",
  signs: {
    imports:
      /^(axios|redaxios|ky|ky-universal|got|superagent|supertest|chai-http|ofetch|swr|openapi-fetch|@hey-api\/client-\w+|@angular\/common\/http|@nestjs\/axios|@playwright\/test|@reduxjs\/toolkit\/query(\/react)?|next\/server)$/,
    calls: /^(\$?fetch|use(Lazy)?Fetch)$/,
    paths: /(^|\/)cypress\/|(^|\/)(sdk\.gen|nuxt\.config)\.[jt]s$/,
  },
  calls: [
    [/./, request, (_, { callee, args }) => args.length > 0 && (isNamedAsClient(callee) || args.some(mayBeRequest))],
    [/^URL$/, described],
    [/^useSWR(Immutable)?$/, swr],
    [/^(query|mutation)$/, endpoint],
    [/^(goto|visit|request)$/, browser, (_, { args }) => args.length > 0],
  ],
};

const isNamedAsClient = (callee: Expr): boolean => NAME_OF_CLIENT.test(writtenName(E.withoutArguments(callee)));
