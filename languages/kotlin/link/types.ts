/**
 * Kotlin's types, and whether one fits another.
 *
 * As on the JVM, the standard types are Java's: the prelude makes `List` another name for `java.util.List`, and `Int` for
 * `Integer`. So a value passes between the two languages as it is, and only Java's primitives need boxing.
 */
import { standardInstance } from "../../common/standard.ts";
import { asCallable } from "../../evaluator/calls.ts";
import { evaluate, valueOf } from "../../evaluator/evaluate.ts";
import { basesOf, lineageOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import type { Callable, Maybe, Typed, Value } from "../../evaluator/values.ts";
import { asInstance, declOf, instanceOf, isTyped, optionsOf } from "../../evaluator/values.ts";
import { Flag, NONE, enclosing, has, isClassLike, type Decl, type Expr } from "../../facts/model.ts";
import { commonType } from "../../java/link/operations.ts";
import { SOMETHING_OUTSIDE, boxed, isFinal, standardName } from "../../java/link/overloads.ts";
import { typeIn } from "../../java/link/packages.ts";
import { ARRAY, METHOD_REFERENCE, packageName } from "../../java/vocabulary.ts";
import { EXPECT, IMPLICIT_IT, OBJECT, VARIANT, companionName } from "../vocabulary.ts";
import { aritiesOf } from "./references.ts";

export function companionOf(cx: Linker, type: Decl): Typed | undefined {
  const name = companionName.of(type);
  const companion = name === "" ? undefined : cx.index.members(type, name).find(isClassLike);
  return companion && instanceOf(companion);
}

/** An instance of a class with its own type parameters. Unlike `selfOf`, it does not turn into a subclass. */
export const ownInstance = (type: Decl): Typed =>
  instanceOf(
    type,
    type.typeParams.map((each) => instanceOf(each)),
  );

/** The name of a class, as a value, is its object or its companion. */
export function asValue(cx: Linker, value: Maybe): Maybe {
  if (value?.kind === "package") return undefined;
  if (value?.kind !== "static") return boxed(cx, value);
  if (has(value.decl, OBJECT)) return instanceOf(value.decl);
  return value.decl.file.isPrelude ? SOMETHING_OUTSIDE : companionOf(cx, value.decl);
}

export const typeOfValue = (cx: Linker, expr: Expr | undefined): Maybe =>
  asValue(cx, evaluate(cx, expr?.kind === "named" ? expr.value : expr));

/** Whether it is a type parameter that nothing has filled, as opposed to one of the code around `scope`. */
export function isUnfilled(value: Maybe, scope: Decl): boolean {
  const decl = declOf(value);
  return decl?.kind === "type_parameter" && !enclosing(scope, (each) => each === decl.parent);
}

/** A value as the code in `scope` sees it. There, an `expect` class may have an `actual` one. */
export function seenFrom(cx: Linker, value: Maybe, scope: Decl): Maybe {
  if (!isTyped(value)) return value;
  const { decl } = value;
  if (isUnfilled(value, scope)) return decl.bases.length > 0 && !decl.file.isPrelude ? value : undefined;
  if (!has(decl, EXPECT) || decl.parent!.parent || value.kind === "static") return value;
  const actual = asInstance(valueOf(cx, typeIn(cx, packageName.of(decl.file.root), decl.name, scope.file.path)));
  return isTyped(actual) ? instanceOf(actual.decl, value.args) : (actual ?? value);
}

export const isNothing = (value: Maybe): boolean => /^(null|Nothing)$/.test(standardName(value) ?? "");

export const common = (cx: Linker, values: readonly Maybe[]): Maybe =>
  commonType(
    cx,
    values.filter(
      (value) => !isNothing(value) && !(declOf(value)?.kind === "type_parameter" && declOf(value)!.file.isPrelude),
    ),
  );

export const isArray = (value: Maybe): boolean => value?.kind === "external" && value.name === ARRAY;

/** The prelude gives an array's extensions as those of a list. */
export const asList = (cx: Linker, value: Maybe): Maybe =>
  value?.kind === "external" && isArray(value) ? standardInstance(cx, "List", value.args) : value;

export const Fit = { No: 0, Maybe: 1, Yes: 2 } as const;

export interface Fitting {
  readonly cx: Linker;
  readonly scope: Decl;
  /** The type parameters that the call may fill as it likes. */
  readonly free: readonly Decl[];
  /** Those of them that an argument has fixed. */
  readonly fixed?: ReadonlyMap<Decl, Value>;
  /** The declared type is known to have no `in` or `out`. */
  readonly isUnprojected?: boolean;
}

/** The stubs and Java's classes do not tell their variance. */
export function isInvariant(type: Value, at: number): boolean {
  const parameter = isTyped(type) ? type.decl.typeParams[at] : undefined;
  return parameter?.file.language === "kotlin" && !parameter.file.isPrelude && !has(parameter, VARIANT);
}

export const isTop = (type: Maybe): boolean => standardName(type) === "Object";

const ownParameters = (fn: Decl): number => fn.params.filter((each) => !has(each, Flag.Receiver)).length;

/** A reference that leaves out defaults is adapted, and fits less well than one that takes them all. */
function referenceFit(cx: Linker, reference: Decl, count: number): number {
  const arities = aritiesOf(cx, reference);
  if (arities.length === 0 || arities.some(([, most]) => most === count)) return Fit.Yes;
  return arities.some(([least, most]) => least <= count && count <= most) ? Fit.Maybe : Fit.No;
}

function functionFit(cx: Linker, { decls: [fn] }: Callable, { decls: [model] }: Callable): number {
  if (has(fn!, METHOD_REFERENCE)) return referenceFit(cx, fn!, model!.params.length);
  if (has(fn!, IMPLICIT_IT)) return ownParameters(model!) < 2 ? Fit.Yes : Fit.No;
  const isLiteral = has(fn!, Flag.Lexical) && !fn!.type;
  const fits = isLiteral ? ownParameters(fn!) === ownParameters(model!) : fn!.params.length === model!.params.length;
  return fits ? Fit.Yes : Fit.No;
}

function isSame(a: Value, b: Value): boolean {
  if (isTyped(a) && isTyped(b))
    return a.decl === b.decl || (a.decl.name === b.decl.name && (has(a.decl, EXPECT) || has(b.decl, EXPECT)));
  if (a.kind !== "external" || b.kind !== "external")
    return standardName(a) !== undefined && standardName(a) === standardName(b);
  // A type that came by a wildcard has no package.
  return a.name === b.name || a.name.endsWith(`.${b.name}`) || b.name.endsWith(`.${a.name}`);
}

const MOST_DEPTH = 4;

/** Where the variance is not known, type arguments fit if either fits the other. */
function argumentsFit(f: Fitting, actual: Value, declared: Value, depth: number): number {
  if (!("args" in actual && "args" in declared) || depth > MOST_DEPTH) return Fit.Yes;
  return declared.args.reduce<number>((worst, wanted, i) => {
    // Through an alias, a `*` leaves the parameter of that.
    if (!wanted || declOf(wanted)?.parent?.kind === "type") return worst;
    const forward = fit(f, actual.args[i], wanted, depth + 1);
    if (f.isUnprojected && isInvariant(declared, i)) return Math.min(worst, forward);
    const isContravariant = forward === Fit.No && fit(f, wanted, actual.args[i], depth + 1) !== Fit.No;
    return Math.min(worst, isContravariant ? Fit.Maybe : forward);
  }, Fit.Yes);
}

const isClosed = (type: Value): boolean => isFinal(type) || isArray(type);

/** An imported `MAX_SIZE` is known by its name, which is not that of its type. */
const isOutsideConstant = (value: Value): boolean =>
  value.kind === "external" && /(^|\.)[A-Z\d]+_[A-Z\d_]+$/.test(value.name);

function subtypeFit(f: Fitting, actual: Value, declared: Value, depth: number): number {
  const lineage = lineageOf(f.cx, actual);
  const same = lineage.find((each) => isSame(each, declared));
  if (same) return argumentsFit(f, same, declared, depth);
  if (isUnfilled(actual, f.scope) || standardName(declared) === "Annotation") return Fit.Maybe;
  // Only a type from outside can have ancestors that are not known, and none of those is the project's.
  if (standardName(declared) === undefined) return Fit.No;
  if (standardName(actual) === SOMETHING_OUTSIDE.name || isOutsideConstant(actual)) return Fit.Maybe;
  if (isClosed(actual) || isClosed(declared)) return Fit.No;
  const isStandard = declared.kind === "external" && /^(javax?|kotlin)\.|^\w+$/.test(declared.name);
  const isOpen = (each: Value): boolean => each.kind === "external" || (isStandard && standardName(each) !== undefined);
  return lineage.some(isOpen) ? Fit.Maybe : Fit.No;
}

/** Whether a value of one type can go where another is declared. */
export function fit(f: Fitting, given: Maybe, wanted: Maybe, depth: number = 0): number {
  const { cx } = f;
  const [actual, declared] = [boxed(cx, given), boxed(cx, wanted)];
  if (!declared) return Fit.Maybe;
  if (isTop(declared) || isNothing(actual)) return Fit.Yes;
  if (isTyped(declared) && f.free.includes(declared.decl)) {
    const bounds = depth < MOST_DEPTH ? basesOf(cx, declared.decl) : NONE;
    const fixed = f.fixed?.get(declared.decl);
    const own = fixed ? fit({ cx, scope: f.scope, free: NONE }, actual, fixed, depth + 1) : Fit.Yes;
    return Math.min(own, ...bounds.map((bound) => fit(f, actual, bound, depth + 2)));
  }
  if (!actual) return Fit.Maybe;
  if (actual.kind === "union")
    return Math.max(Fit.No, ...optionsOf(actual).map((each) => fit(f, each, declared, depth)));
  if (declared.kind === "union")
    return Math.max(Fit.Maybe, ...optionsOf(declared).map((each) => fit(f, actual, each, depth)));
  if (isUnfilled(declared, f.scope)) return declOf(actual) === declOf(declared) ? Fit.Yes : Fit.Maybe;
  if (actual.kind === "function") {
    const model = asCallable(cx, declared);
    return model
      ? functionFit(cx, actual, model)
      : declared.kind === "external" && !isArray(declared)
        ? Fit.Maybe
        : Fit.No;
  }
  if (declared.kind !== "function") return subtypeFit(f, actual, declared, depth);
  const lineage = lineageOf(cx, actual);
  if (lineage.some(({ kind }) => kind === "function")) return Fit.Yes;
  const isOpen = isUnfilled(actual, f.scope) || lineage.some((each) => each.kind === "external" && !isArray(each));
  return isOpen ? Fit.Maybe : Fit.No;
}
