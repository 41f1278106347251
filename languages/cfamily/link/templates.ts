/**
 * Specialisations of templates.
 *
 * A name finds the primary template, but its arguments may select a specialisation with other members. `Box<int>::get` is
 * in `template <> struct Box<int>` if there is one. Inside another template, `Box<T>::get` may be in either, and a wrong
 * edge is worse than none. So where an argument is not settled and a specialisation may fit, the member is not known.
 */
import type { CallExpr, Decl, Expr, Outline } from "../../facts/model.ts";
import { NONE, has, isClassLike, isFunction } from "../../facts/model.ts";
import { parameterType, resolveCall } from "../../evaluator/calls.ts";
import { fromList, needsAt, offerAt, sift, type Sieve } from "../../evaluator/lists.ts";
import { ancestorsOf, envOf, inheritedMember, selfOf } from "../../evaluator/members.ts";
import { typeFrom, typeOf, typesFrom } from "../../evaluator/evaluate.ts";
import { inferArguments } from "../../evaluator/inference.ts";
import type { Linker } from "../../evaluator/policy.ts";
import type { Maybe, Meaning, Typed } from "../../evaluator/values.ts";
import {
  external,
  firstOf,
  instanceOf,
  isTypeParameter,
  isTyped,
  staticOf,
  substitute,
} from "../../evaluator/values.ts";
import { bestOf } from "../../common/ranking.ts";
import { INTERNAL, SPECIALIZATION, TAKES_VALUE, definitionKey, lastOfPath } from "../vocabulary.ts";
import { externalName, isSameType } from "./conversions.ts";
import { isDefinition, namesakesOf, ownerPathOf } from "./definitions.ts";
import { sees } from "./view.ts";
import { publishedInReach } from "./reach.ts";

/** Another class, or other arguments, in the place of a type. */
export const retyped = ({ kind, env, isSelf }: Typed, decl: Decl, args: readonly Maybe[]): Typed =>
  (kind === "static" ? staticOf : instanceOf)(decl, args, env, isSelf);

/** A class inside a template has the parameters of that, so that its values carry their arguments along. */
export function typeParameters(cx: Linker, decl: Decl): readonly Decl[] {
  const { parent, typeParams } = decl;
  const isNested = isClassLike(decl) && (isClassLike(parent!) || parent!.kind === "impl");
  return typeParams.length === 0 && isNested && !has(decl, SPECIALIZATION) ? typeParameters(cx, parent!) : typeParams;
}

/** Whether a type is, or has as an argument, a template parameter or something that is not known. */
export const isDependent = (type: Maybe): boolean =>
  isTypeParameter(type) ||
  ((isTyped(type) || type?.kind === "external") &&
    type.args.some((arg) => isDependent(arg) || (!arg && isTyped(type))));

/** The template that a specialisation is of. */
export function primaryOf(cx: Linker, decl: Decl): Decl | undefined {
  const namesakes = namesakesOf(cx, decl);
  return fromList(cx, namesakes, `primary ${decl.params.length}`, () => {
    const templates = namesakes.filter(
      (each) => !has(each, SPECIALIZATION) && each.typeParams.length > 0 && each.params.length === decl.params.length,
    );
    return templates.find(isDefinition) ?? templates[0];
  });
}

function specializationsOf(cx: Linker, primary: Decl): readonly Decl[] {
  const find = (): Decl[] => {
    const owner = ownerPathOf(cx, primary) ?? "";
    const published = publishedInReach(cx, primary.file, definitionKey(owner, primary.name));
    return [...new Set([...namesakesOf(cx, primary), ...published])]
      .filter((each) => has(each, SPECIALIZATION) && isDefinition(each))
      .filter((each) => isFunction(each) === isFunction(primary) && ownerPathOf(cx, each) === owner);
  };
  return cx.memo.cached(primary, "specializations", find) ?? NONE;
}

/** Types that are the same have the same word. All but classes and enums share one. */
const wordFor = (type: Maybe): string => (isTyped(type) && !isTypeParameter(type) ? type.decl.name : "?");

const firstArgument = (type: Maybe): Maybe => (isTyped(type) ? type.args[0] : undefined);

/** The template arguments that a specialisation is for. */
const patternsOf = ({ context }: Decl): readonly Expr[] => (context?.kind === "tuple" ? context.items : NONE);

/** A call selects a specialisation by the arguments of its class, by those that it writes, or by those that it passes. */
const BY_SELECTION: Sieve<Decl> = {
  name: "selection",
  needs(cx, decl) {
    const { parent, params } = decl;
    const ofClass = parent!.kind === "impl" ? firstArgument(selfOf(cx, parent!)) : undefined;
    const [pattern] = patternsOf(decl);
    const passed = wordFor(typeFrom(cx, params[0]?.type));
    const written = pattern ? `written ${wordFor(typeFrom(cx, pattern))}` : `deduced ${passed}`;
    return [[written, `passed ${passed}`, ofClass ? `class ${wordFor(ofClass)}` : "any class"]];
  },
};

/** The explicit specialisation that a call of a function template, or of a class template's method, runs. */
export function specializedFunction(cx: Linker, fn: Decl, expr: CallExpr, from: Outline): Decl | undefined {
  if (!isFunction(fn) || cx.isForeign(fn) || fn.typeParams.length + fn.parent!.typeParams.length === 0)
    return undefined;
  const { callee, args } = expr;
  const written = callee.kind === "generic" ? callee.args : [];
  const { named, choice } = resolveCall(cx, expr)!;
  const isSame = (a: Expr | undefined, b: Expr | undefined): boolean => isSameType(typeFrom(cx, a), typeFrom(cx, b));
  const offer = (): string[] | undefined => {
    if (fn.typeParams.length === 0) {
      const ofClass = named?.kind === "found" ? firstArgument(named.receiver) : undefined;
      return ofClass && [`class ${wordFor(ofClass)}`, "any class"];
    }
    const passed = wordFor(typeFrom(cx, args[0]));
    return written[0] ? [`written ${wordFor(typeFrom(cx, written[0]))}`, `deduced ${passed}`] : [`passed ${passed}`];
  };
  const matches = sift(cx, specializationsOf(cx, fn), BY_SELECTION, offer).filter((each) => {
    if (each.params.length !== fn.params.length) return false;
    if (fn.typeParams.length === 0)
      return named?.kind === "found" && isSameType(selfOf(cx, each.parent!), named.receiver);
    const patterns = patternsOf(each);
    if (written.length > 0 && patterns.length > 0) return written.every((arg, i) => isSame(arg, patterns[i]));
    // Template arguments that the call writes settle the types of its parameters, whatever it passes.
    const typeAt = (i: number): Maybe => {
      const declared = written.length > 0 && choice ? parameterType(cx, choice.signature, args, i) : undefined;
      return declared && !isDependent(declared) ? declared : typeFrom(cx, args[i]);
    };
    return args.length > 0 && args.every((_, i) => isSameType(typeFrom(cx, each.params[i]?.type), typeAt(i)));
  });
  return matches.find(({ file }) => sees(cx, from, file)) ?? matches.find((each) => !has(each, INTERNAL));
}

/** Arguments of a template. One that is a value counts only if it is known which value, and then whatever its type. */
const comparable = ({ typeParams }: Decl, args: readonly Maybe[]): Maybe[] =>
  args.map((arg, i) => {
    const param = typeParams[i] ?? typeParams.at(-1);
    if (!param || !has(param, TAKES_VALUE) || isTypeParameter(arg)) return arg;
    return (isTyped(arg) || arg?.kind === "external") && arg.args.length === 1 ? external("int", arg.args) : undefined;
  });

/** Whether two types may turn out the same, once all that is open or unknown in them is settled. */
function mayBeSame(a: Maybe, b: Maybe): boolean {
  if (!a || !b || isTypeParameter(a) || isTypeParameter(b)) return true;
  if (isTyped(a) && isTyped(b)) return a.decl === b.decl && mayAllBeSame(a.args, b.args);
  if (a.kind !== "external" || b.kind !== "external") return false;
  return externalName(a.name) === externalName(b.name) && mayAllBeSame(a.args, b.args);
}

const mayAllBeSame = (a: readonly Maybe[], b: readonly Maybe[]): boolean => a.every((each, i) => mayBeSame(each, b[i]));

const isUnsettled = (arg: Maybe): boolean => !arg || isDependent(arg);

/** Whether a type is a template as its own members see it, inside the class or outside. */
function isOwnInstance({ decl, args }: Typed): boolean {
  const isOwn = (arg: Maybe): boolean => {
    if (!isTyped(arg) && arg?.kind !== "external") return false;
    if (!isTyped(arg) || !isTypeParameter(arg)) return arg.args.some(isOwn);
    const owner = arg.decl.parent!;
    return owner === decl || (owner.kind === "impl" && lastOfPath(owner.name) === decl.name);
  };
  return args.some(isOwn);
}

/** The arguments for a specialisation's own parameters, if its patterns fit these arguments of its template. */
function matchPatterns(cx: Linker, decl: Decl, patterns: Maybe[], args: Maybe[]): Maybe[] | undefined {
  const params = decl.typeParams;
  const pairs = patterns.map((pattern, i) => [pattern, args[i]] as const);
  const inferred = inferArguments(cx, params, pairs);
  const fits = patterns.every((pattern, i) => isSameType(substitute(pattern, { params, args: inferred }), args[i]));
  return fits && patterns.length > 0 ? inferred : undefined;
}

/** A comparable argument, as far as it is known to differ from those with another word. */
function argumentWord(arg: Maybe): string | undefined {
  if (isTyped(arg)) return isTypeParameter(arg) ? undefined : arg.decl.name;
  const value = arg?.kind === "external" && arg.name === "int" ? arg.args[0] : undefined;
  return value?.kind === "external" ? `=${externalName(value.name)}` : undefined;
}

/** Of the many specialisations of a class, those that its arguments do not rule out. */
function specializationsLike(cx: Linker, primary: Decl, given: readonly Maybe[]): readonly Decl[] {
  const wordsOf = (args: readonly Maybe[]): (string | undefined)[] =>
    primary.typeParams.map((_, i) => argumentWord(args[i]));
  const sieve: Sieve<Decl> = {
    name: "arguments",
    needs: (_cx, decl) => needsAt(wordsOf(comparable(primary, typesFrom(cx, patternsOf(decl))))),
  };
  return sift(cx, specializationsOf(cx, primary), sieve, () => offerAt(wordsOf(given)));
}

/** A template with arguments, as the specialisation that they select, if any; `undefined` if there is no telling. */
export function specializationFor(cx: Linker, type: Typed): Typed | undefined {
  if (type.args.length === 0 || type.decl.file.isPrelude || has(type.decl, SPECIALIZATION)) return type;
  const given = comparable(type.decl, type.args);
  const matches: Typed[] = [];
  let isInDoubt = false;
  for (const decl of specializationsLike(cx, type.decl, given)) {
    const patterns = comparable(type.decl, typesFrom(cx, patternsOf(decl).slice(0, given.length)));
    const args = matchPatterns(cx, decl, patterns, given);
    if (args) matches.push(retyped(type, decl, args));
    else isInDoubt ||= mayAllBeSame(patterns, given) && (given.some(isUnsettled) || patterns.includes(undefined));
  }
  const full = matches.find(({ decl }) => decl.typeParams.length === 0);
  if (full) return full;
  if (isInDoubt && !isOwnInstance(type)) return undefined;
  // An argument that is left to its default, as for `enable_if`, cannot be judged.
  if (matches.some(({ decl }) => patternsOf(decl).length > type.args.length)) return undefined;
  const openArguments = ({ args }: Typed): number => args.filter((arg) => isTyped(arg) && given.includes(arg)).length;
  const best = bestOf(matches, [(each) => -openArguments(each)]);
  return best.length === 1 ? best[0]! : type;
}

/** Adds the template arguments that were left to their defaults. */
export function withDefaultArguments(cx: Linker, type: Typed): Typed {
  const params = type.decl.typeParams;
  if (type.args.length >= params.length || !params[type.args.length]!.type) return type;
  const args = [...type.args];
  for (const param of params.slice(args.length)) args.push(substitute(typeOf(cx, param), { params, args: [...args] }));
  return retyped(type, type.decl, args);
}

/** A member of a base that is a template parameter, once that has its argument. */
export function memberOfGivenBase(cx: Linker, type: Typed, name: string, space: number): Meaning {
  return firstOf(ancestorsOf(cx, type.decl).filter(isTypeParameter), (parameter) => {
    const base = substitute(parameter, envOf(cx, type));
    return isTyped(base) ? inheritedMember(cx, base, name, space) : undefined;
  });
}
