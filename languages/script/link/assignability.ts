/** As much of assignability as it takes to choose an overload or the branch of a conditional type. */
import { has } from "../../facts/model.ts";
import { asCallable } from "../../evaluator/calls.ts";
import { asAncestor, basesOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { isTyped, type Maybe, type Typed, type Value } from "../../evaluator/values.ts";
import { isStandard } from "../../common/standard.ts";
import { CONSTRUCTS, computedType } from "../vocabulary.ts";
import { boxed, isLiteral } from "./standard-types.ts";

/** `undefined` where it cannot be told. */
type Verdict = boolean | undefined;

/** Whether it is a type of which too little is known. */
function isVague(value: Value): boolean {
  if (value.kind === "external") return !isLiteral(value);
  return isTyped(value) && (value.decl.kind === "type_parameter" || computedType.of(value.decl) !== "");
}

const PRIMITIVES = ["String", "Number", "Boolean"];

const isPrimitive = (value: Maybe): boolean =>
  isTyped(value) && value.decl.file.isPrelude && PRIMITIVES.includes(value.decl.name);

/** The verdict that all the options of a value share. */
function eachFits(cx: Linker, expected: Value, options: readonly Maybe[]): Verdict {
  const first = fits(cx, expected, options[0]);
  for (let i = 1; i < options.length && first !== undefined; i++)
    if (fits(cx, expected, options[i]) !== first) return undefined;
  return first;
}

function fitsAny(cx: Linker, options: readonly Maybe[], actual: Value): Verdict {
  let verdict: Verdict = false;
  for (let i = 0; i < options.length; i++) {
    const each = fits(cx, options[i], actual);
    if (each) return true;
    if (each === undefined) verdict = undefined;
  }
  return verdict;
}

/** Whether a value can be used where a type is expected. */
export function fits(cx: Linker, expected: Maybe, actual: Maybe): Verdict {
  if (!expected || !actual) return undefined;
  if (actual.kind === "union") return eachFits(cx, expected, actual.items);
  if (expected.kind === "union") return fitsAny(cx, expected.items, actual);
  if (isTyped(expected) && expected.decl.kind === "type_parameter") {
    const bounds = basesOf(cx, expected.decl);
    return bounds.length > 0 && !bounds.some(isVague) && fitsAny(cx, bounds, actual) === false ? false : undefined;
  }
  if (isVague(expected) || isVague(actual)) return undefined;
  if (expected.kind === "external")
    return actual.kind === "external"
      ? actual.name === expected.name
      : isStandard(actual, "String")
        ? undefined
        : false;
  if (expected.kind === "function")
    return actual.kind === "static" ? has(expected.decls[0]!, CONSTRUCTS) : asCallable(cx, actual) !== undefined;
  const type = boxed(cx, expected);
  return isTyped(type) ? fitsType(cx, type, boxed(cx, actual)) : undefined;
}

/** Types are structural, so only primitives, classes and functions tell of a mismatch by their kind alone. */
function fitsType(cx: Linker, type: Typed, actual: Maybe): Verdict {
  if (actual?.kind === "function") return asCallable(cx, type) !== undefined;
  if (actual?.kind !== "instance") return isPrimitive(type) ? false : undefined;
  if (asAncestor(cx, actual, type.decl)) return true;
  if (actual.decl.kind === "enum" || type.decl.kind === "enum" || isStandard(type, "Object")) return undefined;
  return isPrimitive(actual) || type.decl.kind === "class" || asCallable(cx, type) ? false : undefined;
}
