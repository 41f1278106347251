/**
 * Routes that a function of the project declares for its callers:
 *
 *     def expose(app, name, view): app.add_url_rule(f"/{name}", view_func=view)
 *     expose(app, "users", list_users)
 *
 * The inner call lacks its URL and its handler, and the outer one names no framework. So the outline keeps such inner
 * calls, and a rule reads them again at each outer call, with the parameters standing for its arguments.
 */
import { resolveCall } from "../../evaluator/calls.ts";
import type { CallRule } from "../../evaluator/framework.ts";
import { parameterFor } from "../../evaluator/overloads.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { beside, calledName, receiverOf, sourcesOf, termOf, textsOf, type Term } from "../../evaluator/terms.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";
import * as E from "../../facts/expr.ts";
import { Flag, HOLE, has, type CallExpr, type Decl, type Expr } from "../../facts/model.ts";
import { RELAYED } from "../vocabulary.ts";

const relayedBy = (cx: Linker, fn: Decl | undefined): CallExpr[] =>
  fn && !fn.file.isPrelude
    ? cx.index.members(fn, RELAYED).flatMap(({ values }) => values.filter((value) => value.kind === "call"))
    : [];

/** Whether a value is a parameter that nothing fills, a part of one, or a string with one in it. */
function isOpen(cx: Linker, term: Term, depth: number = 0): boolean {
  const parts = (source: Term): readonly Expr[] => {
    const { expr } = source;
    if (expr.kind === "text") return textsOf(cx, source)[0]!.includes(HOLE) ? expr.holes : [];
    if (expr.kind === "call") return calledName({ ...source, expr }) === "as_view" ? E.operandsOf(expr.callee) : [];
    return expr.kind === "element" ? [expr.collection] : [];
  };
  return sourcesOf(cx, term).some(
    (source) =>
      (source.expr.kind === "decl" && source.expr.decl.kind === "parameter") ||
      (depth < MOST_PARTS && parts(source).some((part) => isOpen(cx, beside(source, part), depth + 1))),
  );
}

const MOST_PARTS = 4;
const ESSENTIAL = /^(rule|path|view_func|endpoint|resource)$/;

const needsCaller = (cx: Linker, { args }: CallExpr): boolean =>
  args.some((arg) => (arg.kind !== "named" || ESSENTIAL.test(arg.name)) && isOpen(cx, termOf(arg)));

/** The rules for a call that adds a route, wherever its arguments come from. */
export function adding(names: RegExp, read: (site: Site, w: Wiring) => void): CallRule[] {
  const inner = (cx: Linker, call: CallExpr): CallExpr[] =>
    relayedBy(cx, resolveCall(cx, call)?.choice?.signature.decl).filter(
      (each) => names.test(E.nameOf(each.callee)) && needsCaller(cx, each),
    );
  function relay(site: Site, w: Wiring): void {
    const { decl: fn, params } = resolveCall(w.cx, site.expr)!.choice!.signature;
    const { args } = site.expr;
    const [bound, receiver] = [new Map(site.bound), receiverOf(site)];
    if (receiver && fn.kind === "method" && params.length < fn.params.length) bound.set(fn.params[0]!, receiver);
    const others = args.filter((arg, i) => {
      const parameter = parameterFor(params, args, i);
      if (parameter && !has(parameter, Flag.Rest)) bound.set(parameter, beside(site, arg));
      return !parameter && arg.kind === "named";
    });
    for (const { callee, args: own } of inner(w.cx, site.expr)) {
      const given = [...own.filter(({ kind }) => kind !== "spread"), ...others];
      const rest = fn.params.findIndex((each) => has(each, Flag.Rest)) - (fn.params.length - params.length);
      const spread = rest >= 0 && own.some(({ kind }) => kind === "spread") ? args.slice(rest) : [];
      const expr = E.bareCall(callee, [...given, ...spread.filter(({ kind }) => kind !== "named")], false);
      read({ ...site, expr, bound, name: E.nameOf(callee), decorated: undefined }, w);
    }
  }
  const isRelayed = ({ source, expr }: Site, cx: Linker): boolean =>
    relayedBy(cx, source).length > 0 && needsCaller(cx, expr);
  return [
    [names, (site, w) => isRelayed(site, w.cx) || read(site, w)],
    [/./, relay, (cx, call) => call.args.length > 1 && inner(cx, call).length > 0],
  ];
}
