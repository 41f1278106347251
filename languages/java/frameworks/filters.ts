/** Filters and interceptors, as the middleware of Spring's routes. */
import { joinUrl } from "../../../schema/urls.ts";
import { evaluate, typeOf } from "../../evaluator/evaluate.ts";
import type { CallRule } from "../../evaluator/framework.ts";
import { selfOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import {
  argumentOf,
  beside,
  calledName,
  isCall,
  oneOrMany,
  receiverOf,
  valuesOf,
  type Term,
} from "../../evaluator/terms.ts";
import type { Maybe } from "../../evaluator/values.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";
import { HOLE, type Decl } from "../../facts/model.ts";
import { allMethods, annotationsOf, isA, itemsAt, ownLineage } from "./annotations.ts";
import { contextPath, routersOf, urlsOf } from "./application.ts";

const FILTER = /^(\w*Filter|GenericFilterBean|(Request|Response)BodyAdvice(Adapter)?)$/;
const INTERCEPTOR = /^((Async)?HandlerInterceptor(Adapter)?|WebRequestInterceptor)$/;
const HOOK =
  /^(doFilter(Internal)?|filter|shouldNotFilter|preHandle|postHandle|afterCompletion|attemptAuthentication|(un)?successfulAuthentication|beforeBodyWrite|(before|after)BodyRead)$/;
const FOUND_BY_SCAN =
  /^(org\.springframework\.[\w.]+\.(Component|Service|Configuration|(Rest)?ControllerAdvice)|(javax|jakarta)\.servlet\.annotation\.WebFilter)$/;

function hooksOf(cx: Linker, value: Maybe): Decl[] {
  const [type] = isA(cx, value, FILTER) || isA(cx, value, INTERCEPTOR) ? ownLineage(cx, value) : [];
  return type ? allMethods(cx, type).filter(({ name }) => HOOK.test(name)) : [];
}

/** A pattern counts up to its first wildcard. */
function install(w: Wiring, value: Maybe, patterns: readonly Term[] = []): void {
  const { cx, file } = w;
  const prefixes = urlsOf(cx, file, patterns).map((url) => url.replaceAll(HOLE, "{}").replace(/[^/]*\{.*/, ""));
  for (const hook of hooksOf(cx, value))
    for (const router of routersOf(cx, file))
      for (const prefix of prefixes) w.middleware(router, hook, prefix && joinUrl(contextPath(cx, file), prefix));
}

/** Spring Boot installs every bean that is a filter. An interceptor must be registered. */
export function filterBeans(decl: Decl, w: Wiring): void {
  const { cx } = w;
  const found = annotationsOf(cx, decl, decl.kind === "class" ? FOUND_BY_SCAN : /^org\.springframework\.[\w.]+\.Bean$/);
  if (found.length === 0) return;
  const types =
    decl.kind === "class"
      ? [selfOf(cx, decl)]
      : [typeOf(cx, decl), ...valuesOf(decl).map((value) => evaluate(cx, value))];
  const patterns = itemsAt(
    cx,
    found.find(({ name }) => name === "WebFilter"),
    "value",
    "urlPatterns",
  );
  for (const type of types) if (isA(cx, type, FILTER)) install(w, type, patterns);
}

function register(site: Site, w: Wiring): void {
  install(w, evaluate(w.cx, site.expr.args[0]));
}

/** The registration that this call narrows has been read by now, as one for all URLs. */
function narrow(site: Site, w: Wiring): void {
  let link = receiverOf(site);
  while (link && isCall(link) && calledName(link) !== "addInterceptor") link = receiverOf(link);
  const value = link && isCall(link) ? evaluate(w.cx, argumentOf(link, 0)?.expr) : undefined;
  for (const hook of hooksOf(w.cx, value)) w.withdrawMiddleware(hook);
  install(
    w,
    value,
    site.expr.args.flatMap((arg) => oneOrMany(w.cx, beside(site, arg))),
  );
}

export const filterRules: readonly CallRule[] = [
  [/^(addFilter(Before|After|At)?|setFilter|FilterRegistrationBean|add(WebRequest)?Interceptor)$/, register],
  [/^addPathPatterns$/, narrow],
];
