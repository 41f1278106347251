/** What the rules of Python's frameworks share: where a name comes from, and what a decorator is applied to. */
import type { CallRule } from "../../evaluator/framework.ts";
import { evaluate, lookUp } from "../../evaluator/evaluate.ts";
import { memberOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { symbolOf } from "../../evaluator/targets.ts";
import { argumentOf, itemsOf, outsideNames, sourcesOf, termOf, textOf, type Term } from "../../evaluator/terms.ts";
import { instanceOf } from "../../evaluator/values.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";
import * as E from "../../facts/expr.ts";
import { Space, type CallExpr, type Decl, type Expr } from "../../facts/model.ts";

/** Like `outsideNames`, but it goes on through attributes that have no known type, as in `flask.Flask.cli.command`. */
export function originsOf(cx: Linker, expr: Expr): string[] {
  const names = outsideNames(cx, evaluate(cx, expr));
  if (names.length > 0 || expr.kind !== "member" || symbolOf(lookUp(cx, expr))) return names;
  return originsOf(cx, expr.object).map((name) => `${name}.${expr.name}`);
}

export const comesFrom = (cx: Linker, expr: Expr, names: RegExp): boolean =>
  originsOf(cx, expr).some((name) => names.test(name));

/** The decorators of a declaration, each as a call, even if it is written without arguments. */
export const decoratorCalls = ({ decorators }: Decl): Term<CallExpr>[] =>
  decorators.map((expr) => termOf(expr.kind === "call" ? expr : E.bareCall(expr, [], false)));

export const decoratorFrom = (cx: Linker, decl: Decl, names: RegExp): Term<CallExpr> | undefined =>
  decoratorCalls(decl).find(({ expr }) => comesFrom(cx, expr.callee, names));

/** The rules for a decorator that takes arguments, whether it is written `@app.get("/")` or `app.get("/")(show)`. */
export function decorating(names: RegExp, read: (site: Site, code: Term, w: Wiring) => void): CallRule[] {
  const applied = (site: Site, w: Wiring): void => {
    const [{ callee }, code] = [site.expr, argumentOf(site, 0)];
    const name = callee.kind === "call" ? E.nameOf(callee.callee) : "";
    if (callee.kind === "call" && code && names.test(name)) read({ ...site, expr: callee, name }, code, w);
  };
  return [
    [names, (site, w) => site.decorated && read(site, termOf(E.decl(site.decorated)), w)],
    [/^\(\)$/, applied],
  ];
}

/** What `@app.before_request` or `app.before_request(check)` registers. */
export const registered = (site: Site, position: number = 0, name?: string): Term | undefined =>
  site.decorated ? termOf(E.decl(site.decorated)) : argumentOf(site, position, name);

export const keyword = (call: Term<CallExpr>, name: string): Term | undefined => argumentOf(call, undefined, name);

/** The strings of a list, as far as they are known. */
export const textsIn = (cx: Linker, list: Term | undefined): string[] =>
  itemsOf(cx, list).flatMap((item) => textOf(cx, item) ?? []);

/** The class that a value is, if it is one of the project. */
export const classAt = (cx: Linker, term: Term | undefined): Decl | undefined =>
  sourcesOf(cx, term).flatMap(({ expr }) => (expr.kind === "decl" && expr.decl.kind === "class" ? [expr.decl] : []))[0];

/** A member that a class of the project has or inherits. */
export function memberIn(cx: Linker, type: Decl, name: string): Decl | undefined {
  const member = symbolOf(memberOf(cx, instanceOf(type), name, Space.Value));
  return member?.file.isPrelude ? undefined : member;
}

export const attributeIn = (cx: Linker, type: Decl, name: string): Term | undefined =>
  memberIn(cx, type, name) && termOf(E.member(E.decl(type), name, Space.Value));
