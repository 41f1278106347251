/** Follows routers to where they are passed, stored or wrapped. It serves all of Go's libraries at once. */
import { evaluate } from "../../evaluator/evaluate.ts";
import type { Framework } from "../../evaluator/framework.ts";
import { selfOf } from "../../evaluator/members.ts";
import { routerKey } from "../../evaluator/routers.ts";
import { beside, isCall, isFrom, receiverOf, sourcesOf, termOf, type Term } from "../../evaluator/terms.ts";
import { declOf } from "../../evaluator/values.ts";
import type { Router, Site, Wiring } from "../../evaluator/wiring.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, has, type Decl, type Expr } from "../../facts/model.ts";
import { implementations } from "../link/interfaces.ts";
import { signatureShape } from "../vocabulary.ts";
import { servedBy, wrapsHandlers } from "./handlers.ts";
import { ANY_ROUTER, calleeOf, declaredRouter, handlerVariable, isEchoInterface, routersOf } from "./routers.ts";

const MAY_TAKE_ROUTER = /(\.(\w*Mux|\w*Route\w+|Engine|Echo|Group|App|Handler)|Router)\b.*→/;

/** A variable is the router that it is given. A group gets a key for that, or all else that is put there would lie in it. */
function place(w: Wiring, variable: Router, given: Router): void {
  if (given.prefix === undefined) return w.share(given, variable);
  const group = { key: `${given.key} ${given.prefix} ${variable.key}` };
  w.mount(given, group);
  w.share(group, variable);
}

/** A parameter of a router's type lies in what it is given. One that is any handler has what it is given in it. */
function passing(site: Site, w: Wiring): void {
  const { cx } = w;
  const fn = calleeOf(cx, site.expr)!;
  if (has(w.file.root, Flag.Test)) return;
  for (const [i, parameter] of fn.params.slice(0, site.expr.args.length).entries()) {
    const [given, key] = [beside(site, site.expr.args[i]!), routerKey(cx, parameter)];
    if (isFrom(cx, parameter.type, ANY_ROUTER) || isEchoInterface(cx, declOf(evaluate(cx, parameter.type)))) {
      const inner = declaredRouter(cx, ANY_ROUTER, E.decl(parameter));
      for (const router of routersOf(w, ANY_ROUTER, given)) for (const each of inner) place(w, each, router);
    } else if (isFrom(cx, parameter.type, /^net\/http\.Handler$/)) {
      const maker = site.expr.callee.kind === "call" ? calleeOf(cx, site.expr.callee) : fn;
      for (const router of servedBy(w, given).routers) {
        w.mount({ key, isGuess: true }, router);
        if (wrapsHandlers(fn) && maker?.id !== undefined) w.middleware(router, maker);
      }
    }
  }
}

/** A router that is made here is mounted wherever its new home is. Any other lends that home its own place. */
function stored(w: Wiring, target: Expr, value: Term): void {
  for (const home of handlerVariable(w.cx, target))
    for (const router of servedBy(w, value).routers) w.mount(home, router);
  for (const home of declaredRouter(w.cx, ANY_ROUTER, target))
    for (const router of routersOf(w, ANY_ROUTER, value)) {
      if (!router.prefix && sourcesOf(w.cx, value).every(isCall)) w.mount(home, router);
      else place(w, home, router);
    }
}

function constructed(site: Site, w: Wiring): void {
  for (const arg of site.expr.args)
    if (arg.kind === "named")
      stored(w, E.member(E.instance(site.expr.callee), arg.name, Space.Value), beside(site, arg.value));
}

/** A handler that calls a router's `ServeHTTP` has that router's routes, wherever it is mounted. */
function handingOn(site: Site, w: Wiring): void {
  for (const router of site.source ? routersOf(w, ANY_ROUTER, receiverOf(site)) : [])
    w.mount({ key: routerKey(w.cx, site.source!), isGuess: true }, router);
}

/** What is passed to the method of an interface reaches each implementation. */
function implementing(method: Decl, w: Wiring): void {
  const { cx } = w;
  if (method.parent?.kind !== "impl" || !MAY_TAKE_ROUTER.test(signatureShape.of(method))) return;
  const position = method.params.findIndex(({ type }) => isFrom(cx, type, ANY_ROUTER));
  const type = position < 0 ? undefined : declOf(selfOf(cx, method.parent));
  for (const { source, target } of type ? implementations(cx, type) : [])
    if (source === method)
      w.mount({ key: routerKey(cx, target.params[position]!) }, { key: routerKey(cx, method.params[position]!) });
}

export const passingRouters: Framework = {
  name: "routers",
  signs: {
    imports:
      /^github\.com\/(gin-gonic\/gin|go-chi\/chi|labstack\/echo|gorilla\/mux|gofiber\/fiber|julienschmidt\/httprouter)/,
    calls: /^(NewServeMux|ServeMux|HandleFunc)$/,
  },
  calls: [
    [
      /./,
      passing,
      (cx, call) => {
        const fn = call.args.length > 0 ? calleeOf(cx, call) : undefined;
        return fn !== undefined && MAY_TAKE_ROUTER.test(signatureShape.of(fn));
      },
    ],
    [/./, constructed, (cx, call) => call.isConstruction && declOf(evaluate(cx, call)) !== undefined],
    [/^ServeHTTP$/, handingOn],
  ],
  definition: implementing,
  file(w) {
    for (const { target, value } of w.stores) stored(w, target, termOf(value));
  },
};
