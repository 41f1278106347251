/** Works out conditional, indexed, mapped and `typeof` types, at the point where a value of one is used. */
import { Space } from "../../facts/model.ts";
import { evaluate, typeFrom, valueOf } from "../../evaluator/evaluate.ts";
import { inferArguments } from "../../evaluator/inference.ts";
import { inheritedMember, memberOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { anyOf, chain, external, instanceOf, isTyped, substitute, unionOf } from "../../evaluator/values.ts";
import type { Env, Maybe, Meaning, Typed } from "../../evaluator/values.ts";
import { isStandard, standardInstance } from "../../common/standard.ts";
import { INDEX, LITERAL_MARK, computedType } from "../vocabulary.ts";
import { fits } from "./assignability.ts";
import { elementOf, isLiteral } from "./standard-types.ts";

/** A recursive type is followed this far. A step that fans out counts double. */
const MOST_STEPS = 8;

const MOST_ENTRIES = 32;

const isComputed = (value: Maybe): value is Typed =>
  (value?.kind === "instance" || value?.kind === "static") && computedType.of(value.decl) !== "";

const operandOf = (cx: Linker, type: Typed, index: number, env: Env | undefined = type.env): Maybe =>
  substitute(
    cx.memo.cached(type.decl, index, () => typeFrom(cx, type.decl.values[index])),
    env,
  );

/** What a computed type comes to. Any other value is returned as it is. */
export function settle(cx: Linker, value: Maybe, steps: number = 0): Maybe {
  if (value?.kind === "union")
    return value.items.some(isComputed) ? unionOf(value.items.map((option) => settle(cx, option, steps + 1))) : value;
  if (!isComputed(value)) return value;
  if (steps >= MOST_STEPS) return undefined;
  return cx.memo.cached(value, steps, () => workOut(cx, value, steps));
}

function workOut(cx: Linker, value: Typed, steps: number): Maybe {
  const operand = (index: number): Maybe => settle(cx, operandOf(cx, value, index), steps + 2);
  switch (computedType.of(value.decl)) {
    case "typeof":
      return settle(cx, substitute(evaluate(cx, value.decl.values[0]), value.env), steps + 1);
    case "lookup": {
      const object = operand(0);
      return object && settle(cx, indexed(cx, object, operand(1)), steps + 1);
    }
    case "conditional":
      return settle(cx, branchOf(cx, value, operand(0)), steps + 1);
    case "":
    case "mapped":
      return mappedList(cx, value, operand(2)) ?? value;
  }
}

/** `object[key]`, as a type or as an expression. */
export function indexed(cx: Linker, object: Maybe, key: Maybe): Maybe {
  if (object?.kind === "union") return unionOf(object.items.map((option) => indexed(cx, settle(cx, option), key)));
  const members: Maybe[] = [];
  for (const each of key?.kind === "union" ? key.items : [key]) {
    if (each?.kind === "external" && isLiteral(each))
      members.push(valueOf(cx, memberOf(cx, object, each.name.slice(LITERAL_MARK.length), Space.Value)));
  }
  if (members.length > 0) return unionOf(members);
  if (object?.kind !== "instance") return elementOf(cx, object);
  return computedType.of(object.decl) === "mapped"
    ? operandOf(cx, object, 0)
    : (valueOf(cx, inheritedMember(cx, object, INDEX, Space.Value)) ?? anyEntryOf(cx, object));
}

/** A key that is not known may select any entry of a table such as `{ create, remove }`. */
function anyEntryOf(cx: Linker, object: Typed): Maybe {
  const names = object.decl.kind === "object" ? [...cx.index.allMembers(object.decl).keys()] : [];
  if (names.length > MOST_ENTRIES) return undefined;
  return anyOf(names.map((name) => valueOf(cx, memberOf(cx, object, name, Space.Value))));
}

/** Where it cannot be told whether the condition holds, the type is that of either branch. */
function branchOf(cx: Linker, type: Typed, checked: Maybe): Maybe {
  const pattern = operandOf(cx, type, 1);
  const params = type.decl.typeParams;
  const args = inferArguments(cx, params, [[pattern, checked]]);
  const holds = fits(cx, pattern, checked);
  const whenTrue = holds === false ? undefined : operandOf(cx, type, 2, chain({ params, args }, type.env));
  const isInferred = args.some(Boolean);
  if (holds === true || (isInferred && holds === undefined && checked?.kind !== "union")) return whenTrue;
  const whenFalse = operandOf(cx, type, 3);
  return params.length > 0 && !isInferred ? (whenFalse ?? whenTrue) : unionOf([whenTrue, whenFalse]);
}

/** `{ [K in keyof T]: … }` of a tuple or an array maps each item. */
function mappedList(cx: Linker, type: Typed, source: Maybe): Maybe {
  const parameter = typeFrom(cx, type.decl.values[2]);
  if (!isTyped(parameter)) return undefined;
  const mapItem = (item: Maybe): Maybe => {
    const env = { params: [parameter.decl], args: [standardInstance(cx, "Array", [item])] };
    return operandOf(cx, type, 0, chain(env, type.env));
  };
  if (source?.kind === "tuple") return { kind: "tuple", items: source.items.map(mapItem) };
  return isStandard(source, "Array") ? instanceOf(source.decl, [mapItem(source.args[0])]) : undefined;
}

/** The `T` of `{ [K in keyof T]: … }`. */
export const mappedSource = (cx: Linker, type: Typed): Maybe => operandOf(cx, type, 2);

/** A member of a mapped type. One that is made from a function of `T`, in `keyof T`, is still that function's. */
export const mappedMember = (cx: Linker, type: Typed, name: string): Meaning =>
  cx.memo.cached(type, name, () => mapMember(cx, type, name));

function mapMember(cx: Linker, type: Typed, name: string): Meaning {
  const key = external(LITERAL_MARK + name);
  if (!name.startsWith("[") && fits(cx, operandOf(cx, type, 1), key) === false) return undefined;
  const source = mappedSource(cx, type);
  const original = memberOf(cx, source, name, Space.Value);
  if (source && !original) return undefined;
  if (original?.kind === "found" && valueOf(cx, original)?.kind === "function") return original;
  return operandOf(cx, type, 0, chain({ params: type.decl.typeParams, args: [key] }, type.env));
}
