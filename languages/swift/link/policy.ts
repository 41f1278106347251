import { declaredOrInferred, evaluate, lookUp } from "../../evaluator/evaluate.ts";
import type { Linker, Policy, Target } from "../../evaluator/policy.ts";
import { external, firstOf, type Maybe } from "../../evaluator/values.ts";
import { isFunction, type Decl, type Reference } from "../../facts/model.ts";
import { opOf, type Op } from "../vocabulary.ts";
import { call, expected, result } from "./calls.ts";
import { memberSeen, nameSeen, valueOfFound } from "./members.ts";
import { moduleNamed } from "./modules.ts";
import { expectedOfParameter, operate } from "./operations.ts";
import { publicApi } from "./public-api.ts";
import { relations } from "./relations.ts";
import { ancestors, elementOf, typeParameters, unwrapped } from "./types.ts";
import { unfold } from "./unfold.ts";

function typeOf(cx: Linker, decl: Decl): Maybe {
  if (decl.type) return declaredOrInferred(cx, decl);
  if (decl.kind === "parameter" && decl.parent!.kind === "lambda") return expectedOfParameter(cx, decl);
  return firstOf(decl.values, (value) => evaluate(cx, value));
}

/** An operator or a subscript is a call. A function that is named without arguments is no target if it has overloads. */
function target(cx: Linker, first: Target, { expr, kind }: Reference): Target | undefined {
  const op = opOf(expr);
  if (op?.name === "applied" && op.form !== "reference") return { decl: first.decl, kind: "call" };
  const meaning = kind !== "call" && isFunction(first.decl) ? lookUp(cx, expr) : undefined;
  return meaning?.kind === "found" && meaning.decls.length > 1 ? undefined : first;
}

export const policy: Policy<Op> = {
  module: moduleNamed,
  operate,
  element: elementOf,
  item(_cx, whole, index) {
    const tuple = unwrapped(whole);
    return tuple?.kind === "tuple" ? tuple.items[index] : undefined;
  },
  name: nameSeen,
  member: (cx, object, name, space) => {
    const scope = object.kind === "package" ? object.file : "decl" in object ? object.decl : undefined;
    return scope
      ? memberSeen(cx, object, name, space, scope)
      : object.kind === "external"
        ? external(`${object.name}.${name}`)
        : undefined;
  },
  ancestors,
  value: valueOfFound,
  typeOf,
  typeParameters,
  call,
  result,
  expected,
  target,
  relations,
  publicApi,
  unfold,
};
