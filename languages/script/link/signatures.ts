/** What can be called, which overload a call takes, and what it returns. */
import { Flag, Space, has, isFunction, type CallExpr, type Decl, type Expr } from "../../facts/model.ts";
import {
  asCallable,
  callableBound,
  expectedOfArgument,
  parameterType,
  resolveCall,
  resultBySignature,
  returnedBy,
} from "../../evaluator/calls.ts";
import type { Call, Choice, Signature } from "../../evaluator/calls.ts";
import { evaluate, typeFrom, typeOf, valueOf } from "../../evaluator/evaluate.ts";
import { inferArguments, isOpen, unify, unifyByShape, type Inference } from "../../evaluator/inference.ts";
import { fromList } from "../../evaluator/lists.ts";
import { asAncestor, inheritedMember, memberOf, selfOf } from "../../evaluator/members.ts";
import { fitsArity } from "../../evaluator/overloads.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { type OverloadRules } from "../../evaluator/shortlist.ts";
import { asInstance, external, instanceOf, isTyped, substitute } from "../../evaluator/values.ts";
import type { Callable, Maybe, Meaning, Typed, Value } from "../../evaluator/values.ts";
import { CALL, CONSTRUCT, CONSTRUCTS, INDEX, computedType } from "../vocabulary.ts";
import { fits } from "./assignability.ts";
import { settle } from "./computed-types.ts";
import { FUNCTION_METHOD } from "./members.ts";
import { staysOutside } from "./outside.ts";
import { boxed, isLiteral } from "./standard-types.ts";

export const constructors = (cx: Linker, type: Typed): Meaning => inheritedMember(cx, type, "constructor", Space.Value);

const signaturesOf = (cx: Linker, type: Typed, name: string): Callable | undefined =>
  asCallable(cx, valueOf(cx, inheritedMember(cx, type, name, Space.Value)));

export function callable(cx: Linker, unsettled: Typed): Callable | undefined {
  const value = settle(cx, unsettled);
  if (value?.kind !== "instance") return asCallable(cx, value);
  return signaturesOf(cx, value, CALL) ?? callableBound(cx, value) ?? signaturesOf(cx, value, CONSTRUCT);
}

function mayTake(cx: Linker, signature: Signature, args: readonly Expr[]): boolean {
  for (let i = 0; i < args.length; i++) {
    const expected = parameterType(cx, signature, args, i);
    if (expected && fits(cx, expected, evaluate(cx, args[i])) === false) return false;
  }
  return true;
}

/** An implementation is not one of its own overloads. */
const isOverload = ({ kind, flags }: Decl): boolean =>
  kind === "lambda" || (flags & (Flag.Declaration | Flag.Abstract)) !== 0;

/** The first signature that may take the arguments. */
export function choose(cx: Linker, all: readonly Signature[], args: readonly Expr[]): Choice {
  const byArity = all.filter((each) => isOverload(each.decl) && fitsArity(each, args));
  const byType = byArity.length > 1 ? byArity.find((each) => mayTake(cx, each, args)) : undefined;
  return { signature: byType ?? byArity[0] ?? all[0]!, isAmbiguous: false };
}

export const overloads: OverloadRules = {
  traitsOf: (cx, type) => String(isTyped(type) ? asCallable(cx, type) !== undefined : isLiteral(type)),
};

/** What `new` makes of something that is not plainly a class. */
function construct(cx: Linker, call: Call): Maybe {
  const callee = settle(cx, call.callee);
  const type = callee?.kind === "union" ? callee.items.find((option) => option?.kind === "static") : callee;
  if (type?.kind === "static" || type?.kind === "external") return asInstance(type);
  const [declared] = type?.kind === "instance" ? (signaturesOf(cx, type, CONSTRUCT)?.decls ?? []) : [];
  const signature = call.choice?.signature;
  if (!signature) return undefined;
  const decl = declared && !has(signature.decl, CONSTRUCTS) ? declared : signature.decl;
  const returned = returnedBy(cx, { decl, params: signature.params, env: signature.env }, call.args);
  return returned ?? (decl.kind === "lambda" ? undefined : instanceOf(decl));
}

export function result(cx: Linker, call: Call): Maybe {
  const { callee, choice } = call;
  const fn = choice?.signature.decl;
  if (call.constructed) return resultBySignature(cx, call);
  if (fn && fn.kind !== "lambda" && has(fn, CONSTRUCTS)) return instanceOf(fn);
  if (call.expr.isConstruction) return construct(cx, call);
  if (callee?.kind !== "external") return resultBySignature(cx, call);
  const bound = callee.args[0];
  if (!callee.name.startsWith(FUNCTION_METHOD) || bound?.kind !== "function")
    return staysOutside(call) ? external(callee.name) : undefined;
  return callee.name.endsWith("bind") ? bound : substitute(typeOf(cx, bound.decls[0]!), bound.env);
}

/** What a call expects of an argument, with the type parameters that are still open learnt from the result it must have. */
export function expectedGivenResult(cx: Linker, site: CallExpr, index: number, wanted: Maybe): Maybe {
  const expected = expectedOfArgument(cx, site, index);
  const call = resolveCall(cx, site);
  if (!expected || !call?.choice) return undefined;
  const { decl, env } = call.choice.signature;
  const type = call.constructed?.decl;
  const params = (type ?? decl).typeParams;
  if (params.length === 0) return expected;
  const declared = type ? selfOf(cx, type) : substitute(typeFrom(cx, decl.type), env);
  const args = inferArguments(cx, params, [[declared, wanted]]);
  const withDefaults = args.map((arg, i) => arg ?? substitute(typeFrom(cx, params[i]!.type), { params, args }));
  return substitute(expected, { params, args: withDefaults });
}

const isObjectLiteral = (value: Value): value is Typed => value.kind === "instance" && value.decl.kind === "object";

/** Learns from the properties of an object what a structural type's members say about its type parameters. */
function unifyMembers(cx: Linker, pattern: Typed, actual: Typed, inference: Inference): void {
  for (const name of cx.index.allMembers(actual.decl).keys()) {
    if (!isOpen(pattern, inference)) return;
    const expected =
      name === INDEX ? inheritedMember(cx, pattern, INDEX, Space.Value) : memberOf(cx, pattern, name, Space.Value);
    const type = valueOf(cx, expected);
    if (isOpen(type, inference))
      unify(cx, type, valueOf(cx, inheritedMember(cx, actual, name, Space.Value)), inference);
  }
}

/** Objects that nest deeper than this teach nothing. */
const MOST_STRUCTURAL_DEPTH = 3;

export function unifyStructurally(cx: Linker, pattern: Value, given: Value, inference: Inference): void {
  const isParameter = isTyped(pattern) && inference.params.includes(pattern.decl);
  if (isParameter || pattern.kind === "union") return unifyByShape(cx, pattern, given, inference);
  const actual = settle(cx, given);
  if (!actual) return;
  if (actual.kind === "union") return actual.items.forEach((option) => unify(cx, pattern, option, inference));
  if (actual.kind === "static") {
    const maker = asCallable(cx, pattern);
    const made = maker && substitute(typeOf(cx, maker.decls[0]!), maker.env);
    return unify(cx, made, asInstance(actual), inference);
  }
  if (pattern.kind === "function") return unifyByShape(cx, pattern, asCallable(cx, actual) ?? actual, inference);
  if (!isTyped(pattern)) return unifyByShape(cx, pattern, actual, inference);
  const isStructural =
    computedType.of(pattern.decl) === "" && (pattern.args.length > 0 || pattern.decl.kind === "object");
  if (isStructural && isObjectLiteral(actual) && !asAncestor(cx, actual, pattern.decl)?.args.length) {
    if (inference.depth <= MOST_STRUCTURAL_DEPTH) unifyMembers(cx, pattern, actual, inference);
  } else {
    unifyByShape(cx, pattern, boxed(cx, actual)!, inference);
  }
}

/** The implementation that follows the overload signatures of a function, method or constructor. */
export function implementationOf(cx: Linker, decl: Decl): Decl {
  if (!has(decl, Flag.Declaration)) return decl;
  const isBody = (each: Decl): boolean =>
    isFunction(each) && each.spaces === decl.spaces && !has(each, Flag.Declaration);
  const namesakes = cx.index.members(decl.parent!, decl.name);
  return fromList(cx, namesakes, `body ${decl.spaces}`, () => namesakes.find(isBody)) ?? decl;
}
