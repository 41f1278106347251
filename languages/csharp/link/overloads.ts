/**
 * Chooses among overloads as the compiler does: it infers the type arguments of each, keeps those that can take the
 * arguments, and then takes the one that is better than each other. Where that would hang on a type that is not known,
 * the call is ambiguous and has no target.
 */
import { bestOf } from "../../common/ranking.ts";
import { isStandard } from "../../common/standard.ts";
import { typeOf } from "../../evaluator/evaluate.ts";
import { basesOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { declOf, isTypeParameter, isTyped, substitute, type Env, type Maybe } from "../../evaluator/values.ts";
import { Flag, NONE, has, type Decl } from "../../facts/model.ts";
import {
  IN,
  NEVER_BUILT,
  OUT,
  PARAMS,
  REF,
  REFERENCE_TYPE,
  STACK_ONLY,
  TAKES_ANY,
  UNLIKELY,
  VALUE_TYPE,
  priorityOf,
} from "../vocabulary.ts";
import { argumentFrom, fitOf, lambdaOf, learn, mentions, outputOf, type Argument } from "./arguments.ts";
import { Fit, byReference, commonType, conversion, shapeOf, standardName } from "./conversions.ts";
import { awaited, element } from "./operations.ts";
import { OPEN, derivesFrom, formIn, isNothing, isSame, isVague, isValueType, known, unwrapped } from "./types.ts";

/** A method, with the type arguments of its class. */
export interface Candidate {
  readonly decl: Decl;
  readonly env: Env | undefined;
  /** Of an instance method: the type that first declared it. */
  readonly declarer?: Decl;
}

export interface Attempt {
  readonly args: readonly Argument[];
  readonly typeArguments: readonly Maybe[];
  /** Only the lambdas before this argument may be asked what they return. */
  readonly bodiesBefore: number;
  /** Whether the caller stands in a branch of `#if` that is probably not built. If it is, others like it are too. */
  readonly isUnlikely?: boolean;
}

/** A candidate with a parameter for each argument. */
export interface Match extends Candidate {
  /** For each argument: the type of its parameter as declared, that with all type arguments put in, and how it fits. */
  readonly declared: readonly Maybe[];
  readonly types: readonly Maybe[];
  readonly fits: readonly number[];
  /** The least of `fits`, and of how the type arguments meet their constraints. */
  readonly fit: number;
  /** Whether the last arguments are the items of a `params`. */
  readonly isExpanded: boolean;
  readonly usesDefaults: boolean;
}

function parametersFor({ params }: Decl, args: readonly Argument[], isExpanded: boolean): Decl[] | undefined {
  const last = params.length - 1;
  const taken = args.map(({ name }, i) =>
    name ? params.find((each) => each.name === name) : params[isExpanded ? Math.min(i, last) : i],
  );
  const isMet = (param: Decl): boolean =>
    taken.includes(param) || (has(param, PARAMS) ? isExpanded : has(param, Flag.Optional));
  const fits = taken.every(
    (param, i) =>
      param &&
      (args[i]!.isReceiver || (param.flags & (OUT | REF)) === args[i]!.mode) &&
      (!args[i]!.name || taken.indexOf(param) === i),
  );
  return fits && params.every(isMet) ? (taken as Decl[]) : undefined;
}

/** Undefined if no argument could tell one of them. */
function inferred(
  cx: Linker,
  fn: Decl,
  declared: readonly Maybe[],
  { args, bodiesBefore }: Attempt,
): Maybe[] | undefined {
  const bounds = new Map(fn.typeParams.map((param) => [param, [] as Maybe[]]));
  const sources: Maybe[] = [];
  args.forEach(({ type }, i) => {
    const shape = type?.kind === "function" ? shapeOf(cx, declared[i]) : undefined;
    const hasNoType = isNothing(type) || formIn(type) === "new" || (formIn(type) && isTypeParameter(declared[i]));
    if (!hasNoType) sources.push(shape ? shape.output : declared[i]);
    if (!shape) return learn(cx, declared[i], type, bounds);
    lambdaOf(type)?.params.forEach((param, at) => {
      if (!param.type) return;
      sources.push(shape.inputs[at]);
      learn(cx, shape.inputs[at], typeOf(cx, param), bounds);
    });
  });
  if (!fn.typeParams.every((param) => sources.some((type) => mentions(cx, type, param)))) return undefined;
  const fixed = (): Maybe[] => [...bounds.values()].map((types) => commonType(cx, types) ?? types[0] ?? OPEN);
  args.forEach(({ type }, i) => {
    if (type?.kind !== "function" || (i >= bodiesBefore && lambdaOf(type))) return;
    const output = shapeOf(cx, declared[i])?.output;
    if (!fn.typeParams.some((param) => mentions(cx, output, param))) return;
    const shape = shapeOf(cx, substitute(declared[i], { params: fn.typeParams, args: fixed() }))!;
    learn(cx, output, outputOf(cx, type, shape), bounds);
  });
  return fixed();
}

function constraintFit(cx: Linker, param: Decl, type: Maybe, env: Env): number {
  if (!known(type)) return Fit.Yes;
  if (isTyped(type) && has(param, VALUE_TYPE) && (!isValueType(type) || isStandard(type, "Nullable"))) return Fit.No;
  if (isTyped(type) && has(type.decl, STACK_ONLY) && !has(param, STACK_ONLY)) return Fit.No;
  if (has(param, REFERENCE_TYPE) && isValueType(type)) return Fit.No;
  const bounds = basesOf(cx, param).flatMap((bound) => known(substitute(bound, env)) ?? []);
  return Math.min(Fit.Yes, ...bounds.map((bound) => byReference(cx, type!, bound)));
}

/** The arguments of a class and of its method in one step, since those of the class may name the method's parameters. */
function joined(outer: Env | undefined, params: readonly Decl[], args: readonly Maybe[]): Env {
  if (!outer || "first" in outer) return outer ? { first: outer, next: { params, args } } : { params, args };
  return { params: [...params, ...outer.params], args: [...args, ...outer.args] };
}

function matchIn(cx: Linker, candidate: Candidate, attempt: Attempt, isExpanded: boolean): Match | undefined {
  const { decl } = candidate;
  const { args, typeArguments, bodiesBefore } = attempt;
  const taken = parametersFor(decl, args, isExpanded);
  if (!taken) return undefined;
  const declared = taken.map((param) =>
    isExpanded && has(param, PARAMS) ? element(cx, typeOf(cx, param), true) : typeOf(cx, param),
  );
  const own = decl.typeParams;
  const given = typeArguments.length > 0 || own.length === 0 ? typeArguments : inferred(cx, decl, declared, attempt);
  if (!given) return undefined;
  const env =
    own.length > 0
      ? joined(
          candidate.env,
          own,
          given.map((type) => type ?? OPEN),
        )
      : candidate.env;
  const types = declared.map((type) => substitute(type, env));
  const fits: number[] = [];
  for (const [i, arg] of args.entries())
    if (fits[fits.push(fitOf(cx, arg, types[i], i < bodiesBefore)) - 1] === Fit.No) return undefined;
  const fit = Math.min(Fit.Yes, ...new Set(fits), ...own.map((param, i) => constraintFit(cx, param, given[i], env!)));
  const usesDefaults = decl.params.some((param) => !has(param, PARAMS) && !taken.includes(param));
  return fit === Fit.No ? undefined : { ...candidate, env, declared, types, fits, fit, isExpanded, usesDefaults };
}

export function match(cx: Linker, candidate: Candidate, attempt: Attempt): Match | undefined {
  const { decl } = candidate;
  const { args, typeArguments } = attempt;
  if (has(decl, TAKES_ANY) && typeArguments.length === 0) {
    const [types, fits] = [args.map(() => undefined), args.map(() => Fit.Yes)];
    return { ...candidate, declared: types, types, fits, fit: Fit.Yes, isExpanded: true, usesDefaults: true };
  }
  if (typeArguments.length > 0 && typeArguments.length !== decl.typeParams.length) return undefined;
  const normal = matchIn(cx, candidate, attempt, false);
  if (normal?.fits.at(-1) === Fit.Yes || !decl.params.some((param) => has(param, PARAMS))) return normal;
  return matchIn(cx, candidate, attempt, true) ?? normal;
}

/** What a comparison gives if it hangs on a type that is not known. */
const UNDECIDED = NaN;

const preference = (isFirst: boolean, isSecond: boolean): number => Number(isFirst) - Number(isSecond);

/** Positive if the first of two types is the better one to convert to. */
function compareTargets(cx: Linker, a: Maybe, b: Maybe): number {
  const [toSecond, toFirst] = [conversion(cx, a, b), conversion(cx, b, a)];
  if (toSecond === Fit.Yes || toFirst === Fit.Yes) return preference(toSecond === Fit.Yes, toFirst === Fit.Yes);
  if (toSecond === Fit.Maybe || toFirst === Fit.Maybe) return UNDECIDED;
  const [first, second] = [standardName(unwrapped(a)), standardName(unwrapped(b))];
  const [signed, unsigned] = [/^(SByte|Int\d+)$/, /^(Byte|UInt\d+)$/];
  return (
    preference(signed.test(first) && unsigned.test(second), signed.test(second) && unsigned.test(first)) ||
    preference(first.endsWith("Span"), second.endsWith("Span"))
  );
}

/** For two collections of the same items. */
const compareCollections = (cx: Linker, a: Maybe, b: Maybe): number =>
  preference(isStandard(a, "ReadOnlySpan"), isStandard(b, "ReadOnlySpan")) ||
  preference(isStandard(a, "Span"), isStandard(b, "Span")) ||
  preference(
    a?.kind === "instance" && conversion(cx, a, b) === Fit.Yes,
    b?.kind === "instance" && conversion(cx, b, a) === Fit.Yes,
  );

function compareForFunction(cx: Linker, arg: Argument, a: Maybe, b: Maybe, seesBody: boolean): number {
  const [first, second] = [shapeOf(cx, a), shapeOf(cx, b)];
  if (!first || !second) return preference(!!first, !!second) || compareTargets(cx, a, b);
  const lambda = lambdaOf(arg.type);
  if (arg.type?.kind !== "function" || (lambda && !seesBody)) return 0;
  const type = outputOf(cx, arg.type, first);
  const isAsync = !!lambda && has(lambda, Flag.Async);
  const [x, y] = [first.output, second.output];
  const byVoid = preference(!isStandard(x, "Void"), !isStandard(y, "Void"));
  // A call whose result is not known may have none.
  const mayBeVoid = !!lambda && lambda.values.length > 0 && !lambda.notes?.gives;
  const isSure = (value: Maybe): boolean => !mayBeVoid || (!!value && !isVague(value));
  if (byVoid !== 0) return isAsync || isSure(type) ? byVoid : UNDECIDED;
  if (!isAsync) return compareFor(cx, { mode: 0, literal: 0, type }, x, y, false);
  const [result, ofX, ofY] = [awaited(cx, type), awaited(cx, x), awaited(cx, y)];
  const byResult = preference(!isStandard(ofX, "Void"), !isStandard(ofY, "Void"));
  if (byResult !== 0) return isSure(result) ? byResult : UNDECIDED;
  return compareFor(cx, { mode: 0, literal: 0, type: result }, ofX, ofY, false);
}

/** Positive if an argument goes better to the first of two types. */
function compareFor(cx: Linker, arg: Argument, given: Maybe, other: Maybe, seesBody: boolean): number {
  const { type } = arg;
  const [a, b] = [known(given), known(other)];
  if (type?.kind === "function" && a && b) return compareForFunction(cx, arg, a, b, seesBody);
  if (a && b ? isSame(cx, a, b) : a === b) return 0;
  // A type parameter that is inferred from this argument takes it as it is.
  if (!a || !b || isVague(a) || isVague(b))
    return preference(isStandard(b, "Object"), isStandard(a, "Object")) || UNDECIDED;
  if (formIn(type) === "collection") {
    const first = declOf(type)!.values[0];
    const byItem = first && compareFor(cx, argumentFrom(cx, first), element(cx, a), element(cx, b), false);
    return byItem || compareCollections(cx, a, b);
  }
  const isExact = (to: Maybe): boolean =>
    !!type && (isSame(cx, type, to!) || (!!arg.likely && isSame(cx, arg.likely, to!)));
  return preference(isExact(a), isExact(b)) || compareTargets(cx, a, b);
}

/** Positive if the first of two declared types has a type where the second has a type parameter. */
function compareSpecific(a: Maybe, b: Maybe): number {
  if (isTypeParameter(a) || isTypeParameter(b)) return preference(!isTypeParameter(a), !isTypeParameter(b));
  const args = a && b && "args" in a && "args" in b ? a.args.map((arg, i) => compareSpecific(arg, b.args[i])) : NONE;
  return overall(args);
}

const overall = (each: readonly number[]): number =>
  preference(
    each.some((one) => one > 0),
    each.some((one) => one < 0),
  );

/** Positive if the first is the better. */
export function compare(cx: Linker, a: Match, b: Match, { args, bodiesBefore }: Attempt): number {
  const each = args.map((arg, i) => compareFor(cx, arg, a.types[i], b.types[i], i < bodiesBefore));
  if (overall(each) !== 0) return overall(each);
  if (each.some(Number.isNaN)) return UNDECIDED;
  return (
    preference(a.decl.typeParams.length === 0, b.decl.typeParams.length === 0) ||
    preference(!a.isExpanded, !b.isExpanded) ||
    (a.isExpanded ? Math.sign(a.decl.params.length - b.decl.params.length) : 0) ||
    preference(!a.usesDefaults, !b.usesDefaults) ||
    overall(a.declared.map((type, i) => compareSpecific(type, b.declared[i]))) ||
    overall(a.decl.params.map((param, i) => preference(!has(param, IN), !has(b.decl.params[i] ?? param, IN)))) ||
    (a.isExpanded
      ? compareCollections(cx, typeOf(cx, a.decl.params.at(-1) ?? a.decl), typeOf(cx, b.decl.params.at(-1) ?? b.decl))
      : 0) ||
    preference(!has(a.decl, UNLIKELY), !has(b.decl, UNLIKELY)) ||
    // Code that compiles does not have both a library's extension and its own copy of that.
    preference(!a.decl.file.isPrelude, !b.decl.file.isPrelude)
  );
}

/** The candidates that can take the arguments. One of a derived type shuts out those of its bases, however well they fit. */
export function applicable(cx: Linker, candidates: readonly Candidate[], attempt: Attempt): readonly Match[] {
  const all = candidates.flatMap((candidate) => match(cx, candidate, attempt) ?? []);
  if (all.length <= 1) return all;
  const matches = bestOf(all, [
    ({ fit }) => fit > Fit.Unlikely,
    ({ decl }) => !has(decl, attempt.isUnlikely ? NEVER_BUILT : UNLIKELY),
    ({ decl }) => priorityOf.of(decl),
  ]);
  const declarers = [...new Set(matches.flatMap(({ declarer, fit }) => (fit === Fit.Yes && declarer) || []))];
  return matches.filter(
    ({ declarer }) => !declarer || !declarers.some((heir) => heir !== declarer && derivesFrom(cx, heir, declarer)),
  );
}

export function best(cx: Linker, matches: readonly Match[], attempt: Attempt): { winner: Match; isAmbiguous: boolean } {
  const winner = matches.reduce((leader, each) => (compare(cx, each, leader, attempt) > 0 ? each : leader));
  const isSurelyBeaten = (other: Match): boolean =>
    compare(cx, winner, other, attempt) > 0 &&
    winner.fits.every((fit, i) => fit === Fit.Yes || isAlike(cx, winner.types[i], other.types[i]));
  return { winner, isAmbiguous: !matches.every((other) => other === winner || isSurelyBeaten(other)) };
}

/** Whether an argument that fits the second type must fit the first. */
const isAlike = (cx: Linker, a: Maybe, b: Maybe): boolean =>
  !known(a) || (!!known(b) && (conversion(cx, b, a) === Fit.Yes || (!!declOf(a) && isSameShape(cx, a, b))));

function isSameShape(cx: Linker, a: Maybe, b: Maybe): boolean {
  const [x, y] = [shapeOf(cx, a)?.output, shapeOf(cx, b)?.output];
  return !!x && !!y && isSame(cx, x, y);
}
