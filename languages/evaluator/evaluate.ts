/** Turns an expression into the declarations that it names, or into its type. */
import { Flag, Space, has, isClassLike, isFunction, isModule, type Decl, type Expr } from "../facts/model.ts";
import { asCallable, expectedOfArgument, parametersOf, resultOf } from "./calls.ts";
import { typeByFramework, withStubs } from "./framework.ts";
import { fromList } from "./lists.ts";
import { memberOf, selfOf, typeParametersOf } from "./members.ts";
import { builtin, follow, lookUpName } from "./names.ts";
import type { Linker } from "./policy.ts";
import { adding, givenTo, typeFromUse } from "./slots.ts";
import { isStandIn, typeOfStandIn } from "./stored-types.ts";
import {
  anyOf,
  asInstance,
  asStatic,
  callable,
  chain,
  external,
  firstOf,
  found,
  instanceOf,
  isTyped,
  staticOf,
  substitute,
  unionOf,
} from "./values.ts";
import type { Found, Maybe, Meaning } from "./values.ts";

/** The declarations that an expression names; for one that names none, its value. `space` narrows its last step. */
export function lookUp(cx: Linker, expr: Expr, space: number = Space.Any): Meaning {
  switch (expr.kind) {
    case "unknown":
    case "spread":
      return undefined;
    case "name":
      return withStubs(cx, lookUpName(cx, expr.scope, expr.name, expr.spaces & space));
    case "decl":
      return expr.decl.kind === "import"
        ? withStubs(cx, follow(cx, expr.decl, expr.spaces & space))
        : found([expr.decl]);
    case "member":
      return cx.memo.cached(expr, space, () =>
        withStubs(cx, memberOfAny(cx, evaluate(cx, expr.object), expr.name, expr.spaces & space)),
      );
    case "call":
      return resultOf(cx, expr);
    case "named":
      return evaluate(cx, expr.value);
    case "generic":
      return withTypeArguments(cx, lookUp(cx, expr.base, space), typesFrom(cx, expr.args));
    case "instance":
      return typeFrom(cx, expr.type);
    case "builtin":
      return builtin(cx, expr.name, space) ?? external(expr.name);
    case "module": {
      const { file } = expr.from;
      return cx.memo.cached(file.root, `module ${expr.specifier}`, () => cx.policy.module(cx, file, expr.specifier));
    }
    case "self":
      return expr.isClass ? asStatic(selfOf(cx, expr.owner)) : selfOf(cx, expr.owner);
    case "tuple":
      return { kind: "tuple", items: evaluateAll(cx, expr.items) };
    case "union":
      return unionOf(evaluateAll(cx, expr.options));
    case "item":
      return cx.memo.cached(expr, 0, () => (cx.policy.item ?? itemOf)(cx, evaluate(cx, expr.whole), expr.index));
    case "element":
      return cx.memo.cached(expr, 0, () => cx.policy.element(cx, evaluate(cx, expr.collection)));
    case "rest":
      return cx.memo.cached(expr, 0, () => (cx.policy.rest ?? restOf)(cx, evaluate(cx, expr.whole), expr.dropped));
    case "argument":
      return (cx.policy.expected ?? expectedOfArgument)(cx, expr.call, expr.index);
    case "returned":
      return expr.fn.type ? typeFrom(cx, expr.fn.type) : expectedResult(cx, expr.fn);
    case "given":
      return adding(cx, undefined, givenTo(cx, expr.fn, expr.what));
    case "first":
      return firstOf(expr.options, (option) => evaluate(cx, option));
    case "text":
      return lookUp(cx, expr.value, space);
    case "op":
      return cx.memo.cached(expr, space, () => cx.policy.operate(cx, expr.op, space));
  }
}

function memberOfAny(cx: Linker, object: Maybe, name: string, space: number): Meaning {
  const first = memberOf(cx, object, name, space);
  if (object?.kind !== "union" || !cx.policy.inference) return first;
  const any = anyOf(object.items.map((option) => valueOf(cx, memberOf(cx, option, name, space))));
  return first?.kind === "found" ? found(first.decls, first.env, first.receiver, any) : any;
}

export const evaluate = (cx: Linker, expr: Expr | undefined): Maybe => expr && valueOf(cx, lookUp(cx, expr));

/** A value of the type that an expression names. */
export const typeFrom = (cx: Linker, expr: Expr | undefined): Maybe => asInstance(evaluate(cx, expr));

export const evaluateAll = (cx: Linker, exprs: readonly Expr[]): Maybe[] => exprs.map((expr) => evaluate(cx, expr));

export const typesFrom = (cx: Linker, exprs: readonly Expr[]): Maybe[] => exprs.map((expr) => typeFrom(cx, expr));

export const valueOf = (cx: Linker, meaning: Meaning): Maybe =>
  meaning?.kind === "found" ? (meaning.ofAny ?? (cx.policy.value ?? valueOfFirst)(cx, meaning)) : meaning;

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

export function itemOf(cx: Linker, value: Maybe, index: number): Maybe {
  if (value?.kind === "union") return firstOf(value.items, (option) => itemOf(cx, option, index));
  return value?.kind === "tuple" ? value.items[index] : undefined;
}

/** A sequence without its first items. Only a tuple changes its type by that; a negative count is one that is not known. */
export function restOf(cx: Linker, value: Maybe, dropped: number): Maybe {
  if (value?.kind === "union") return unionOf(value.items.map((option) => restOf(cx, option, dropped)));
  if (value?.kind !== "tuple") return value;
  return dropped < 0 ? undefined : { kind: "tuple", items: value.items.slice(dropped) };
}

/** The type of a variable, or what a function returns, before any type arguments are put in. */
export function typeOf(user: Linker, decl: Decl): Maybe {
  if (user.isForeign(decl)) return undefined;
  const cx = user.homeOf(decl);
  if (isStandIn(decl)) return cx.memo.cached(decl, "type", () => typeOfStandIn(cx, decl));
  return cx.memo.cached(
    decl,
    "type",
    () => typeByFramework(cx, decl) ?? (cx.policy.typeOf ?? declaredOrInferred)(cx, decl),
  );
}

export function declaredOrInferred(cx: Linker, decl: Decl): Maybe {
  if (decl.type) return typeFrom(cx, decl.type);
  const expected = decl.kind === "parameter" ? expectedOfParameter(cx, decl) : undefined;
  if (!cx.policy.inference) return expected ?? firstOf(decl.values, (value) => evaluate(cx, value));
  // A type parameter of the standard library that nothing has filled says nothing.
  const isOpen = isTyped(expected) && expected.decl.kind === "type_parameter" && expected.decl.file.isPrelude;
  return (isOpen ? undefined : expected) ?? typeFromUse(cx, decl);
}

/** The type that the surroundings of a lambda or an object literal expect of it. */
export function expectedOf(cx: Linker, decl: Decl): Maybe {
  if (decl.context) return cx.memo.cached(decl, "expected", () => evaluate(cx.homeOf(decl), decl.context));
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
    return model?.type && signature !== fn ? substitute(typeOf(cx, model), expected.env) : undefined;
  });
}

function expectedResult(cx: Linker, fn: Decl): Maybe {
  const expected = asCallable(cx, expectedOf(cx, fn));
  const signature = expected?.decls[0];
  return signature?.type && substitute(typeOf(cx, signature), expected!.env);
}
