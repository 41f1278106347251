/** The receivers that are implicit in a scope: those of the classes, extensions and lambdas around it. */
import { typeFrom, typeOf } from "../../evaluator/evaluate.ts";
import { ancestorsOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { isTyped, staticOf, unionOf, type Maybe } from "../../evaluator/values.ts";
import { Flag, NONE, has, isClassLike, isTypeBody, type Decl } from "../../facts/model.ts";
import { INNER, OBJECT, receiverParameter } from "../vocabulary.ts";
import { receiverOfLambda } from "./inference.ts";
import { asValue, companionOf, ownInstance, seenFrom } from "./types.ts";

export interface Receiver {
  /** A `static` value offers only the nested types and static members of its class. */
  readonly value: Maybe;
  /** It is that of a lambda whose type is not known, and which may have no receiver at all. */
  readonly isDoubtful?: boolean;
}

function ofType(cx: Linker, type: Decl): Receiver[] {
  const lineage = [type, ...ancestorsOf(cx, type).flatMap((each) => (isTyped(each) ? each.decl : []))];
  const companions = lineage.flatMap((each) =>
    each.kind === "interface" && each !== type ? [] : (companionOf(cx, each) ?? []),
  );

  return [ownInstance(type), staticOf(type), ...companions].map((value) => ({ value }));
}

function receiversIn(cx: Linker, scope: Decl): readonly Receiver[] {
  const outer = receiversOf(cx, scope.parent);
  if (isTypeBody(scope)) {
    const isNested = isClassLike(scope) && isTypeBody(scope.parent!) && !has(scope, INNER);
    const isShared = ({ value }: Receiver): boolean =>
      isTyped(value) && (value.kind === "static" || has(value.decl, OBJECT));
    return [...ofType(cx, scope), ...(isNested ? outer.filter(isShared) : outer)];
  }
  if (scope.kind === "block") {
    const at = Math.max(
      0,
      outer.findIndex(({ isDoubtful }) => !isDoubtful),
    );
    return outer.toSpliced(at, 1, { value: unionOf([typeFrom(cx, scope.type), outer[at]?.value]) });
  }
  const declared = receiverParameter(scope);
  const own = declared ? { value: typeOf(cx, declared) } : receiverOfLambda(cx, scope);
  return own ? [{ ...own, value: seenFrom(cx, asValue(cx, own.value), scope) }, ...outer] : outer;
}

/** The innermost first. */
export function receiversOf(cx: Linker, start: Decl | undefined): readonly Receiver[] {
  let scope = start;
  while (scope && !has(scope, Flag.Lexical)) scope = scope.parent;
  return (scope && cx.memo.cached(scope, "receivers", () => receiversIn(cx, scope))) ?? NONE;
}
