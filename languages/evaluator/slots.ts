/**
 * Types that are inferred from use, as the evaluator reads them.
 *
 * In `def ping(link): link.send()`, only the callers know what `link` is, and they may be in any file. Asking for them
 * here would tie much of the project into one cycle. So the question is left to a **slot**: a named place, such as the
 * first parameter of `ping`, for which an earlier round of linking has collected the types that flow into it. `flows.ts`
 * is the other side, which finds those. A slot never changes during a round, so reading one cannot close a cycle.
 */
import { isConstant } from "../facts/expr.ts";
import {
  Flag,
  NONE,
  Space,
  has,
  isFunction,
  isLocal,
  isModule,
  type Decl,
  type Expr,
  type Given,
} from "../facts/model.ts";
import { isStoredIn, isUntyped } from "../facts/notes.ts";
import { evaluate, lookUp, valueOf } from "./evaluate.ts";
import { ancestorsOf, basesOf, lineageOf, ownMemberOf, typeParametersOf } from "./members.ts";
import { Debt } from "./memo.ts";
import type { Linker } from "./policy.ts";
import { loadType } from "./stored-types.ts";
import { symbolOf } from "./targets.ts";
import {
  anyOf,
  asInstance,
  asStatic,
  instanceOf,
  isSameValue,
  isTyped,
  optionsOf,
  type Maybe,
  type Typed,
} from "./values.ts";

/** The parts of a declaration that are slots, each named `${address} ${part}`. A number is the parameter at that position. */
export type Part = number | Given | "value" | "element" | "heirs" | "bases" | `.${string}` | `on ${string}`;

/** The types in a slot. Whoever makes something of them must say so, as `adding` does. */
export function peek(cx: Linker, owner: Decl, part: Part): Maybe {
  if (isLocal(owner) && !isStoredIn.of(owner)) return undefined;
  const address = cx.index.addressOf(owner);
  const filled = cx.index.slot(address, String(part));
  return filled && loadSlot(cx, filled.slot, address, String(part));
}

const loadSlot = (cx: Linker, slot: string, address: string, part: string): Maybe =>
  cx.memo.cachedIn(cx.project, "slots", slot, () => loadType(cx, cx.index.slot(address, part)!.type));

/** A type, widened by what inference has found. If that is anything new, the result rests on inference. */
export function adding(cx: Linker, known: Maybe, inferred: readonly Maybe[]): Maybe {
  if (!inferred.some(Boolean)) return known;
  const all = anyOf([known, ...inferred]);
  if (!isSameValue(all, anyOf([known]))) cx.memo.debt = Debt.Used;
  return all;
}

export const isInUntypedCode = (decl: Decl): boolean => isUntyped.of(decl.file.root);

/** What callers give a function. A method also takes what is given to those that it overrides. */
export function givenTo(cx: Linker, fn: Decl, part: number | Given): Maybe[] {
  const replaced = fn.kind === "method" && part !== "this" ? cx.memo.derived(fn, "replaced", replacedBy, cx) : NONE;
  const given = [peek(cx, fn, part)];
  for (const each of replaced ?? NONE) given.push(peek(cx, each, part));
  return given;
}

/** The methods that a method overrides, nearest first. */
export function replacedBy(cx: Linker, method: Decl): Decl[] {
  const owner = method.parent!;
  if (owner.bases.length === 0) return [];
  return ancestorsOf(cx, owner).flatMap((ancestor) => {
    const member = isOwnType(ancestor) ? ownMemberOf(cx, ancestor.decl, method.name, method.spaces) : undefined;
    return member?.kind === "found" ? member.decls.filter(isFunction) : [];
  });
}

export const isOwnType = (value: Maybe): value is Typed =>
  isTyped(value) && !value.decl.file.isPrelude && value.decl.kind !== "type_parameter";

const MOST_PLAIN_DEPTH = 4;

/**
 * Whether the type of a value follows from names alone, as that of `Cart()` does. A variable takes such values directly.
 * Any other may depend on the variable itself, as in `node = node.next`, and so reaches it through its slot.
 */
function isPlain(cx: Linker, value: Expr, depth: number = 0): boolean {
  if (value.kind === "self" || isConstant(value)) return true;
  if (value.kind === "union") return value.options.every((option) => isPlain(cx, option, depth));
  const head = value.kind === "call" ? value.callee : value;
  const decl = isPath(cx, head) ? symbolOf(lookUp(cx, head)) : undefined;
  if (!decl) return false;
  const hasPlainValues = (): boolean =>
    depth < MOST_PLAIN_DEPTH && decl.values.every((each) => isPlain(cx, each, depth + 1));
  if (value.kind === "call")
    return (
      typeParametersOf(cx, decl).length === 0 &&
      (decl.kind === "class" || (isFunction(decl) && !decl.context && hasPlainValues()))
    );
  if (decl.kind === "class" || decl.kind === "object" || (isFunction(decl) && !has(decl, Flag.Property))) return true;
  if (decl.kind === "parameter") return decl.values.length === 0 && !decl.parent!.context;
  return decl.kind === "local" && hasPlainValues();
}

/** A name, or the member of a module that a name stands for. */
function isPath(cx: Linker, expr: Expr): boolean {
  if (expr.kind !== "member") return expr.kind === "name" || expr.kind === "decl";
  const owner = isPath(cx, expr.object) ? lookUp(cx, expr.object) : undefined;
  return owner?.kind === "package" || (isTyped(owner) && isModule(owner.decl));
}

/** The type of a variable, or the result of a function, that declares none: that of any value which it is given. */
export function typeFromUse(cx: Linker, decl: Decl): Maybe {
  let type: Maybe;
  for (const value of decl.values) {
    if (!type) type = evaluate(cx, value);
    else if (isPlain(cx, value)) type = anyOf([type, evaluate(cx, value)]);
  }
  if (decl.file.isPrelude) return type;
  if (isInUntypedCode(decl)) {
    if (decl.kind === "parameter" && !has(decl, Flag.Receiver | Flag.Rest))
      type = adding(cx, type, givenTo(cx, decl.parent!, decl.parent!.params.indexOf(decl)));
    if (decl.values.length > 1 || decl.kind === "field" || decl.kind === "variable")
      type = adding(cx, type, [peek(cx, decl, "value")]);
  }
  const fill = type && !isFunction(decl) && cx.policy.inference!.filler(cx, type);
  const items = fill && peek(cx, decl, "element");
  return items ? adding(cx, undefined, [fill(items)]) : type;
}

/** Below a class with more descendants than this, a member that it lacks is not looked for. */
const MOST_HEIRS = 64;

const childrenOf = (cx: Linker, type: Decl): Typed[] => optionsOf(asInstance(peek(cx, type, "heirs"))).filter(isTyped);

/** The classes below a class, nearest first, as far as `descends` lets the search go on from each. */
export function heirsOf(cx: Linker, type: Decl, descends: (heir: Typed) => boolean): void {
  const seen = new Set([type]);
  for (const parent of seen) {
    for (const heir of cx.memo.derived(parent, "children", childrenOf, cx) ?? NONE)
      if (!seen.has(heir.decl) && seen.size <= MOST_HEIRS && descends(heir)) seen.add(heir.decl);
  }
}

/**
 * A member that a type neither declares nor inherits: one that other code has put on it, or else one that the classes
 * below it have. That is how a mixin sees the classes that use it, and a base the methods that it leaves to them.
 */
export function memberFromUse(cx: Linker, object: Typed, name: string): Maybe {
  const { decl, kind } = object;
  const part = `.${kind === "static" ? "static " : ""}${name}` as const;
  const stored = (type: Decl): Maybe[] =>
    lineageOf(cx, instanceOf(type))
      .filter(isOwnType)
      .map((each) => peek(cx, each.decl, part));
  // `self` may be of any class below. Another value is taken to be so only if no base from outside can have the member.
  const isOpen = ({ decl: type }: Typed): boolean => basesOf(cx, type).filter(isOwnType).length < type.bases.length;
  const mayBeHeir = object.isSelf || (kind === "instance" && !lineageOf(cx, object).filter(isOwnType).some(isOpen));
  const found = cx.memo.cachedIn(decl, mayBeHeir ? "from heirs" : "from stores", part, () => {
    const values = stored(decl);
    if (values.some(Boolean) || decl.kind === "object" || !mayBeHeir) return anyOf(values);
    heirsOf(cx, decl, (heir) => {
      const member = valueOf(cx, cx.policy.member!(cx, kind === "static" ? asStatic(heir)! : heir, name, Space.Value));
      values.push(member?.kind === "external" ? undefined : (member ?? anyOf(stored(heir.decl))));
      return !values.at(-1);
    });
    return anyOf(values);
  });
  return adding(cx, undefined, [found]);
}
