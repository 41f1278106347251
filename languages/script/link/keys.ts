/** The field that a key of an object literal, or an attribute of a tag, sets. */
import { Space, type Decl } from "../../facts/model.ts";
import { memberOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { firstDecl, isTyped, one, optionsOf, type Maybe, type Meaning } from "../../evaluator/values.ts";
import { computedType } from "../vocabulary.ts";
import { mappedSource, settle } from "./computed-types.ts";

const MOST_MAPPINGS = 4;

function fieldsOf(cx: Linker, type: Maybe, name: string, depth: number): Decl[] {
  return optionsOf(settle(cx, type)).flatMap((option) => {
    if (!isTyped(option)) return [];
    if (computedType.of(option.decl) === "mapped")
      return depth < MOST_MAPPINGS ? fieldsOf(cx, mappedSource(cx, option), name, depth + 1) : [];
    const decl = firstDecl(memberOf(cx, option, name, Space.Value));
    return decl?.kind === "field" && decl.id !== undefined && decl.name === name ? [decl] : [];
  });
}

/** Where the options of a union each have such a field, it is not known which is meant. */
export function fieldSet(cx: Linker, expected: Maybe, name: string): Meaning {
  const [field, ...others] = expected ? fieldsOf(cx, expected, name, 0) : [];
  return others.every((other) => other === field) ? one(field) : undefined;
}
