import { everyMember } from "../../common/members.ts";
import { standardInstance } from "../../common/standard.ts";
import { isCapitalized } from "../../common/syntax.ts";
import { Flag, Space, has, isClassLike, type Decl, type Expr, type Outline } from "../../facts/model.ts";
import { isContextual, parameterType, resultBySignature, type Call, type Signature } from "../../evaluator/calls.ts";
import { evaluate, evaluateAll } from "../../evaluator/evaluate.ts";
import { withStubs } from "../../evaluator/framework.ts";
import { unifyByShape } from "../../evaluator/inference.ts";
import {
  ancestorsOf,
  asAncestor,
  depthFirst,
  envOf,
  inheritedMember,
  memberByLineage,
  selfOf,
} from "../../evaluator/members.ts";
import { builtin, declaredIn } from "../../evaluator/names.ts";
import type { Linker, Policy } from "../../evaluator/policy.ts";
import type { Callable, Env, Maybe, Meaning, Typed, Value } from "../../evaluator/values.ts";
import {
  callable,
  chain,
  declOf,
  external,
  firstDecl,
  firstOf,
  found,
  isTyped,
  lastName,
} from "../../evaluator/values.ts";
import { commonType, constructors, element, isInterface, operate } from "./operations.ts";
import { SOMETHING_OUTSIDE, choose, overloads, sameParameters, standardName, withParametersLike } from "./overloads.ts";
import { outsideWildcards, packageBefore, packageMember, packageNamed, packageNames, typeIn } from "./packages.ts";
import { publicApi } from "./public-api.ts";
import { unfold } from "./unfold.ts";
import { ARRAY, METHODS, packageName, type Op } from "../vocabulary.ts";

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
          withParametersLike(cx, layer.decls, decl, env).some((seen) => sameParameters(cx, seen, decl, layer.env, env)),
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

export function ownMember(cx: Linker, scope: Decl, name: string, space: number): Meaning {
  if (scope.kind !== "file" && space === METHODS) return methodsOf(cx, scope, name);
  const declared = declaredIn(cx, scope, name, space);
  if (declared || scope.kind !== "file" || !(space & Space.Type)) return declared;
  return typeIn(cx, packageName.of(scope), name, scope.file.path);
}

const objectMethod = (cx: Linker, name: string): Meaning =>
  inheritedMember(cx, standardInstance(cx, "Object") as Typed, name, METHODS);

/** A name that no scope declares comes from `java.lang`, a wildcard import, an ancestor outside the project, or starts a package's. */
function global(cx: Linker, file: Outline, name: string, space: number): Meaning {
  if (space === METHODS) {
    const isImported = outsideWildcards(cx, file).some((container) => isCapitalized(lastName(container)));
    return objectMethod(cx, name) ?? (isImported ? external(name) : undefined);
  }
  if ((space & Space.Type) === 0) return undefined;
  if (!isCapitalized(name)) return packageNamed(name, file);
  const mayBeConstant = space & Space.Value && name === name.toUpperCase();
  return (
    builtin(cx, name, Space.Type) ?? (mayBeConstant ? undefined : (stubOnDemand(cx, file, name) ?? external(name)))
  );
}

/** A framework's stub for a type that a wildcard may bring in. */
const stubOnDemand = (cx: Linker, file: Outline, name: string): Meaning =>
  firstOf(cx.frameworks.length > 0 ? outsideWildcards(cx, file) : [], (container) => {
    const meaning = withStubs(cx, external(`${container}.${name}`));
    return meaning?.kind === "found" ? meaning : undefined;
  });

function member(cx: Linker, object: Value, name: string, space: number): Meaning {
  if (object.kind === "package") return packageMember(cx, object, name, space);
  if (object.kind === "external" && object.name === ARRAY && name === "length") return external("int");
  const meaning = memberByLineage(cx, object, name, space);
  if (meaning && meaning.kind !== "external") return meaning;
  if (space === METHODS)
    return objectMethod(cx, name) ?? (meaning && external(meaning.name, "args" in object ? object.args : []));
  // Of a field outside the project the type is not known; a nested type is itself.
  const isType = space & Space.Type && isCapitalized(name) && name !== name.toUpperCase();
  return meaning && (isType ? meaning : SOMETHING_OUTSIDE);
}

/** The one abstract method of a functional interface. */
export function functionalMethod(cx: Linker, type: Typed): Callable | undefined {
  if (!isInterface(type)) return undefined;
  const isAbstract = (decl: Decl): boolean =>
    decl.kind === "method" && has(decl, Flag.Abstract) && !objectMethod(cx, decl.name);
  const method = cx.memo.cached(type.decl, "functional method", () =>
    firstOf([type, ...ancestorsOf(cx, type.decl).filter(isTyped)], ({ decl }) =>
      everyMember(cx, decl).find(isAbstract),
    ),
  );
  const owner = method && asAncestor(cx, type, method.parent!);
  return owner && callable([method], envOf(cx, owner), type);
}

/** Whether a value is known to hold nothing of the project's, which a generic method could hand back. */
const isAllOutside = (value: Maybe): boolean =>
  standardName(value) !== undefined && (value as Typed).args.every(isAllOutside);

/** A type variable that several arguments fill, as in `List.of(circle, square)`, stands for what they have in common. */
function widened(cx: Linker, signature: Signature, args: readonly Expr[]): Signature {
  const { decl, env } = signature;
  if (args.length < 2 || decl.typeParams.length === 0) return signature;
  const common = decl.typeParams.map((param) => {
    const given = args.filter(
      (arg, i) => !isContextual(arg) && declOf(parameterType(cx, signature, args, i)) === param,
    );
    const types = given.length > 1 ? evaluateAll(cx, given) : [];
    return new Set(types.flatMap((type) => declOf(type) ?? [])).size > 1 ? commonType(cx, types) : undefined;
  });
  return { ...signature, env: chain(env, { params: decl.typeParams, args: common }) };
}

function result(cx: Linker, call: Call): Maybe {
  const { callee, named, choice } = call;
  if (firstDecl(named)?.kind === "field") return callee;
  if (callee?.kind === "external" && !call.expr.isConstruction) {
    const isToldNothing = isAllOutside(callee) && call.args.every((arg) => isAllOutside(evaluate(cx, arg)));
    return isToldNothing ? SOMETHING_OUTSIDE : undefined;
  }
  const type = resultBySignature(
    cx,
    choice ? { ...call, choice: { ...choice, signature: widened(cx, choice.signature, call.args) } } : call,
  );
  // A type variable that only the target of the call would fix.
  const isOpen = isTyped(type) && choice?.signature.decl.typeParams.includes(type.decl) && type.decl.bases.length === 0;
  return isOpen ? undefined : type;
}

export const policy: Policy<Op> = {
  module: (_cx, from) => packageNamed("", from),
  packageOf: (specifier) => specifier.replace(/\.\p{Lu}.*/u, ""),
  packageIn: (_cx, name) => packageBefore(name),
  modules: packageNames,
  operate,
  element,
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
    const base = inherited.parent!;
    const owner = isClassLike(base) ? asAncestor(cx, selfOf(cx, method.parent!), base) : undefined;
    return sameParameters(cx, method, inherited, undefined, owner && envOf(cx, owner));
  },
  unfold,
  publicApi,
};
