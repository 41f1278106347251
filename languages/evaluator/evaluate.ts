/** Turns an expression into the declarations that it names, or into its type. */
import { Flag, Space, has, isClassLike, isFunction, isModule, type Decl, type Expr } from "../facts/model.ts";
import { asCallable, expectedOfArgument, parametersOf, resultOf } from "./calls.ts";
import { typeByFramework, withStubs } from "./framework.ts";
import { fromList } from "./lists.ts";
import { memberOf, selfOf, typeParametersOf } from "./members.ts";
import { Table, builtin, follow, lookUpName } from "./names.ts";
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
      return cx.memo.derived(expr, space, memberMeaning, cx);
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
    case "module":
      return cx.memo.derivedIn(expr.from.file.root, Table.Imported, expr.specifier, importedModule, cx);
    case "self":
      return expr.isClass ? asStatic(selfOf(cx, expr.owner)) : selfOf(cx, expr.owner);
    case "tuple":
      return { kind: "tuple", items: evaluateAll(cx, expr.items) };
    case "union":
      return unionOf(evaluateAll(cx, expr.options));
    case "item":
    case "element":
    case "rest":
      return cx.memo.derived(expr, 0, partOfWhole, cx);
    case "argument":
      return (cx.policy.expected ?? expectedOfArgument)(cx, expr.call, expr.index);
    case "returned":
      return expr.fn.type ? typeFrom(cx, expr.fn.type) : expectedResult(cx, expr.fn);
    case "given":
      return adding(cx, undefined, givenTo(cx, expr.fn, expr.what));
    case "first":
      return firstValue(cx, expr.options);
    case "text":
      return lookUp(cx, expr.value, space);
    case "op":
      return cx.memo.derived(expr, space, operated, cx);
  }
}

type Of<Kind> = Extract<Expr, { kind: Kind }>;

const memberMeaning = (cx: Linker, expr: Of<"member">, space: number): Meaning =>
  withStubs(cx, memberOfAny(cx, evaluate(cx, expr.object), expr.name, expr.spaces & space));

const importedModule = (cx: Linker, root: Decl, _table: number, specifier: string): Meaning =>
  cx.policy.module(cx, root.file, specifier);

function partOfWhole(cx: Linker, expr: Of<"item" | "element" | "rest">): Maybe {
  if (expr.kind === "element") return cx.policy.element(cx, evaluate(cx, expr.collection));
  const whole = evaluate(cx, expr.whole);
  if (expr.kind === "item") return (cx.policy.item ?? itemOf)(cx, whole, expr.index);
  return (cx.policy.rest ?? restOf)(cx, whole, expr.dropped);
}

const operated = (cx: Linker, expr: Of<"op">, space: number): Meaning => cx.policy.operate(cx, expr.op, space);

const firstValue = (cx: Linker, exprs: readonly Expr[]): Maybe => firstOf(exprs, (expr) => evaluate(cx, expr));

function memberOfAny(cx: Linker, object: Maybe, name: string, space: number): Meaning {
  const first = memberOf(cx, object, name, space);
  return object?.kind === "union" && cx.policy.inference ? withOptions(cx, first, object.items, name, space) : first;
}

function withOptions(cx: Linker, first: Meaning, options: readonly Maybe[], name: string, space: number): Meaning {
  const any = anyOf(options.map((option) => valueOf(cx, memberOf(cx, option, name, space))));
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

const functionsAmong = (cx: Linker, decls: readonly Decl[]): readonly Decl[] =>
  fromList(cx, decls, "functions", () => decls.filter(isFunction));

export function valueOfFirst(cx: Linker, { decls, env, receiver }: Found): Maybe {
  const decl = decls[0]!;
  if (isFunction(decl) && !has(decl, Flag.Property))
    return callable(decls.length > 1 ? functionsAmong(cx, decls) : decls, env, receiver);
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
  return user.memo.derived(decl, "type", typeAtHome, user);
}

function typeAtHome(user: Linker, decl: Decl): Maybe {
  const cx = user.homeOf(decl);
  if (isStandIn(decl)) return typeOfStandIn(cx, decl);
  return typeByFramework(cx, decl) ?? (cx.policy.typeOf ?? declaredOrInferred)(cx, decl);
}

export function declaredOrInferred(cx: Linker, decl: Decl): Maybe {
  if (decl.type) return typeFrom(cx, decl.type);
  const expected = decl.kind === "parameter" ? expectedOfParameter(cx, decl) : undefined;
  if (!cx.policy.inference) return expected ?? firstValue(cx, decl.values);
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
