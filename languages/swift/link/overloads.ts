/** Chooses among the functions whose labels fit a call, by the rules by which the compiler ranks them. */
import { bestOf } from "../../common/ranking.ts";
import { evaluate } from "../../evaluator/evaluate.ts";
import { selfOf, typeParametersOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import {
  asInstance,
  declOf,
  instanceOf,
  isTyped,
  type Callable,
  type Env,
  type Maybe,
  type Value,
} from "../../evaluator/values.ts";
import { Flag, NONE, has, isTypeBody, type Decl } from "../../facts/model.ts";
import { CONSTRAINED, DISFAVOURED, UNAVAILABLE, needsContext, type Applied } from "../vocabulary.ts";
import { argumentCost, literalKind, slotsFor } from "./arguments.ts";
import { Cost, Matching, VOID } from "./matching.ts";
import { builtWith } from "./members.ts";
import { mayBeOutOfSight, nearest } from "./modules.ts";
import { argumentsOf, envFor, isAbstract, isKnown, isProjection, isProtocol, isSameHead, lineage } from "./types.ts";
import { nameOfType, ownerOf, partOf, specialised } from "./types.ts";

/** One function as a call sees it. */
export interface Fit {
  readonly decl: Decl;
  /** An instance, with its own parameters as arguments where the call leaves those to be learned. */
  readonly self: Maybe;
  /** What the receiver, or the function value, gives to type parameters. */
  readonly env: Env | undefined;
  /** The parameter that takes each argument. */
  readonly slots: readonly Decl[];
  readonly matching: Matching;
  readonly cost: number;
  /** The arguments whose match is in doubt, `CONSTRAINTS` if its own are, and `EXTENSION` if those of its extension are. */
  readonly doubts: readonly number[];
}

const [CONSTRAINTS, EXTENSION] = [-1, -2];

/** The type parameters that a call on a type leaves to be learned, as in `Box(1)` or `Box.of(1)`. */
function openParameters(cx: Linker, receiver: Maybe, isByName: boolean): readonly Decl[] {
  if (receiver?.kind !== "static" || receiver.isSelf) return NONE;
  return typeParametersOf(cx, receiver.decl).filter(
    (parameter, i) => !receiver.args[i] || (isByName && declOf(receiver.args[i]) === parameter),
  );
}

/** `value` is the function as a value, if it is called so. Its parameters then have no labels. */
export function fitOf(cx: Linker, op: Applied, decl: Decl, receiver: Maybe, value?: Callable): Fit | undefined {
  const slots = value ? decl.params : slotsFor(cx, decl, op);
  if (!slots) return undefined;
  const open = value ? NONE : openParameters(cx, receiver, decl.kind === "constructor" && op.callee.kind === "name");
  const self =
    open.length > 0 && isTyped(receiver)
      ? instanceOf(
          receiver.decl,
          typeParametersOf(cx, receiver.decl).map((each, i) =>
            open.includes(each) ? instanceOf(each) : receiver.args[i],
          ),
        )
      : asInstance(receiver);
  const env = value ? value.env : envFor(cx, decl, self, op.scope);
  const matching = new Matching(cx, op.scope, open.length > 0 ? [...decl.typeParams, ...open] : decl.typeParams);
  const doubts: number[] = [];
  let cost = 0;
  const pay = (at: number, price: () => number): void => {
    const before = matching.doubts;
    cost += price();
    if (matching.doubts > before) doubts.push(at);
  };
  // What has a type of its own comes first, since it may tell the type of a literal or a `.member`.
  for (const isLate of op.form === "reference" ? [] : [false, true])
    op.args.forEach((arg, i) => {
      if (i < slots.length && (needsContext(arg) || literalKind(arg) !== undefined) === isLate)
        pay(i, () => argumentCost(matching, partOf(cx, { env }, slots[i]), arg));
    });
  pay(CONSTRAINTS, () => matching.constraints(decl, env));
  pay(EXTENSION, () => matching.extensionCost(decl, open.length > 0 ? specialised(cx, self, matching.env()) : self));
  return { decl, self, env, slots, matching, cost, doubts };
}

/** What a function gives, before anything is learned. */
export const declaredResult = (cx: Linker, fit: Fit): Maybe =>
  fit.decl.type || fit.decl.kind === "lambda"
    ? partOf(cx, fit, fit.decl)
    : fit.decl.kind === "constructor"
      ? fit.self
      : VOID;

const MOST_DEPTH = 5;

const partsOf = (cx: Linker, type: Value): readonly Maybe[] =>
  type.kind === "function"
    ? [...type.decls[0]!.params, type.decls[0]!].map((part) => partOf(cx, type, part))
    : "items" in type
      ? type.items
      : argumentsOf(type);

/** Whether two types are the same, whatever their functions call their own type parameters. */
export function areAlike(cx: Linker, a: Maybe, b: Maybe, isOwn: (type: Maybe) => boolean, depth: number = 0): boolean {
  if (a === b || depth > MOST_DEPTH) return true;
  if (!a || !b || isOwn(a) || isOwn(b)) return isOwn(a) && isOwn(b);
  const isNamed = isTyped(a) || a.kind === "external";
  const isSameShape = isNamed
    ? isSameHead(a, b) || (isProjection(a) && isProjection(b) && nameOfType(a) === nameOfType(b))
    : a.kind === b.kind;
  if (!isSameShape) return false;
  const [ofA, ofB] = [partsOf(cx, a), partsOf(cx, b)];
  if (isNamed && (ofA.length === 0 || ofB.length === 0)) return true;
  return ofA.length === ofB.length && ofA.every((part, i) => areAlike(cx, part, ofB[i], isOwn, depth + 1));
}

const isInProtocolExtension = (cx: Linker, { decl }: Fit): boolean =>
  (decl.parent!.kind === "impl" || decl.file.isPrelude) && isTypeBody(decl.parent!) && isProtocol(ownerOf(cx, decl));

/** Whether all that the scope of one member demands of a receiver implies what that of another does. */
function isAsNarrow(cx: Linker, { decl: a }: Fit, { decl: b }: Fit): boolean {
  if (!isTypeBody(a.parent!) || !isTypeBody(b.parent!) || a.parent === b.parent) return true;
  const self = selfOf(cx, a.parent!);
  const isHeir = self !== undefined && lineage(cx, self, a.parent).some((each) => isSameHead(each, ownerOf(cx, b)));
  return isHeir && new Matching(cx, a.parent!).extensionApplies(b, self);
}

/** Whether every call that `a` takes, `b` would take too. */
function takesNoMore(cx: Linker, a: Fit, b: Fit): boolean {
  const matching = new Matching(cx, a.decl, b.decl.typeParams);
  const [ofA, ofB] = [a, b].map((fit) => fit.slots.map((slot) => partOf(cx, fit, slot)));
  return matching.all(ofB!, ofA!) + matching.constraints(b.decl, b.env) < Cost.Unwrapping;
}

/** Positive if `a` is the more special of two that fit equally well, negative if `b` is. */
function compare(cx: Linker, a: Fit, b: Fit): number {
  const by = (test: (one: Fit, other: Fit) => boolean): number => Number(test(a, b)) - Number(test(b, a));

  return (
    by((one) => one.decl.typeParams.length === 0) ||
    by((one) => !isInProtocolExtension(cx, one)) ||
    (isInProtocolExtension(cx, a) ? by((one, other) => isAsNarrow(cx, one, other)) : 0) ||
    by((one, other) => takesNoMore(cx, one, other)) ||
    by((one, other) => isAsNarrow(cx, one, other)) ||
    by((one) => !one.decl.params.some((parameter) => has(parameter, Flag.Rest))) ||
    b.decl.params.length - a.decl.params.length ||
    by((one) => has(one.decl, CONSTRAINED))
  );
}

/** The cost of a function's result where the call's place declares a type. */
function resultCost(cx: Linker, fit: Fit, wanted: Maybe): number {
  if (!isKnown(wanted) || (wanted.kind === "tuple" && wanted.items.length === 0)) return 0;
  const result = specialised(cx, declaredResult(cx, fit), fit.matching.env());
  return Math.floor(new Matching(cx, fit.matching.scope).pass(wanted, result));
}

/** Whether a rival might be the better one, if more were known of what the winner's match leaves in doubt. */
function mayWin(cx: Linker, rival: Fit, winner: Fit): boolean {
  const isOwn = (type: Maybe): boolean =>
    [winner, rival].some(({ decl }) => isTyped(type) && decl.typeParams.includes(type.decl));
  const differs = (at: number): boolean =>
    at === EXTENSION
      ? !isAsNarrow(cx, rival, winner)
      : at === CONSTRAINTS
        ? !rival.doubts.includes(at) ||
          (winner.matching.learned.every((type) => !type) && !takesNoMore(cx, rival, winner))
        : !areAlike(cx, partOf(cx, winner, winner.slots[at]), partOf(cx, rival, rival.slots[at]), isOwn);
  return winner.doubts.some(differs);
}

const isFreestanding = (decl: Decl): boolean => decl.parent!.kind === "file" || decl.parent!.kind === "impl";

/** The best fits. More than one is left if they tie, or if only a doubt stands between them. */
export function best(cx: Linker, op: Applied, fits: readonly Fit[]): readonly Fit[] {
  if (fits.length < 2) return fits;
  const wanted = evaluate(cx, op.wanted);
  const costs = new Map(fits.map((fit) => [fit, resultCost(cx, fit, wanted)]));
  const likely = bestOf(fits, [
    ({ cost }) => cost < Cost.Unwrapping,
    (fit) => costs.get(fit)! < Cost.Unwrapping,
    // A concrete type meets a requirement with a member of its own, or of an extension.
    ({ decl, self }) => !has(decl, Flag.Abstract) || decl.file.isPrelude || isAbstract(self),
    ({ decl }) => !has(decl, UNAVAILABLE),
    ({ decl }) => has(decl, Flag.Async) === op.isAwaited,
    ({ decl }) => !isFreestanding(decl) || !mayBeOutOfSight(cx, op.scope.file, decl),
  ]);
  const viable = builtWith(likely, op.scope, ({ decl }) => decl);
  const cheapest = bestOf(viable, [({ decl }) => !has(decl, DISFAVOURED), (fit) => -fit.cost - costs.get(fit)!]);
  const unbeaten = cheapest.filter((fit) => !cheapest.some((other) => other !== fit && compare(cx, other, fit) > 0));
  const winners = nearest(cx, op.scope.file, unbeaten.length > 0 ? unbeaten : cheapest, ({ decl }) => decl);
  const [winner] = winners;
  return winners.length > 1
    ? winners
    : [winner!, ...viable.filter((rival) => rival !== winner && mayWin(cx, rival, winner!))];
}
