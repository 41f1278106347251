/** How Python's web frameworks hand a URL to a function, or to the methods of a class. */
import type { Linker } from "../../evaluator/policy.ts";
import { textsOf, type Term } from "../../evaluator/terms.ts";
import type { Code, Route, Router, Wiring } from "../../evaluator/wiring.ts";
import { HOLE, isFunction, type Decl } from "../../facts/model.ts";
import { memberIn, textsIn } from "./origins.ts";

export const VERBS = ["get", "post", "put", "patch", "delete", "head", "options", "trace"];

/** The methods in a list: `GET` if there is no list, and any if it is not written out. */
export function methodsIn(cx: Linker, list: Term | undefined): string[] {
  const listed = textsIn(cx, list).map((method) => method.toUpperCase());
  return listed.length > 0 ? listed : list ? ["ANY"] : ["GET"];
}

/** The methods of a class that are named after a verb, and that a list of methods does not leave out. */
export function verbsOf(cx: Linker, view: Decl, list?: Term): Pick<Route, "methods" | "handler">[] {
  const allowed = textsIn(cx, list).map((method) => method.toLowerCase());
  return VERBS.flatMap((verb) => {
    const handler = allowed.length === 0 || allowed.includes(verb) ? memberIn(cx, view, verb) : undefined;
    return handler && isFunction(handler) ? [{ methods: [verb], handler }] : [];
  });
}

/** What takes in a router that is known to be one is a router too, even if nothing is seen to be passed for it. */
export const around = (outer: Router, inner: Router): Router => (inner.isGuess ? outer : { ...outer, isGuess: false });

/** Code that runs for all routes of a router, also for those that it was given in the function that made it. */
export function wrap(w: Wiring, { key, earlier = [], isGuess = false }: Router, code: Code): void {
  for (const each of [key, ...earlier]) w.middleware({ key: each, isGuess }, code);
}

/** A route for each URL that `written` may be. If nothing of that is known, the handler is only an entry point. */
export function serve(
  w: Wiring,
  router: Router,
  written: Term | undefined,
  spelled: (url: string) => string,
  route: Omit<Route, "url">,
): void {
  for (const url of textsOf(w.cx, written)) {
    if (url !== HOLE) w.route(router, { ...route, url: spelled(url) });
    else if (!router.isGuess) w.entry(route.handler, "handles a URL that is not known");
  }
}
