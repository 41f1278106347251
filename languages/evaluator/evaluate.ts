/** Turns an expression into the declarations that it names, or into its type. */
import { Flag, Space, has, isClassLike, isFunction, isModule, type Decl, type Expr } from "../facts/model.ts";
import { asCallable, expectedOfArgument, parametersOf, resultOf } from "./calls.ts";
import { fromList } from "./lists.ts";
import { memberOf, selfOf, typeParametersOf } from "./members.ts";
import { builtin, follow, lookUpName } from "./names.ts";
import type { Linker } from "./policy.ts";
import {
  asInstance,
  asStatic,
  callable,
  chain,
  external,
  firstOf,
  found,
  instanceOf,
  staticOf,
  substitute,
  unionOf,
} from "./values.ts";
import type { Found, Maybe, Meaning } from "./values.ts";

/** The declarations that an expression names; for one that names none, its value. `space` narrows its last step. */
export function lookUp(cx: Linker, expr: Expr, space: number = Space.Any): Meaning {
  const operand = expr.operands[0];
  switch (expr.kind) {
    case "unknown":
      return undefined;
    case "name":
      return lookUpName(cx, expr.decl!, expr.text, expr.number & space);
    case "decl":
      return expr.decl!.kind === "import"
        ? follow(cx, expr.decl!, (expr.number || Space.Any) & space)
        : found([expr.decl!]);
    case "member":
      return cx.memo.cached(expr, space, () => memberOf(cx, evaluate(cx, operand), expr.text, expr.number & space));
    case "call":
      return resultOf(cx, expr);
    case "named":
      return expr.text === "*" ? undefined : evaluate(cx, operand);
    case "generic":
      return withTypeArguments(
        cx,
        lookUp(cx, operand!, space),
        expr.operands.slice(1).map((arg) => typeFrom(cx, arg)),
      );
    case "instance":
      return typeFrom(cx, operand);
    case "builtin":
      return builtin(cx, expr.text, space) ?? external(expr.text);
    case "module":
      return cx.memo.cached(expr.decl!.file.root, `module ${expr.text}`, () =>
        cx.policy.module(cx, expr.decl!.file, expr.text),
      );
    case "self":
      return expr.number === 1 ? asStatic(selfOf(cx, expr.decl!)) : selfOf(cx, expr.decl!);
    case "tuple":
      return { kind: "tuple", items: expr.operands.map((item) => evaluate(cx, item)) };
    case "union":
      return unionOf(expr.operands.map((option) => evaluate(cx, option)));
    case "item":
      return itemOf(evaluate(cx, operand), expr.number);
    case "argument":
      return expectedOfArgument(cx, operand!, expr.number);
    case "returned":
      return expr.decl!.type ? typeFrom(cx, expr.decl!.type) : expectedResult(cx, expr.decl!);
    case "op":
      return cx.memo.cached(expr, space, () => cx.policy.operate(cx, expr, space));
  }
}

export const evaluate = (cx: Linker, expr: Expr | undefined): Maybe => expr && valueOf(cx, lookUp(cx, expr));

/** A value of the type that an expression names. */
export const typeFrom = (cx: Linker, expr: Expr | undefined): Maybe => asInstance(evaluate(cx, expr));

export const valueOf = (cx: Linker, meaning: Meaning): Maybe =>
  meaning?.kind === "found" ? (cx.policy.value ?? valueOfFirst)(cx, meaning) : meaning;

/** A `type` with a `type` of its own is another name for that. One without is a new type, with `bases`. */
export const isAlias = (decl: Decl): boolean => decl.kind === "type" && decl.type !== undefined;

export function valueOfFirst(cx: Linker, { decls, env, receiver }: Found): Maybe {
  const decl = decls[0]!;
  if (isFunction(decl) && !has(decl, Flag.Property))
    return callable(
      decls.length > 1 ? fromList(cx, decls, "functions", () => decls.filter(isFunction)) : decls,
      env,
      receiver,
    );
  if (isAlias(decl)) return asStatic(substitute(typeOf(cx, decl), env));
  if (isClassLike(decl) || isModule(decl) || decl.kind === "type" || decl.kind === "type_parameter")
    return staticOf(decl);
  if (decl.kind === "object") return instanceOf(decl, undefined, env);
  return substitute(typeOf(cx, decl), env);
}

/** Gives a generic type, alias or function its type arguments. */
export function withTypeArguments(cx: Linker, meaning: Meaning, args: readonly Maybe[]): Maybe {
  const first = meaning?.kind === "found" ? meaning.decls[0]! : undefined;
  const value = valueOf(cx, meaning);
  if (first && isAlias(first)) return substitute(value, { params: typeParametersOf(cx, first), args });
  switch (value?.kind) {
    case "static":
      return staticOf(value.decl, args, value.env);
    case "external":
      return external(value.name, args);
    case "function": {
      const { decls } = value;
      const generic = fromList(cx, decls, "generic", () =>
        decls.filter((decl) => typeParametersOf(cx, decl).length > 0),
      );
      const env = generic.reduce(
        (outer, decl) => chain(outer, { params: typeParametersOf(cx, decl), args }),
        value.env,
      );
      return callable(decls, env, value.receiver);
    }
    default:
      return value;
  }
}

export function itemOf(value: Maybe, index: number): Maybe {
  if (value?.kind === "union") return firstOf(value.items, (option) => itemOf(option, index));
  return value?.kind === "tuple" ? value.items[index] : undefined;
}

/** A sequence without its first items. Only a tuple changes its type by that; a negative count is one that is not known. */
export function restOf(value: Maybe, dropped: number): Maybe {
  if (value?.kind === "union") return unionOf(value.items.map((option) => restOf(option, dropped)));
  if (value?.kind !== "tuple") return value;
  return dropped < 0 ? undefined : { kind: "tuple", items: value.items.slice(dropped) };
}

/** The type of a variable, or what a function returns, before any type arguments are put in. */
export const typeOf = (cx: Linker, decl: Decl): Maybe =>
  cx.isForeign(decl)
    ? undefined
    : cx.memo.cached(decl, "type", () => (cx.policy.typeOf ?? declaredOrInferred)(cx, decl));

export function declaredOrInferred(cx: Linker, decl: Decl): Maybe {
  if (decl.type) return typeFrom(cx, decl.type);
  return (
    (decl.kind === "parameter" ? expectedOfParameter(cx, decl) : undefined) ??
    firstOf(decl.values, (value) => evaluate(cx, value))
  );
}

/** The type that the surroundings of a lambda or an object literal expect of it. */
export function expectedOf(cx: Linker, decl: Decl): Maybe {
  if (decl.context) return cx.memo.cached(decl, "expected", () => evaluate(cx, decl.context));
  const owner = decl.parent?.kind === "object" && decl.name !== "" ? expectedOf(cx, decl.parent) : undefined;
  return valueOf(cx, memberOf(cx, owner, decl.name, Space.Value));
}

function expectedOfParameter(cx: Linker, parameter: Decl): Maybe {
  const fn = parameter.parent!;
  const expected = asCallable(cx, expectedOf(cx, fn));
  if (!expected) return undefined;
  const position = fn.params.filter((each) => !has(each, Flag.Receiver)).indexOf(parameter);
  return firstOf(expected.decls, (signature) => {
    const params = parametersOf(signature, expected.receiver);
    const model = params[position] ?? params.find((each) => has(each, Flag.Rest));
    return model && signature !== fn ? substitute(typeOf(cx, model), expected.env) : undefined;
  });
}

function expectedResult(cx: Linker, fn: Decl): Maybe {
  const expected = asCallable(cx, expectedOf(cx, fn));
  const signature = expected?.decls[0];
  return signature?.type && substitute(typeOf(cx, signature), expected!.env);
}
