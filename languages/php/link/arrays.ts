/** The types of arrays and other collections, and of what is taken from them. */
import { isStandard, standardInstance } from "../../common/standard.ts";
import { invoke, type Call } from "../../evaluator/calls.ts";
import { evaluate } from "../../evaluator/evaluate.ts";
import { unify, unifyByShape, type Inference } from "../../evaluator/inference.ts";
import { lineageOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { anyOf, external, isTypeParameter, isTyped, optionsOf } from "../../evaluator/values.ts";
import type { External, Maybe, Value } from "../../evaluator/values.ts";
import * as E from "../../facts/expr.ts";
import type { Expr } from "../../facts/model.ts";
import { ARRAY, FUNCTIONS, functionName } from "../vocabulary.ts";
import { SHAPE, isShape } from "./types.ts";

const BETWEEN_KEYS = "\u0000";
const MOST_KEYS = 32;

export const listOf = (cx: Linker, item: Maybe): Maybe => standardInstance(cx, ARRAY, [undefined, item]);

export function arrayLiteral(cx: Linker, keys: readonly Expr[], values: readonly Expr[]): Maybe {
  const types = values.map((value) =>
    value.kind === "spread" ? element(cx, evaluate(cx, value.value)) : evaluate(cx, value),
  );
  const isKnown = (key: Expr, i: number): boolean =>
    key.kind === "text" || (key === E.UNKNOWN && values[i]!.kind !== "spread");
  if (keys.length > MOST_KEYS || !keys.every(isKnown)) return listOf(cx, anyOf(types));
  let position = 0;
  return external(SHAPE + keys.map((key) => (key.kind === "text" ? key.text : position++)).join(BETWEEN_KEYS), types);
}

/** `array_merge(...$lists)` has the items of their items. */
export function flattened(cx: Linker, { expr }: Call): Maybe {
  const lists = expr.args.at(-1);
  if (lists?.kind !== "spread" || functionName(expr) !== "array_merge") return undefined;
  return listOf(cx, element(cx, element(cx, evaluate(cx, lists.value))));
}

/** A type parameter that nothing has filled tells nothing, unless it has a bound. */
export const filled = (type: Maybe): Maybe =>
  anyOf(optionsOf(type).filter((each) => !(isTypeParameter(each) && isTyped(each) && each.decl.file.isPrelude)));

const argumentsAs = (cx: Linker, value: Value, name: string): readonly Maybe[] =>
  lineageOf(cx, value).flatMap((type) => (isStandard(type, name) && type.args.some(filled) ? [type.args] : []))[0] ??
  [];

const MOST_ITERATORS = 3;

function elementOfOne(cx: Linker, value: Value, depth: number): Maybe {
  if (value.kind === "external") return isShape(value) ? anyOf(value.args) : value.args.at(-1);
  if (value.kind !== "instance") return undefined;
  if (isStandard(value, ARRAY)) return value.args[1];
  return (
    filled(argumentsAs(cx, value, "Traversable")[1]) ??
    filled(invoke(cx, value, "current", FUNCTIONS)) ??
    (depth < MOST_ITERATORS ? element(cx, invoke(cx, value, "getIterator", FUNCTIONS), depth + 1) : undefined) ??
    // Comments often give a collection the type of its items, though it declares no template.
    (value.decl.typeParams.length === 0 ? value.args.at(-1) : undefined)
  );
}

export const element = (cx: Linker, collection: Maybe, depth: number = 0): Maybe =>
  anyOf(optionsOf(collection).map((option) => elementOfOne(cx, option, depth)));

export const keyOf = (cx: Linker, collection: Maybe): Maybe =>
  anyOf(optionsOf(collection).map((option) => filled(argumentsAs(cx, option, "Traversable")[0])));

export function itemAt(cx: Linker, collection: Maybe, key: string | undefined): Maybe {
  const inShape = ({ name, args }: External): Maybe => args[name.slice(SHAPE.length).split(BETWEEN_KEYS).indexOf(key!)];
  return anyOf(
    optionsOf(collection).map((option) => {
      if (option.kind === "external" && isShape(option) && key !== undefined) return inShape(option);
      const isObject = option.kind === "instance" && !isStandard(option, ARRAY);
      return isObject ? filled(invoke(cx, option, "offsetGet", FUNCTIONS)) : element(cx, option);
    }),
  );
}

/** An array of `T` takes its `T` from any collection, and a pattern with parts from any option of a union. */
export function unifyCollections(cx: Linker, pattern: Value, actual: Value, inference: Inference): void {
  if (isStandard(pattern, ARRAY)) unify(cx, pattern.args[1], element(cx, actual), inference);
  else unifyByShape(cx, pattern, actual, inference);
}
