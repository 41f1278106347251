/** Indexing, `range`, and the keys of composite literals. */
import { held } from "../../common/function-values.ts";
import { asCallable } from "../../evaluator/calls.ts";
import { evaluate, lookUp, typeFrom, typeOf } from "../../evaluator/evaluate.ts";
import { basesOf, envOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import type { Maybe, Meaning } from "../../evaluator/values.ts";
import { asStatic, isTyped, substitute, unionOf } from "../../evaluator/values.ts";
import type { Op } from "../vocabulary.ts";
import { SLICE } from "../vocabulary.ts";

/** What a named type, or a type parameter, is made from. */
export function underlying(cx: Linker, value: Maybe, depth: number = 0): Maybe {
  if (!isTyped(value) || depth > 8) return value;
  const { decl } = value;
  const definition =
    decl.kind === "type" ? typeOf(cx, decl) : decl.kind === "type_parameter" ? basesOf(cx, decl)[0] : undefined;
  return definition ? underlying(cx, substitute(definition, envOf(cx, value)), depth + 1) : value;
}

export const isContainer = (value: Maybe): boolean =>
  value?.kind === "external" && [SLICE, "map", "chan"].includes(value.name);

/** The key (0) or the element (1) that `range` gives. */
export function rangeOf(cx: Linker, value: Maybe, position: number): Maybe {
  const range = underlying(cx, value);
  if (range?.kind === "function") {
    const yields = asCallable(cx, substitute(typeFrom(cx, range.decls[0]!.params[0]?.type), range.env));
    return yields && substitute(typeFrom(cx, yields.decls[0]!.params[position]?.type), yields.env);
  }
  if (range?.kind !== "external") return undefined;
  if (range.name === SLICE) return position === 1 ? range.args[0] : undefined;
  return range.args.length > 0 ? range.args[position] : range;
}

/** What an index, or a receive from a channel, gives. */
export function element(cx: Linker, value: Maybe): Maybe {
  const container = underlying(cx, value);
  if (container?.kind === "external") return isContainer(container) ? container.args.at(-1) : container;
  // The index of a function is its type argument.
  return container?.kind === "function" ? container : undefined;
}

export function operate(cx: Linker, op: Op): Meaning {
  switch (op.name) {
    case "held":
      return held(cx, op);
    case "range":
      return rangeOf(cx, evaluate(cx, op.over), op.position);
    case "literal":
      return evaluate(cx, op.value);
    case "again":
      return evaluate(cx, op.variable);
    case "type":
      return asStatic(evaluate(cx, op.value));
    case "key":
      return lookUp(cx, isContainer(underlying(cx, evaluate(cx, op.literal))) ? op.asVariable : op.asField);
    case "bound": {
      const type = evaluate(cx, op.type);
      const parameter = isTyped(type) ? type.decl.typeParams[op.position] : undefined;
      return parameter && unionOf(basesOf(cx, parameter));
    }
  }
}
