/**
 * Which of Vapor's builders of routes a value is. One that a function takes, as a parameter or as `self`, is a router of
 * its own, which is mounted wherever the function is called.
 */
import { joinUrl } from "../../../schema/urls.ts";
import { resolveCall } from "../../evaluator/calls.ts";
import { evaluate, lookUp, typeOf } from "../../evaluator/evaluate.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { routerKey } from "../../evaluator/routers.ts";
import { symbolOf } from "../../evaluator/targets.ts";
import { beside, calledName, isCall, oneOrMany, receiverOf, sourcesOf, termOf } from "../../evaluator/terms.ts";
import { textsOf, valuesOf, writtenCallee, type Term } from "../../evaluator/terms.ts";
import { declOf, type Maybe } from "../../evaluator/values.ts";
import type { Router } from "../../evaluator/wiring.ts";
import * as E from "../../facts/expr.ts";
import {
  Flag,
  HOLE,
  enclosing,
  has,
  isTypeBody,
  type CallExpr,
  type Decl,
  type Expr,
  type Outline,
} from "../../facts/model.ts";
import { slotsFor } from "../link/arguments.ts";
import { moduleAt } from "../link/modules.ts";
import { argumentsOf, declaredBy, isOutside, nameOfType, ownerOf, unwrapped } from "../link/types.ts";
import { opOf, rootOf, valueIn, type Applied } from "../vocabulary.ts";

const appliedIn = ({ callee }: CallExpr): Applied => opOf(callee) as Applied;

export const isVapors = (type: Maybe, names: RegExp): boolean =>
  isOutside(unwrapped(type)) && names.test(nameOfType(unwrapped(type)));

const BUILDER = /^(RoutesBuilder|Routes)$/;

export const applicationOf = (cx: Linker, { path }: Outline): Router => ({
  key: `vapor ${moduleAt(cx, path)?.manifest.file.path ?? ""}`,
});

/** The function of the project that a call runs. */
export function ownCallee(cx: Linker, call: CallExpr): Decl | undefined {
  const decl = resolveCall(cx, call)?.choice?.signature.decl;
  return decl?.file.isPrelude ? undefined : decl;
}

/** The name in `.GET` or `HTTPMethod.GET`. */
export function caseName(expr: Expr | undefined): string {
  const op = opOf(expr);
  return op?.name === "seen" ? E.nameOf(op.callee) : "";
}

/** The arguments without a label, before any trailing closure. */
export const unlabelled = (call: Term<CallExpr>): Term[] =>
  call.expr.args
    .slice(0, call.expr.args.length - appliedIn(call.expr).trailing)
    .flatMap((arg) => (arg.kind === "named" ? [] : beside(call, arg)));

const WILDCARDS: Readonly<Record<string, string>> = { "*": "{}", anything: "{}", "**": "{*path}", catchall: "{*path}" };

function segmentOf(cx: Linker, component: Term): string {
  const [source] = sourcesOf(cx, component);
  const name = source && isCall(source) ? calledName(source) : caseName(component.expr);
  if (name === "anything" || name === "catchall") return WILDCARDS[name]!;
  const isCase = source && isCall(source) && /^(constant|parameter|init)$/.test(name) && source.expr.args.length === 1;
  const [text = HOLE, other] = textsOf(cx, isCase ? beside(source, source.expr.args[0]!) : component);
  if (other !== undefined) return HOLE;
  if (isCase && name === "parameter") return `{${text}}`;
  return /^\*\*?$/.test(text) ? WILDCARDS[text]! : text.replace(/^:(.+)/, "{$1}");
}

export const pathOf = (cx: Linker, components: readonly Term[]): string =>
  components.flatMap((each) => oneOrMany(cx, each)).reduce((url, each) => joinUrl(url, segmentOf(cx, each)), "");

/** `grouped` takes either the components of a path or middleware. */
function isOfPath(cx: Linker, term: Term): boolean {
  if (pathOf(cx, [term]) !== HOLE || /^pathComponents?$|^rawValue$/.test(caseName(term.expr))) return true;
  if (opOf(rootOf(term.expr))?.name === "implied") return true;
  const type = evaluate(cx, term.expr);
  return [type, argumentsOf(type)[0]].some((each) => isVapors(each, /^(String|PathComponent)$/));
}

/** The method by which a value of the project serves as middleware. */
export function middlewareIn(cx: Linker, { expr }: Term): Term[] {
  const type = evaluate(cx, expr);
  if (!type || !declOf(type) || isOutside(type)) return [];
  const [method] = ["respond", "authenticate"].flatMap((name) => declaredBy(cx, type, name));
  return [termOf(E.decl(method ?? declOf(type)!))];
}

/** For a function that is followed into: what its parameters are, and under the function itself, what `self` is. */
type Given = ReadonlyMap<Decl, readonly Router[]>;

const MOST_DEPTH = 24;
const MOST_STEPS = 400;

export class Builders {
  private steps = MOST_STEPS;

  constructor(
    private readonly cx: Linker,
    private readonly file: Outline,
  ) {}

  /** The builders that a call is made on. */
  under(call: Term<CallExpr>, given: Given = new Map(), depth: number = 0): readonly Router[] {
    const receiver = receiverOf(call);
    if (receiver) return this.of(receiver, given, depth);
    return writtenCallee(call.expr).kind === "name" ? this.ofSelf(appliedIn(call.expr).scope, given) : [];
  }

  /** Each parameter of a function of the project that takes a builder, or the function for `self`, with what a call gives it. */
  passed(call: Term<CallExpr>, fn: Decl, given: Given = new Map(), depth: number = 0): Given {
    const passed = new Map<Decl, readonly Router[]>();
    if (extendsBuilder(this.cx, fn)) passed.set(fn, this.under(call, given, depth));
    slotsFor(this.cx, fn, appliedIn(call.expr))?.forEach((slot, i) => {
      if (takesBuilder(this.cx, slot)) passed.set(slot, this.of(beside(call, call.expr.args[i]!), given, depth));
    });
    return passed;
  }

  private ofSelf(scope: Decl, given: Given): readonly Router[] {
    const member = enclosing(scope, ({ parent }) => parent !== undefined && isTypeBody(parent));
    if (!member) return [];
    if (extendsBuilder(this.cx, member)) return given.get(member) ?? [{ key: routerKey(this.cx, member) }];
    return isVapors(ownerOf(this.cx, member), /^Application$/) ? [applicationOf(this.cx, this.file)] : [];
  }

  private grouped(call: Term<CallExpr>, given: Given, depth: number): Router[] {
    const { cx } = this;
    const outer = this.under(call, given, depth);
    const args = outer.length > 0 ? unlabelled(call).flatMap((each) => oneOrMany(cx, each)) : [];
    const isPath = args.some((each) => isOfPath(cx, each));
    return outer.map(({ key, prefix = "", middleware = [] }) => ({
      key,
      prefix: isPath ? joinUrl(prefix, pathOf(cx, args)) : prefix,
      middleware: isPath ? middleware : [...middleware, ...args.flatMap((each) => middlewareIn(cx, each))],
    }));
  }

  private returned(call: Term<CallExpr>, fn: Decl, given: Given, depth: number): readonly Router[] {
    const bound = new Map(call.bound);
    const slots = slotsFor(this.cx, fn, appliedIn(call.expr)) ?? [];
    for (const slot of fn.params.filter((each) => has(each, Flag.Rest) || slots.includes(each))) {
      const args = call.expr.args.filter((_, i) => slots[i] === slot).map(valueIn);
      bound.set(slot, beside(call, args.length === 1 ? args[0]! : E.tuple(args)));
    }
    const passed = this.passed(call, fn, given, depth);
    const routers = valuesOf(fn).flatMap((expr) => this.of({ ...termOf(expr), bound }, passed, depth));
    return routers.length > 0 ? routers : [...passed.values()].flat();
  }

  private of(term: Term, given: Given, outer: number): readonly Router[] {
    const { cx } = this;
    const [expr, depth] = [valueIn(term.expr), outer + 1];
    if (depth > MOST_DEPTH || this.steps-- <= 0) return [];
    const inner = (next: Expr): readonly Router[] => this.of(beside(term, next), given, depth);
    const op = opOf(expr);
    if (op?.name === "self") return this.ofSelf(op.scope, given);
    if (op?.name === "unwrapped" || op?.name === "optional") return inner(op.value);
    if (op?.name === "either") return op.branches.flatMap(inner);
    const type = evaluate(cx, expr);
    if (isVapors(type, /^Application$/)) return [applicationOf(cx, this.file)];
    if (op?.name === "seen" && op.callee.kind === "member" && op.callee.name === "routes" && isOutside(type))
      return inner(op.callee.object);
    if (expr.kind === "call") {
      const [call, fn] = [beside(term, expr), ownCallee(cx, expr)];
      if (fn) return isVapors(type, BUILDER) ? this.returned(call, fn, given, depth) : [];
      return calledName(call) === "grouped" ? this.grouped(call, given, depth) : [];
    }
    const decl = expr.kind === "decl" ? expr.decl : symbolOf(lookUp(cx, expr));
    if (decl?.kind !== "parameter") return decl && mayHoldBuilder(type) ? valuesOf(decl).flatMap(inner) : [];
    const { context } = decl.parent!;
    const taker = context?.kind === "argument" ? beside(term, context.call) : undefined;
    if (taker && calledName(taker) === "group" && !ownCallee(cx, taker.expr)) return this.grouped(taker, given, depth);
    if (!takesBuilder(cx, decl)) return [];
    // A function of the project that hands a builder to a closure is taken to add no prefix.
    const handed = taker ? this.under(taker, given, depth) : [];
    return given.get(decl) ?? (handed.length > 0 ? handed : [{ key: routerKey(cx, decl) }]);
  }
}

const mayHoldBuilder = (type: Maybe): boolean => !type || isOutside(type);

export const takesBuilder = (cx: Linker, parameter: Decl): boolean => {
  const type = typeOf(cx, parameter);
  const bounds = declOf(type)?.kind === "type_parameter" ? declOf(type)!.bases : [];
  return isVapors(type, BUILDER) || bounds.some((bound) => BUILDER.test(E.nameOf(bound)));
};

export const extendsBuilder = (cx: Linker, member: Decl): boolean =>
  member.parent?.kind === "impl" && isVapors(ownerOf(cx, member), BUILDER);
