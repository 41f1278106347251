/** Gives the project's classes the members that they inherit from a framework's base, which itself stays outside. */
import { valueOf } from "../../evaluator/evaluate.ts";
import { stub } from "../../evaluator/framework.ts";
import { inheritedMember } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { isOwnType } from "../../evaluator/slots.ts";
import { outsideNames } from "../../evaluator/terms.ts";
import { instanceOf, isTyped, type Maybe, type Meaning, type Typed, type Value } from "../../evaluator/values.ts";
import { Space } from "../../facts/model.ts";

/** The stubs of some methods with one result. */
export const methods = (names: string, result: string): string =>
  names.replace(/(\w+)\s*/g, `    def $1(self, *args, **options) -> ${result}: ...\n`);

/** An instance of a class that a file of stubs declares. */
export function stubInstance(cx: Linker, file: string, name: string, args: readonly Maybe[]): Typed | undefined {
  const type = valueOf(cx, stub(cx, file, name));
  return isTyped(type) ? instanceOf(type.decl, args) : undefined;
}

/** Whether it is a class of the project, or an instance, that has no member of a name. */
export const lacks = (cx: Linker, object: Value, name: string): object is Typed =>
  isOwnType(object) && object.decl.kind === "class" && !inheritedMember(cx, object, name, Space.Value);

/** A `member` rule: a class that derives from one of `bases` has the members of `Heir[T]` in a file of stubs, as `T`. */
export const inheriting =
  (file: string, bases: RegExp) =>
  (cx: Linker, object: Value, name: string): Meaning => {
    if (!lacks(cx, object, name) || !outsideNames(cx, object).some((base) => bases.test(base))) return undefined;
    const heir = stubInstance(cx, file, "Heir", [instanceOf(object.decl, object.args, object.env, object.isSelf)]);
    return heir && inheritedMember(cx, heir, name, Space.Value);
  };
