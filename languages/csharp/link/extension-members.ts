/** An extension that is not called where it is named: a property, or a method that is handed over. */
import { typeOf } from "../../evaluator/evaluate.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { asInstance, found, substitute, type Maybe, type Meaning, type Value } from "../../evaluator/values.ts";
import { Flag, has } from "../../facts/model.ts";
import { SHORT_LIST } from "../../evaluator/lists.ts";
import { extensionKey } from "../vocabulary.ts";
import { learn } from "./arguments.ts";
import { Fit, byReference } from "./conversions.ts";
import { OPEN, known } from "./types.ts";

/** A member has no scope to tell which namespaces are in use, so it must be the only one that surely takes the receiver. */
export function extensionMember(cx: Linker, object: Value, name: string): Meaning {
  const receiver = asInstance(object)!;
  const all = cx.index.published(extensionKey(name), (paths) => (paths.length > SHORT_LIST ? [] : paths));
  const fitting = (all.length > SHORT_LIST ? [] : all).flatMap((decl) => {
    const [first] = decl.params;
    if (has(first!, Flag.Static) !== (object.kind === "static")) return [];
    const bounds = new Map(decl.typeParams.map((param) => [param, [] as Maybe[]]));
    learn(cx, typeOf(cx, first!), receiver, bounds);
    const env = { params: decl.typeParams, args: [...bounds.values()].map(([type]) => type ?? OPEN) };
    const wanted = known(substitute(typeOf(cx, first!), env));
    return wanted && wanted !== receiver && byReference(cx, receiver, wanted) === Fit.Yes
      ? [found([decl], env, object)]
      : [];
  });
  return fitting.length === 1 ? fitting[0] : undefined;
}
