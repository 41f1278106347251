/**
 * How well a value converts to a type, ranked as C++ ranks it.
 *
 * The compiler compares overloads argument by argument, and knows every type. Here each rank is a cost, the costs of a
 * call's arguments are added up, and fractions break the ties within a rank. For a `char`, `f(int)` is a `Promotion`
 * and wins over `f(long)`, which is a `Conversion`. What cannot be judged is `Doubtful`, and loses to both.
 */
import { Flag, has, type Decl } from "../../facts/model.ts";
import { typeOf } from "../../evaluator/evaluate.ts";
import { ancestorsOf, envOf, lineageOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import type { Maybe, Typed, Value } from "../../evaluator/values.ts";
import { declOf, isTypeParameter, isTyped, lastName, substitute } from "../../evaluator/values.ts";
import { CONSTRAINED, CONSTRUCTORS, CONVERSIONS, EXPLICIT, POINTER, SCOPED_ENUM, ZERO } from "../vocabulary.ts";
import { arithmeticType } from "./standard.ts";

export const Cost = {
  Exact: 0,
  /** A template parameter takes anything as it is, but gives way to a parameter that names the type. */
  Deduced: 1,
  Promotion: 10,
  Conversion: 20,
  /** One of the types is from outside the project, so it may convert or not. */
  Doubtful: 50,
  UserDefined: 60,
  /** By a template that may turn the argument down. */
  Constrained: 130,
  Ellipsis: 200,
  Impossible: Infinity,
} as const;

const pointee = (value: Maybe): Maybe => (isPointer(value) ? value.args[0] : undefined);

export const isPointer = (value: Maybe): value is Value & { kind: "external" } =>
  value?.kind === "external" && value.name === POINTER;

export const arithmeticOf = (value: Maybe): string | undefined =>
  value?.kind === "external" ? arithmeticType(value.name) : undefined;

export const isNamed = (value: Maybe, name: string): boolean => value?.kind === "external" && value.name === name;

/** One name for a type from outside the project, however it is qualified or aliased. */
export const externalName = (name: string): string => arithmeticType(name) ?? lastName(name);

/** Whether two types are known to be the same. */
export function isSameType(a: Maybe, b: Maybe): boolean {
  if (a?.kind === "function") return b?.kind === "function";
  const hasSameArguments = (x: readonly Maybe[], y: readonly Maybe[]): boolean =>
    x.every((arg, i) => i >= y.length || isSameType(arg, y[i]) || (!arg && !y[i]));
  if (a?.kind === "external" && b?.kind === "external")
    return (a.name === b.name || externalName(a.name) === externalName(b.name)) && hasSameArguments(a.args, b.args);
  if (!isTyped(a) || !isTyped(b)) return false;
  if (isTypeParameter(a)) return isTypeParameter(b) && a.decl.name === b.decl.name;
  const isForward = has(a.decl, Flag.Declaration) || has(b.decl, Flag.Declaration);
  return (a.decl === b.decl || (isForward && a.decl.name === b.decl.name)) && hasSameArguments(a.args, b.args);
}

/** The cost of taking a value as it is, or as one of its bases. Template parameters in `wanted` match anything. */
function matchCost(cx: Linker, wanted: Maybe, actual: Maybe): number {
  if (isSameType(wanted, actual)) return Cost.Exact;
  if (isTypeParameter(wanted)) return Cost.Deduced;
  if (!wanted || !actual || isTypeParameter(actual)) return Cost.Doubtful;
  const ofArguments = (a: readonly Maybe[], b: readonly Maybe[]): number =>
    Math.max(0, ...a.map((arg, i) => (i < b.length ? matchCost(cx, arg, b[i]) : 0))) * 0.9;
  if (wanted.kind === "external" && actual.kind === "external" && wanted.name === actual.name)
    return ofArguments(wanted.args, actual.args);
  if (!isTyped(wanted) || !isTyped(actual)) return Cost.Impossible;
  const lineage = lineageOf(cx, actual);
  const distance = lineage.findIndex((each) => declOf(each) === wanted.decl);
  if (distance < 0) return Cost.Impossible;
  const ofBase = distance > 0 ? Cost.Conversion + distance / 10 : 0;
  return ofBase + ofArguments(wanted.args, (lineage[distance] as Typed).args);
}

const isPlainEnum = (value: Value): boolean =>
  isTyped(value) && (value.decl.kind === "enum" || value.decl.kind === "object") && !has(value.decl, SCOPED_ENUM);

/** A type from outside the project of which only the name is known. */
export const isOpaque = (value: Maybe): boolean =>
  value?.kind === "external" && !isPointer(value) && !arithmeticOf(value) && !/^(void|nullptr_t)$/.test(value.name);

function standardCost(cx: Linker, wanted: Value, actual: Value): number {
  const match = matchCost(cx, wanted, actual);
  if (match !== Cost.Impossible) return match;
  const [to, from] = [arithmeticOf(wanted), arithmeticOf(actual)];
  if (to && (from || isPlainEnum(actual))) {
    const isPromotion = to === "int" ? !from || /char|short|bool/.test(from) : to === "double" && from === "float";
    return isPromotion ? Cost.Promotion : Cost.Conversion;
  }
  const isAddress = isPointer(actual) || actual.kind === "function";
  if (isAddress && (to === "bool" || isNamed(pointee(wanted), "void"))) return Cost.Conversion + (to ? 6 : 5);
  if (isPointer(wanted) || wanted.kind === "function") {
    if (isNamed(actual, "nullptr_t") || isNamed(actual, ZERO)) return Cost.Conversion;
    if (isOpaque(pointee(wanted)) || isOpaque(pointee(actual)))
      return isPointer(actual) ? Cost.Doubtful : Cost.Impossible;
  }
  return Cost.Impossible;
}

/** A constructor or an operator that converts, with the type at its other end: the one that it takes, or gives. */
type Converter = { readonly decl: Decl; readonly type: Maybe };

/** The constructors that may turn one value into a type unasked. */
export function convertingConstructors(cx: Linker, made: Value): Converter[] {
  if (!isTyped(made)) return [];
  return cx.index.members(made.decl, CONSTRUCTORS).flatMap((decl) => {
    const [first, second] = decl.params;
    if (!first || has(decl, EXPLICIT) || (second && !has(second, Flag.Optional | Flag.Rest))) return [];
    return { decl, type: substitute(typeOf(cx, first), envOf(cx, made)) };
  });
}

/** The conversion operators of a value's type and of its ancestors. */
export function conversionOperators(cx: Linker, value: Value): Converter[] {
  const owners = isTyped(value) ? [value, ...ancestorsOf(cx, value.decl)].filter(isTyped) : [];
  return owners.flatMap((owner) => {
    const operators = cx.index.members(owner.decl, CONVERSIONS);
    return operators.map((decl) => ({ decl, type: substitute(typeOf(cx, decl), envOf(cx, owner)) }));
  });
}

/** The cost of making one type from another by a constructor of `wanted` or a conversion operator of `actual`. */
function userCost(cx: Linker, wanted: Value, actual: Value): number {
  const own = (decl: Decl): number => (has(decl, CONSTRAINED) ? Cost.Constrained : Cost.UserDefined);
  const byConstructors = convertingConstructors(cx, wanted).map(({ decl, type }) =>
    type && standardCost(cx, type, actual) === Cost.Impossible ? Cost.Impossible : own(decl),
  );
  const byOperators = conversionOperators(cx, actual).map(({ decl, type }) => {
    if (!type || has(decl, EXPLICIT)) return Cost.Impossible;
    // What it takes to go on from the operator's result breaks a tie.
    return own(decl) + (isTypeParameter(type) ? 0 : standardCost(cx, wanted, type) / 100);
  });
  return Math.min(...byConstructors, ...byOperators);
}

export function conversionCost(cx: Linker, wanted: Maybe, actual: Value): number {
  if (!wanted) return Cost.Doubtful;
  if (actual.kind === "tuple") {
    if (isTyped(wanted) && wanted.decl.name === "initializer_list") return Cost.Exact;
    if (isTypeParameter(wanted)) return Cost.Impossible;
    return isTyped(wanted) || isOpaque(wanted) ? Cost.UserDefined : Cost.Ellipsis;
  }
  const cost = standardCost(cx, wanted, actual);
  if (cost !== Cost.Impossible) return cost;
  const converted = userCost(cx, wanted, actual);
  if (converted !== Cost.Impossible) return converted;
  const mayDerive = isTyped(actual) && ancestorsOf(cx, actual.decl).some(isOpaque);
  if (isOpaque(actual) || (isOpaque(wanted) && mayDerive)) return Cost.Doubtful;
  return isOpaque(wanted) ? Cost.UserDefined + 1 : Cost.Impossible;
}
