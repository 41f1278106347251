/** Questions about classes: their names, and which is below which. */
import { isStandard } from "../../common/standard.ts";
import { ancestorsOf, isSameType } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { anyOf, asStatic, isTyped, optionsOf, type Maybe, type Value } from "../../evaluator/values.ts";
import { ARRAY, CLASS_NAME, fullName } from "../vocabulary.ts";

/** Known to be a value, though not of which type. It keeps a member from having the type of its declaration. */
export const ANYTHING: Value = { kind: "union", items: [] };

/** An array with known keys is an `external` whose name lists them, and whose arguments are the types of its items. */
export const SHAPE = "array{";

export const isShape = (value: Maybe): boolean => value?.kind === "external" && value.name.startsWith(SHAPE);

export const isArray = (value: Maybe): boolean => isShape(value) || isStandard(value, ARRAY);

/** The full name of a class, in or outside the project. */
export const nameOfType = (type: Value): string =>
  isTyped(type) ? fullName.of(type.decl) : type.kind === "external" ? type.name.replaceAll(".", "\\") : "";

export const isSubtype = (cx: Linker, type: Value, base: Value): boolean =>
  isSameType(type, base) || (isTyped(type) && ancestorsOf(cx, type.decl).some((each) => isSameType(each, base)));

/** Whether a value may be of a class whose full name matches, or of one below such a class. */
export const isOfClass = (cx: Linker, value: Maybe, names: RegExp): boolean =>
  optionsOf(value).some((type) =>
    [type, ...(isTyped(type) ? ancestorsOf(cx, type.decl) : [])].some((each) => names.test(nameOfType(each))),
  );

/** An instance of the class that a value such as `User::class` names. */
export const namedClass = (value: Maybe): Maybe =>
  anyOf(optionsOf(value).map((option) => (isStandard(option, CLASS_NAME) ? option.args[0] : undefined)));

/** The class that a value names, or else that it is of. */
export const classOf = (value: Maybe): Maybe =>
  anyOf(
    optionsOf(namedClass(value) ?? value).map((type) => (isStandard(type, CLASS_NAME) ? undefined : asStatic(type))),
  );

/** A value where it is known to be of a type, or not to be. */
export function narrowed(cx: Linker, value: Maybe, type: Maybe, outcome: boolean): Maybe {
  if (!type) return outcome ? undefined : value;
  const options = optionsOf(value);
  const fitting = options.filter((option) => isSubtype(cx, option, type) === outcome);
  if (!outcome) return anyOf(fitting) ?? value;
  if (fitting.length > 0) return anyOf(fitting);
  if (options.some((option) => isSubtype(cx, type, option))) return type;
  // A value may be of both, unless both are classes.
  const isClass = (each: Value): boolean => isTyped(each) && each.decl.kind === "class";
  return anyOf([
    type,
    ...options.filter((option) => isTyped(option) && !isArray(option) && !(isClass(option) && isClass(type))),
  ]);
}
