/** Spring's functional routes, read from the outside in: `route().path("/a", b -> b.GET("/b", handler::show)).build()`. */
import { joinUrl } from "../../../schema/urls.ts";
import { lookUp, typeOf } from "../../evaluator/evaluate.ts";
import { symbolOf } from "../../evaluator/targets.ts";
import {
  beside,
  calledName,
  isCall,
  receiverOf,
  sourcesOf,
  termOf,
  valuesOf,
  type Term,
} from "../../evaluator/terms.ts";
import type { Code, Wiring } from "../../evaluator/wiring.ts";
import { has, type Decl } from "../../facts/model.ts";
import { METHOD_REFERENCE, opOf } from "../vocabulary.ts";
import { annotationsOf, isA } from "./annotations.ts";
import { contextPath, routerOf, urlsOf } from "./application.ts";

export const VERB = /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/;
const MOST_LINKS = 200;

export interface Condition {
  readonly method?: string;
  readonly url: string;
}

export const both = (outer: Condition, inner: Condition): Condition => ({
  ...outer,
  ...inner,
  url: joinUrl(outer.url, inner.url),
});

/** What a pattern, or a predicate such as `GET("/a").and(accept(JSON))`, asks of a request. */
export function conditionsOf(w: Wiring, term: Term | undefined): Condition[] {
  const conditions = sourcesOf(w.cx, term).flatMap((source): Condition[] => {
    if (source.expr.kind === "text") return urlsOf(w.cx, w.file, [source]).map((url) => ({ url }));
    if (!isCall(source)) return [];
    const [name, first] = [calledName(source), source.expr.args[0] && beside(source, source.expr.args[0])];
    if (VERB.test(name)) return conditionsOf(w, first).map((each) => ({ ...each, method: name }));
    if (name === "path") return conditionsOf(w, first);
    if (name !== "and" && name !== "or") return [];
    const [left, right] = [conditionsOf(w, receiverOf(source)), conditionsOf(w, first)];
    return name === "or" ? [...left, ...right] : left.flatMap((outer) => right.map((inner) => both(outer, inner)));
  });
  return conditions.length > 0 ? conditions : [{ url: "" }];
}

export function handlerOf(w: Wiring, term: Term): Code {
  const reference =
    term.expr.kind === "decl" && has(term.expr.decl, METHOD_REFERENCE) ? opOf(term.expr.decl.values[0]) : undefined;
  return reference?.name === "result" ? symbolOf(lookUp(w.cx, reference.method)) : term;
}

export function functionalRoutes(bean: Decl, w: Wiring): void {
  const { cx, file } = w;
  if (bean.kind !== "method" || annotationsOf(cx, bean, /\.Bean$/).length === 0) return;
  if (!isA(cx, typeOf(cx, bean), /^RouterFunction$/)) return;
  let links = MOST_LINKS;
  function read(term: Term | undefined, outer: Condition): void {
    for (const source of links-- > 0 ? sourcesOf(cx, term) : []) {
      const { expr } = source;
      if (expr.kind === "decl" && expr.decl.kind === "lambda")
        for (const value of expr.decl.values) read(beside(source, value), outer);
      if (!isCall(source)) continue;
      const [name, args] = [calledName(source), source.expr.args.map((arg) => beside(source, arg))];
      read(receiverOf(source), outer);
      if (/^(and|andOther|add)$/.test(name)) read(args[0], outer);
      for (const own of args.length > 0 ? conditionsOf(w, args.length > 1 ? args[0] : undefined) : []) {
        const inner = both(outer, VERB.test(name) ? { ...own, method: name } : own);
        if (/^(path|nest|andNest)$/.test(name)) read(args[1], inner);
        else if (VERB.test(name) || /^(route|andRoute)$/.test(name))
          w.route(routerOf(cx, file), {
            methods: [inner.method ?? "ANY"],
            url: inner.url,
            handler: handlerOf(w, args.at(-1)!),
          });
      }
    }
  }
  for (const value of valuesOf(bean)) read(termOf(value), { url: contextPath(cx, file) });
}
