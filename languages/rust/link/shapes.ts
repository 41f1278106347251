/** Questions about a type that need no look-up. */
import { NONE, type MemoOwner } from "../../facts/model.ts";
import type { Need } from "../../evaluator/lists.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { external, instanceOf, isTyped, lastName, type Maybe, type Value } from "../../evaluator/values.ts";
import { BINDING, HOLE, INTEGER, PROJECTION, TUPLE } from "../vocabulary.ts";

export const UNINFERRED: Value = external(HOLE);

/** Some type from outside the project, which holds none of the project's. */
export const OPAQUE: Value = external("{outside}");

/** Holds the memoised results for a type whatever its arguments. A type from outside has no declaration to do so. */
export function memoOwner(cx: Linker, type: Value): MemoOwner {
  if (isTyped(type)) return type.decl;
  return cx.memo.cachedIn(cx.project, "outside", type.kind === "external" ? type.name : nameOfType(type), newOwner)!;
}

const newOwner = (): MemoOwner => ({ memo: undefined });

export const argumentsOf = (type: Maybe): readonly Maybe[] =>
  type?.kind === "tuple" ? type.items : isTyped(type) || type?.kind === "external" ? type.args : NONE;

export function withArguments(type: Value, args: readonly Maybe[]): Value {
  if (type.kind === "tuple") return { kind: "tuple", items: args };
  if (type.kind === "external") return external(type.name, args);
  return isTyped(type) ? instanceOf(type.decl, args) : type;
}

/** The last name of a type's path. */
export function nameOfType(type: Value): string {
  if (isTyped(type)) return type.decl.name;
  if (type.kind === "external") return lastName(type.name);
  return type.kind === "tuple" ? TUPLE : "fn";
}

const suffixAfter = (prefix: string, type: Maybe): string | undefined =>
  type?.kind === "external" && type.name[0] === prefix[0] ? type.name.slice(prefix.length) : undefined;

/** `Item`, for `T::Item`. */
export const projectedName = (type: Maybe): string | undefined => suffixAfter(PROJECTION, type);

/** `Item`, for the `Item = T` among a trait's arguments. */
export const boundName = (type: Maybe): string | undefined => suffixAfter(BINDING, type);

/** A type parameter of the prelude is one that inference has left open. */
export function isUnknown(type: Maybe): boolean {
  if (type?.kind === "instance" || type?.kind === "static")
    return type.decl.kind === "type_parameter" && type.decl.file.isPrelude;
  return !type || (type.kind === "external" && type.name === HOLE);
}

/** Whether only its bounds are known of a type. */
export const isAbstract = (type: Maybe): boolean =>
  isTyped(type)
    ? type.decl.kind === "type_parameter" || type.decl.kind === "trait"
    : type?.kind === "union" || projectedName(type) !== undefined;

export function isComplete(type: Maybe): boolean {
  if (isUnknown(type)) return false;
  const lacksArguments = isTyped(type) && type.decl.kind !== "trait" && type.args.length < type.decl.typeParams.length;
  return !lacksArguments && argumentsOf(type).every(isComplete);
}

export const isOutsideType = (type: Maybe): boolean =>
  isTyped(type) ? type.decl.file.isPrelude : type?.kind === "external";

/** Whether a type is known to hold no type of the project. */
export const isWhollyOutside = (type: Maybe): boolean =>
  !isUnknown(type) &&
  !isAbstract(type) &&
  (isTyped(type) ? type.decl.file.isPrelude : type?.kind !== "function") &&
  argumentsOf(type).every(isWhollyOutside);

export const isInteger = (name: string): boolean => /^([iu](\d+|size)|c_\w+)$/.test(name);

/** Whether two types are the same but for their arguments. Outside the project, one type has many paths. */
export function haveSameHead(a: Value, b: Value): boolean {
  if (isTyped(a) || isTyped(b)) return isTyped(a) && isTyped(b) && a.decl === b.decl;
  if (a.kind === "tuple" && b.kind === "tuple") return a.items.length === b.items.length;
  const [left, right] = [nameOfType(a), nameOfType(b)];
  return left === right || (right === INTEGER && isInteger(left));
}

/** Whether an actual type may be what a pattern describes, in which type parameters stand for anything. */
export function mayMatch(pattern: Maybe, actual: Maybe): boolean {
  if (isUnknown(pattern) || isUnknown(actual) || isAbstract(pattern) || projectedName(actual)) return true;
  if (actual === OPAQUE) return !isTyped(pattern) || pattern.decl.file.isPrelude;
  const actuals = argumentsOf(actual);
  return haveSameHead(pattern!, actual!) && argumentsOf(pattern).every((part, i) => mayMatch(part, actuals[i]));
}

/** A text that only equal types share. */
export function spelled(cx: Linker, type: Maybe): string {
  if (!type) return "?";
  if (type.kind === "function" || type.kind === "package") return `#${cx.memo.numberOf(type)}`;
  const parts = ("items" in type ? type.items : type.args).map((part) => spelled(cx, part)).join();
  if (!isTyped(type)) return `${type.kind === "external" ? type.name : type.kind}<${parts}>`;
  return `${type.kind} ${type.isSelf} #${cx.memo.numberOf(type.decl)}<${parts}>`;
}

/** Types with the same head have the same word. */
export function headWord(type: Value): string {
  const name = nameOfType(type);
  return isTyped(type) ? (type.decl.id ?? name) : name === INTEGER || isInteger(name) ? INTEGER : name;
}

/** The words for a type go so deep into its arguments, and take so many of them at each level. */
const [MOST_WORD_DEPTH, MOST_ARGUMENTS] = [3, 4];

/** What a type needs for `mayMatch` to accept it: each head in the pattern at its place, or a gap on the way there. */
export function patternNeeds(pattern: Maybe, places: readonly string[] = ["."]): Need[] {
  if (isUnknown(pattern) || isAbstract(pattern) || places.length > MOST_WORD_DEPTH) return [];
  const word = places.at(-1)! + headWord(pattern!);
  const inner = argumentsOf(pattern)
    .slice(0, MOST_ARGUMENTS)
    .flatMap((arg, i) => patternNeeds(arg, [...places, `${word} ${i}.`]));
  return [[word, ...places], ...inner];
}

/** The words with which a type meets `patternNeeds`. A gap offers its place alone. */
export function typeWords(type: Maybe, place: string = ".", depth: number = 1): string[] {
  if (isUnknown(type) || projectedName(type) || type === OPAQUE) return [place];
  const word = place + headWord(type!);
  if (depth === MOST_WORD_DEPTH) return [word];
  // Arguments that are left out are gaps too.
  const inner = Array.from({ length: MOST_ARGUMENTS }, (_, i) =>
    typeWords(argumentsOf(type)[i], `${word} ${i}.`, depth + 1),
  );
  return [word, ...inner.flat()];
}

/** One type from two partial views of it. */
export function merged(first: Maybe, second: Maybe): Maybe {
  if (isUnknown(first)) return isUnknown(second) ? undefined : second;
  if (!second || !haveSameHead(first!, second)) return first;
  const [own, others] = [argumentsOf(first), argumentsOf(second)];
  const length = Math.max(own.length, others.length);
  const args = Array.from({ length }, (_, i) => merged(own[i], others[i]));
  return withArguments(first!, args);
}
