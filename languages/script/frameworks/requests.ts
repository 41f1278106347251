/** How scripts spell a request, whichever client sends it. */
import * as E from "../../facts/expr.ts";
import { HOLE, type Expr } from "../../facts/model.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { calledName, isCall, sourcesOf, textsOf, type Term } from "../../evaluator/terms.ts";
import type { Request, Wiring } from "../../evaluator/wiring.ts";
import { ANY_BASE, GIVEN_URL, joinUrl, withoutSecrets } from "../../../schema/urls.ts";
import { propertyOf, stringsOf, writtenName } from "./written.ts";

export const METHOD = /^(get|post|put|patch|delete|head|options)$/i;

export const NAME_OF_URL = /^(?!base)(\w*(url|uri|path|endpoint)|pathname|route|resource|input|href|api)$/i;

export function methodsOf(cx: Linker, term: Term | undefined): string[] {
  const methods = stringsOf(cx, term).filter((text) => METHOD.test(text));
  return methods.length > 0 ? methods : ["ANY"];
}

/** The methods that options may give. If all of them is written out and names none, that is `GET`. */
export function methodIn(cx: Linker, options: Term | undefined): string[] {
  const method = propertyOf(cx, options, "method");
  if (method) return methodsOf(cx, method);
  const isWhole = ({ expr }: Term): boolean =>
    expr.kind === "decl" && expr.decl.kind === "object" && expr.decl.values.length === 0;
  const given = options?.expr.kind === "decl" ? options.expr.decl : undefined;
  return given?.kind !== "parameter" && sourcesOf(cx, options).every(isWhole) ? ["GET"] : ["ANY"];
}

/** Whether a value is a `new Request(url)`, which counts where it is made. */
export const isBuilt = (cx: Linker, term: Term | undefined): boolean =>
  sourcesOf(cx, term).some((source) => isCall(source) && calledName(source) === "Request");

const MOST_PARTS = 60;

/** The names on the way from a value back to a parameter; none if it comes from no parameter. */
function namesGiven(value: Expr): string[] {
  const parts = new Set([value]);
  for (const part of parts) {
    const isLocal = part.kind === "decl" && part.decl.id === undefined && part.decl.kind !== "parameter";
    for (const next of parts.size > MOST_PARTS ? [] : isLocal ? part.decl.values : E.operandsOf(part)) parts.add(next);
  }
  const isGiven = [...parts].some((part) => part.kind === "decl" && part.decl.kind === "parameter");
  return isGiven ? [...parts].map(writtenName) : [];
}

function underBase(base: string, url: string): string {
  const hasOwn = /^(\w+:)?\/\//.test(url) || (url.startsWith(HOLE) && (base === ANY_BASE || base === HOLE));
  return hasOwn ? url : joinUrl(base, url);
}

/**
 * A request for each URL that a value may be. One that ends in a part that is not known is of two kinds. In
 * `fetch(BASE + path)` that part is the URL which the function was given, and its callers are the ones that ask. In
 * `fetch("/users/" + id)` it is a mere value.
 */
export function send(w: Wiring, bases: string[], url: Term | undefined, methods: string[], rest: Request = {}): void {
  for (const text of textsOf(w.cx, url).map(withoutSecrets)) {
    // `new URL("./font.ttf", import.meta.url)` is a file beside the code.
    if (text.startsWith(`${HOLE}.`) || /^(data|blob|file):/.test(text)) continue;
    const names = text.endsWith(HOLE) ? namesGiven(url!.expr) : [];
    const isBare = names.length > 0 && text.replaceAll(HOLE, "") === "";
    const end = isBare || names.some((name) => NAME_OF_URL.test(name)) ? GIVEN_URL : "{value}";
    for (const whole of bases.map((base) => underBase(base, text)))
      for (const method of methods)
        w.request({ method, url: text.endsWith(HOLE) ? whole.slice(0, -1) + end : whole, ...rest });
  }
}
