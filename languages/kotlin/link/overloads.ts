/**
 * Chooses among the candidates of one level.
 *
 * A candidate that may take the arguments stays in. One beats another if each of its parameters is at least as specific,
 * and where it is more specific, the argument is known to fit. So `f(String)` beats `f(Any)` for a string, while for an
 * argument of unknown type neither beats the other, and the call has no target.
 */
import { isStandard, standardInstance } from "../../common/standard.ts";
import { bestOf } from "../../common/ranking.ts";
import { isContextual } from "../../evaluator/calls.ts";
import { lookUp, typeOf } from "../../evaluator/evaluate.ts";
import { sharedFolders } from "../../evaluator/foreign.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { declOf, firstDecl, isTypeParameter, substitute, type Env, type Maybe } from "../../evaluator/values.ts";
import * as E from "../../facts/expr.ts";
import { Flag, NONE, has, isClassLike, type Decl, type Expr } from "../../facts/model.ts";
import { isPrimitive, unboxed } from "../../java/link/overloads.ts";
import { platformRank } from "../../java/link/source-sets.ts";
import { ACTUAL, NULLABLE, OVERRIDE, SAFE_CAST, TRAILING, VARIANT, opOf, receiverParameter } from "../vocabulary.ts";
import { fixedBy } from "./fixed-types.ts";
import { replacedBy } from "./relations.ts";
import { Fit, asList, fit, isTop, seenFrom, typeOfValue, type Fitting } from "./types.ts";

/** A function, constructor or property that a name may mean. */
export interface Candidate {
  /** A class stands for a constructor that is not declared. */
  readonly decl: Decl;
  /** The type arguments of the class that it is a member of. */
  readonly env?: Env | undefined;
  /** What it is called on. */
  readonly receiver?: Maybe;
  /** The variable that holds it. */
  readonly holder?: Decl | undefined;
}

export interface Use {
  readonly cx: Linker;
  readonly scope: Decl;
  /** None for a property or a reference. */
  readonly args: readonly Expr[] | undefined;
  readonly types: readonly Expr[];
  readonly receiver: Expr | undefined;
}

export const valueParameters = (fn: Decl): readonly Decl[] => (receiverParameter(fn) ? fn.params.slice(1) : fn.params);

export const freeParameters = (fn: Decl): readonly Decl[] =>
  fn.kind === "constructor" ? [...fn.parent!.typeParams, ...fn.typeParams] : fn.typeParams;

/** The parameter for each argument, unless one has none. */
export function parametersFor(fn: Decl, args: readonly Expr[]): Decl[] | undefined {
  const params = valueParameters(fn);
  let next = 0;
  const taken = args.map((arg) => {
    if (arg.kind === "decl" && has(arg.decl, TRAILING)) return next < params.length ? params.at(-1) : undefined;
    const at = arg.kind === "named" ? params.findIndex(({ name }) => name === arg.name) : next;
    if (at === next && params[at] && (arg.kind === "named" || !has(params[at], Flag.Rest))) next++;
    return params[at];
  });
  return taken.every((each) => each !== undefined) ? taken : undefined;
}

/** An override has the defaults of what it overrides, and an `actual` function those of its `expect`. */
function isOptional(cx: Linker, fn: Decl, at: number, depth: number = 0): boolean {
  if (fn.params[at] && has(fn.params[at], Flag.Optional | Flag.Rest)) return true;
  const above = depth < 8 && has(fn, OVERRIDE | ACTUAL) ? replacedBy(cx, fn) : NONE;
  return above.some((each) => isOptional(cx, each, at, depth + 1));
}

const isNull = (expr: Expr): boolean => expr.kind === "instance" && E.nameOf(expr.type) === "null";

function mayBeNull(cx: Linker, expr: Expr | undefined, depth: number = 0): boolean {
  if (!expr || depth > 4) return false;
  if (expr.kind === "instance") return isNull(expr) || expr.flags === SAFE_CAST;
  if (expr.kind === "named" || expr.kind === "call")
    return mayBeNull(cx, expr.kind === "call" ? expr.callee : expr.value, depth);
  const op = opOf(expr);
  if (op?.name === "either") return op.branches.some((branch) => mayBeNull(cx, branch, depth + 1));
  if (op && (op.name !== "access" || op.how === "safe")) return op.name === "access";
  const decl = firstDecl(lookUp(cx, expr));
  if (!decl || decl.kind === "lambda") return false;
  return has(decl, NULLABLE) || (decl.kind === "local" && !decl.type && mayBeNull(cx, decl.values[0], depth + 1));
}

/** A parameter, with the argument that it takes. */
interface Slot {
  readonly parameter: Decl;
  readonly arg: Expr | undefined;
  readonly type: Maybe;
  readonly fit: number;
}

export interface Match {
  readonly candidate: Candidate;
  /** The receiver's comes first. */
  readonly slots: readonly Slot[];
  readonly receiverFit: number;
}

function takesNull(cx: Linker, { parameter, type }: Slot): boolean {
  if (parameter.file.language !== "kotlin") return !isPrimitive(type);
  return has(parameter, NULLABLE) || isTypeParameter(typeOf(cx, parameter)) || parameter.file.isPrelude;
}

const isIntegerLiteral = (arg: Expr): boolean =>
  arg.kind === "named"
    ? isIntegerLiteral(arg.value)
    : arg.kind === "instance" && arg.type.kind === "builtin" && arg.type.name === "Int";

const fittingOf = (f: Fitting, parameter: Decl): Fitting => ({
  ...f,
  isUnprojected: parameter.file.language === "kotlin" && !has(parameter, VARIANT),
});

function argumentFit(f: Fitting, arg: Expr, parameter: Decl, type: Maybe): number {
  if (arg.kind === "spread" && !has(parameter, Flag.Rest)) return Fit.No;
  if (isIntegerLiteral(arg) && /^(long|short|byte)$/.test(unboxed(type) ?? "")) return Fit.Yes;
  const isWhole = arg.kind === "spread" || (arg.kind === "named" && has(parameter, Flag.Rest));
  const given = typeOfValue(f.cx, arg.kind === "spread" ? arg.value : arg);
  const actual = isWhole ? (given?.kind === "external" ? given.args[0] : undefined) : given;
  const found = fit(
    fittingOf(f, parameter),
    parameter.file.isPrelude && isStandard(type, "Iterable") ? asList(f.cx, actual) : actual,
    type,
  );
  // Arithmetic on literals, such as `8 * 1024`, is a literal too.
  const mayBeLiteral = found === Fit.No && unboxed(actual) === "int" && unboxed(type) === "long" && isArithmetic(arg);
  return mayBeLiteral ? Fit.Yes : found;
}

function isArithmetic(arg: Expr): boolean {
  if (arg.kind === "named") return isArithmetic(arg.value);
  const op = opOf(arg.kind === "call" ? arg.callee : arg);
  if (op?.name === "either") return op.branches.every(isArithmetic);
  if (op?.name !== "access" || op.callee.kind !== "member") return isIntegerLiteral(arg);
  return op.how === "operator" && [op.callee.object, ...op.args!].every(isArithmetic);
}

export function match({ cx, scope, args, types, receiver }: Use, candidate: Candidate): Match | undefined {
  const { decl, env, holder } = candidate;
  const f: Fitting = { cx, scope, free: freeParameters(decl) };
  if (isClassLike(decl) || holder) return { candidate, slots: NONE, receiverFit: Fit.Yes };
  if (types.length > 0 && types.length !== f.free.length && !decl.file.isPrelude) return undefined;
  const taken = args ? parametersFor(decl, args) : NONE;
  const isMissing = (each: Decl, at: number): boolean =>
    !has(each, Flag.Receiver) && !(taken as Decl[]).includes(each) && !isOptional(cx, decl, at);
  if (!taken || (args && decl.params.some(isMissing))) return undefined;
  const typeOfParameter = (each: Decl): Maybe => {
    const type = substitute(typeOf(cx, each), env);
    return isTypeParameter(type) ? type : seenFrom(cx, type, scope);
  };
  const slots: Slot[] = [];
  const own = receiverParameter(decl);
  if (own) {
    const type = typeOfParameter(own);
    const actual =
      decl.file.isPrelude && declOf(type)?.kind === "interface" ? asList(cx, candidate.receiver) : candidate.receiver;
    slots.push({ parameter: own, arg: receiver, type, fit: fit(fittingOf(f, own), actual, type) });
    if (slots[0]!.fit === Fit.No) return undefined;
  }
  for (const [i, parameter] of taken.entries()) {
    const [arg, type] = [args![i]!, typeOfParameter(parameter)];
    const slot = { parameter, arg, type, fit: argumentFit(f, arg, parameter, type) };
    if (slot.fit === Fit.No || (isNull(arg) && !takesNull(cx, slot))) return undefined;
    slots.push(slot);
  }
  return { candidate, slots, receiverFit: own ? slots[0]!.fit : Fit.Yes };
}

/** How well the arguments fit together, once one of them has fixed a type parameter. */
function agreement({ cx, scope }: Use, { candidate, slots }: Match): number {
  const f: Fitting = { cx, scope, free: freeParameters(candidate.decl) };
  if (f.free.length === 0) return Fit.Yes;
  const isReceiver = ({ parameter }: Slot): boolean => has(parameter, Flag.Receiver);
  const plain = slots.filter((slot) => isReceiver(slot) || !isContextual(slot.arg!));
  const actualOf = (slot: Slot): Maybe => (isReceiver(slot) ? candidate.receiver : typeOfValue(cx, slot.arg));
  const fixing = plain.filter(({ parameter }) => !has(parameter, VARIANT));
  const fixed = fixedBy(
    f,
    fixing.map((slot) => [slot.type, actualOf(slot)]),
  );
  if (fixed.size === 0) return Fit.Yes;
  const together: Fitting = { ...f, fixed };
  const fitOf = (slot: Slot): number => {
    const { arg, parameter, type } = slot;
    if (isReceiver(slot)) return fit(together, candidate.receiver, type);
    // A whole number takes the type that is asked of it.
    const others = isArithmetic(arg!) ? ["Long", "Short", "Byte"].map((name) => standardInstance(cx, name)) : NONE;
    return Math.max(argumentFit(together, arg!, parameter, type), ...others.map((each) => fit(together, each, type)));
  };
  return plain.reduce<number>((worst, slot) => Math.min(worst, fitOf(slot)), Fit.Yes);
}

/** The slots of two matches that take the same arguments. Only one of them may be an extension. */
function pairsOf(a: Match, b: Match): [Slot, Slot][] {
  const count = Math.min(a.slots.length, b.slots.length);
  return a.slots.slice(a.slots.length - count).map((slot, i) => [slot, b.slots[b.slots.length - count + i]!]);
}

function isAsSpecific({ cx }: Use, a: Match, b: Match): boolean {
  const isBelow = (low: Slot, high: Slot, { candidate: { decl } }: Match, { candidate }: Match): boolean =>
    fit({ cx, scope: candidate.decl, free: freeParameters(decl) }, low.type, high.type) === Fit.Yes;
  const takesAll = ({ type }: Slot): boolean => isTop(type) || isTypeParameter(type);
  return pairsOf(a, b).every(([mine, other]) => {
    if (mine.arg && isArithmetic(mine.arg) && unboxed(mine.type) && unboxed(other.type))
      return unboxed(mine.type) === "int" || unboxed(mine.type) === unboxed(other.type);
    if (mine.type?.kind === "function" && other.type?.kind === "instance") return mine.fit === Fit.Yes;
    if (mine.type?.kind === "instance" && other.type?.kind === "function" && mine.fit === other.fit) return false;
    if (isBelow(mine, other, b, a)) return mine.fit === Fit.Yes || isBelow(other, mine, a, b);
    if (!mine.type && !other.type) return true;
    return mine.fit > other.fit && !takesAll(mine) && !isBelow(other, mine, a, b);
  });
}

/** The best of some matches; several, if nothing that is known tells them apart. */
export function choose(use: Use, all: readonly Match[]): readonly Match[] {
  if (all.length < 2) return all;
  const { cx, scope } = use;
  const refusesNull = (slot: Slot): boolean => !takesNull(cx, slot) && mayBeNull(cx, slot.arg);
  const matches = bestOf(all, [({ slots }) => !slots.some(refusesNull), (each) => agreement(use, each) !== Fit.No]);
  const best = matches.reduce((a, b) => (isAsSpecific(use, a, b) ? a : b));
  if (!matches.every((each) => each === best || isAsSpecific(use, best, each))) return matches;
  const { path } = scope.file;
  return bestOf(
    matches.filter((each) => each === best || isAsSpecific(use, each, best)),
    [
      ({ slots }) => -slots.filter((slot) => takesNull(cx, slot)).length,
      ({ candidate }) => candidate.decl.typeParams.length === 0,
      ({ candidate }) => !candidate.decl.params.some((each) => has(each, Flag.Rest)),
      ({ candidate }) => -candidate.decl.params.length,
      ({ candidate }) => sharedFolders(path, candidate.decl.file.path),
      ({ candidate }) => platformRank(path, candidate.decl.file.path),
    ],
  );
}
