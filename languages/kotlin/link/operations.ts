/** Evaluates Kotlin's operations, loops and destructuring. */
import { isStandard, standardInstance } from "../../common/standard.ts";
import { invoke } from "../../evaluator/calls.ts";
import { evaluate, lookUp, typeFrom, typeOf, typesFrom, valueOf } from "../../evaluator/evaluate.ts";
import { asAncestor, basesOf, envOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import type { Maybe, Meaning } from "../../evaluator/values.ts";
import {
  asInstance,
  asStatic,
  callable,
  declOf,
  external,
  firstDecl,
  found,
  instanceOf,
} from "../../evaluator/values.ts";
import { isTyped, staticOf, substitute, unionOf } from "../../evaluator/values.ts";
import * as E from "../../facts/expr.ts";
import { NONE, Space, enclosing, has, isClassLike, isFunction, isTypeBody, type Decl } from "../../facts/model.ts";
import { isInterface } from "../../java/link/operations.ts";
import { NUMBERS, SOMETHING_OUTSIDE, boxed, unboxed } from "../../java/link/overloads.ts";
import { onDemand } from "../../java/link/packages.ts";
import { CONSTRUCTOR, METHODS } from "../../java/vocabulary.ts";
import { isCapitalized } from "../../common/syntax.ts";
import { DATA, receiverParameter, type Access, type Op } from "../vocabulary.ts";
import { constructorsOf, type NameUse } from "./candidates.ts";
import { envOfCandidate, expectedFunction } from "./inference.ts";
import { nestedType, packageMember, staticMembers, typeNamed } from "./names.ts";
import { choose, match, type Candidate, type Use } from "./overloads.ts";
import { receiversOf } from "./receivers.ts";
import { resolve, type Resolved } from "./resolve.ts";
import { asList, common, ownInstance, typeOfValue } from "./types.ts";

const classOf = (decl: Decl): Decl => (decl.kind === "constructor" ? decl.parent! : decl);

/** What is called, for the evaluator: its `ofAny` is the function that runs, where that is not what is named. */
function called({ cx, types }: Use, candidates: readonly Candidate[]): Meaning {
  const first = candidates[0]!;
  const { decl, holder, receiver } = first;
  const env = envOfCandidate(cx, first, types);
  const [decls, type] = [candidates.map((each) => each.decl), classOf(decl)];
  if (holder) return found([holder], env, receiver, decl === holder ? undefined : callable([decl], first.env));
  if (!isClassLike(type) || decls.some((each) => classOf(each) !== type)) return found(decls, env, receiver);
  if (decls.length === 1 && decl !== type) return found([type], env, undefined, callable(decls, env));
  return found([type], env, undefined, asStatic(substitute(ownInstance(type), env)));
}

/** Java's accessor has the value of its property. */
export function read(cx: Linker, resolved: Resolved): Meaning {
  if (!resolved || "kind" in resolved) return resolved;
  if (resolved.length > 1) return undefined;
  const { decl, receiver } = resolved[0]!;
  const env = envOfCandidate(cx, resolved[0]!, NONE);
  const type = isFunction(decl) ? substitute(typeOf(cx, decl.params[0] ?? decl), env) : undefined;
  return found([decl], env, receiver, type);
}

/** The overload that a reference means, if the parameters that it must take leave only one. */
function referred(use: Use, candidates: readonly Candidate[], { lambda }: Access, isUnbound: boolean): Meaning {
  const arity = candidates.length > 1 ? expectedFunction(use.cx, lambda!, true)?.decls[0]!.params.length : undefined;
  const count = ({ decl }: Candidate): number =>
    decl.params.length - Number(receiverParameter(decl) !== undefined) + Number(isUnbound && isTypeBody(decl.parent!));
  const meant = candidates.length > 1 ? candidates.filter((each) => count(each) === arity) : candidates;
  if (meant.length !== 1) return undefined;
  const { decl, receiver } = meant[0]!;
  return found([decl.id === undefined ? classOf(decl) : decl], envOfCandidate(use.cx, meant[0]!, NONE), receiver);
}

function access(cx: Linker, op: Access): Meaning {
  const { callee, scope, args, how } = op;
  const [name, object] = [E.nameOf(callee), callee.kind === "member" ? callee.object : undefined];
  const kind = args ? "call" : how === "assigned" || how === "referred" ? how : "property";
  const use: NameUse = {
    cx,
    scope,
    name,
    kind,
    args,
    isInNamesake: op.isInNamesake,
    types: op.types ?? NONE,
    receiver: how === "safe" ? undefined : object,
  };
  const value = object && evaluate(cx, object);
  if (kind === "property" && value?.kind === "package") return packageMember(cx, value, name, true);
  const nested = kind === "property" && value?.kind === "static" ? nestedType(cx, value.decl, name) : undefined;
  if (nested) return nested;
  if (how === "operator" && (!value || unboxed(value))) {
    const sum = arithmetic(cx, name, [value, ...args!.map((arg) => typeOfValue(cx, arg))]);
    if (sum ?? !value) return sum;
  }
  const locals = (op.locals ?? NONE).flatMap((local) => (local.kind === "decl" ? local.decl : []));
  const resolved = resolve(use, object && { value }, locals);
  if (resolved && "kind" in resolved && !args)
    return isCapitalized(name) && name !== name.toUpperCase() ? resolved : outsideProperty(value);
  if (!resolved || "kind" in resolved) return resolved ?? (object || !args ? undefined : classCalled(cx, scope, name));
  if (kind === "referred") return referred(use, resolved, op, value?.kind === "static");
  if (how === "operator" && resolved.length > 1 && !resolved[0]!.decl.file.isPrelude) return undefined;
  return args ? called(use, resolved) : read(cx, resolved);
}

/** A property of a generic type outside the project may have the type of an argument. */
const outsideProperty = (owner: Maybe): Maybe =>
  owner?.kind === "external" && owner.args.length === 0 ? SOMETHING_OUTSIDE : undefined;

/** A class none of whose constructors was found to fit is still what its name means. */
function classCalled(cx: Linker, scope: Decl, name: string): Meaning {
  const type = isCapitalized(name) ? typeNamed(cx, scope, name, Space.Type) : undefined;
  return type?.kind === "found" && declOf(valueOf(cx, type))?.kind !== "interface" ? type : undefined;
}

const ARITHMETIC = /^(plus|minus|times|div|rem|unaryMinus|unaryPlus|not)$/;

/** The function that gives the result of an operator on numbers. */
function arithmetic(cx: Linker, name: string, operands: readonly Maybe[]): Meaning {
  const kinds = operands.map(unboxed);
  if (kinds.includes(undefined) || !ARITHMETIC.test(name)) return undefined;
  const isChar = kinds[0] === "char" && kinds[1] !== "char";
  const widest =
    kinds[0] === "boolean" || isChar ? kinds[0]! : NUMBERS.findLast((each) => each === "int" || kinds.includes(each))!;
  const type = boxed(cx, external(widest));
  const identity = firstDecl(lookUp(cx, E.builtin("arithmetic")))!;
  return callable([identity], { params: identity.typeParams, args: [type] });
}

function construction(cx: Linker, { type, scope, args }: Extract<Op, { name: "constructor" }>): Meaning {
  const superclass = (): Maybe => basesOf(cx, enclosing(scope, isTypeBody) ?? scope).find((base) => !isInterface(base));
  const built = type ? typeFrom(cx, type) : (superclass() ?? standardInstance(cx, "Object"));
  if (!isTyped(built)) return built?.kind === "external" ? built : undefined;
  const use: Use = { cx, scope, args, types: NONE, receiver: undefined };
  const matches = constructorsOf(use, built).flatMap((each) => match(use, each) ?? []);
  const best = choose(use, matches).map(({ candidate }) => candidate);
  return best.length > 0 ? called(use, best) : staticOf(built.decl);
}

export function element(cx: Linker, collection: Maybe): Maybe {
  const [list, map] = [asList(cx, collection), asAncestor(cx, collection, standardInstance(cx, "Map")!.decl)];
  const items: Maybe = map ? invoke(cx, map, "entrySet", METHODS) : list;
  if (isStandard(items, "String") || isStandard(items, "CharSequence")) return standardInstance(cx, "Char");
  const own = asAncestor(cx, items, standardInstance(cx, "Iterable")!.decl)?.args[0];
  return own ?? invoke(cx, invoke(cx, items, "iterator", METHODS) ?? items, "next", METHODS);
}

/** A data class is taken apart into its constructor's parameters, and anything else by its `component` functions. */
export function item(cx: Linker, whole: Maybe, index: number): Maybe {
  if (isTyped(whole) && has(whole.decl, DATA)) {
    const parameter = cx.index.members(whole.decl, CONSTRUCTOR)[0]?.params[index];
    return parameter && substitute(typeOf(cx, parameter), envOf(cx, whole));
  }
  if (isStandard(whole, "Entry")) return whole.args[index];
  return invoke(cx, whole, `component${index + 1}`, METHODS) ?? element(cx, whole);
}

export function operate(cx: Linker, op: Op): Meaning {
  switch (op.name) {
    case "access":
      return access(cx, op);
    case "constructor":
      return construction(cx, op);
    case "contents": {
      const container = evaluate(cx, op.container);
      return container?.kind === "package" ? onDemand(cx, container) : container;
    }
    case "imported": {
      const container = evaluate(cx, op.container);
      if (container?.kind === "package") return packageMember(cx, container, op.member, false);
      const own = isTyped(container) ? staticMembers(cx, container, op.member) : undefined;
      const name =
        container?.kind === "external" ? container.name : declOf(container)?.file.isPrelude && declOf(container)!.name;
      return own ?? (name ? external(`${name}.${op.member}`) : undefined);
    }
    case "this": {
      const [first] = receiversOf(cx, op.scope);
      return first?.isDoubtful ? undefined : first?.value;
    }
    case "super":
      return op.base
        ? typeFrom(cx, op.base)
        : (unionOf(basesOf(cx, op.owner).toSorted((a, b) => Number(isInterface(a)) - Number(isInterface(b)))) ??
            standardInstance(cx, "Object"));
    case "either":
      return common(
        cx,
        op.branches.map((branch) => typeOfValue(cx, branch)),
      );
    case "narrowed":
      return narrowed(cx, typeOfValue(cx, op.value), typesFrom(cx, op.types));
    case "result": {
      const method = evaluate(cx, op.method);
      if (method?.kind !== "function" || method.decls[0]!.kind === "lambda") return asInstance(method);
      const fn = method.decls[0]!;
      return fn.kind === "constructor" ? instanceOf(fn.parent!) : substitute(typeOf(cx, fn), method.env);
    }
  }
}

/** A test for a type that a value is known to have tells nothing new. */
function narrowed(cx: Linker, value: Maybe, types: readonly Maybe[]): Maybe {
  const isNew = (type: Maybe): boolean => !isTyped(type) || !asAncestor(cx, value, type.decl);
  return unionOf([...types.filter(isNew), value]);
}
