/** What a reference such as `::Cart` or `Cart::add` may mean, and which function types it fits. */
import { evaluate } from "../../evaluator/evaluate.ts";
import type { Linker } from "../../evaluator/policy.ts";
import * as E from "../../facts/expr.ts";
import { Flag, NONE, has, isClassLike, isTypeBody, type Decl } from "../../facts/model.ts";
import { INNER, OBJECT, opOf, receiverParameter } from "../vocabulary.ts";
import { valueParameters } from "./overloads.ts";
import { resolve } from "./resolve.ts";

/** The fewest and the most arguments with which a function can be called. */
type Arity = readonly [least: number, most: number];

/** One for each thing that the reference may mean; none if that is not known. */
export function aritiesOf(cx: Linker, reference: Decl): readonly Arity[] {
  const compute = (): Arity[] => {
    const result = opOf(reference.values[0]!);
    const op = result?.name === "result" ? opOf(result.method) : undefined;
    if (op?.name !== "access") return [];
    const { callee, scope } = op;
    const receiver = callee.kind === "member" ? callee.object : undefined;
    const value = evaluate(cx, receiver);
    const locals = (op.locals ?? NONE).flatMap((local) => (local.kind === "decl" ? local.decl : []));
    const use = { cx, scope, name: E.nameOf(callee), args: undefined, types: NONE, receiver };
    const meant = resolve({ ...use, kind: "referred" }, receiver && { value }, locals);
    if (!meant || "kind" in meant || meant.some(({ decl }) => decl.file.isPrelude)) return [];
    // Before the `::`, a name from outside may be a type or a value.
    if (receiver && value?.kind !== "static" && value?.kind !== "instance") return [];
    const isOnType = value?.kind === "static" && !has(value.decl, OBJECT);
    return meant.map(({ decl }): Arity => {
      const params = valueParameters(decl);
      const first = Number(isOnType && needsInstance(decl));
      const least = params.filter((each) => !has(each, Flag.Optional | Flag.Rest)).length;
      return [first + least, params.some((each) => has(each, Flag.Rest)) ? Infinity : first + params.length];
    });
  };
  return cx.memo.cached(reference, "arities", compute) ?? NONE;
}

/** Whether `Type::name` takes an instance of the type as its first argument. */
function needsInstance(decl: Decl): boolean {
  const owner = decl.parent!;
  if (decl.kind === "constructor" || isClassLike(decl)) return has(isClassLike(decl) ? decl : owner, INNER);
  return receiverParameter(decl) !== undefined || (isTypeBody(owner) && !has(owner, OBJECT) && !has(decl, Flag.Static));
}
