/** What Swift's extractor and policy agree on: operations, flags, notes, keys and reserved names. */
import * as E from "../facts/expr.ts";
import { NONE, ownFlags, type Decl, type Expr } from "../facts/model.ts";
import { note } from "../facts/notes.ts";

/** A callee with all that chooses among its overloads. `scope` is the declaration in which the call stands. */
export type Applied = {
  name: "applied";
  callee: Expr;
  args: readonly Expr[];
  scope: Decl;
  form: CallForm;
  /** How many of the last arguments are closures after the parentheses. */
  trailing: number;
  isAwaited: boolean;
  /** The type that the call must give, where its place declares one. */
  wanted: Expr | undefined;
};

/** A `wrapper` is the attribute of a property, and a `reference` names a function by its labels, as `f(a:b:)` does. */
export type CallForm = "call" | "operator" | "wrapper" | "reference";

export type Collected = "array" | "dictionary";

export type Op =
  | Applied
  /** A member as a scope sees it, which decides what is visible and which `where` clauses hold. */
  | { name: "seen"; callee: Expr; scope: Decl }
  /** The type that is left out before the dot of `.member`. The `context` of `place` is what is expected there. */
  | { name: "implied"; place: Decl }
  /** `self`, which is the type where `scope` is static. */
  | { name: "self"; owner: Decl; scope: Decl }
  | { name: "super"; receiver: Expr }
  /** The type that an extension extends, as `Self` is inside it. */
  | { name: "extended"; type: Expr }
  /** The type of the wrapper of a property, with the type of that as its argument. */
  | { name: "wrapper"; type: Expr; property: Decl }
  | { name: "unwrapped"; value: Expr }
  /** The value as an optional, unless it is one. */
  | { name: "optional"; value: Expr }
  | { name: "coalesced"; value: Expr; fallback: Expr }
  | { name: "either"; branches: readonly Expr[] }
  | { name: "array"; items: readonly Expr[] }
  | { name: "dictionary"; keys: readonly Expr[]; items: readonly Expr[] }
  /** A tuple or its type, with `labels` joined by commas. */
  | { name: "labelled"; labels: string; items: readonly Expr[] }
  /** What a case of an enum holds, as a tuple if that is several values. */
  | { name: "payload"; member: Expr }
  /** What a loop takes from a sequence. */
  | { name: "looped"; sequence: Expr; scope: Decl }
  /** What a type takes as an item of an array literal, or as the pair of a dictionary literal. */
  | { name: "listed"; type: Expr; scope: Decl; literal: Collected }
  /** What a closure is expected to return. */
  | { name: "yielded"; closure: Decl };

export const { op, opOf } = E.operations<Op>();

const flag = ownFlags();
/** Visible to the other modules of its package. */
export const PACKAGE_WIDE = flag();
/** A `type` that stands for whatever a conforming type makes of it. */
export const ASSOCIATED = flag();
export const CASE = flag();
/** A declaration with a `where` clause, whose constraints are its members. */
export const CONSTRAINED = flag();
/** A constraint with `==`. */
export const EQUALITY = flag();
export const OVERRIDE = flag();
export const UNAVAILABLE = flag();
export const DISFAVOURED = flag();
/** What the runtime, the compiler or a framework uses without naming it in the source. */
export const IMPLICITLY_USED = flag();
/** A lambda that stands for a key path, `\.name`. */
export const KEY_PATH = flag();
/** A property that the memberwise initialiser of its struct takes. */
export const MEMBERWISE = flag();
/** A parameter or property of a function type, which takes a trailing closure. */
export const TAKES_CLOSURE = flag();

/** Of a protocol: the associated types that it takes in angle brackets. */
export const primaryTypes = note<readonly string[]>("primary", NONE);
/** Of a symbol: the condition of the `#if` branches around it. */
export const conditionOf = note<string>("if", "");
/** Of a file's root: the modules that it imports, those that are `@testable`, and those that are `@_exported`. */
export const importsOf = note<readonly string[]>("imports", NONE);
export const testableImportsOf = note<readonly string[]>("testable", NONE);
/** Of the root of a `Package.swift`: its targets, each as the JSON of a `PackageTarget`. */
export const targetsOf = note<readonly string[]>("targets", NONE);

export interface PackageTarget {
  readonly name: string;
  /** The function that declares it, such as `testTarget`. */
  readonly kind: string;
  readonly path: string | undefined;
  /** The files and folders of `path` that it is made of. None means all. */
  readonly sources: readonly string[];
  readonly dependencies: readonly string[];
}

export const MANIFEST = "Package.swift";
export const INIT = "init";
export const SUBSCRIPT = "subscript";
/** The type of `Foo.self` is `Metatype<Foo>`. */
export const METATYPE = "Metatype";
/** The members under which a declaration keeps all its constraints, and those on one type, such as `S.Element`. */
export const WHERE = "where ";

/** What a file declares at its top level. */
export const globalKey = (name: string): string => `swift:${name}`;
/** The extensions that give a member to a type, by the last part of that type's name. */
export const extensionKey = (type: string, member: string): string => `swift:${type}.${member}`;
/** The other names of a type, under which it may be extended too. */
export const aliasKey = (type: string): string => `swift:${type}=`;
/** The extensions that make a type conform to protocols. */
export const conformanceKey = (type: string): string => `swift:${type}:`;
/** The files that have a member of a name in an extension, or an operator of that name anywhere. */
export const addedKey = (member: string): string => `swift:.${member}`;
/** The files that lie in a folder of a name, at any depth. Such a folder may be a module. */
export const folderKey = (name: string): string => `swift:/${name}`;
/** The files that have an `@_exported import` of a module. */
export const reexportKey = (module: string): string => `swift:@${module}`;

/** The `name` of a function's parameter is the label that callers write, or "". This gives `:with:` for `f(_:with:)`. */
export const labelsOf = (fn: Decl): string => fn.params.map(({ name }) => `${name}:`).join("");

export const isOperator = (name: string): boolean => /^[^\p{L}\p{N}_$#`]+$/u.test(name);

export const valueIn = (arg: Expr): Expr => (arg.kind === "named" ? arg.value : arg);

/** The expression that a chain of members and calls starts with. */
export function rootOf(expr: Expr): Expr {
  for (;;) {
    const op = opOf(expr);
    if (expr.kind === "call") expr = expr.callee;
    else if (expr.kind === "member") expr = expr.object;
    else if (op?.name === "applied" || op?.name === "seen") expr = op.callee;
    else if (op?.name === "unwrapped" || op?.name === "optional") expr = op.value;
    else return expr;
  }
}

/** Whether a value has no type until its place gives it one: a closure, a `.member`, or a literal that holds one. */
export function needsContext(written: Expr): boolean {
  const expr = valueIn(written);
  if (expr.kind === "decl") return expr.decl.kind === "lambda";
  if (expr.kind === "tuple") return expr.items.some(needsContext);
  const op = opOf(rootOf(expr));
  if (op?.name === "either") return op.branches.every(needsContext);
  if (op?.name === "dictionary" && op.keys.some(needsContext)) return true;
  return op !== undefined && (op.name === "implied" || ("items" in op && op.items.some(needsContext)));
}
