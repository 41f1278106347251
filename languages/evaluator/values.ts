/** What the evaluator computes. A type is represented by a value of that type; `undefined` is "not known". */
import { NONE, type Decl, type MemoOwner } from "../facts/model.ts";

export type Value = Typed | Callable | External | Group | Package;

export type Maybe = Value | undefined;

/** An `instance` of a declared type, object literal or type parameter; or, as `static`, the type or module itself. */
export interface Typed extends MemoOwner {
  readonly kind: "instance" | "static";
  readonly decl: Decl;
  readonly args: readonly Maybe[];
  /** The type arguments of what surrounds a type without a name. */
  readonly env: Env | undefined;
  /** It stands for the receiver of a method, whose class may be a subclass of `decl`. */
  readonly isSelf: boolean;
}

/** Declarations that a look-up found, and how it got to them. */
export interface Found {
  readonly kind: "found";
  readonly decls: readonly Decl[];
  readonly env: Env | undefined;
  readonly receiver: Maybe;
  /** For a member of a value that may be of several types: `decls` are those of one type, and this is the value for any. */
  readonly ofAny: Maybe;
}

/** A function, or a set of overloads. */
export interface Callable extends Omit<Found, "kind"> {
  readonly kind: "function";
}

/** Something outside the project, or a value of such a type, that no prelude describes. */
export interface External {
  readonly kind: "external";
  /** As far as it is known, with `.` between the parts. */
  readonly name: string;
  readonly args: readonly Maybe[];
}

/** A tuple; or a union or intersection, whose members are those of any item. */
export interface Group {
  readonly kind: "tuple" | "union";
  readonly items: readonly Maybe[];
  /** The names of a tuple's items, in a language where they may have some. */
  readonly labels?: readonly string[];
}

/** A module that no single declaration stands for. The policy finds its members. */
export interface Package {
  readonly kind: "package";
  readonly name: string;
  /** One of its files, by which an import of it gets a target. */
  readonly file: Decl | undefined;
}

/** The result of a look-up. */
export type Meaning = Found | Value | undefined;

/** Arguments for type parameters, and the receiver of the methods of `owner`; or two of these, applied in turn. */
export type Env =
  | { readonly params: readonly Decl[]; readonly args: readonly Maybe[]; readonly owner?: Decl; readonly self?: Value }
  | { readonly first: Env; readonly next: Env };

export const instanceOf = (decl: Decl, args: readonly Maybe[] = NONE, env?: Env, isSelf: boolean = false): Typed => ({
  kind: "instance",
  decl,
  args,
  env,
  isSelf,
  memo: undefined,
});

export const staticOf = (decl: Decl, args: readonly Maybe[] = NONE, env?: Env, isSelf: boolean = false): Typed => ({
  kind: "static",
  decl,
  args,
  env,
  isSelf,
  memo: undefined,
});

export const found = (decls: readonly Decl[], env?: Env, receiver?: Maybe, ofAny?: Maybe): Found => ({
  kind: "found",
  decls,
  env,
  receiver,
  ofAny,
});

export const callable = (decls: readonly Decl[], env?: Env, receiver?: Maybe): Callable => ({
  kind: "function",
  decls,
  env,
  receiver,
  ofAny: undefined,
});

export const external = (name: string, args: readonly Maybe[] = NONE): External => ({ kind: "external", name, args });

export const isTyped = (value: Meaning): value is Typed => value?.kind === "instance" || value?.kind === "static";

export const declOf = (value: Maybe): Decl | undefined => (isTyped(value) ? value.decl : undefined);

export const isTypeParameter = (value: Maybe): boolean => declOf(value)?.kind === "type_parameter";

/** The result of a look-up that has found one declaration, or none. */
export const one = (decl: Decl | undefined): Found | undefined => decl && found([decl]);

export const firstDecl = (meaning: Meaning): Decl | undefined =>
  meaning?.kind === "found" ? meaning.decls[0] : undefined;

/** The last part of the name of something outside. */
export const lastName = (name: string): string => name.slice(name.lastIndexOf(".") + 1);

export function unionOf(options: readonly Maybe[]): Maybe {
  const items: Maybe[] = [];
  for (let i = 0; i < options.length; i++) {
    const option = options[i];
    if (option?.kind === "union") items.push(...option.items);
    else if (option) items.push(option);
  }
  if (items.length > MOST_OPTIONS) items.length = MOST_OPTIONS;
  return items.length > 1 ? { kind: "union", items } : items[0];
}

const MOST_OPTIONS = 32;

export const optionsOf = (value: Maybe): readonly Value[] =>
  value?.kind === "union" ? (value.items.filter(Boolean) as Value[]) : value ? [value] : NONE;

/** Values with one head differ only in their parts. */
function haveOneHead(a: Value, b: Value): boolean {
  if (a.kind === "function") return b.kind === "function" && a.decls[0] === b.decls[0];
  if (isTyped(a)) return b.kind === a.kind && a.decl === b.decl;
  if (a.kind === "tuple") return b.kind === "tuple" && a.items.length === b.items.length;
  return a.kind === b.kind && "name" in a && "name" in b && a.name === b.name;
}

const partsOf = (value: Value): readonly Maybe[] =>
  "args" in value ? value.args : "items" in value ? value.items : NONE;

export function isSameValue(a: Maybe, b: Maybe): boolean {
  if (a === b || !a || !b) return a === b;
  const ofA = partsOf(a);
  const ofB = partsOf(b);
  const isAlike = a.kind === "union" ? b.kind === "union" : haveOneHead(a, b);
  return isAlike && ofA.length === ofB.length && ofA.every((part, i) => isSameValue(part, ofB[i]));
}

/** Like `unionOf`, but each type comes once: a list of `A` or a list of `B` is one list of either. */
export function anyOf(values: readonly Maybe[]): Maybe {
  const options: Value[] = [];
  addOptions(options, values);
  return unionOf(options);
}

function addOptions(options: Value[], values: readonly Maybe[]): void {
  for (let i = 0; i < values.length; i++) {
    const option = values[i];
    if (option?.kind === "union") addOptions(options, option.items);
    if (!option || option.kind === "union") continue;
    let at = 0;
    while (at < options.length && !haveOneHead(options[at]!, option)) at++;
    if (at === options.length) options.push(option);
    else if (option !== options[at] && partsOf(option).some(Boolean)) options[at] = withPartsOf(options[at]!, option);
  }
}

function withPartsOf(value: Value, other: Value): Value {
  const parts = partsOf(other).map((part, i) => anyOf([partsOf(value)[i], part]));
  if (isTyped(value)) return retyped(value, parts, value.env);
  return value.kind === "tuple" ? { kind: "tuple", items: parts } : value;
}

/** The first known result. */
export function firstOf<Item, Result>(
  items: Iterable<Item>,
  compute: (item: Item) => Result | undefined,
): Result | undefined {
  for (const item of items) {
    const result = compute(item);
    if (result !== undefined) return result;
  }
  return undefined;
}

/** A value of the type that a value names. */
export function asInstance(value: Maybe): Maybe {
  if (value?.kind === "static") return instanceOf(value.decl, value.args, value.env, value.isSelf);
  if (value?.kind !== "tuple" && value?.kind !== "union") return value;
  return withItems(value, value.items.map(asInstance));
}

export const asStatic = (value: Maybe): Maybe =>
  value?.kind === "instance" ? staticOf(value.decl, value.args, value.env, value.isSelf) : value;

export const chain = (first: Env | undefined, next: Env | undefined): Env | undefined =>
  first && next ? { first, next } : (first ?? next);

/** Types can grow without end, as in `T = List<T>`; what lies deeper than this is not known. */
const MOST_TYPE_DEPTH = 6;

/** Replaces the type parameters in a value by their arguments. One without an argument stays; a value without any is itself. */
export function substitute(value: Maybe, env: Env | undefined, depth: number = 0): Maybe {
  if (!value || !env) return value;
  if (depth > MOST_TYPE_DEPTH) return undefined;
  switch (value.kind) {
    case "instance":
    case "static":
      return substituteTyped(value, env, depth);
    case "function":
      return callable(value.decls, chain(value.env, env), value.receiver);
    case "external": {
      const args = substituteAll(value.args, env, depth);
      return args === value.args ? value : external(value.name, args);
    }
    case "tuple":
      return withItems(value, substituteAll(value.items, env, depth));
    case "union": {
      const items = substituteAll(value.items, env, depth);
      return items === value.items && items.length > 1 ? value : unionOf(items);
    }
    case "package":
      return value;
  }
}

function substituteAll(values: readonly Maybe[], env: Env, depth: number): readonly Maybe[] {
  let changed: Maybe[] | undefined;
  for (let i = 0; i < values.length; i++) {
    const value = substitute(values[i], env, depth + 1);
    if (value !== values[i]) (changed ??= values.slice())[i] = value;
  }
  return changed ?? values;
}

function substituteTyped(value: Typed, env: Env, depth: number): Maybe {
  const { decl } = value;
  if (decl.kind === "object") return retyped(value, value.args, chain(value.env, env));
  const isParameter = decl.kind === "type_parameter";
  if (!isParameter && !value.isSelf && value.args.length === 0) return value;
  if ("first" in env) return substitute(substitute(value, env.first, depth), env.next, depth);
  const index = isParameter ? env.params.indexOf(decl) : -1;
  const argument = value.isSelf && env.owner === decl ? env.self : index < 0 ? undefined : env.args[index];
  if (argument) return value.kind === "static" ? asStatic(argument) : argument;
  const args = substituteAll(value.args, env, depth);
  return args === value.args ? value : retyped(value, args, value.env);
}

const withItems = ({ kind, labels }: Group, items: readonly Maybe[]): Group =>
  labels ? { kind, items, labels } : { kind, items };

/** A spread would give the copy a shape of its own, and slow down all code that reads values. */
const retyped = ({ kind, decl, isSelf }: Typed, args: readonly Maybe[], env: Env | undefined): Typed => ({
  kind,
  decl,
  args,
  env,
  isSelf,
  memo: undefined,
});
