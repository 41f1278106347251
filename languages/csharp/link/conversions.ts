/** Whether a value of one type converts to another by itself. Much of a type outside the project is not known, so the answer has degrees. */
import { isStandard } from "../../common/standard.ts";
import { typeOf } from "../../evaluator/evaluate.ts";
import { lineageOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import {
  declOf,
  isTypeParameter,
  isTyped,
  substitute,
  type Maybe,
  type Typed,
  type Value,
} from "../../evaluator/values.ts";
import { NONE, has, type Decl } from "../../facts/model.ts";
import { IMPLICIT, INVOKE, OUT, REF, REFERENCE_TYPE, SEALED } from "../vocabulary.ts";
import { declaredMembers } from "./members.ts";
import {
  envFor,
  isAllOutside,
  isInterface,
  isNothing,
  isSame,
  isVague,
  isValueType,
  known,
  mayBeInterface,
  plain,
  unwrapped,
} from "./types.ts";

export const Fit = { No: 0, Unlikely: 1, Maybe: 2, Yes: 3 } as const;

const REALS = "Int128 BigInteger Single Double Decimal";
/** The numbers that each number widens to. */
export const WIDER: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    SByte: `Int16 Int32 IntPtr Int64 ${REALS}`,
    Byte: `Int16 UInt16 Int32 UInt32 IntPtr UIntPtr Int64 UInt64 ${REALS}`,
    Int16: `Int32 IntPtr Int64 ${REALS}`,
    Char: `UInt16 Int32 UInt32 IntPtr UIntPtr Int64 UInt64 ${REALS}`,
    UInt16: `Int32 UInt32 IntPtr UIntPtr Int64 UInt64 ${REALS}`,
    Int32: `IntPtr Int64 ${REALS}`,
    UInt32: `UIntPtr Int64 UInt64 ${REALS}`,
    IntPtr: `Int64 ${REALS}`,
    UIntPtr: `UInt64 ${REALS}`,
    Int64: REALS,
    UInt64: REALS,
    Int128: "BigInteger",
    BigInteger: "",
    Single: "Double",
    Double: "",
    Decimal: "",
  }).map(([name, wider]) => [name, wider.split(" ")]),
);

/** The name of a type of the prelude, or "". */
export const standardName = (type: Maybe): string => (isTyped(type) && type.decl.file.isPrelude ? type.decl.name : "");

/** What a delegate takes and gives. */
export interface Shape {
  readonly invoke: Decl;
  readonly inputs: readonly Maybe[];
  readonly output: Maybe;
}

export function shapeOf(cx: Linker, written: Maybe): Shape | undefined {
  const type = isStandard(written, "Expression") ? written.args[0] : written;
  const invoke = isTyped(type) && type.decl.kind === "type" ? cx.index.members(type.decl, INVOKE)[0] : undefined;
  if (!invoke) return undefined;
  const env = envFor(cx, invoke.parent!, type as Typed);
  const typeIn = (decl: Decl): Maybe => substitute(typeOf(cx, decl), env);
  return { invoke, inputs: invoke.params.map(typeIn), output: typeIn(invoke) };
}

const MOST_DEPTH = 5;

const isReferenceType = (cx: Linker, type: Value): boolean =>
  isTypeParameter(type)
    ? lineageOf(cx, type).some((each) =>
        isTypeParameter(each) ? has(declOf(each)!, REFERENCE_TYPE) : !isInterface(each) && !isStandard(each, "Object"),
      )
    : !isValueType(type);

/** For two types of one generic declaration. */
function byArguments(cx: Linker, from: Typed, to: Typed, depth: number): number {
  const isArray = isStandard(to, "Array");
  const fits = to.decl.typeParams.map((param, i) => {
    const [a, b] = [known(from.args[i]), known(to.args[i])];
    if (!b) return Fit.Yes;
    if (!a) return isStandard(b, "Object") && has(param, OUT) ? Fit.Yes : Fit.Maybe;
    if (isVague(a) && !isVague(b)) return byReference(cx, a, b, depth + 1);
    if (isSame(cx, a, b)) return Fit.Yes;
    if (isStandard(to, "ValueTuple")) return conversion(cx, a, b, depth + 1);
    const [narrow, wide] = has(param, REF) ? [b, a] : [a, b];
    return (isArray || has(param, OUT | REF)) && isReferenceType(cx, narrow)
      ? byReference(cx, narrow, wide, depth + 1)
      : Fit.No;
  });
  return Math.min(Fit.Yes, ...fits);
}

const isClosed = (type: Value): boolean =>
  isTyped(type) && (isValueType(type) || has(type.decl, SEALED) || type.decl.kind === "type");

/** By identity, inheritance, variance or boxing: all that the receiver of an extension may do. */
export function byReference(cx: Linker, given: Value, wanted: Value, depth: number = 0): number {
  const [from, to] = [plain(cx, given), plain(cx, wanted)];
  if (isStandard(to, "Object") || from === to) return isStandard(from, "Void") ? Fit.No : Fit.Yes;
  if (depth > MOST_DEPTH) return Fit.Maybe;
  const isToOutside = !isTyped(to) || to.decl.file.isPrelude;
  if (isVague(from)) return isToOutside || !isAllOutside(from) ? Fit.Maybe : Fit.No;
  const lineage = lineageOf(cx, isInterface(to) ? (unwrapped(from) ?? from) : from);
  const fits = lineage.flatMap((each) => {
    if (isTyped(each) && isTyped(to) && to.decl.kind !== "object")
      return each.decl === to.decl ? [byArguments(cx, each, to, depth)] : [];
    return isSame(cx, each, to) ? [Fit.Yes] : [];
  });
  if (fits.length > 0) return Math.max(...fits);
  // Only a type from outside has ancestors that are not known, and none of those is the project's.
  if (!isToOutside || isClosed(to)) return Fit.No;
  // No interface has a class among its ancestors.
  const mayLead = (each: Value): boolean => each.kind === "external" && (mayBeInterface(to) || !mayBeInterface(each));
  if (lineage.some(mayLead)) return Fit.Maybe;
  if (lineage.some(({ kind }) => kind === "external")) return Fit.Unlikely;
  return to.kind === "external" && lineage.some((each) => !/^(Object|ValueType|)$/.test(standardName(each)))
    ? Fit.Unlikely
    : Fit.No;
}

function byStandard(cx: Linker, from: Value, to: Value, depth: number): number {
  const target = unwrapped(to);
  if (!target) return Fit.Maybe;
  const source = target === to ? from : unwrapped(from);
  if (!source) return Fit.Maybe;
  return WIDER.get(standardName(source))?.includes(standardName(target))
    ? Fit.Yes
    : byReference(cx, source, target, depth);
}

/** The implicit operators of a type, each as what it takes and what it gives. */
export function operatorsOf(cx: Linker, type: Maybe): [Maybe, Maybe][] {
  return (type ? lineageOf(cx, type) : NONE).filter(isTyped).flatMap((owner) =>
    declaredMembers(cx, owner.decl, IMPLICIT).map((operator): [Maybe, Maybe] => {
      const env = envFor(cx, operator.parent!, owner);
      return [
        operator.params[0] && substitute(typeOf(cx, operator.params[0]), env),
        substitute(typeOf(cx, operator), env),
      ];
    }),
  );
}

export function conversion(cx: Linker, given: Maybe, wanted: Maybe, depth: number = 0): number {
  const [from, to] = [known(given), known(wanted)];
  if (!to || isStandard(to, "Object")) return isStandard(from, "Void") ? Fit.No : Fit.Yes;
  if (!from) return Fit.Maybe;
  if (isNothing(from)) {
    const takesIt =
      (from as { name: string }).name === "default" || !isValueType(to) || /^Nullable$|Span$/.test(standardName(to));
    return takesIt ? Fit.Yes : operatorsOf(cx, to).some(([source]) => !isValueType(source)) ? Fit.Unlikely : Fit.No;
  }
  let fit = byStandard(cx, from, to, depth);
  if (fit === Fit.Yes || isInterface(to) || isTypeParameter(to)) return fit;
  const step = (a: Maybe, b: Maybe): number =>
    known(a) && known(b) ? byStandard(cx, known(a)!, known(b)!, depth) : Fit.Maybe;
  for (const [source, target] of isInterface(from)
    ? NONE
    : [...operatorsOf(cx, unwrapped(from)), ...operatorsOf(cx, unwrapped(to))])
    fit = Math.max(fit, Math.min(step(from, source), step(target, to)));
  // A type from outside may have such an operator too.
  const mayHaveOperator =
    (to.kind === "external" && !!standardName(from)) || (from.kind === "external" && !!declOf(to)?.file.isPrelude);
  return mayHaveOperator ? Math.max(fit, Fit.Unlikely) : fit;
}

/** Of the types of several values, the one that all convert to. */
export function commonType(cx: Linker, values: readonly Maybe[]): Maybe {
  const all = values.flatMap((value) => known(value) ?? []).filter((value) => !isNothing(value));
  const sure = all.filter((value) => !isVague(value) && value.kind !== "function");
  if (sure.length <= 1) return sure[0] ?? all[0];
  return sure.find((type) => sure.every((other) => other === type || conversion(cx, other, type) >= Fit.Maybe));
}
