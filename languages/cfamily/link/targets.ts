/** Leads from the declaration that a name finds to the symbol that the compiled program would use. */
import { has, isFunction, type Decl, type Expr, type Outline, type Reference } from "../../facts/model.ts";
import { resolveCall } from "../../evaluator/calls.ts";
import { evaluateAll } from "../../evaluator/evaluate.ts";
import type { Linker, Target } from "../../evaluator/policy.ts";
import { declOf } from "../../evaluator/values.ts";
import { CONDITIONAL, ELSEWHERE, SPECIALIZATION, opOf } from "../vocabulary.ts";
import { constTwin, isFresh } from "./constness.ts";
import { definitionFor, definitionsOf, isDefinition, verdictOfHeaders } from "./definitions.ts";
import { Remote, remoteness, remotenessIn, viewOf } from "./view.ts";
import { crossesLanguages } from "./relations.ts";
import { isDependent, specializedFunction } from "./templates.ts";

function remotenessOfUse({ expr, source }: Reference): number {
  if (expr.kind === "call" && expr.flags & ELSEWHERE) return Remote.Elsewhere;
  return source ? remoteness(source) : Remote.No;
}

/** An overloaded operator, or a constructor that a declaration runs. */
const isUnwrittenCall = (expr: Expr): boolean => opOf(expr)?.name === "constructs" || opOf(expr)?.name === "operator";

/**
 * The class of a construction that runs no constructor, since it is given a fresh object of that class; or whose
 * constructor is not settled until the template around it has its arguments.
 */
function classInstead(cx: Linker, expr: Expr): Decl | undefined {
  const call = expr.kind === "call" ? resolveCall(cx, expr) : undefined;
  if (!call?.constructed) return undefined;
  const { constructed, args } = call;
  const given = evaluateAll(cx, args);
  const isElided = given.length === 1 && declOf(given[0]) === constructed.decl && isFresh(cx, args[0]!);
  return isElided || isDependent(constructed) || given.some(isDependent) ? constructed.decl : undefined;
}

function defined(cx: Linker, decl: Decl, reference: Reference, from: Outline): Decl {
  const here = remotenessOfUse(reference);
  const hasAlternatives =
    isFunction(decl) && !has(decl, SPECIALIZATION) && (here !== Remote.No || has(decl, CONDITIONAL));
  return hasAlternatives || !isDefinition(decl) ? definitionFor(cx, decl, from, here) : decl;
}

/** Whether a definition is one of several in its file, each under a condition that only the build can decide. */
const isTossUp = (cx: Linker, declared: Decl, definition: Decl): boolean =>
  remoteness(definition) === Remote.Unlikely &&
  verdictOfHeaders(cx, definition) <= 0 &&
  definitionsOf(cx, declared).some(
    (each) => each !== definition && each.file === definition.file && remoteness(each) === Remote.Unlikely,
  );

function callTarget(cx: Linker, decl: Decl, reference: Reference, from: Outline): Target | undefined {
  const { expr, source } = reference;
  if (cx.isForeign(decl)) return { decl, kind: "ffi_call" };
  // `Alias(x)` that constructs no class of the project is a cast.
  if (decl.kind === "type") return { decl, kind: "type" };
  // A function that is declared for another platform only is, on this one, the system's.
  const view =
    decl.kind === "function" && remotenessOfUse(reference) !== Remote.Elsewhere ? viewOf(cx, from) : undefined;
  if (view && !view.isForOtherPlatform && remotenessIn(view, decl) === Remote.Elsewhere) return undefined;
  const type = decl.kind === "constructor" ? classInstead(cx, expr) : undefined;
  if (type) return { decl: type, kind: "call" };

  const overload = decl.kind === "method" ? constTwin(cx, decl, expr, source) : decl;
  const declared = (expr.kind === "call" ? specializedFunction(cx, overload, expr, from) : undefined) ?? overload;
  const definition = defined(cx, declared, reference, from);
  if (remotenessOfUse(reference) === Remote.No && isTossUp(cx, declared, definition)) return undefined;
  const isForeign = definition.file.language !== from.language && crossesLanguages(cx, declared, definition);
  return { decl: definition, kind: isForeign ? "ffi_call" : "call" };
}

export const target = (cx: Linker, { decl, kind }: Target, reference: Reference, from: Outline): Target | undefined =>
  kind === "call" || isUnwrittenCall(reference.expr)
    ? callTarget(cx, decl, reference, from)
    : { decl: defined(cx, decl, reference, from), kind };
