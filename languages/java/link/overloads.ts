/**
 * Chooses among overloads by the types of the arguments.
 *
 * The compiler tries three phases in turn: subtyping alone, then boxing, then variable arity. Here each overload gets
 * one cost instead, in which a later phase outweighs all of an earlier one. For an `int`, `f(long)` costs 1, `f(Integer)`
 * costs `BOXING`, and `f(int...)` costs `VARIABLE_ARITY`. An argument of unknown type costs nothing, so overloads that
 * differ only there tie, and the call has no target.
 */
import { standardInstance } from "../../common/standard.ts";
import { Flag, has, type Decl, type Expr } from "../../facts/model.ts";
import { asCallable, parameterType, type Choice, type Signature } from "../../evaluator/calls.ts";
import { evaluate, typeOf } from "../../evaluator/evaluate.ts";
import { needsAt, offerAt, sift, type Sieve } from "../../evaluator/lists.ts";
import { ancestorsOf, basesOf, isSameType, lineageOf } from "../../evaluator/members.ts";
import { cheapest, fitsArity } from "../../evaluator/overloads.ts";
import type { Linker } from "../../evaluator/policy.ts";
import type { OverloadRules } from "../../evaluator/shortlist.ts";
import type { Callable, Env, Maybe, Value } from "../../evaluator/values.ts";
import {
  external,
  firstDecl,
  instanceOf,
  isTypeParameter,
  isTyped,
  lastName,
  substitute,
} from "../../evaluator/values.ts";
import { jdkType } from "./packages.ts";
import { ARRAY, METHOD_REFERENCE } from "../vocabulary.ts";

/** A value of some type that is known to be outside the project. */
export const SOMETHING_OUTSIDE = external("?");

/** Each widens to those after it, except that nothing widens to `char`. */
export const NUMBERS = ["byte", "short", "char", "int", "long", "float", "double"];

const BOXES: Readonly<Record<string, string>> = {
  boolean: "Boolean",
  byte: "Byte",
  short: "Short",
  char: "Character",
  int: "Integer",
  long: "Long",
  float: "Float",
  double: "Double",
};

/** An argument that may or may not fit costs as much as one that goes to `Object`, so that neither is preferred. */
const TO_OBJECT = 50;
const BOXING = 1000;
const VARIABLE_ARITY = 100_000;

/** The simple name of a type that is not the project's. */
export function standardName(type: Maybe): string | undefined {
  if (type?.kind === "external") return lastName(type.name);
  return isTyped(type) && type.decl.file.isPrelude ? type.decl.name : undefined;
}

export const isPrimitive = (type: Maybe): boolean => type?.kind === "external" && Object.hasOwn(BOXES, type.name);

const PRIMITIVES_BY_BOX = new Map(Object.entries(BOXES).map(([primitive, box]) => [box, primitive]));

export const boxed = (cx: Linker, type: Maybe): Maybe =>
  isPrimitive(type) ? instanceOf(firstDecl(jdkType(cx, BOXES[standardName(type)!]!))!) : type;

export const unboxed = (type: Maybe): string | undefined =>
  isPrimitive(type) ? standardName(type) : PRIMITIVES_BY_BOX.get(standardName(type) ?? "");

export const isFinal = (type: Value): boolean =>
  standardName(type) === "String" || standardName(type) === "Class" || unboxed(type) !== undefined;

/** A type variable is known by its first bound. */
function erased(cx: Linker, type: Maybe): Maybe {
  for (let depth = 0; isTyped(type) && type.decl.kind === "type_parameter" && depth < 8; depth++) {
    type = basesOf(cx, type.decl)[0] ?? standardInstance(cx, "Object");
  }
  return type;
}

function widening(from: string | undefined, to: string): number {
  if (from === to) return 0;
  const [start, end] = [NUMBERS.indexOf(from!), NUMBERS.indexOf(to)];
  return start >= 0 && end > start && to !== "char" ? end - start : Infinity;
}

function lambdaCost(cx: Linker, fn: Callable, parameter: Value): number {
  if (parameter.kind === "external") return isPrimitive(parameter) || parameter.name === ARRAY ? Infinity : TO_OBJECT;
  const [model, lambda] = [asCallable(cx, parameter)?.decls[0], fn.decls[0]!];
  return model && (has(lambda, METHOD_REFERENCE) || model.params.length === lambda.params.length) ? 0 : Infinity;
}

function subtypeCost(cx: Linker, arg: Value, parameter: Value): number {
  const wanted = standardName(parameter);
  if (isSameType(arg, parameter)) return 0;
  const lineage = lineageOf(cx, arg);
  const distance = lineage.findIndex(
    (each) => isSameType(each, parameter) || (wanted !== undefined && standardName(each) === wanted),
  );
  if (distance >= 0) return Math.min(distance, TO_OBJECT - 1);
  if (wanted === "Object") return TO_OBJECT;
  // Only a type from outside can have ancestors that are not known, and none of those is the project's.
  if (wanted === undefined || isFinal(parameter) || isFinal(arg)) return Infinity;
  const isOpen = (each: Value): boolean =>
    each.kind === "external" || (parameter.kind === "external" && standardName(each) !== undefined);
  return lineage.some(isOpen) ? TO_OBJECT : Infinity;
}

function conversionCost(cx: Linker, arg: Maybe, declared: Maybe): number {
  const parameter = erased(cx, declared);
  if (!arg || !parameter) return 0;
  if (arg.kind === "union") return Math.max(...arg.items.map((option) => conversionCost(cx, option, parameter)));
  if (arg.kind === "function") return lambdaCost(cx, arg, parameter);
  const given = standardName(arg);
  const wanted = standardName(parameter);
  if (given === SOMETHING_OUTSIDE.name) return wanted === undefined ? Infinity : 0;
  if (given === "null") return isPrimitive(parameter) ? Infinity : wanted === "Object" ? TO_OBJECT : 0;
  if (isPrimitive(parameter)) return widening(unboxed(erased(cx, arg)), wanted!) + (isPrimitive(arg) ? 0 : BOXING);
  if (isPrimitive(arg)) return BOXING + conversionCost(cx, standardInstance(cx, BOXES[given!]!), parameter);
  if (given !== ARRAY && wanted !== ARRAY) return subtypeCost(cx, arg, parameter);
  if (arg.kind !== "external" || parameter.kind !== "external" || given !== wanted)
    return wanted === "Object" ? TO_OBJECT : Infinity;
  const [from, to] = [arg.args[0], parameter.args[0]];
  if (isPrimitive(from) || isPrimitive(to)) return standardName(from) === standardName(to) ? 0 : Infinity;
  // `Object[]` is nearer to an array than `Object` is.
  return conversionCost(cx, from, to) / 2;
}

function signatureCost(cx: Linker, signature: Signature, args: readonly Expr[]): number {
  const { params } = signature;
  const costs = args.map((arg, i) => conversionCost(cx, evaluate(cx, arg), parameterType(cx, signature, args, i)));
  const sum = (some: readonly number[]): number => some.reduce((a, b) => a + b, 0);
  if (params.length === 0 || !has(params.at(-1)!, Flag.Rest)) return sum(costs);
  const last = args.length === params.length ? evaluate(cx, args.at(-1)) : undefined;
  const asArray = last
    ? conversionCost(cx, last, external(ARRAY, [parameterType(cx, signature, args, args.length - 1)]))
    : Infinity;
  return asArray < Infinity ? sum(costs.slice(0, -1)) + asArray : sum(costs) + VARIABLE_ARITY;
}

export function choose(cx: Linker, signatures: readonly Signature[], args: readonly Expr[]): Choice | undefined {
  const costOf = (signature: Signature): number => signatureCost(cx, signature, args);
  const choice = cheapest(signatures, args, costOf);
  if (!choice) return undefined;
  // An ancestor outside the project may have the overload that is meant.
  const owner = choice.signature.decl.parent!;
  const mayBeOutside =
    !owner.file.isPrelude && ancestorsOf(cx, owner).some((ancestor) => standardName(ancestor) !== undefined);
  const mustFit = mayBeOutside || signatures.filter((each) => fitsArity(each, args)).length > 1;
  return mustFit && costOf(choice.signature) === Infinity ? { signature: choice.signature, isAmbiguous: true } : choice;
}

export const overloads: OverloadRules = {
  isSpecial: (type) => isFinal(type) || ["Object", "null", ARRAY, SOMETHING_OUTSIDE.name].includes(standardName(type)!),
  traitsOf: (cx, type) => String(asCallable(cx, type)?.decls[0]!.params.length),
};

/** A word that is the same for the types that `sameParameters` takes to be; none for a type that is not known. */
const wordFor = (type: Maybe): string | undefined =>
  isTyped(type) ? (type.decl.id ?? "") : type && (standardName(type) ?? "");

const BY_PARAMETERS: Sieve<Decl> = {
  name: "parameters",
  needs(cx, { params }) {
    const types = params.map((param) => typeOf(cx, param));
    return needsAt(types.map((type) => (isTypeParameter(type) ? undefined : wordFor(type))));
  },
};

const erasedParameters = (cx: Linker, { params }: Decl, env: Env | undefined): Maybe[] =>
  params.map((param) => erased(cx, substitute(typeOf(cx, param), env)));

/** Of many methods, those that may take the same types as one, whatever the arguments of their class. */
export const withParametersLike = (cx: Linker, methods: readonly Decl[], method: Decl, env?: Env): readonly Decl[] =>
  sift(cx, methods, BY_PARAMETERS, () => offerAt(erasedParameters(cx, method, env).map(wordFor)));

function haveSameErasure(cx: Linker, a: Maybe, b: Maybe): boolean {
  if (!a || !b) return true;
  if (a.kind === "function" && b.kind === "function") return a.decls[0]!.params.length === b.decls[0]!.params.length;
  if (a.kind !== "external" || b.kind !== "external") return isSameType(a, b);
  if (standardName(a) !== standardName(b)) return false;
  return a.name !== ARRAY || haveSameErasure(cx, erased(cx, a.args[0]), erased(cx, b.args[0]));
}

/** Whether two methods take the same types, once the arguments of their classes are put in. */
export function sameParameters(cx: Linker, a: Decl, b: Decl, envOfA?: Env, envOfB?: Env): boolean {
  if (a.params.length !== b.params.length) return false;
  const others = erasedParameters(cx, b, envOfB);
  // Kotlin's `Int` is Java's `int` as well as its `Integer`.
  const areAlike = (x: Maybe, y: Maybe): boolean =>
    a.file.language === b.file.language ? haveSameErasure(cx, x, y) : haveSameErasure(cx, boxed(cx, x), boxed(cx, y));
  return erasedParameters(cx, a, envOfA).every((type, i) => areAlike(type, others[i]));
}
