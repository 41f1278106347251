/** What a call gives, which of several impls it means, and what a variable holds. */
import { isReassigned, signatureOnly } from "../../common/function-values.ts";
import { has, type Decl, type Expr } from "../../facts/model.ts";
import type { Call, Choice, Signature } from "../../evaluator/calls.ts";
import { isContextual, learnFromArguments, parameterType } from "../../evaluator/calls.ts";
import { declaredOrInferred, evaluate, typeFrom, typeOf } from "../../evaluator/evaluate.ts";
import { isOpen, newInference, unify, unifyByShape, type Inference } from "../../evaluator/inference.ts";
import { selfOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import type { OverloadRules } from "../../evaluator/shortlist.ts";
import type { Env, External, Maybe, Value } from "../../evaluator/values.ts";
import { declOf, external, firstDecl, instanceOf, isTyped, substitute } from "../../evaluator/values.ts";
import { isStandard, standardInstance } from "../../common/standard.ts";
import { isCapitalized } from "../../common/syntax.ts";
import { FIELD, OVERLOADABLE, opOf } from "../vocabulary.ts";
import {
  OPAQUE,
  UNINFERRED,
  argumentsOf,
  boundName,
  haveSameHead,
  isAbstract,
  isComplete,
  isInteger,
  isOutsideType,
  isUnknown,
  isWhollyOutside,
  mayMatch,
  merged,
  nameOfType,
  withArguments,
} from "./shapes.ts";
import { asTrait, associatedType, settled, throughDerefs } from "./traits.ts";

export const isVariant = (decl: Decl | undefined): boolean => decl?.kind === "constant" && decl.parent!.kind === "enum";

export const fieldNamed = (cx: Linker, shape: Decl, name: string): Decl | undefined =>
  cx.index.members(shape, name).find((member) => member.spaces === FIELD);

const MOST_TYPE_DEPTH = 7;

/** The collection that `target` describes, when it is made of such items. */
function collected(cx: Linker, target: Maybe, item: Maybe): Maybe {
  if (!target) return undefined;
  if (isStandard(target, "Result") || isStandard(target, "Option")) {
    const [inner, ...rest] = argumentsOf(target);
    return withArguments(target, [collected(cx, inner, argumentsOf(item)[0]), ...rest]);
  }
  if (!declOf(target)?.file.isPrelude) return target;
  return merged(target, withArguments(target, nameOfType(target).endsWith("Map") ? argumentsOf(item) : [item]));
}

/** A type with its projections replaced at every level, and cut at a depth, so that no chain of calls can make it grow. */
function normalized(cx: Linker, value: Maybe, depth: number = 0): Maybe {
  const type = depth < MOST_TYPE_DEPTH ? settled(cx, value) : undefined;
  if (!type || argumentsOf(type).length === 0) return type;
  const args = argumentsOf(type).map((arg) => normalized(cx, arg, depth + 1));
  if (isStandard(type, "Collected") && args[0]) return collected(cx, args[0], args[1]);
  return withArguments(type, args);
}

/** The type that several expressions have in common, from as few of them as will tell it whole. */
export function commonType(cx: Linker, exprs: readonly Expr[]): Maybe {
  let type: Maybe;
  for (const expr of exprs) {
    const op = opOf(expr);
    if (op?.name === "holding") {
      const items = isTyped(type) && type.decl.file.isPrelude ? op.items.slice(-type.decl.typeParams.length) : [];
      const held = items.map((item) => settled(cx, evaluate(cx, item)));
      if (held.length > 0) type = merged(type, withArguments(type!, held));
    } else {
      const next = settled(cx, evaluate(cx, expr));
      type = type && isStandard(next, "Collected") ? collected(cx, type, argumentsOf(next)[1]) : merged(type, next);
    }
    if (isComplete(type)) break;
  }
  return exprs.length > 1 ? signatureOnly(cx, type) : type;
}

/** A type as it is written, with the arguments that it leaves to their defaults. */
export function withDefaults(cx: Linker, type: Maybe, depth: number = 0): Maybe {
  if (!type || depth > MOST_TYPE_DEPTH) return type;
  const written = argumentsOf(type);
  const args = written.map((arg) => withDefaults(cx, arg, depth + 1));
  // The bindings among a trait's arguments come last.
  const params = isTyped(type) && !args.some(boundName) ? type.decl.typeParams : [];
  for (const param of params.slice(args.length)) {
    if (!param.type) break;
    args.push(substitute(typeOf(cx, param), { params, args: [...args] }));
  }
  return args.every((arg, i) => arg === written[i]) ? type : withArguments(type, args);
}

export function typeOfDecl(cx: Linker, decl: Decl): Maybe {
  if (isVariant(decl)) return instanceOf(decl.parent!);
  if (decl.kind !== "local")
    return decl.type ? withDefaults(cx, typeFrom(cx, decl.type)) : declaredOrInferred(cx, decl);
  // Later assignments may depend on the variable, so they are asked only for what an empty container will hold.
  const first = settled(cx, evaluate(cx, decl.values[0]));
  const mayLearn = decl.values.length > 1 && (!first || isOutsideType(first));
  const type = normalized(cx, mayLearn ? commonType(cx, decl.values) : first);
  return isReassigned.of(decl) ? signatureOnly(cx, type) : type;
}

/** A struct or a variant, whose fields tell the type's arguments. */
function constructed(cx: Linker, shape: Decl, type: Maybe, args: readonly Expr[]): Maybe {
  if (!isTyped(type) || isComplete(type)) return type;
  const fieldType = (i: number): Maybe => {
    const arg = args[i]!;
    const field = fieldNamed(cx, shape, arg.kind === "named" ? arg.name : String(i));
    return field && typeOf(cx, field);
  };
  const inferred = learnFromArguments(cx, newInference(type.decl.typeParams), args, fieldType);
  return merged(type, instanceOf(type.decl, inferred));
}

const CONSTRUCTOR = /^(new|default|from|with_\w+)$/;
/** They give whatever type the caller asks for: in an `Option`, bare, or in a `Result`. */
const RETURNS_ANYTHING =
  /^(?:(?<option>get(_mut|_one)?|remove)|(?<bare>transmute|zeroed)|from_(str|slice|reader|value)|deserialize\w*|json)$/;

/** A function from outside gives a type of the project only if it is told of one. */
function outsideResult(cx: Linker, callee: External, { args, expr }: Call): Maybe {
  const name = nameOfType(callee);
  if (expr.isConstruction || isCapitalized(name)) return callee;
  const wrapper = expr.callee.kind === "generic" ? RETURNS_ANYTHING.exec(name)?.groups : undefined;
  if (wrapper?.bare) return callee.args.at(-1);
  if (wrapper) return standardInstance(cx, wrapper.option ? "Option" : "Result", [callee.args.at(-1)]);
  const isPlain = (arg: Expr): boolean => !isContextual(arg) && isWhollyOutside(settled(cx, evaluate(cx, arg)));
  if ((callee.args.length === 0 && RETURNS_ANYTHING.test(name)) || !callee.args.every(isWhollyOutside))
    return undefined;
  const isStandardMethod = callee.args.length > 0 && !args.some(isContextual);
  if (!isStandardMethod && !args.every(isPlain)) return undefined;
  if (callee.args.length > 0 || !CONSTRUCTOR.test(name)) return OPAQUE;
  const owner = callee.name.slice(0, -name.length - 1);
  return /\.\p{Lu}\w*$/u.test(owner) ? external(owner) : OPAQUE;
}

/** Whether neither the receiver nor a turbofish has given a type parameter its argument. */
function isOpenIn(env: Env | undefined, param: Decl): boolean {
  if (!env) return true;
  if ("first" in env) return isOpenIn(env.first, param) && isOpenIn(env.next, param);
  return isUnknown(env.args[env.params.indexOf(param)]);
}

export function resultOfCall(cx: Linker, call: Call): Maybe {
  const { named, callee, choice, args } = call;
  const variant = firstDecl(named);
  if (variant && isVariant(variant)) return constructed(cx, variant, callee, args);
  if (call.constructed) return constructed(cx, call.constructed.decl, call.constructed, args);
  if (!choice) return callee?.kind === "external" ? outsideResult(cx, callee, call) : undefined;

  const { decl, env } = choice.signature;
  const result = substitute(typeOf(cx, decl), env);
  const isGeneric = decl.typeParams.length > 0 || decl.parent!.typeParams.length > 0;
  if (!result || !isGeneric || decl.kind === "lambda") return normalized(cx, result);
  const params = decl.typeParams.concat(decl.parent!.typeParams).filter((param) => isOpenIn(env, param));
  const inference = newInference(params);
  if (!isOpen(result, inference)) return normalized(cx, result);
  const known = learnFromArguments(cx, inference, args, (i) => parameterType(cx, choice.signature, args, i));
  return normalized(cx, substitute(result, { params, args: known.map((arg) => arg ?? UNINFERRED) }));
}

/** Learns from a type through the traits that it has, and through the coercion of `Deref`. */
export function unifyTypes(cx: Linker, pattern: Value, written: Value, inference: Inference): void {
  const actual = settled(cx, written);
  if (!actual) return;
  if (pattern.kind === "function" && isTyped(actual) && !isAbstract(actual) && !actual.decl.file.isPrelude) {
    // A tuple struct or a variant that is passed as a function.
    unify(cx, typeFrom(cx, pattern.decls[0]!.type), actual, inference);
  } else if (isTyped(pattern) && pattern.decl.kind === "trait") {
    const implemented = pattern.args.some((arg) => !boundName(arg)) ? asTrait(cx, actual, pattern) : undefined;
    for (const [i, arg] of pattern.args.entries()) {
      const name = boundName(arg);
      if (name) unify(cx, argumentsOf(arg)[0], associatedType(cx, actual, name), inference);
      else unify(cx, arg, argumentsOf(implemented)[i], inference);
    }
  } else if (isTyped(pattern) && pattern.args.length > 0) {
    const coerced = throughDerefs(cx, actual, (type) => (type && haveSameHead(pattern, type) ? type : undefined));
    if (coerced) unifyByShape(cx, pattern, coerced, inference);
  } else {
    unifyByShape(cx, pattern, actual, inference);
  }
}

const MISMATCH = 100;

function costOf(pattern: Maybe, actual: Maybe): number {
  if (!mayMatch(pattern, actual)) return MISMATCH;
  if (!actual || actual === OPAQUE) return 0;
  if (isAbstract(pattern)) return 2;
  return Number(pattern?.kind === "external" && actual.kind === "external" && pattern.name !== actual.name);
}

export const overloadRules: OverloadRules = {
  isSpecial: (type) => isUnknown(type) || isAbstract(type) || isInteger(nameOfType(type)),
  targetsOf: (cx, type) => [settled(cx, type)],
};

/**
 * Of the impls of `From<A>` and `From<B>`, the one that takes the arguments. There may be more of them out of sight: made
 * by macros, or, for a type from outside, in its own crate.
 */
export function chooseImpl(cx: Linker, signatures: readonly Signature[], args: readonly Expr[]): Choice {
  const first = signatures[0]!;
  const impl = first.decl.parent!;
  const isOverloadable = has(impl, OVERLOADABLE) && !impl.file.isPrelude;
  if (signatures.length === 1 && !isOverloadable) return { signature: first, isAmbiguous: false };
  const actuals = args.map((arg) => (isContextual(arg) ? undefined : settled(cx, evaluate(cx, arg))));
  const costs = signatures.map((signature) =>
    actuals.reduce((sum, actual, i) => sum + costOf(parameterType(cx, signature, args, i), actual), 0),
  );
  const least = Math.min(...costs);
  const isUnproven = isOutsideType(selfOf(cx, impl)) && actuals.some((actual) => !actual || actual === OPAQUE);
  const isAmbiguous = least >= MISMATCH || isUnproven || costs.indexOf(least) !== costs.lastIndexOf(least);
  return { signature: signatures[costs.indexOf(least)]!, isAmbiguous };
}
