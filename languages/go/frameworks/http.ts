/** net/http: the routes of a `ServeMux`, and the requests of clients and tests, those of resty among them. */
import type { Framework } from "../../evaluator/framework.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { argumentOf, beside, calledName, isCall, isFrom, receiverOf } from "../../evaluator/terms.ts";
import { sourcesOf, textOf, textsOf, type Term } from "../../evaluator/terms.ts";
import type { Request, Site, Wiring } from "../../evaluator/wiring.ts";
import * as E from "../../facts/expr.ts";
import { Flag, HOLE, has, type CallExpr, type Decl, type Expr } from "../../facts/model.ts";
import { signatureShape } from "../vocabulary.ts";
import { servedBy } from "./handlers.ts";
import { DEFAULT_MUX, ROUTERS, calleeOf, urlOf } from "./routers.ts";
import { alsoAtCallers, receiversOf, register } from "./routes.ts";

/** `[METHOD ][host]/path`. A path that ends in a slash takes all below it, but for `/`, which would take any request. */
function handle(site: Site, w: Wiring): void {
  const isDefault = isFrom(w.cx, site.expr.callee, /^net\/http\.Handle(Func)?$/);
  for (const router of isDefault ? [DEFAULT_MUX] : receiversOf(w, ROUTERS.http, site))
    for (const pattern of textsOf(w.cx, argumentOf(site, 0))) {
      const [, method = "", path] = /^(?:(\S*) +)?(?:[\w.:-]+(?=\/))?(.*)/s.exec(pattern)!;
      const url = urlOf(path!.replace(/(?<=.\/)$/, "{**}").replace("{$}", ""));
      register(w, router, { methods: [/^\w+$/.test(method) ? method : "ANY"], url, handler: argumentOf(site, 1) });
    }
}

const isTest = (w: Wiring): boolean => has(w.file.root, Flag.Test);

/** Outside tests, a base that is not known is as likely to be another program's. */
function send(w: Wiring, urls: readonly string[], request: Request): void {
  for (const url of urls) w.request({ ...request, url, isGuess: !isTest(w) && !/^\w+:/.test(url) });
}

const NEW_REQUEST = /^net\/http(\/httptest)?\.NewRequest(WithContext)?$/;

/** Sends the requests that a value was made as, and returns whether there are any. */
function sendMade(w: Wiring, value: Term | undefined, through?: Decl): boolean {
  const made = sourcesOf(w.cx, value)
    .flatMap((source) => (source.expr.kind === "item" ? sourcesOf(w.cx, beside(source, source.expr.whole)) : [source]))
    .filter(isCall)
    .filter(({ expr }) => isFrom(w.cx, expr.callee, NEW_REQUEST));
  for (const call of made) {
    const method = textOf(w.cx, argumentOf(call, -3));
    send(w, textsOf(w.cx, argumentOf(call, -2)), {
      method: method === "" ? "GET" : method,
      ...(through && { through }),
    });
  }
  return made.length > 0;
}

const CLIENT =
  /^net\/http(\.(Default)?Client|\/httptest\.\w+\.Client)?\.(Get|Head|Post|PostForm|Do)$|gofiber\/fiber.*\.Test$/;

/** A test often makes a request only to hand it to one function, so there it counts when a client or a router gets it. */
function sending(site: Site, w: Wiring): void {
  const { cx } = w;
  if (site.name === "ServeHTTP") {
    const { handler } = servedBy(w, receiverOf(site));
    if (!isTest(w) || (handler && handler.name !== "ServeHTTP")) return;
  } else if (!isFrom(cx, site.expr.callee, CLIENT)) return;
  if (/^(Get|Head|Post)/.test(site.name))
    send(w, textsOf(cx, argumentOf(site, 0)), { method: site.name.replace("Form", "") });
  else if (isTest(w) && !sendMade(w, argumentOf(site, site.name === "ServeHTTP" ? 1 : 0))) send(w, [HOLE], {});
}

function resty(site: Site, w: Wiring): void {
  let link: Term | undefined = site;
  while (link && isCall(link) && calledName(link) !== "R") link = sourcesOf(w.cx, receiverOf(link))[0];
  if (link && isCall(link) && !calleeOf(w.cx, link.expr))
    send(w, textsOf(w.cx, argumentOf(site, 0)).map(withBase), { method: site.name });
}

/** A client, or a wrapper, may put a base with a path of its own before the one that it is given. */
const withBase = (url: string): string => (/^\/\w/.test(url) ? HOLE + url : url);

const VERB = /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/;

const isUrl = (text: string): boolean => /^(\/(?!\/)|http:\/\/(localhost|127\.))/.test(text.replace(HOLE, ""));

function mayBeUrl(arg: Expr): boolean {
  if (arg.kind === "text") return arg.text.startsWith(HOLE) || isUrl(arg.text);
  if (arg.kind === "call") return /^(Sprintf|Join\w*)$/.test(E.nameOf(arg.callee)) || arg.args.some(mayBeUrl);
  return /url|uri|path|route|endpoint|target/i.test(arg.kind === "decl" ? arg.decl.name : E.nameOf(arg));
}

function mayWrap(cx: Linker, call: CallExpr): boolean {
  const fn = call.args.length > 0 ? calleeOf(cx, call) : undefined;
  const taken = fn?.id === undefined ? "" : signatureShape.of(fn).split("→")[0]!;
  // What takes a path and a handler's function registers that.
  if (taken.includes("HandlerFunc")) return false;
  return taken.includes("http.Request") || (taken.includes("string") && call.args.some(mayBeUrl));
}

/** A function of the project that is given a request or a path. It counts only if it turns out to send one. */
function wrapper(site: Site, w: Wiring): void {
  const { cx } = w;
  const through = calleeOf(cx, site.expr)!;
  const shapes = signatureShape.of(through).split(/[;→]/);
  const argsOf = (shape: RegExp): Term[] =>
    site.expr.args.flatMap((arg, i) => (shape.test(shapes[i] ?? "") ? [beside(site, arg)] : []));
  if (isTest(w) && argsOf(/http\.Request$/).some((arg) => sendMade(w, arg, through))) return;
  const texts = argsOf(/^string$/).map((arg) => textsOf(cx, arg));
  const named = /get|post|put|patch|delete/i.exec(site.name)?.[0];
  const method =
    texts.flat().find((text) => VERB.test(text)) ?? (site.name.length === named?.length ? named : undefined);
  send(w, texts.find((urls) => urls.every(isUrl))?.map(withBase) ?? [], { method, through });
}

export const http: Framework = {
  name: "net/http",
  signs: { imports: /^net\/http(\/httptest)?$/ },
  calls: [
    ...alsoAtCallers([/^Handle(Func)?$/, handle]),
    [/^NewRequest/, (site, w) => void (isTest(w) || sendMade(w, site))],
    [/^(Get|Head|Post|PostForm|Do|ServeHTTP|Test)$/, sending],
    [/./, wrapper, mayWrap],
  ],
};

export const restyClient: Framework = {
  name: "resty",
  signs: { imports: /^(github\.com\/go-resty\/resty|resty\.dev)(\/v\d+)?$/ },
  calls: [[/^(Get|Head|Post|Put|Patch|Delete|Options)$/, resty]],
};
