/** The requests that Spring's clients and test clients send, and RestAssured's. */
import { joinUrl } from "../../../schema/urls.ts";
import { resolveCall } from "../../evaluator/calls.ts";
import { evaluate } from "../../evaluator/evaluate.ts";
import type { CallRule, Framework } from "../../evaluator/framework.ts";
import type { Linker } from "../../evaluator/policy.ts";
import {
  argumentOf,
  beside,
  calledName,
  isCall,
  isFrom,
  receiverOf,
  sourcesOf,
  textsOf,
  writtenCallee,
  type Term,
} from "../../evaluator/terms.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";
import * as E from "../../facts/expr.ts";
import { Flag, HOLE, has, type CallExpr, type Expr } from "../../facts/model.ts";
import { isA, wholeNames, writtenName } from "./annotations.ts";
import { contextPath } from "./application.ts";

const VERB = /^(get|post|put|patch|delete|head|options)/i;
const MOST_LINKS = 40;

/** A value, and the calls and receivers that it was made by: `a.b().c()`, `a.b()` and `a`. */
function chainOf(cx: Linker, term: Term | undefined): Term[] {
  const links = term ? [term] : [];
  const chain: Term[] = [];
  for (const link of links) {
    const calls = links.length < MOST_LINKS ? sourcesOf(cx, link).filter(isCall) : [];
    chain.push(link, ...calls.filter(({ expr }) => expr !== link.expr));
    links.push(...calls.flatMap((call) => receiverOf(call) ?? []));
  }
  return chain;
}

const callsNamed = (chain: readonly Term[], names: RegExp): Term<CallExpr>[] =>
  chain.filter(isCall).filter((call) => names.test(calledName(call)));

const holds = (cx: Linker, chain: readonly Term[], types: RegExp): boolean =>
  chain.some(({ expr }) => isA(cx, evaluate(cx, expr), types));

/** `HttpMethod.PUT`, or `"PUT"`. */
const methodIn = (term: Term | undefined): string | undefined =>
  term &&
  /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/.exec(
    term.expr.kind === "text" ? term.expr.text : writtenName(term.expr),
  )?.[0];

/** Also of a URL that is built, by `UriComponentsBuilder` or in a lambda such as `uri -> uri.path("/a").build()`. */
function urlsIn(cx: Linker, term: Term | undefined): string[] {
  const lambda = term?.expr.kind === "decl" && term.expr.decl.kind === "lambda" ? term.expr.decl.values[0] : undefined;
  const chain = chainOf(cx, lambda ? beside(term!, lambda) : term);
  const isBuilt = lambda ?? holds(cx, chain, /UriComponentsBuilder$/);
  const parts = isBuilt ? callsNamed(chain, /^(path|pathSegment|from(Path|Uri|UriString|HttpUrl))$/).reverse() : [];
  if (parts.length === 0) return textsOf(cx, term);
  const spell = (call: Term<CallExpr>): string[] => call.expr.args.map((arg) => textsOf(cx, beside(call, arg))[0]!);
  return [parts.flatMap(spell).reduce(joinUrl, "")];
}

/** A test client leaves out the context path, and RestAssured has a base path that may be set anywhere. */
type Client = "test" | "assured" | "other";

export function send(
  w: Wiring,
  client: Client,
  method: string | undefined,
  target: Term | undefined,
  chain: readonly Term[] = [],
): void {
  const { cx, file } = w;
  const [setter] = callsNamed(chain, /^(baseUrl|rootUri|baseUri|create)$/);
  const [base] = textsOf(cx, setter && argumentOf(setter, 0));
  const context = client === "test" ? contextPath(cx, file) : "";
  for (const url of urlsIn(cx, target)) {
    const isWhole = url.includes("://") || url.startsWith(HOLE) || (context !== "" && url.startsWith(`${context}/`));
    const prefix = isWhole
      ? ""
      : client === "test"
        ? context || "/"
        : (base ?? (client === "assured" && url === "/" ? "" : HOLE));
    const whole = joinUrl(prefix, url);
    w.request({
      method,
      url: whole,
      isGuess: client === "other" && whole.startsWith(HOLE) && !has(file.root, Flag.Test),
    });
  }
}

const isStaticOf = (w: Wiring, { expr }: Term<CallExpr>, owners: RegExp): boolean =>
  wholeNames(w.cx, w.file, writtenCallee(expr)).some((name) => owners.test(name));

const MOCK_REQUESTS = /^org\.springframework\.[\w.]+\.(MockMvc|RestDocumentation)RequestBuilders\.\w+$/;

function mockMvc(site: Site, w: Wiring): void {
  if (!isStaticOf(w, site, MOCK_REQUESTS)) return;
  const given = methodIn(argumentOf(site, 0));
  const method = given ?? VERB.exec(site.name)?.[0] ?? (site.name === "request" ? undefined : "POST");
  send(w, "test", method, argumentOf(site, given || site.name === "request" ? 1 : 0));
}

/** `client.get().uri("/a")` */
function fluentClient(site: Site, w: Wiring): void {
  const chain = chainOf(w.cx, receiverOf(site));
  const [verb] = callsNamed(chain, /^(get|post|put|patch|delete|head|options|method)$/);
  const isTest = holds(w.cx, chain, /^(WebTestClient|RestTestClient|MockMvcTester)$/);
  if (!verb || !(isTest || holds(w.cx, chain, /^(WebClient|RestClient)$/) || isClientBuilder(w.cx, chain))) return;
  const method = calledName(verb) === "method" ? methodIn(argumentOf(verb, 0)) : calledName(verb);
  send(w, isTest ? "test" : "other", method, argumentOf(site, 0), chain);
}

const isClientBuilder = (cx: Linker, chain: readonly Term[]): boolean =>
  chain.some(({ expr }) => isFrom(cx, expr, /^(org\.springframework\.[\w.]+\.)?(Web|Rest)Client\.Builder$/));

function restTemplate(site: Site, w: Wiring): void {
  const chain = chainOf(w.cx, receiverOf(site));
  const isEntity = holds(w.cx, chain.slice(0, 1), /^RequestEntity$/) && VERB.test(site.name);
  const isTest = holds(w.cx, chain, /^TestRestTemplate$/);
  if (!isTest && !isEntity && !holds(w.cx, chain.slice(0, 1), /^RestOperations$/)) return;
  // A `RequestEntity` has been read where it was made.
  if (site.name === "exchange" && site.expr.args.length < 3) return;
  const method = VERB.exec(site.name)?.[0] ?? methodIn(argumentOf(site, 1));
  send(w, isTest ? "test" : "other", method, argumentOf(site, 0), chain);
}

const isPath = (arg: Expr): boolean => arg.kind === "text" && arg.text.startsWith("/");

/** A helper of the tests that is handed a URL, as in `postJson("/owners", owner)`. */
function helper(site: Site, w: Wiring): void {
  const url = site.expr.args.find(isPath);
  const through = has(w.file.root, Flag.Test) ? resolveCall(w.cx, site.expr)?.choice?.signature.decl : undefined;
  if (!through || !has(through.file.root, Flag.Test)) return;
  const method =
    methodIn(argumentOf(site, 0)) ??
    /(?:^|(?<=[a-z])(?=[A-Z]))([Gg]et|[Pp]ost|[Pp]ut|[Pp]atch|[Dd]elete)(?![a-z])/.exec(site.name)?.[1];
  for (const text of textsOf(w.cx, beside(site, url!))) w.request({ method, url: joinUrl(HOLE, text), through });
}

export const throughHelpers: CallRule = [/./, helper, (_, { args }) => args.some(isPath)];

export const springRequests: readonly CallRule[] = [
  [/^(get|post|put|patch|delete|head|options|request|multipart|fileUpload)$/, mockMvc],
  [/^uri$/, fluentClient],
  [
    /^((get|post|patch)For(Object|Entity|Location)|headForHeaders|optionsForAllow|get|post|patch|put|delete|exchange|execute)$/,
    restTemplate,
  ],
  throughHelpers,
];

const REST_ASSURED = /^io\.restassured\.[\w.]*RestAssured\w*\.\w+$/;

function assured(site: Site, w: Wiring): void {
  const chain = chainOf(w.cx, site);
  // After the request comes the response, whose `jsonPath().get("id")` sends nothing.
  if (callsNamed(chain, /^(then|extract|get|post|put|patch|delete|request)$/).length > 1) return;
  const isStarted = chain.filter(isCall).some((call) => isStaticOf(w, call, REST_ASSURED));
  if (!isStarted && !holds(w.cx, chain, /RequestSpecification$/)) return;
  const [method, url] = site.name === "request" ? [methodIn(argumentOf(site, 0)), 1] : [site.name, 0];
  send(w, "assured", method, argumentOf(site, url) ?? beside(site, E.UNKNOWN));
}

export const restAssured: Framework = {
  name: "rest-assured",
  signs: { imports: /^io\.restassured\b/ },
  calls: [[/^(get|post|put|patch|delete|head|options|request)$/, assured], throughHelpers],
};
