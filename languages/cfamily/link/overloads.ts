/** Chooses among overloads by the types of the arguments. */
import { preferring } from "../../../schema/group.ts";
import { Flag, has, type Decl, type Expr } from "../../facts/model.ts";
import { parameterType, type Choice, type Signature } from "../../evaluator/calls.ts";
import { evaluateAll } from "../../evaluator/evaluate.ts";
import { cheapest, fitsArity, parameterFor } from "../../evaluator/overloads.ts";
import type { Linker } from "../../evaluator/policy.ts";
import type { OverloadRules } from "../../evaluator/shortlist.ts";
import { declOf, isTypeParameter, isTyped, type Env, type Maybe, type Value } from "../../evaluator/values.ts";
import * as E from "../../facts/expr.ts";
import { CONSTRAINED, REFERENCE, RVALUE, SPECIALIZATION, TAKES_VALUE } from "../vocabulary.ts";
import { isConst, isDeclaredConst, isTemporary } from "./constness.ts";
import {
  Cost,
  conversionCost,
  conversionOperators,
  convertingConstructors,
  isOpaque,
  isPointer,
  isSameType,
} from "./conversions.ts";
import { remoteness } from "./view.ts";
import { parametersKey } from "./signatures.ts";

/** What binding a reference or a pointer adds. Where it is allowed, that is just enough to break a tie. */
function bindingCost(cx: Linker, param: Decl, type: Maybe, arg: Expr, isConverted: boolean): number {
  if (!has(param, REFERENCE | RVALUE) && !isPointer(type)) return 0;
  if (has(param, RVALUE)) return isTypeParameter(type) || isConverted || isTemporary(cx, arg) ? 0 : Cost.Impossible;
  if (isDeclaredConst(cx, param)) return isConst(cx, arg, undefined) ? 0.01 : 0.1;
  const bindsTemporary = has(param, REFERENCE) && (isConverted || isTemporary(cx, arg));
  return bindsTemporary || (isConst(cx, arg, undefined) && !isTypeParameter(type)) ? Cost.Ellipsis : 0.05;
}

/** Whether two types differ, as far as that shows without their arguments. */
function areDifferent(a: Value, b: Value): boolean {
  if (isOpaque(a) || isOpaque(b) || a.kind === "tuple" || b.kind === "tuple") return false;
  if (isTyped(a) && isTyped(b)) return a.decl.name !== b.decl.name;
  return !(isPointer(a) && isPointer(b)) && !isSameType(a, b);
}

/** The template arguments that a call writes for a function. */
function writtenFor(env: Env | undefined, fn: Decl): readonly Maybe[] | undefined {
  if (env && "first" in env) return writtenFor(env.first, fn) ?? writtenFor(env.next, fn);
  return env && fn.typeParams.length > 0 && env.params[0] === fn.typeParams[0] ? env.args : undefined;
}

/** A function type has parameters of its own, so it may mention anything. */
const mentions = (type: Expr, param: Decl): boolean =>
  type.kind === "decl"
    ? type.decl === param || type.decl.kind === "lambda"
    : E.operandsOf(type).some((part) => mentions(part, param));

/** A literal has its value as the argument of its type. */
const isLiteral = (arg: Maybe): boolean =>
  arg?.kind === "external" && arg.args[0]?.kind === "external" && arg.args[0].name.startsWith("=");

/** Whether the call writes template arguments that the function does not take, or leaves out one that it cannot deduce. */
function misfitsTemplate({ decl, params, env }: Signature): boolean {
  const { typeParams } = decl;
  const written = writtenFor(env, decl) ?? [];
  if (written.length > typeParams.length && !has(typeParams.at(-1)!, Flag.Optional)) return true;
  return typeParams.some((param, i) => {
    const arg = written[i];
    if (i < written.length) {
      // A constant is known by its type alone, so only a class is surely no value.
      return has(param, TAKES_VALUE) ? /^(class|struct)$/.test(declOf(arg)?.kind ?? "") : isLiteral(arg);
    }
    // A value that is deduced leaves no trace in the size of an array.
    const mayBeInSize = has(param, TAKES_VALUE) && params.some(({ type }) => type?.kind === "generic");
    const isDeduced = mayBeInSize || params.some(({ type }) => type && mentions(type, param));
    return param.name !== "" && !has(param, Flag.Optional) && !isDeduced;
  });
}

/** An argument of unknown type costs nothing, so overloads that differ only there are ambiguous. */
function costOf(cx: Linker, signature: Signature, args: readonly Expr[], actuals: readonly Maybe[]): number {
  let sum: number = misfitsTemplate(signature) ? Cost.Impossible : 0;
  let deduced: Map<Decl, Value> | undefined;
  for (let i = 0; i < args.length && sum < Cost.Impossible; i++) {
    const param = parameterFor(signature.params, args, i)!;
    const actual = actuals[i];
    // Its type has no name that tells what converts to it, but nothing does.
    if (E.nameOf(param.type) === "va_list" && !(actual?.kind === "external" && actual.name.endsWith("va_list")))
      return Cost.Impossible;
    if (!actual || isTypeParameter(actual)) continue;
    if (!param.type) {
      sum += has(param, Flag.Rest) ? Cost.Ellipsis : Cost.Deduced;
      continue;
    }
    const type = parameterType(cx, signature, args, i);
    if (isTyped(type) && signature.decl.typeParams.includes(type.decl) && !has(param, Flag.Rest)) {
      // A template parameter stands for one type in all the arguments.
      if (areDifferent(deduced?.get(type.decl) ?? actual, actual)) return Cost.Impossible;
      (deduced ??= new Map()).set(type.decl, actual);
    }
    const cost = conversionCost(cx, type, actual);
    sum += cost + (has(param, Flag.Rest) ? 0.2 : 0);
    // A guess must not be settled by what only breaks ties.
    if (cost < Cost.Impossible && cost !== Cost.Doubtful)
      sum += bindingCost(cx, param, type, args[i]!, cost >= Cost.UserDefined);
  }
  return sum;
}

/**
 * One signature for each function that takes so many arguments. A prototype and a definition are one function, with the
 * defaults of the first. So are the `const` and the plain form of a method, until `constTwin` has seen the receiver.
 */
function distinct(cx: Linker, overloads: readonly Signature[], args: readonly Expr[]): Signature[] {
  const kept = new Map<string, Signature>();
  const defaults = ({ params }: Signature): number => params.filter((param) => has(param, Flag.Optional)).length;
  for (const each of overloads) {
    if (has(each.decl, SPECIALIZATION) || !fitsArity(each, args)) continue;
    // Templates that differ only in their constraints are different functions.
    const key =
      parametersKey(cx, each.decl) +
      each.decl.typeParams.map((param) => Number(has(param, TAKES_VALUE))).join("") +
      (has(each.decl, CONSTRAINED) && !has(each.decl, Flag.Declaration) ? each.decl.id : "");
    if (!kept.has(key) || defaults(each) > defaults(kept.get(key)!)) kept.set(key, each);
  }
  return [...kept.values()];
}

/** The overload that takes the arguments best, unless what is known of them rules it out. */
export function bestOverload(cx: Linker, overloads: readonly Signature[], args: readonly Expr[]): Choice | undefined {
  const actuals = evaluateAll(cx, args);
  // Overloads that take known types equally well cannot be in one build.
  const perRemoteness = actuals.every((each) => each && !isOpaque(each) && !isTypeParameter(each)) ? 0.001 : 0;
  const cost = (signature: Signature): number =>
    costOf(cx, signature, args, actuals) + perRemoteness * remoteness(signature.decl);
  const fitting = distinct(cx, overloads, args);
  const choice = cheapest(fitting, args, cost);
  if (!choice) return undefined;
  const { decl } = choice.signature;
  // A class's copy constructor need not be written.
  const isCopy = decl.kind === "constructor" && args.length === 1 && declOf(actuals[0]) === decl.parent;
  if (cost(choice.signature) >= (isCopy ? Cost.Deduced : Cost.Impossible)) return undefined;
  const hasRival =
    has(decl, CONSTRAINED) && fitting.some((each) => each !== choice.signature && cost(each) < Cost.Impossible);
  return hasRival ? { signature: choice.signature, isAmbiguous: true } : choice;
}

export const overloadRules: OverloadRules = {
  isSpecial: (type) => !isOpaque(type),
  traitsOf(cx, type) {
    if (!isTyped(type)) return "";
    const constraints = convertingConstructors(cx, type).map(({ decl }) => has(decl, CONSTRAINED));
    return `${type.decl.name === "initializer_list"} ${constraints.join()}`;
  },
  traitsOfParameter: (cx, param) => `${isDeclaredConst(cx, param)} ${E.nameOf(param.type) === "va_list"}`,
  sourcesOf: (cx, made) => convertingConstructors(cx, made).map(({ type }) => type),
  targetsOf: (cx, value) => conversionOperators(cx, value).map(({ type }) => type),
};

/** Where there is one function to call, the code is trusted to compile. */
export function choose(cx: Linker, overloads: readonly Signature[], args: readonly Expr[]): Choice | undefined {
  const first = overloads[0]!;
  if (first.decl.kind === "constructor") return bestOverload(cx, overloads, args);
  if (overloads.length === 1) return { signature: first, isAmbiguous: false };
  // With template arguments, a call can mean only a template.
  const fitting = preferring(overloads, ({ decl, env }) => writtenFor(env, decl) !== undefined).filter((each) =>
    fitsArity(each, args),
  );
  const functions = fitting.length > 1 ? distinct(cx, fitting, args) : fitting;
  if (functions.length === 1) return { signature: functions[0]!, isAmbiguous: false };
  const best = functions.length > 1 ? bestOverload(cx, functions, args) : undefined;
  const cannotOverload = overloads.every(({ decl }) => decl.file.language !== "cpp");
  if (cannotOverload && (!best || best.isAmbiguous)) return { signature: functions[0] ?? first, isAmbiguous: false };
  return best ?? { signature: functions[0] ?? first, isAmbiguous: true };
}
