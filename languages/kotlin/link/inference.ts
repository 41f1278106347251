/** Fills in the type arguments of a call, for its result and for the parameters and receivers of its lambdas. */
import { isCapitalized } from "../../common/syntax.ts";
import { asCallable, isContextual, resolveCall, type Call } from "../../evaluator/calls.ts";
import { evaluate, typeFrom, typeOf, typesFrom } from "../../evaluator/evaluate.ts";
import { isOpen, newInference, unify, unifyByShape, type Inference } from "../../evaluator/inference.ts";
import type { Linker } from "../../evaluator/policy.ts";
import type { Callable, Env, Maybe, Value } from "../../evaluator/values.ts";
import { chain, declOf, external, firstOf, isTyped, lastName, substitute } from "../../evaluator/values.ts";
import { Flag, NONE, has, type Decl, type Expr } from "../../facts/model.ts";
import { SOMETHING_OUTSIDE, standardName } from "../../java/link/overloads.ts";
import { IMPLICIT_IT, opOf, receiverParameter } from "../vocabulary.ts";
import { freeParameters, parametersFor, valueParameters, type Candidate } from "./overloads.ts";
import type { Receiver } from "./receivers.ts";
import { asList, asValue, common, isArray, isNothing, ownInstance, typeOfValue } from "./types.ts";

export function unifyValues(cx: Linker, pattern: Value, given: Value, inference: Inference): void {
  const actual = asValue(cx, given);
  const isEmpty = isTyped(actual) && actual.decl.kind === "type_parameter" && actual.decl.file.isPrelude;
  if (!actual || isNothing(actual) || isEmpty) return;
  unifyByShape(
    cx,
    pattern,
    isArray(actual) && declOf(pattern)?.kind === "interface" ? asList(cx, actual)! : actual,
    inference,
  );
}

/** The type arguments that are written, or that the receiver of an extension gives. */
export function envOfCandidate(
  cx: Linker,
  { decl, env, receiver }: Candidate,
  types: readonly Expr[],
): Env | undefined {
  const params = freeParameters(decl);
  if (params.length === 0) return env;
  const inference = newInference(params);
  typesFrom(cx, types).forEach((type, i) => (inference.args[i] = type));
  const own = receiverParameter(decl);
  if (own) unify(cx, substitute(typeOf(cx, own), env), receiver, inference);
  return chain(env, { params, args: inference.args });
}

/** `goal` with what the plain arguments say of its type parameters, and the lambdas before the argument `until`. */
function filled(cx: Linker, goal: Maybe, { choice, args }: Call, until: number = args.length): Maybe {
  const { decl, env } = choice!.signature;
  const inference = newInference(freeParameters(decl));
  const type = substitute(goal, env);
  const taken = isOpen(type, inference) ? parametersFor(decl, args) : undefined;
  if (!taken) return type;
  const patterns = taken.map((each) => substitute(typeOf(cx, each), env));
  const actualAt = (i: number): Maybe => {
    const arg = args[i]!;
    return arg.kind === "spread" ? cx.policy.element(cx, evaluate(cx, arg.value)) : typeOfValue(cx, arg);
  };
  // One that several arguments fill, as in `listOf(circle, square)`, stands for what they have in common.
  inference.params.forEach((parameter, at) => {
    const givers = patterns.flatMap((pattern, i) =>
      declOf(pattern) === parameter && !isContextual(args[i]!) ? i : [],
    );
    if (givers.length > 1) inference.args[at] = common(cx, givers.map(actualAt));
  });
  const order = [...args.keys()].filter((i) => !isContextual(args[i]!));
  for (const i of [...order, ...[...args.keys()].filter((i) => i < until && isContextual(args[i]!))])
    if (isOpen(type, inference) && isOpen(patterns[i], inference)) unify(cx, patterns[i], actualAt(i), inference);
  return substitute(type, inference);
}

/** Whether a value is known to hold nothing of the project's, which a generic function could hand back. */
const isAllOutside = (value: Maybe): boolean =>
  standardName(value) !== undefined && "args" in value! && value.args.every(isAllOutside);

const writtenTypes = (cx: Linker, { expr }: Call): Maybe[] => {
  const op = opOf(expr.callee);
  return op?.name === "access" ? typesFrom(cx, op.types ?? NONE) : [];
};

/** Whether a call of something outside the project is handed nothing of the project's, but for its lambdas. */
function isToldNothing(cx: Linker, call: Call): boolean {
  const op = opOf(call.expr.callee);
  const receiver = op?.name === "access" && op.callee.kind === "member" ? [op.callee.object] : [];
  const given = [...receiver, ...call.args.filter((arg) => !isContextual(arg))].map((arg) => typeOfValue(cx, arg));
  return [...given, ...writtenTypes(cx, call)].every(isAllOutside);
}

/** The function type of `f` in `f.invoke()`. */
function invokedBy(cx: Linker, { expr }: Call): Callable | undefined {
  const op = opOf(expr.callee);
  const callee = op?.name === "access" ? op.callee : undefined;
  return callee?.kind === "member" && callee.name === "invoke"
    ? asCallable(cx, evaluate(cx, callee.object))
    : undefined;
}

export function result(cx: Linker, call: Call): Maybe {
  const { callee, choice, constructed } = call;
  if (constructed) return constructed;
  if (callee?.kind === "external") {
    const invoked = invokedBy(cx, call);
    if (invoked) return substitute(typeOf(cx, invoked.decls[0]!), invoked.env);
    if (isCapitalized(lastName(callee.name))) return external(callee.name, writtenTypes(cx, call));
    return isToldNothing(cx, call) && !call.args.some(isContextual) ? SOMETHING_OUTSIDE : undefined;
  }
  if (!choice || callee?.kind !== "function") return undefined;
  const { decl } = choice.signature;
  const owner = decl.parent!;
  if (decl.kind === "constructor") return filled(cx, ownInstance(owner), call);
  const type = typeOf(cx, decl);
  const agree = (other: Decl): boolean =>
    declOf(typeOf(cx, other)) === declOf(type) && standardName(typeOf(cx, other)) === standardName(type);
  return !choice.isAmbiguous || callee.decls.every(agree) ? filled(cx, type, call) : undefined;
}

/** The type that the surroundings of a lambda expect of it. With `isRough`, type arguments may be left open. */
function expectedType(cx: Linker, { context }: Decl, isRough: boolean): Maybe {
  if (context?.kind === "returned") {
    const outer = context.fn.type ? undefined : expectedFunction(cx, context.fn);
    return outer ? substitute(typeOf(cx, outer.decls[0]!), outer.env) : typeFrom(cx, context.fn.type);
  }
  if (context?.kind !== "argument") return evaluate(cx, context);
  const call = resolveCall(cx, context.call);
  if (!call?.choice) return call?.constructed;
  const typeIn = (fn: Decl): Maybe => {
    const parameter = parametersFor(fn, call.args)?.[context.index];
    return parameter && typeOf(cx, parameter);
  };
  const declared = typeIn(call.choice.signature.decl);
  const shapeOf = (type: Maybe): string | undefined =>
    asCallable(cx, type)
      ?.decls[0]!.params.map((each) => `${each.flags} ${declOf(typeOf(cx, each))?.name}`)
      .join();
  const others = call.choice.isAmbiguous && call.callee?.kind === "function" ? call.callee.decls : NONE;
  if (others.some((other) => shapeOf(typeIn(other)) !== shapeOf(declared))) return undefined;
  return isRough ? substitute(declared, call.choice.signature.env) : filled(cx, declared, call, context.index);
}

export const expectedFunction = (cx: Linker, fn: Decl, isRough: boolean = false): Callable | undefined =>
  fn.context && cx.memo.cached(fn, `expected ${isRough}`, () => asCallable(cx, expectedType(cx, fn, isRough)));

/** None for a lambda that is known to have no receiver. */
export function receiverOfLambda(cx: Linker, fn: Decl): Receiver | undefined {
  const { context } = fn;
  if (!context || fn.kind !== "lambda") return undefined;
  const model = expectedFunction(cx, fn, true)?.decls[0];
  const own = model && receiverParameter(model);
  if (own) {
    const type = typeOf(cx, own);
    const isPlain = isTyped(type) && type.args.length === 0 && type.decl.kind !== "type_parameter";
    return { value: isPlain ? type : substitute(type, expectedFunction(cx, fn)?.env) };
  }
  if (model ?? context.kind !== "argument") return undefined;
  const call = context.kind === "argument" ? resolveCall(cx, context.call) : undefined;
  const isOutside = call?.callee?.kind === "external" && isToldNothing(cx, call);
  return { value: isOutside ? SOMETHING_OUTSIDE : undefined, isDoubtful: true };
}

function typeOfLambdaParameter(cx: Linker, parameter: Decl): Maybe {
  const fn = parameter.parent!;
  const expected = expectedFunction(cx, fn);
  if (!expected) return undefined;
  const model = valueParameters(expected.decls[0]!)[valueParameters(fn).indexOf(parameter)];
  if (model) return substitute(typeOf(cx, model), expected.env);
  return has(fn, IMPLICIT_IT) ? evaluate(cx, parameter.values[0]) : undefined;
}

export function typeOfDeclaration(cx: Linker, decl: Decl): Maybe {
  if (decl.type) return typeFrom(cx, decl.type);
  if (decl.kind === "parameter") return asValue(cx, typeOfLambdaParameter(cx, decl));
  if (decl.values.length > 1)
    return common(
      cx,
      decl.values.map((value) => typeOfValue(cx, value)),
    );
  const type = firstOf(decl.values, (value) => typeOfValue(cx, value));
  // Outside its file or function, an object expression is known only as what it extends.
  const isExposed = isTyped(type) && type.decl.kind === "object" && decl.id !== undefined && !has(decl, Flag.Private);
  return isExposed && type.decl.bases.length === 1 ? typeFrom(cx, type.decl.bases[0]) : type;
}
