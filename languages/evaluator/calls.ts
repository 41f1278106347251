/** Finds what a call runs, what it returns, and what it expects of its arguments. */
import { withoutArguments } from "../facts/expr.ts";
import { Flag, NONE, Space, has, isModule, type CallExpr, type Decl, type Expr } from "../facts/model.ts";
import { evaluate, lookUp, typeFrom, typeOf, typesFrom, valueOf, withTypeArguments } from "./evaluate.ts";
import { resultByFramework } from "./framework.ts";
import { isOpen, newInference, unify, type Inference } from "./inference.ts";
import { ancestorsOf, basesOf, lineageOf, memberOf, typeParametersOf } from "./members.ts";
import { firstByArity, parameterFor } from "./overloads.ts";
import type { Linker } from "./policy.ts";
import { shortlist } from "./shortlist.ts";
import { anyOf, asInstance, firstOf, instanceOf, isTyped, optionsOf, substitute, unionOf } from "./values.ts";
import type { Callable, Env, Maybe, Meaning, Typed, Value } from "./values.ts";

/** One function as a call sees it. */
export interface Signature {
  readonly decl: Decl;
  /** Without a parameter that the receiver fills. */
  readonly params: readonly Decl[];
  readonly env: Env | undefined;
}

export interface Choice {
  readonly signature: Signature;
  /** Another overload fits as well. The call then has no target, though its result is still worth having. */
  readonly isAmbiguous: boolean;
}

export interface Call {
  readonly expr: CallExpr;
  readonly args: readonly Expr[];
  /** What the callee names, and the value of that. */
  readonly named: Meaning;
  readonly callee: Maybe;
  readonly constructed: Typed | undefined;
  readonly choice: Choice | undefined;
}

/** A call's result may depend on a lambda whose parameters depend on the callee, so the two are memoised apart. */
const [CALLEE, RESULT, EACH] = [0, 1, 2];

/** A `Receiver` parameter is filled by an instance; one that is also `Static`, by the class too. */
export function parametersOf(fn: Decl, receiver: Maybe): readonly Decl[] {
  const first = fn.params[0];
  const isBound = first && has(first, Flag.Receiver) && (receiver?.kind !== "static" || has(first, Flag.Static));
  return isBound ? fn.params.slice(1) : fn.params;
}

export function asCallable(cx: Linker, value: Maybe): Callable | undefined {
  if (value?.kind === "function") return value;
  if (value?.kind === "union") return firstOf(value.items, (option) => asCallable(cx, option));
  return value?.kind === "instance" ? (cx.policy.callable ?? callableBound)(cx, value) : undefined;
}

/** The function type that a type parameter is bounded by, or that a named type is made from. */
export function callableBound(cx: Linker, value: Typed): Callable | undefined {
  const ancestors = ancestorsOf(cx, value.decl);
  if (!ancestors.some(mayBeFunction)) return undefined;
  return lineageOf(cx, value).find((ancestor) => ancestor.kind === "function");
}

const mayBeFunction = (type: Value): boolean =>
  type.kind === "function" || (type.kind === "instance" && type.decl.kind === "type_parameter");

const signatureOf = (decl: Decl, { receiver, env }: Callable): Signature => ({
  decl,
  params: parametersOf(decl, receiver),
  env,
});

export function chooseOverload(cx: Linker, fn: Callable, args: readonly Expr[]): Choice | undefined {
  const { decls } = fn;
  if (decls.length === 1 && !cx.policy.checksLoneOverload)
    return { signature: signatureOf(decls[0]!, fn), isAmbiguous: false };
  const overloads = shortlist(cx, decls, args).map((decl) => signatureOf(decl, fn));
  return (cx.policy.choose ?? firstByArity)(cx, overloads, args);
}

const callByPolicy = (cx: Linker, expr: CallExpr): Call | undefined => (cx.policy.call ?? callByName)(cx, expr);

export const resolveCall = (cx: Linker, expr: CallExpr): Call | undefined =>
  cx.memo.derived(expr, CALLEE, callByPolicy, cx);

/** Looks the callee up, and then chooses among its overloads. */
export function callByName(cx: Linker, expr: CallExpr): Call {
  const head = expr.callee;
  const named = lookUp(cx, withoutArguments(head));
  const callee = head.kind === "generic" ? withTypeArguments(cx, named, typesFrom(cx, head.args)) : valueOf(cx, named);
  return callOf(cx, expr, named, callee);
}

function callOf(cx: Linker, expr: CallExpr, named: Meaning, callee: Maybe): Call {
  const { args } = expr;
  const constructed = callee?.kind === "static" && !isModule(callee.decl) ? (asInstance(callee) as Typed) : undefined;
  const fn = asCallable(cx, constructed ? valueOf(cx, cx.policy.constructors?.(cx, constructed)) : callee);
  return { expr, args, named, callee, constructed, choice: fn && chooseOverload(cx, fn, args) };
}

/** The call once for each thing that its callee may be, in a language where that may be several. */
export function callsOf(cx: Linker, expr: CallExpr): readonly Call[] {
  const call = resolveCall(cx, expr);
  const callee = call?.callee;
  if (callee?.kind !== "union" || !cx.policy.inference) return call ? [call] : NONE;
  return cx.memo.derived(expr, EACH, callsOfEach, cx) ?? NONE;
}

/** It asks for the callee itself, so that it is worked out again when inference changes that. */
function callsOfEach(cx: Linker, expr: CallExpr): Call[] {
  const call = resolveCall(cx, expr);
  return optionsOf(call?.callee).map((each) => callOf(cx, expr, call!.named, each));
}

export const resultOf = (cx: Linker, expr: CallExpr): Maybe => cx.memo.derived(expr, RESULT, resultOfAny, cx);

function resultOfAny(cx: Linker, expr: CallExpr): Maybe {
  const calls = callsOf(cx, expr);
  return calls.length > 1 ? anyOf(calls.map((call) => resultOfOne(cx, call))) : calls[0] && resultOfOne(cx, calls[0]);
}

const resultOfOne = (cx: Linker, call: Call): Maybe =>
  resultByFramework(cx, call) ?? (cx.policy.result ?? resultBySignature)(cx, call);

export function resultBySignature(cx: Linker, call: Call): Maybe {
  const { constructed, choice, callee } = call;
  if (constructed) {
    const params = openParametersOf(cx, constructed);
    if (params.length === 0 || !choice) return constructed;
    const args = inferFromArguments(cx, undefined, params, choice.signature, call.args);
    return instanceOf(constructed.decl, args, constructed.env, constructed.isSelf);
  }
  if (choice) return returnedBy(cx, choice.signature, call.args);
  return callee?.kind === "external" && call.expr.isConstruction ? callee : undefined;
}

/** The type parameters that a construction leaves to be inferred. */
const openParametersOf = (cx: Linker, constructed: Typed | undefined): readonly Decl[] =>
  constructed?.args.length === 0 ? typeParametersOf(cx, constructed.decl) : NONE;

function parameterReturnedBy({ values, params, flags }: Decl): Decl | undefined {
  const value = values.length === 1 ? values[0] : undefined;
  const decl = value?.kind === "decl" && !(flags & Flag.Async) ? value.decl : undefined;
  return decl && params.includes(decl) && !decl.type && decl.values.length === 0 ? decl : undefined;
}

/** What a function returns for some arguments. */
export function returnedBy(cx: Linker, signature: Signature, args: readonly Expr[]): Maybe {
  const handedBack = cx.policy.inference ? parameterReturnedBy(signature.decl) : undefined;
  // It gives each caller back what that passed, and not what the others did.
  if (handedBack)
    return evaluate(
      cx,
      args.find((_, i) => parameterFor(signature.params, args, i) === handedBack),
    );
  const result = substitute(typeOf(cx, signature.decl), signature.env);
  const params = result ? typeParametersOf(cx, signature.decl) : NONE;
  if (params.length === 0) return result;
  const inferred = inferFromArguments(cx, result, params, signature, args);
  return substitute(result, {
    params,
    args: inferred.map((arg, i) => arg ?? typeFrom(cx.homeOf(params[i]!), params[i]!.type)),
  });
}

/** What a method returns when it is called without arguments, as the protocols of a language call it. */
export function invoke(cx: Linker, object: Maybe, method: string, space: number = Space.Any): Maybe {
  const fn = asCallable(cx, valueOf(cx, memberOf(cx, object, method, space)));
  const choice = fn && chooseOverload(cx, fn, NONE);
  return choice && returnedBy(cx, choice.signature, NONE);
}

/** The declared type of the parameter that takes an argument. */
export function parameterType(cx: Linker, signature: Signature, args: readonly Expr[], index: number): Maybe {
  const parameter = parameterFor(signature.params, args, index);
  return parameter?.type && substitute(typeOf(cx, parameter), signature.env);
}

/** Whether an argument's own type depends on what the call expects of it. */
export function isContextual(arg: Expr): boolean {
  if (arg.kind === "union") return arg.options.some(isContextual);
  if (arg.kind === "named" || arg.kind === "spread") return isContextual(arg.value);
  return arg.kind === "decl" && arg.decl.context !== undefined;
}

/** Matches the plain arguments first, then the lambdas before argument `until`, whose parameters may depend on those. */
export function learnFromArguments(
  cx: Linker,
  inference: Inference,
  args: readonly Expr[],
  patternAt: (index: number) => Maybe,
  until: number = args.length,
): Maybe[] {
  const learnFrom = (index: number): void => {
    const pattern = patternAt(index);
    if (isOpen(pattern, inference)) unify(cx, pattern, evaluate(cx, args[index]), inference);
  };
  for (let i = 0; i < args.length; i++) if (!isContextual(args[i]!)) learnFrom(i);
  for (let i = 0; i < until && i < args.length; i++) if (isContextual(args[i]!)) learnFrom(i);
  return inference.args;
}

/** Where the type arguments are wanted for one type, the `goal`, no argument is evaluated once that has all it needs. */
function inferFromArguments(
  cx: Linker,
  goal: Maybe,
  params: readonly Decl[],
  signature: Signature,
  args: readonly Expr[],
  until?: number,
): Maybe[] {
  const inference = newInference(params);
  const patternAt = (index: number): Maybe =>
    goal && !isOpen(goal, inference) ? undefined : parameterType(cx, signature, args, index);
  return learnFromArguments(cx, inference, args, patternAt, until);
}

export function expectedOfArgument(cx: Linker, expr: CallExpr, index: number): Maybe {
  const call = resolveCall(cx, expr);
  if (!call?.choice) return undefined;
  const { signature } = call.choice;
  const declared = parameterType(cx, signature, call.args, index);
  const params = typeParametersOf(cx, signature.decl).concat(openParametersOf(cx, call.constructed));
  if (!declared || params.length === 0) return declared;
  // Of a parameter `f: F` with `F: Fn(T)`, it is the bound that tells what a lambda takes.
  const isOwnParameter = isTyped(declared) && params.includes(declared.decl);
  const expected = isOwnParameter
    ? (substitute(unionOf(basesOf(cx, declared.decl)), signature.env) ?? declared)
    : declared;
  return substitute(expected, { params, args: inferFromArguments(cx, expected, params, signature, call.args, index) });
}
