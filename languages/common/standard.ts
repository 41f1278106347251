/** What the policies of several languages ask of their preludes. */
import { valueOf } from "../evaluator/evaluate.ts";
import { builtin } from "../evaluator/names.ts";
import type { Linker } from "../evaluator/policy.ts";
import { instanceOf, isTyped, type Maybe, type Typed } from "../evaluator/values.ts";
import { NONE } from "../facts/model.ts";

type Standard = Typed & { decl: { file: { isPrelude: true } } };

/** Whether a value is the prelude's type of a name, or an instance of it. */
export const isStandard = (value: Maybe, name: string): value is Standard =>
  isTyped(value) && value.decl.file.isPrelude && value.decl.name === name;

/** An instance of the prelude's type of a name. */
export function standardInstance(cx: Linker, name: string, args: readonly Maybe[] = NONE): Typed | undefined {
  const type = valueOf(cx, builtin(cx, name));
  return isTyped(type) ? instanceOf(type.decl, args) : undefined;
}
