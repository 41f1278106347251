/** The standard types that the language's own syntax works with: strings, arrays, iterables and promises. */
import { standardInstance } from "../../common/standard.ts";
import { Space } from "../../facts/model.ts";
import { invoke } from "../../evaluator/calls.ts";
import { asAncestor } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { unionOf, type External, type Maybe, type Typed, type Value } from "../../evaluator/values.ts";
import { LITERAL_MARK } from "../vocabulary.ts";
import { settle } from "./computed-types.ts";

/** A value of no known type, for where `undefined` would let another rule answer. */
export const NOT_KNOWN: Value = { kind: "union", items: [] };

/** Whether it is the type of one string. */
export const isLiteral = ({ name }: External): boolean => name[0] === LITERAL_MARK;

/** A tuple as an array, and a literal as a string. */
export function boxed(cx: Linker, value: Maybe): Maybe {
  if (value?.kind === "tuple") return standardInstance(cx, "Array", [unionOf(value.items)]);
  return value?.kind === "external" && isLiteral(value) ? standardInstance(cx, "String") : value;
}

function asStandard(cx: Linker, value: Maybe, name: string): Typed | undefined {
  const type = standardInstance(cx, name);
  return type && asAncestor(cx, boxed(cx, value), type.decl);
}

/** Applies a rule to a type, or to each of its options. */
export function eachOption(cx: Linker, unsettled: Maybe, rule: (option: Maybe) => Maybe): Maybe {
  const value = settle(cx, unsettled);
  return value?.kind === "union" ? unionOf(value.items.map(rule)) : rule(value);
}

export const awaited = (cx: Linker, value: Maybe): Maybe =>
  eachOption(cx, value, (option) => {
    const promise = asStandard(cx, option, "Promise");
    return promise ? promise.args[0] : option;
  });

/** What `for … of` takes from a value. */
export const elementOf = (cx: Linker, value: Maybe): Maybe =>
  eachOption(cx, value, (option) => {
    if (option?.kind === "external" && option.args.length === 0) return option;
    const iterator = (method: string): Maybe => invoke(cx, option, `[Symbol.${method}]`, Space.Value);
    const iterable =
      asStandard(cx, option, "Iterable") ??
      asStandard(cx, iterator("iterator") ?? iterator("asyncIterator"), "Iterable");
    return iterable?.args[0];
  });

export const itemAt = (cx: Linker, value: Maybe, position: number): Maybe =>
  eachOption(cx, value, (option) =>
    option?.kind === "tuple" && position < option.items.length ? option.items.at(position) : elementOf(cx, option),
  );
