/** What inference from use must know of scripts: containers, `call` and `apply`, and events. */
import { standardInstance } from "../../common/standard.ts";
import type { Call } from "../../evaluator/calls.ts";
import { evaluate, lookUp } from "../../evaluator/evaluate.ts";
import { Flows } from "../../evaluator/flows.ts";
import { lineageOf } from "../../evaluator/members.ts";
import type { InferenceRules, Linker } from "../../evaluator/policy.ts";
import { isOwnType, peek } from "../../evaluator/slots.ts";
import { isStandIn } from "../../evaluator/stored-types.ts";
import { symbolOf } from "../../evaluator/targets.ts";
import type { Maybe, Typed, Value } from "../../evaluator/values.ts";
import { anyOf, instanceOf, optionsOf } from "../../evaluator/values.ts";
import * as E from "../../facts/expr.ts";
import type { Decl, Expr } from "../../facts/model.ts";
import { FUNCTION_METHOD } from "./members.ts";
import { isLiteral } from "./standard-types.ts";

function filled(cx: Linker, container: Value, items: Value): Maybe {
  if (container.kind === "tuple") return standardInstance(cx, "Array", [anyOf([...container.items, items])]);
  const { decl } = container as Typed;
  if (decl.kind === "object") return anyOf([container, standardInstance(cx, "Dictionary", [items])]);
  return anyOf([container, instanceOf(decl, decl.typeParams.length === 2 ? [undefined, items] : [items])]);
}

const isContainer = (type: Value): boolean =>
  type.kind === "tuple" ||
  (type.kind === "instance" &&
    (type.decl.kind === "object" || (type.decl.file.isPrelude && /^(Array|Set|Map|WeakMap)$/.test(type.decl.name))));

const LISTENS = /^(on|once|addListener|prepend(Once)?Listener)$/;

/**
 * What stands for an emitter: the first class of the project in its line, since a subclass emits what its base listens
 * for; or else the variable that holds it.
 */
function emittersOf(cx: Linker, object: Expr): Decl[] {
  const types = optionsOf(evaluate(cx, object)).filter(isOwnType);
  if (types.length > 0) return types.map((type) => lineageOf(cx, type).findLast(isOwnType)!.decl);
  const holder = symbolOf(lookUp(cx, object));
  return holder && !isStandIn(holder) ? [holder] : [];
}

/** An event is known by its text, or else by the constant that names it. */
function eventOf(cx: Linker, expr: Expr): string | undefined {
  const text = evaluate(cx, expr);
  if (text?.kind === "external" && isLiteral(text)) return text.name;
  return E.nameOf(expr) || undefined;
}

function events(cx: Linker, { expr: { callee }, args: [name, ...rest] }: Call, flows: Flows): void {
  if (callee.kind !== "member" || !name || (callee.name !== "emit" && !LISTENS.test(callee.name))) return;
  const event = eventOf(cx, name);
  for (const emitter of event === undefined ? [] : emittersOf(cx, callee.object)) {
    if (callee.name === "emit") flows.call(peek(cx, emitter, `on ${event}`), rest);
    else flows.add(emitter, `on ${event}`, evaluate(cx, rest[0]));
  }
}

export const inference: InferenceRules = {
  filler(cx, type) {
    if (!optionsOf(type).some(isContainer)) return undefined;
    return (items) => anyOf(optionsOf(type).map((each) => (isContainer(each) ? filled(cx, each, items) : each)));
  },
  passesOn: new RegExp(`^(call|apply|bind|emit)$|${LISTENS.source}`),
  flows(cx, call, flows) {
    const { callee, args } = call;
    if (callee?.kind !== "external" || !callee.name.startsWith(FUNCTION_METHOD)) return events(cx, call, flows);
    const [fn] = callee.args;
    const [receiver, ...rest] = args;
    if (fn?.kind === "function") flows.add(fn.decls[0]!, "this", evaluate(cx, receiver));
    flows.call(fn, callee.name.endsWith("apply") ? rest.map(E.spread) : rest);
  },
};
