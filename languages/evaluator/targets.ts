/** Decides what a reference points to, and on what evidence. */
import { preferring } from "../../schema/group.ts";
import type { RefKind, Resolution } from "../../schema/vocabulary.ts";
import {
  Flag,
  NONE,
  has,
  isClassLike,
  isFunction,
  standsFor,
  type Decl,
  type Expr,
  type Outline,
  type Reference,
} from "../facts/model.ts";
import { isExpr, withoutArguments } from "../facts/expr.ts";
import { callsOf, type Call } from "./calls.ts";
import { lookUp } from "./evaluate.ts";
import { selfOf } from "./members.ts";
import { Debt } from "./memo.ts";
import type { Linker, Target } from "./policy.ts";
import { replacedBy } from "./slots.ts";
import { isTyped, type Meaning } from "./values.ts";

export interface Binding {
  readonly kind: RefKind;
  /** Several, where a call may reach any of them. */
  readonly targets: readonly Decl[];
  readonly resolution: Resolution;
  /** Whether an override of the target may run in its place. */
  readonly dispatches: boolean;
  /** The evaluator's name for what lies outside the project. */
  readonly outside: string | undefined;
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
  const isHeld = holder?.id !== undefined && (!isFunction(holder) || has(holder, Flag.Property));
  if (fn?.id !== undefined && !(fn.file.isPrelude && isHeld)) return fn;
  // Stubs leave overloads out, so a call that fits none of a stub's is still outside the project.
  return holder && isFunction(holder) && !fn && !has(holder, Flag.Property) && !holder.file.isPrelude
    ? undefined
    : holder;
}

function kindOf(written: RefKind, target: Decl): RefKind {
  if (written === "call") return target.kind === "macro" ? "macro_call" : written;
  if (written !== "value" && written !== "callback") return written;
  if (isClassLike(target) || target.kind === "type") return "type";
  return isFunction(target) && !has(target, Flag.Property) ? written : "value";
}

export function bind(cx: Linker, reference: Reference, file: Outline): Binding {
  const { kind, expr } = reference;
  cx.memo.debt = Debt.None;
  const calls = kind === "call" && expr.kind === "call" ? callsOf(cx, expr) : undefined;
  const named = calls ? calls[0]?.named : lookUp(cx, expr);
  const isInferred = cx.memo.debt === Debt.Used;
  let targets: readonly Target[] = NONE;
  let isOutside = true;
  for (let i = 0; i === 0 || i < (calls?.length ?? 0); i++) {
    const call = calls?.[i];
    const found = call ? calledSymbol(cx, call) : symbolOf(named);
    const decl = found && standsFor(found);
    if (decl?.file.isPrelude || (decl?.id === undefined && (call?.callee ?? named)?.kind === "external")) continue;
    isOutside = false;
    const written = decl?.id === undefined ? undefined : { decl, kind: kindOf(kind, decl) };
    const target = written && cx.policy.target ? cx.policy.target(cx, written, reference, file) : written;
    if (target) targets = targets.length === 0 ? [target] : [...targets, target];
  }
  const first = targets[0];
  if (!first) {
    const outside = isOutside && named?.kind === "external" ? named.name : undefined;
    return { kind, targets: NONE, resolution: isOutside ? "external" : "unresolved", dispatches: true, outside };
  }
  const byType = named?.kind === "found" && named.receiver !== undefined && named.receiver.kind !== "static";
  // What a variable is found to hold does not change which variable is named.
  const restsOnInference =
    isInferred &&
    (targets.length > 1 || first.decl !== symbolOf(named) || namesByInference(cx, calls?.[0]?.expr.callee ?? expr));
  return {
    kind: first.kind,
    targets: targets.length > 1 ? fewest(cx, targets, isInferred) : [first.decl],
    resolution: expr.kind === "text" ? "framework" : restsOnInference ? "inferred" : byType ? "type" : "scope",
    dispatches: first.decl.kind !== "method" || !namesOwner(cx, expr),
    outside: undefined,
  };
}

function namesByInference(cx: Linker, expr: Expr): boolean {
  cx.memo.debt = Debt.None;
  lookUp(cx, expr);
  return cx.memo.debt > Debt.Asked;
}

/**
 * Each target once, and a variable only if nothing that it holds is known. Inference sees only some of the types that
 * reach a call, so where several of those override one method, the call goes to that, and on from there to all overrides.
 */
function fewest(cx: Linker, targets: readonly Target[], isInferred: boolean): Decl[] {
  const all = [...new Set(targets.map(({ decl }) => decl))];
  const decls = preferring(all, (decl) => isFunction(decl) || isClassLike(decl));
  if (!isInferred) return decls;
  const lines = decls.map((decl) => [decl, ...(decl.kind === "method" ? replacedBy(cx, decl) : NONE)]);
  const sharers = (method: Decl): number => lines.filter((line) => line.includes(method)).length;
  return [
    ...new Set(lines.map((line) => line.reduce((best, method) => (sharers(method) > sharers(best) ? method : best)))),
  ];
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
