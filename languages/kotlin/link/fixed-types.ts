/** The type arguments that a call cannot choose: on a `Column<Int>`, the `T` of `fun <T> Column<T>.eq(value: T)` is `Int`. */
import { asAncestor, basesOf } from "../../evaluator/members.ts";
import { isTyped, type Maybe, type Value } from "../../evaluator/values.ts";
import type { Decl } from "../../facts/model.ts";
import { isInvariant, isUnfilled, type Fitting } from "./types.ts";

const MOST_DEPTH = 6;

/** Each pair is the type of a parameter, and that of its argument. */
export function fixedBy({ cx, scope, free }: Fitting, pairs: readonly (readonly [Maybe, Maybe])[]): Map<Decl, Value> {
  const fixed = new Map<Decl, Value>();
  const visit = (declared: Maybe, actual: Maybe, isExact: boolean, depth: number): void => {
    if (!isTyped(declared) || !actual || isUnfilled(actual, scope) || depth > MOST_DEPTH) return;
    const { decl, args } = declared;
    if (free.includes(decl)) {
      if (isExact && !fixed.has(decl)) fixed.set(decl, actual);
      for (const bound of basesOf(cx, decl)) visit(bound, actual, false, depth + 1);
      return;
    }
    const given = asAncestor(cx, actual, decl)?.args;
    args.forEach((arg, i) => visit(arg, given?.[i], isInvariant(declared, i), depth + 1));
  };
  for (const [declared, actual] of pairs) visit(declared, actual, false, 0);
  return fixed;
}
