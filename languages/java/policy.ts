import { Flag, Space, has, isClassLike, type Decl, type Expr, type Outline } from "../facts/model.ts";
import { asCallable, invoke, resultBySignature, type Call } from "../evaluator/calls.ts";
import { evaluate, expectedOf, lookUp, typeOf, valueOf } from "../evaluator/evaluate.ts";
import { unifyByShape } from "../evaluator/inference.ts";
import {
  ancestorsOf,
  asAncestor,
  basesOf,
  depthFirst,
  envOf,
  inheritedMember,
  memberByLineage,
  selfOf,
} from "../evaluator/members.ts";
import { builtin, declaredIn } from "../evaluator/names.ts";
import type { Linker, Policy } from "../evaluator/policy.ts";
import { asStatic, callable, chain, external, firstOf, found, isTyped, substitute } from "../evaluator/values.ts";
import type { Callable, Env, Maybe, Meaning, Typed, Value } from "../evaluator/values.ts";
import {
  NUMBERS,
  SOMETHING_OUTSIDE,
  choose,
  overloads,
  sameParameters,
  standardName,
  standardType,
  unboxed,
  withParametersLike,
} from "./overloads.ts";
import { isTypeName, onDemand, packageMember, packageNamed, packageNames, typeIn } from "./packages.ts";
import { publicApi } from "./public-api.ts";
import { ARRAY, CONSTRUCTOR, METHODS } from "./types.ts";

const isInterface = (type: Value): boolean => isTyped(type) && type.decl.kind === "interface";

/** All the overloads of a name in a type and its ancestors, less those that are overridden. */
function methodsOf(cx: Linker, type: Decl, name: string): Meaning {
  return cx.memo.cachedIn(type, "methods", name, () => {
    const declared = (owner: Decl): Decl[] => cx.index.members(owner, name).filter((decl) => decl.spaces & METHODS);
    // A record's component is its own accessor, unless the record spells one out.
    const own = declared(type).filter((decl, _, all) => decl.kind !== "field" || all.length === 1);
    const layers: { decls: readonly Decl[]; env: Env | undefined }[] = [{ decls: own, env: undefined }];
    let envs: Env | undefined;
    for (const ancestor of ancestorsOf(cx, type).filter(isTyped)) {
      const env = envOf(cx, ancestor, selfOf(cx, type));
      const isOverridden = (decl: Decl): boolean =>
        layers.some((layer) =>
          withParametersLike(cx, layer.decls, decl, env).some((seen) => sameParameters(cx, seen, layer.env, decl, env)),
        );
      const inherited = declared(ancestor.decl).filter((decl) => !isOverridden(decl));
      if (inherited.length === 0) continue;
      layers.push({ decls: inherited.filter((decl) => !has(decl, Flag.Private)), env });
      envs = chain(envs, env);
    }
    const methods = layers.flatMap(({ decls }) => decls);
    return methods.length > 0 ? found(methods, envs) : undefined;
  });
}

function ownMember(cx: Linker, scope: Decl, name: string, space: number): Meaning {
  if (scope.kind !== "file") return space === METHODS ? methodsOf(cx, scope, name) : declaredIn(cx, scope, name, space);
  return (
    declaredIn(cx, scope, name, space) ??
    (space & Space.Type ? typeIn(cx, scope.tag, name, scope.file.path) : undefined)
  );
}

const objectMethod = (cx: Linker, name: string): Meaning =>
  inheritedMember(cx, standardType(cx, "Object") as Typed, name, METHODS);

/** A name that no scope declares comes from `java.lang`, a wildcard import, an ancestor outside the project, or starts a package's. */
function global(cx: Linker, file: Outline, name: string, space: number): Meaning {
  if (space === METHODS) return objectMethod(cx, name);
  if ((space & Space.Type) === 0) return undefined;
  if (!isTypeName(name)) return packageNamed(name, file);
  const mayBeConstant = space & Space.Value && name === name.toUpperCase();
  return builtin(cx, name, Space.Type) ?? (mayBeConstant ? undefined : external(name));
}

function member(cx: Linker, object: Value, name: string, space: number): Meaning {
  if (object.kind === "package") return packageMember(cx, object, name, space);
  if (object.kind === "external" && object.name === ARRAY && name === "length") return external("int");
  const meaning = memberByLineage(cx, object, name, space);
  if (meaning && meaning.kind !== "external") return meaning;
  if (space === METHODS)
    return objectMethod(cx, name) ?? (meaning && external(meaning.name, "args" in object ? object.args : []));
  // Of a field outside the project the type is not known; a nested type is itself.
  return (
    meaning && (space & Space.Type && isTypeName(name) && name !== name.toUpperCase() ? meaning : SOMETHING_OUTSIDE)
  );
}

/** The one abstract method of a functional interface. */
function functionalMethod(cx: Linker, type: Typed): Callable | undefined {
  if (!isInterface(type)) return undefined;
  const isAbstract = (decl: Decl): boolean =>
    decl.kind === "method" && has(decl, Flag.Abstract) && !objectMethod(cx, decl.name);
  const method = cx.memo.cached(type.decl, "functional method", () =>
    firstOf([type, ...ancestorsOf(cx, type.decl).filter(isTyped)], ({ decl }) =>
      [...cx.index.allMembers(decl).values()].flat().find(isAbstract),
    ),
  );
  const owner = method && asAncestor(cx, type, method.parent!);
  return owner && callable([method], envOf(cx, owner), type);
}

/** The overload that a method reference means, if the number of parameters that it must take leaves only one. */
function referenced(cx: Linker, operand: Expr, fn: Decl): Meaning {
  const named = lookUp(cx, operand);
  const type = valueOf(cx, named);
  const methods = type?.kind === "static" ? constructors(cx, type) : named;
  if (methods?.kind !== "found" || methods.decls.length === 1) return methods;
  const arity = asCallable(cx, expectedOf(cx, fn))?.decls[0]!.params.length;
  const takesReceiver = (decl: Decl): boolean =>
    methods.receiver?.kind === "static" && decl.kind === "method" && !has(decl, Flag.Static);
  const fitting = methods.decls.filter((decl) => decl.params.length + Number(takesReceiver(decl)) === arity);
  return fitting.length === 1 ? found(fitting, methods.env, methods.receiver) : undefined;
}

const superclassOf = (cx: Linker, type: Decl): Maybe =>
  basesOf(cx, type).find((base) => !isInterface(base)) ?? standardType(cx, "Object");

/** The type of an arithmetic operation. */
function promoted(cx: Linker, operands: readonly Maybe[]): Maybe {
  if (operands.some((operand) => standardName(operand) === "String")) return standardType(cx, "String");
  const primitives = operands.map(unboxed);
  if (primitives.includes("boolean")) return external("boolean");
  if (primitives.includes(undefined)) return SOMETHING_OUTSIDE;
  return external(NUMBERS.findLast((number) => number === "int" || primitives.includes(number))!);
}

function operate(cx: Linker, { text, operands, decl, number }: Expr): Meaning {
  if (text === "referenced") return referenced(cx, operands[0]!, decl!);
  if (text === "label")
    return operands.map((operand) => lookUp(cx, operand)).find((meaning) => meaning?.kind === "found");
  if (text === "promoted")
    return promoted(
      cx,
      operands.map((operand) => evaluate(cx, operand)),
    );
  const value = evaluate(cx, operands[0]);
  switch (text) {
    case "contents":
      return value?.kind === "package" ? onDemand(cx, value) : value;
    case "element":
      return value?.kind === "external" && value.name === ARRAY
        ? value.args[0]
        : invoke(cx, invoke(cx, value, "iterator", METHODS), "next", METHODS);
    case "super":
      if (!isTyped(value)) return value;
      // `Face.super` is that interface; `Outer.super` is the superclass of that class.
      return number === 1 && isInterface(value)
        ? value
        : value.decl.kind === "object"
          ? basesOf(cx, value.decl)[0]
          : superclassOf(cx, value.decl);
    case "superclass":
      return isTyped(value) ? asStatic(superclassOf(cx, value.decl)) : undefined;
    case "result":
      return value?.kind === "function" ? substitute(typeOf(cx, value.decls[0]!), value.env) : undefined;
    default:
      return undefined;
  }
}

function constructors(cx: Linker, type: Typed): Meaning {
  const decls = cx.index.members(type.decl, CONSTRUCTOR);
  return decls.length > 0 ? found(decls, envOf(cx, type), type) : undefined;
}

/** Whether a value is known to hold nothing of the project's, which a generic method could hand back. */
const isAllOutside = (value: Maybe): boolean =>
  standardName(value) !== undefined && (value as Typed).args.every(isAllOutside);

function result(cx: Linker, call: Call): Maybe {
  const { callee, named, choice } = call;
  if (named?.kind === "found" && named.decls[0]!.kind === "field") return callee;
  if (callee?.kind === "external" && call.expr.number === 0) {
    return isAllOutside(callee) && call.args.every((arg) => isAllOutside(evaluate(cx, arg)))
      ? SOMETHING_OUTSIDE
      : undefined;
  }
  const type = resultBySignature(cx, call);
  // A type variable that only the target of the call would fix.
  return isTyped(type) && choice?.signature.decl.typeParams.includes(type.decl) && type.decl.bases.length === 0
    ? undefined
    : type;
}

export const policy: Policy = {
  module: (_cx, from) => packageNamed("", from),
  modules: packageNames,
  operate,
  global,
  member,
  ownMember,
  ancestors: (cx, type) => depthFirst(cx, type).toSorted((a, b) => Number(isInterface(a)) - Number(isInterface(b))),
  callable: functionalMethod,
  constructors,
  choose,
  overloads,
  checksLoneOverload: true,
  result,
  unify(cx, pattern, actual, inference) {
    // `null` says nothing of a type variable.
    if (standardName(actual) !== "null") unifyByShape(cx, pattern, actual, inference);
  },
  mayBeOverridden: (cx, method, namesakes) => withParametersLike(cx, namesakes, method),
  overrides(cx, method, inherited) {
    if (has(method, Flag.Static) || has(inherited, Flag.Static | Flag.Private)) return false;
    const owner = isClassLike(inherited.parent!)
      ? asAncestor(cx, selfOf(cx, method.parent!), inherited.parent!)
      : undefined;
    return sameParameters(cx, method, undefined, inherited, owner && envOf(cx, owner));
  },
  publicApi,
};
