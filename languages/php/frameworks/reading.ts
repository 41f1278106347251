/** What PHP's frameworks all read: classes that values name, arrays with keys, chains of calls and attributes. */
import { resolveCall } from "../../evaluator/calls.ts";
import { evaluate, typeOf } from "../../evaluator/evaluate.ts";
import { ancestorsOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import {
  beside,
  isCall,
  itemsOf,
  oneOrMany,
  sourcesOf,
  termOf,
  textOf,
  valuesOf,
  writtenCallee,
} from "../../evaluator/terms.ts";
import type { Term } from "../../evaluator/terms.ts";
import { declOf, firstDecl, firstOf, instanceOf, isTyped, optionsOf, type Maybe } from "../../evaluator/values.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, has, type CallExpr, type Decl, type Expr, type Outline } from "../../facts/model.ts";
import { ownMember, realMethod } from "../link/members.ts";
import { declared } from "../link/names.ts";
import { isOfClass, nameOfType, namedClass } from "../link/types.ts";
import { FUNCTIONS, IS_RECEIVER, VIRTUAL, fullName, heirsKey, opOf } from "../vocabulary.ts";

export type CallTerm = Term<CallExpr>;

export const inTests = (_cx: Linker, _call: CallExpr, file: Outline): boolean => has(file.root, Flag.Test);

/** The `when` of a rule that reads a chain of calls as a whole. */
export const endsChain = (_cx: Linker, call: CallExpr): boolean => (call.flags & IS_RECEIVER) === 0;

/** The calls of `a->b()->c()` from the first on, and the `a`. */
export function chainOf(last: CallTerm): { start: Expr; calls: CallTerm[] } {
  const calls: CallTerm[] = [];
  let start: Expr = last.expr;
  for (let callee; start.kind === "call" && (callee = writtenCallee(start)).kind === "member"; start = callee.object)
    calls.unshift(beside(last, start));
  return { start, calls };
}

export const argumentsOf = (call: CallTerm): Term[] => call.expr.args.map((arg) => beside(call, arg));

export interface Entry {
  /** Undefined for an item without a key. */
  readonly key: Term | undefined;
  readonly value: Term;
}

export function entriesOf(cx: Linker, array: Term | undefined): Entry[] {
  return itemsOf(cx, array).map((item) => {
    const { expr } = item;
    if (expr.kind !== "named") return { key: undefined, value: item };
    const [value, key] = expr.name === "" && expr.value.kind === "first" ? expr.value.options : [expr.value];
    return { key: beside(item, key ?? E.text(expr.name, E.UNKNOWN)), value: beside(item, value!) };
  });
}

export const entryOf = (cx: Linker, array: Term | undefined, key: string): Term | undefined =>
  entriesOf(cx, array).findLast((entry) => textOf(cx, entry.key) === key)?.value;

/** The strings in a list, or the one that stands alone. */
export const wordsOf = (cx: Linker, term: Term | undefined): string[] =>
  oneOrMany(cx, term).flatMap((item) => textOf(cx, item) ?? []);

const ifOwn = (decl: Decl | null | undefined): Decl | undefined => (decl && !decl.file.isPrelude ? decl : undefined);

export const classCalled = (cx: Linker, from: Outline, name: string): Decl | undefined =>
  ifOwn(declared(cx, from, name.replace(/^\\/, ""), Space.Type));

/** An instance of the class that `Name::class` names. */
export const typeNamedBy = (cx: Linker, term: Term | undefined): Maybe =>
  firstOf(sourcesOf(cx, term), ({ expr }) => namedClass(evaluate(cx, expr)));

/** The project's class that `Name::class` or a string names. */
export function classNamedBy(cx: Linker, from: Outline, term: Term | undefined): Decl | undefined {
  const name = textOf(cx, term);
  return name === undefined ? ifOwn(declOf(typeNamedBy(cx, term))) : classCalled(cx, from, name);
}

/** The name of an event or a service: a string, or the full name of a class. */
export function nameIn(cx: Linker, term: Term | undefined): string | undefined {
  const type = typeNamedBy(cx, term);
  return type ? nameOfType(type) : textOf(cx, term);
}

export const methodOf = (cx: Linker, type: Decl | undefined, name: string): Decl | undefined =>
  type && ifOwn(realMethod(cx, instanceOf(type), name));

export const methodsOf = (cx: Linker, type: Decl | undefined, names: readonly string[]): Decl[] =>
  names.flatMap((name) => methodOf(cx, type, name) ?? []);

/** With those that it inherits from the project's code. */
export function allMethodsOf(cx: Linker, type: Decl): Decl[] {
  const owners = [type, ...ancestorsOf(cx, type).flatMap((each) => ifOwn(declOf(each)) ?? [])];
  const all = owners.flatMap((owner) => [...cx.index.allMembers(owner).values()].flat());
  return all.filter(
    (each) => each.kind === "method" && !has(each, Flag.Private) && methodOf(cx, type, each.name) === each,
  );
}

/** What a class or one of its ancestors writes into a property, or returns from a method. */
export function settingOf(cx: Linker, type: Decl, name: string, space: number = Space.Value): Term | undefined {
  const member = firstOf([type, ...ancestorsOf(cx, type).flatMap((each) => declOf(each) ?? [])], (owner) =>
    firstDecl(ownMember(cx, owner, name, space)),
  );
  const values = member && !has(member, VIRTUAL) ? valuesOf(member) : [];
  return values.length > 0 ? termOf(E.union(values)) : undefined;
}

export const returnedFrom = (cx: Linker, type: Decl, method: string): Term | undefined =>
  settingOf(cx, type, method, FUNCTIONS);

export const isBelow = (cx: Linker, type: Decl | undefined, names: RegExp): boolean =>
  type !== undefined && isOfClass(cx, instanceOf(type), names);

const MOST_USERS = 8;

/** Whether a method is called on a class whose full name matches, on one below it, or on an object of those. */
export function isCalledOn(cx: Linker, call: CallExpr, names: RegExp): boolean {
  const callee = writtenCallee(call);
  if (callee.kind !== "member") return false;
  const receiver = evaluate(cx, callee.object);
  if (isOfClass(cx, receiver, names)) return true;
  // In a trait, `$this` is known only by the classes that use it.
  const trait = declOf(receiver);
  if (trait?.kind !== "trait") return false;
  const users = cx.index.published(heirsKey(fullName.of(trait)), (paths) => paths.slice(0, MOST_USERS));
  const owner = resolveCall(cx, call)?.choice?.signature.decl.parent;
  return [...users, owner].some((type) => isBelow(cx, type, names));
}

/** The full name of the function outside the project that a call runs. */
export function outsideFunction(cx: Linker, call: CallExpr): string {
  if (call.isConstruction || (call.callee.kind !== "name" && opOf(call.callee)?.name !== "nearest")) return "";
  const { callee, choice } = resolveCall(cx, call) ?? {};
  if (callee?.kind === "external") return nameOfType(callee);
  return choice?.signature.decl.file.isPrelude ? fullName.of(choice.signature.decl) : "";
}

/** The attributes and annotations of a declaration whose full names match. */
export const attributesOf = (decl: Decl, names: RegExp): CallTerm[] =>
  decl.decorators
    .map(termOf)
    .filter(isCall)
    .filter(({ expr }) => names.test(E.nameOf(expr.callee)));

/** The full names of the types that a function takes as its first parameter. */
export const firstParameterTypes = (cx: Linker, fn: Decl): string[] =>
  optionsOf(fn.params[0]?.type && typeOf(cx, fn.params[0]))
    .map(nameOfType)
    .filter(Boolean);

/** The full names of a value's classes, and of their ancestors in the project. */
export const classNamesOf = (cx: Linker, value: Maybe): string[] =>
  optionsOf(value)
    .flatMap((type) => [
      type,
      ...(isTyped(type) ? ancestorsOf(cx, type.decl).filter((each) => ifOwn(declOf(each))) : []),
    ])
    .map(nameOfType)
    .filter(Boolean);

/** `user_profile` and `user-profile` give `UserProfile`. */
export const studly = (name: string): string =>
  name.replace(/(?:^|[-_])+(.)/g, (_, first: string) => first.toUpperCase());

/** The methods that a framework calls on the classes below a base, and why. */
export type Hook = readonly [bases: RegExp, methods: RegExp, reason: string];

export const reasonToRun = (cx: Linker, method: Decl, hooks: readonly Hook[]): string | undefined =>
  method.kind === "method"
    ? hooks.find(([bases, methods]) => methods.test(method.name) && isBelow(cx, method.parent, bases))?.[2]
    : undefined;
