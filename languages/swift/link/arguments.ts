/** Matches the arguments of a call to the parameters of one function: first by labels, then by types. */
import { evaluate, typeOf } from "../../evaluator/evaluate.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { asStatic, declOf, isTyped, type Maybe, type Value } from "../../evaluator/values.ts";
import * as E from "../../facts/expr.ts";
import { Flag, NONE, Space, has, type Decl, type Expr } from "../../facts/model.ts";
import { INIT, KEY_PATH, TAKES_CLOSURE, needsContext, opOf, rootOf, valueIn, type Applied } from "../vocabulary.ts";
import { Cost, Matching } from "./matching.ts";
import { declaredMember, takesArguments } from "./members.ts";
import {
  declaredBy,
  envFor,
  isAbstract,
  isKnown,
  isOptional,
  isOutside,
  lineage,
  listedIn,
  nameOfType,
  partOf,
  unwrapped,
} from "./types.ts";

export const labelOf = (arg: Expr): string => (arg.kind === "named" ? arg.name : "");

/** A type may be another name for a function type, so only the linker can tell whether it takes a closure. */
const takesClosure = (cx: Linker, parameter: Decl): boolean =>
  has(parameter, TAKES_CLOSURE) || unwrapped(typeOf(cx, parameter))?.kind === "function";

/** The parameter that takes each argument; undefined if the labels do not fit. */
export function slotsFor(cx: Linker, { params }: Decl, { args, trailing, form }: Applied): Decl[] | undefined {
  const slots: Decl[] = [];
  const firstTrailing = args.length - trailing;
  const isNeeded = (parameter: Decl): boolean =>
    form === "reference" ||
    !(has(parameter, Flag.Optional | Flag.Rest) || (form === "wrapper" && parameter.name === "wrappedValue"));
  for (const [place, parameter] of params.entries()) {
    const at = slots.length;
    let takes = at < args.length && labelOf(args[at]!) === parameter.name;
    if (trailing > 0 && at === firstTrailing) {
      // The first trailing closure has no label. It passes over what has a default, if a later parameter needs it.
      const labels = args.slice(at + 1).map(labelOf);
      const isWantedLater = params.slice(place + 1).some((later) => isNeeded(later) && !labels.includes(later.name));
      takes = isNeeded(parameter) || (takesClosure(cx, parameter) && !isWantedLater);
    }
    if (!takes && isNeeded(parameter)) return undefined;
    if (takes) slots.push(parameter);
    while (takes && has(parameter, Flag.Rest) && slots.length < firstTrailing && labelOf(args[slots.length]!) === "")
      slots.push(parameter);
  }
  return slots.length === args.length ? slots : undefined;
}

const LITERALS = new Map([
  ["Int", "ExpressibleByIntegerLiteral"],
  ["Double", "ExpressibleByFloatLiteral"],
  ["Bool", "ExpressibleByBooleanLiteral"],
  ["String", "ExpressibleByUnicodeScalarLiteral"],
  ["nil", "ExpressibleByNilLiteral"],
  ["array", "ExpressibleByArrayLiteral"],
  ["dictionary", "ExpressibleByDictionaryLiteral"],
]);

/** The kind of literal that an argument is. Its type is whichever the parameter has, if that can be written so. */
export function literalKind(arg: Expr): string | undefined {
  const expr = E.plain(valueIn(arg));
  const name = expr.kind === "instance" && expr.type.kind === "builtin" ? expr.type.name : opOf(expr)?.name;
  return name !== undefined && LITERALS.has(name) ? name : undefined;
}

const MOST_ITEMS = 4;

function literalCost(m: Matching, written: Maybe, expr: Expr, kind: string): number {
  const { cx } = m;
  const at = m.variableAt(written);
  const pattern = at >= 0 ? m.learned[at] : written;
  if (isOptional(pattern)) return kind === "nil" ? 0 : Cost.ToOptional + literalCost(m, unwrapped(pattern), expr, kind);
  const op = opOf(expr);
  if (!isKnown(pattern) || !lineage(cx, pattern, m.scope).some((each) => nameOfType(each) === LITERALS.get(kind))) {
    if (kind === "nil") return isTyped(pattern) && at < 0 ? Cost.Never : m.doubt();
    // Any type from outside may have literals.
    if (pattern?.kind === "external") return m.doubt(Cost.Literal);
    if (needsContext(expr))
      return at >= 0 || !isTyped(pattern) || nameOfType(pattern) === "Any" || pattern.decl.kind === "interface"
        ? m.doubt()
        : Cost.Never;
    return m.pass(written, evaluate(cx, expr));
  }
  const cost = nameOfType(pattern).toLowerCase() === kind.toLowerCase() ? 0 : Cost.Literal;
  const worst = (type: Maybe, items: readonly Expr[]): number =>
    Math.max(0, ...items.slice(0, MOST_ITEMS).map((item) => argumentCost(m, type, item)));
  if (op?.name !== "array" && op?.name !== "dictionary") return cost;
  const each = listedIn(cx, pattern, op.name, m.scope);
  if (op.name === "array") return cost + worst(each, op.items);
  const [key, item] = each?.kind === "tuple" ? each.items : NONE;
  return cost + worst(key, op.keys) + worst(item, op.items);
}

/** A closure is judged by its head alone, since the types in its body depend on the choice. */
function closureCost(m: Matching, pattern: Maybe, closure: Decl): number {
  const { cx } = m;
  if (isOptional(pattern)) return Cost.ToOptional + closureCost(m, unwrapped(pattern), closure);
  if (has(closure, KEY_PATH) && nameOfType(pattern).endsWith("KeyPath")) return m.doubt();
  if (pattern?.kind !== "function") {
    if (pattern?.kind === "external") return m.doubt(Cost.Unwrapping);
    const isOpen =
      !pattern || nameOfType(pattern) === "Any" || (m.variableAt(pattern) >= 0 && declOf(pattern)!.bases.length === 0);
    return isOpen ? m.doubt(Cost.ToAny) : Cost.Never;
  }
  const model = pattern.decls[0]!;
  if (model.params.length !== closure.params.length) {
    const whole = model.params.length === 1 && closure.params.length > 1 ? partOf(cx, pattern, model.params[0]) : null;
    if (whole?.kind === "tuple") return whole.items.length === closure.params.length ? m.doubt() : Cost.Never;
    const mayBeTuple = whole !== null && (!isKnown(whole) || m.variableAt(whole) >= 0);
    if (mayBeTuple) return m.doubt(Cost.Unlikely);
    // One parameter may take several as a tuple.
    return closure.params.length === 1 && model.params.length > 1 ? m.doubt(Cost.Unwrapping) : Cost.Never;
  }
  if (has(closure, Flag.Async) && !has(model, Flag.Async) && !model.file.isPrelude) return Cost.Never;
  const parts = [...closure.params, closure];
  const costs = [...model.params, model].map((part, i) =>
    parts[i]!.type ? m.pass(partOf(cx, pattern, part), typeOf(cx, parts[i]!)) : m.doubt(),
  );
  return costs.reduce(
    (a, b) => a + b,
    has(closure, KEY_PATH) || has(closure, Flag.Async) !== has(model, Flag.Async) ? Cost.Literal : 0,
  );
}

/** How `.member` starts, however the chain goes on: the name after its dot, and the call of that. */
interface Implied {
  readonly name: string;
  readonly call?: Applied;
}

function impliedIn(expr: Expr): Implied {
  const op = opOf(expr);
  if (expr.kind === "member")
    return opOf(expr.object)?.name === "implied" ? { name: expr.name } : impliedIn(expr.object);
  if (expr.kind === "call") return impliedIn(expr.callee);
  if (op?.name === "applied" && op.callee.kind === "member" && opOf(op.callee.object)?.name === "implied")
    return { name: op.callee.name, call: op };
  return op && "callee" in op ? impliedIn(op.callee) : op && "value" in op ? impliedIn(op.value) : { name: "" };
}

/** Each level multiplies the overloads that are tried. */
const MOST_NESTING = 2;

/** Whether a type of the project has a function or an initialiser for `.name(…)`. True where that cannot be told. */
function mayTake(m: Matching, type: Value, name: string, call: Applied): boolean {
  const { cx } = m;
  const types = lineage(cx, type, m.scope);
  const namesakes = types.flatMap((each) => declaredBy(cx, each, name));
  const isOpen = isAbstract(type) || isOutside(type) || (name === INIT && declOf(type)?.kind === "class");
  if (isOpen || types.some(({ kind }) => kind === "external") || !namesakes.some(takesArguments)) return true;
  return namesakes.some((decl) => {
    const slots = slotsFor(cx, decl, call);
    if (!slots || m.nesting >= MOST_NESTING) return slots !== undefined;
    const env = envFor(cx, decl, type, m.scope);
    const inner = new Matching(cx, m.scope, [...decl.typeParams, ...m.variables], m.nesting + 1);
    return slots.every((slot, i) => argumentCost(inner, partOf(cx, { env }, slot), call.args[i]!) < Cost.Unwrapping);
  });
}

/** `.member` fits a type that has such a member. */
function impliedCost(m: Matching, written: Maybe, implied: Implied): number {
  const { name, call } = implied;
  const pattern = m.learned[m.variableAt(written)] ?? written;
  if (!isKnown(pattern) || (m.variableAt(pattern) >= 0 && declOf(pattern)!.bases.length === 0)) return m.doubt();
  if (call?.form === "call" && isTyped(pattern) && !mayTake(m, pattern, name, call)) return m.doubt(Cost.Unwrapping);
  const member =
    name === INIT ? undefined : declaredMember(m.cx, asStatic(pattern)!, name, Space.Value | Space.Type, m.scope);
  if (member?.decls.some((decl) => has(decl, Flag.Static) || decl.spaces & Space.Type)) return 0;
  if (isOptional(pattern)) return Cost.ToOptional + impliedCost(m, unwrapped(pattern), implied);
  if (pattern.kind === "function" || pattern.kind === "tuple") return Cost.Never;
  if (name === INIT || pattern.kind === "external") return m.doubt(name === INIT ? 0 : Cost.Literal);
  return lineage(m.cx, pattern).some(isOutside) ? m.doubt(Cost.Unwrapping) : Cost.Never;
}

export function argumentCost(m: Matching, pattern: Maybe, arg: Expr): number {
  const expr = valueIn(arg);
  const kind = literalKind(expr);
  if (kind) return literalCost(m, pattern, expr, kind);
  if (expr.kind === "decl" && expr.decl.kind === "lambda") return closureCost(m, pattern, expr.decl);
  if (!needsContext(expr)) return m.pass(pattern, evaluate(m.cx, expr));
  const op = opOf(expr);
  if (op?.name === "either") return argumentCost(m, pattern, op.branches[0]!);
  return opOf(rootOf(expr))?.name === "implied" ? impliedCost(m, pattern, impliedIn(expr)) : m.doubt();
}
