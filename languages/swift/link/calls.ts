/** A call as the evaluator sees it: what it gives, and what it expects of its arguments. */
import { resolveCall, type Call } from "../../evaluator/calls.ts";
import { evaluate } from "../../evaluator/evaluate.ts";
import { basesOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { asInstance, declOf, firstDecl, unionOf, type Maybe, type Typed } from "../../evaluator/values.ts";
import type { CallExpr } from "../../facts/model.ts";
import { needsContext, opOf, valueIn, type Applied } from "../vocabulary.ts";
import { resolve, type Resolved } from "./callees.ts";
import { Matching } from "./matching.ts";
import { takesArguments } from "./members.ts";
import { areAlike, declaredResult, type Fit } from "./overloads.ts";
import { partOf, specialised, unwrapped } from "./types.ts";

type SwiftCall = Call & Resolved;

/** The extractor makes every call's callee an `applied`. */
const appliedIn = ({ callee }: CallExpr): Applied => opOf(callee) as Applied;

export function call(cx: Linker, expr: CallExpr): SwiftCall {
  const resolved = resolve(cx, appliedIn(expr));
  const { meaning } = resolved;
  const decl = firstDecl(meaning);
  const signature =
    decl && takesArguments(decl) ? { decl, params: decl.params, env: resolved.fits[0]?.env } : undefined;
  return {
    ...resolved,
    expr,
    args: expr.args,
    named: meaning,
    callee: meaning?.kind === "found" ? undefined : meaning,
    constructed: meaning?.kind === "static" ? (asInstance(meaning) as Typed) : undefined,
    choice: signature && { signature, isAmbiguous: false },
  };
}

/** What is known of a fit's type parameters once the closures before an argument have been read. */
function learnedBefore(cx: Linker, op: Applied, fit: Fit, until: number): Matching {
  const { matching } = fit;
  if (!matching.learned.includes(undefined)) return matching;
  const later = new Matching(cx, op.scope, matching.variables);
  matching.learned.forEach((type, i) => (later.learned[i] = type));
  op.args.slice(0, Math.min(until, fit.slots.length)).forEach((arg, i) => {
    const value = valueIn(arg);
    if (value.kind === "decl" && needsContext(value) && later.learned.includes(undefined))
      later.pass(partOf(cx, fit, fit.slots[i]), evaluate(cx, value));
  });
  if (later.learned.includes(undefined)) later.constraints(fit.decl, fit.env);
  return later;
}

/** What the arguments leave open, the type that the call must give may tell. */
function withWanted(cx: Linker, op: Applied, fit: Fit, known: Matching): Matching {
  if (!op.wanted || !known.learned.includes(undefined)) return known;
  const [result, wanted] = [declaredResult(cx, fit), evaluate(cx, op.wanted)];
  const matching = new Matching(cx, op.scope, known.variables);
  matching.pass(unwrapped(result), unwrapped(wanted));
  known.learned.forEach((type, i) => (matching.learned[i] = type ?? matching.learned[i]));
  return matching;
}

/** A type that all the fits of a call agree on. */
function agreed(cx: Linker, fits: readonly Fit[], typeFor: (fit: Fit) => Maybe): Maybe {
  const types = fits.map(typeFor);
  return types.every((type) => areAlike(cx, type, types[0], () => false)) ? types[0] : undefined;
}

export function result(cx: Linker, call: Call): Maybe {
  const { fits, result, expr } = call as SwiftCall;
  const given = (fit: Fit): Maybe => {
    const declared = declaredResult(cx, fit);
    return specialised(cx, declared, declared && learnedBefore(cx, appliedIn(expr), fit, Infinity).env());
  };
  return agreed(cx, fits, given) ?? result;
}

export function expected(cx: Linker, expr: CallExpr, index: number): Maybe {
  const fits = (resolveCall(cx, expr) as SwiftCall | undefined)?.fits ?? [];
  return agreed(cx, fits, (fit) => {
    const declared = partOf(cx, fit, fit.slots[index]);
    const matching = withWanted(cx, appliedIn(expr), fit, learnedBefore(cx, appliedIn(expr), fit, index));
    const type = specialised(cx, declared, matching.env());
    // `.plain` for some `Style` is a static member of an extension of that protocol.
    const bare = unwrapped(declared);
    return unwrapped(type) || matching.variableAt(bare) < 0 ? type : unionOf(basesOf(cx, declOf(bare)!));
  });
}
