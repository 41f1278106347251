/** Loops, arithmetic, `super`, labels and method references. */
import { constructorsNamed } from "../../common/members.ts";
import { standardInstance } from "../../common/standard.ts";
import { asCallable, invoke } from "../../evaluator/calls.ts";
import { evaluate, evaluateAll, expectedOf, lookUp, typeOf, valueOf } from "../../evaluator/evaluate.ts";
import { basesOf, isSameType, lineageOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import type { Maybe, Meaning, Value } from "../../evaluator/values.ts";
import { asStatic, declOf, external, found, isTyped, substitute, unionOf } from "../../evaluator/values.ts";
import { Flag, has, type Decl, type Expr } from "../../facts/model.ts";
import { NUMBERS, SOMETHING_OUTSIDE, sameParameters, standardName, unboxed } from "./overloads.ts";
import { onDemand } from "./packages.ts";
import { ARRAY, CONSTRUCTOR, METHODS, type Op } from "../vocabulary.ts";

export const constructors = constructorsNamed(CONSTRUCTOR);

/** The overload that a method reference means, if the parameters that it must take leave only one. */
function referenced(cx: Linker, operand: Expr, fn: Decl): Meaning {
  const named = lookUp(cx, operand);
  const type = valueOf(cx, named);
  const methods = type?.kind === "static" ? constructors(cx, type) : named;
  if (methods?.kind !== "found" || methods.decls.length === 1) return methods;
  const expected = asCallable(cx, expectedOf(cx, fn));
  const arity = expected?.decls[0]!.params.length;
  const takesReceiver = (decl: Decl): boolean =>
    methods.receiver?.kind === "static" && decl.kind === "method" && !has(decl, Flag.Static);
  const fitting = methods.decls.filter((decl) => decl.params.length + Number(takesReceiver(decl)) === arity);
  const takesSame = (decl: Decl): boolean => sameParameters(cx, decl, expected!.decls[0]!, methods.env, expected!.env);
  const meant = fitting.length > 1 ? fitting.filter(takesSame) : fitting;
  return meant.length === 1 ? found(meant, methods.env, methods.receiver) : undefined;
}

export const isInterface = (type: Value): boolean => declOf(type)?.kind === "interface";

const superclassOf = (cx: Linker, type: Decl): Maybe =>
  basesOf(cx, type).find((base) => !isInterface(base)) ?? standardInstance(cx, "Object");

/** What values of several types have in common: the nearest classes and interfaces that all of them are. */
export function commonType(cx: Linker, values: readonly Maybe[]): Maybe {
  const known = values.filter((value) => value !== undefined && standardName(value) !== "null");
  const types = known.filter(isTyped);
  if (types.length < known.length || types.every(({ decl }) => decl === types[0]!.decl)) return unionOf(known);
  const shared = lineageOf(cx, types[0]!).filter((each) =>
    types.every((type) => lineageOf(cx, type).some((other) => isSameType(each, other))),
  );
  const isAbove = (type: Value, other: Value): boolean =>
    lineageOf(cx, other)
      .slice(1)
      .some((each) => isSameType(each, type));
  return (
    unionOf(shared.filter((type) => !shared.some((other) => isAbove(type, other)))) ?? standardInstance(cx, "Object")
  );
}

/** The type of an arithmetic operation. */
function promoted(cx: Linker, operands: readonly Maybe[]): Maybe {
  if (operands.some((operand) => standardName(operand) === "String")) return standardInstance(cx, "String");
  const primitives = operands.map(unboxed);
  if (primitives.includes("boolean")) return external("boolean");
  if (primitives.includes(undefined)) return SOMETHING_OUTSIDE;
  return external(NUMBERS.findLast((number) => number === "int" || primitives.includes(number))!);
}

export const element = (cx: Linker, collection: Maybe): Maybe =>
  collection?.kind === "external" && collection.name === ARRAY
    ? collection.args[0]
    : invoke(cx, invoke(cx, collection, "iterator", METHODS), "next", METHODS);

export function operate(cx: Linker, op: Op): Meaning {
  switch (op.name) {
    case "referenced":
      return referenced(cx, op.overloads, op.lambda);
    case "label":
      return [lookUp(cx, op.asConstant), lookUp(cx, op.asVariable)].find((meaning) => meaning?.kind === "found");
    case "either":
      return commonType(cx, evaluateAll(cx, op.branches));
    case "promoted":
      return promoted(cx, evaluateAll(cx, op.operands));
    case "contents": {
      const container = evaluate(cx, op.container);
      return container?.kind === "package" ? onDemand(cx, container) : container;
    }
    case "super": {
      const self = evaluate(cx, op.receiver);
      // `Face.super` is that interface; `Outer.super` is the superclass of that class.
      if (!isTyped(self) || (op.isQualified && isInterface(self))) return self;
      return self.decl.kind === "object" ? basesOf(cx, self.decl)[0] : superclassOf(cx, self.decl);
    }
    case "superclass": {
      const self = evaluate(cx, op.receiver);
      return isTyped(self) ? asStatic(superclassOf(cx, self.decl)) : undefined;
    }
    case "result": {
      const method = evaluate(cx, op.method);
      return method?.kind === "function" ? substitute(typeOf(cx, method.decls[0]!), method.env) : undefined;
    }
  }
}
