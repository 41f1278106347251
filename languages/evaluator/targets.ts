/** Decides what a reference points to, and on what evidence. */
import type { RefKind, Resolution } from "../../schema/vocabulary.ts";
import {
  Flag,
  has,
  isClassLike,
  isFunction,
  type Decl,
  type Expr,
  type Outline,
  type Reference,
} from "../facts/model.ts";
import { isExpr, withoutArguments } from "../facts/expr.ts";
import { resolveCall, type Call } from "./calls.ts";
import { evaluate, lookUp } from "./evaluate.ts";
import { memberOf, selfOf } from "./members.ts";
import type { Linker } from "./policy.ts";
import { isTyped, type Meaning } from "./values.ts";

export interface Binding {
  readonly kind: RefKind;
  readonly target: Decl | undefined;
  readonly resolution: Resolution;
  /** Whether an override of the target may run in its place. */
  readonly dispatches: boolean;
  /** What else a call may reach. */
  readonly others: readonly Decl[] | undefined;
}

/** The symbol that a meaning stands for: among namesakes, a definition before a mere declaration. */
export function symbolOf(meaning: Meaning): Decl | undefined {
  if (meaning?.kind === "static") return meaning.decl;
  if (meaning?.kind !== "found") return undefined;
  const { decls } = meaning;
  return decls.length === 1 ? decls[0] : (decls.find((decl) => !has(decl, Flag.Declaration)) ?? decls[0]);
}

/** A construction points to the type's own constructor, or else to the type. */
function constructorOrType(cx: Linker, type: Decl, constructor: Decl | undefined): Decl {
  const owner = constructor?.id === undefined ? undefined : selfOf(cx, constructor.parent!);
  return isTyped(owner) && owner.decl === type ? constructor! : type;
}

/** A call of a variable or field points to the function that it is known to hold, or else to itself. */
function calledSymbol(cx: Linker, { named, constructed, choice }: Call): Decl | undefined {
  const fn = choice?.signature.decl;
  if (constructed) return constructorOrType(cx, constructed.decl, choice?.isAmbiguous ? undefined : fn);
  if (choice?.isAmbiguous) return fn!.file.isPrelude ? fn : undefined;
  const holder = named?.kind === "found" ? named.decls[0]! : undefined;
  if (fn?.id !== undefined && !(fn.file.isPrelude && holder?.id !== undefined)) return fn;
  return holder && isFunction(holder) && !fn && !has(holder, Flag.Property) ? undefined : holder;
}

function kindOf(written: RefKind, target: Decl): RefKind {
  if (written === "call") return target.kind === "macro" ? "macro_call" : written;
  if (written !== "value" && written !== "callback") return written;
  if (isClassLike(target) || target.kind === "type") return "type";
  return isFunction(target) && !has(target, Flag.Property) ? written : "value";
}

export function bind(cx: Linker, reference: Reference, file: Outline): Binding {
  const { kind, expr } = reference;
  const call = kind === "call" && expr.kind === "call" ? resolveCall(cx, expr) : undefined;
  const named = kind === "call" && expr.kind === "call" ? call?.named : lookUp(cx, expr);
  const decl = call ? calledSymbol(cx, call) : symbolOf(named);
  if (decl?.file.isPrelude || (decl?.id === undefined && (call?.callee ?? named)?.kind === "external")) {
    return { kind, target: undefined, resolution: "external", dispatches: true, others: undefined };
  }
  const first = decl?.id === undefined ? undefined : { decl, kind: kindOf(kind, decl) };
  const target = first && cx.policy.target ? cx.policy.target(cx, first, reference, file) : first;
  if (!target) return { kind, target: undefined, resolution: "unresolved", dispatches: true, others: undefined };
  const byType = named?.kind === "found" && named.receiver !== undefined && named.receiver.kind !== "static";
  const others = call && cx.policy.callsEachOption ? otherTargets(cx, call, reference, file, target.decl) : undefined;
  const dispatches = target.decl.kind !== "method" || !namesOwner(cx, expr);
  return { kind: target.kind, target: target.decl, resolution: byType ? "type" : "scope", dispatches, others };
}

/** Whether the code says whose method it means, by `super` or by the name of a class. An interface names no one method. */
function namesOwner(cx: Linker, use: Expr): boolean {
  let head = withoutArguments(use.kind === "call" ? use.callee : use);
  if (head.kind === "op" && isExpr(head.op.callee)) head = head.op.callee;
  if (head.kind !== "member") return false;
  const name = withoutArguments(head.object);
  if (name.kind === "op") return name.op.name === "super";
  const isName = name.kind === "name" || name.kind === "member" || name.kind === "decl";
  const owner = isName ? symbolOf(lookUp(cx, name)) : undefined;
  return owner?.kind === "class" || owner?.kind === "struct";
}

/** The methods that a call reaches besides its target, where the receiver may be of any of several types. */
function otherTargets(cx: Linker, call: Call, reference: Reference, file: Outline, target: Decl): Decl[] | undefined {
  const { callee } = call.expr;
  if (callee.kind !== "member") return undefined;
  const receiver = evaluate(cx, callee.object);
  if (receiver?.kind !== "union") return undefined;
  const others = new Set<Decl>();
  for (const option of receiver.items) {
    const member = memberOf(cx, option, callee.name, callee.spaces);
    if (member?.kind !== "found" || member.decls.includes(target)) continue;
    const decl = symbolOf(member)!;
    if (decl.id === undefined || decl.file.isPrelude || !isFunction(decl) || has(decl, Flag.Property)) continue;
    others.add(cx.policy.target?.(cx, { decl, kind: "call" }, reference, file)?.decl ?? decl);
  }
  others.delete(target);
  return [...others];
}
