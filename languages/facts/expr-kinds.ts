/**
 * An expression stands for a value or a type. It keeps only what can decide which declaration a name means, so
 * `open(path).read()` is kept whole, while `1 + 2` is merely a number. `expr.ts` has the constructors.
 */
import type { Decl, MemoOwner, RecordedUse } from "./model.ts";

interface Of<Kind extends string> extends MemoOwner {
  readonly kind: Kind;
  /** The encoder's number for it; see `encode.ts`. */
  place: number;
  /** The reference that the builder has recorded for it. The linker does not see this. */
  use: RecordedUse | undefined;
}

interface Flagged {
  /** The family's own flags, such as `const` on a cast. */
  flags: number;
}

export type UnknownExpr = Of<"unknown">;

/** A name, looked up from `scope` outward. */
export interface NameExpr extends Of<"name"> {
  readonly name: string;
  spaces: number;
  scope: Decl;
  /** The local that it turns out to mean, once the file is done. It is then stored as a `DeclExpr`. */
  local: Decl | undefined;
}

/** A declaration itself. If that is an import, `spaces` tells which of its meanings is wanted. */
export interface DeclExpr extends Of<"decl"> {
  readonly decl: Decl;
  readonly spaces: number;
}

export interface MemberExpr extends Of<"member"> {
  readonly object: Expr;
  readonly name: string;
  spaces: number;
}

export interface CallExpr extends Of<"call">, Flagged {
  callee: Expr;
  readonly args: readonly Expr[];
  /** Whether the syntax says that it constructs, as `new` does. */
  readonly isConstruction: boolean;
}

/** An argument that is passed by name. */
export interface NamedExpr extends Of<"named"> {
  readonly name: string;
  readonly value: Expr;
}

/** An argument that stands for all its items. */
export interface SpreadExpr extends Of<"spread"> {
  readonly value: Expr;
}

/** A type or a function, with type arguments. */
export interface GenericExpr extends Of<"generic">, Flagged {
  readonly base: Expr;
  readonly args: readonly Expr[];
}

/** A value of a type: a cast or a literal. */
export interface InstanceExpr extends Of<"instance">, Flagged {
  readonly type: Expr;
}

/** What the standard library calls `name`, whatever the file has declared. */
export interface BuiltinExpr extends Of<"builtin"> {
  readonly name: string;
}

/** The module that a specifier means in the file of `from`. */
export interface ModuleExpr extends Of<"module"> {
  readonly specifier: string;
  readonly from: Decl;
}

/** The receiver of a method of `owner`, or its class. */
export interface SelfExpr extends Of<"self"> {
  readonly owner: Decl;
  readonly isClass: boolean;
}

export interface TupleExpr extends Of<"tuple"> {
  readonly items: readonly Expr[];
}

export interface UnionExpr extends Of<"union"> {
  readonly options: readonly Expr[];
}

/** What a name in a pattern takes from the value that is taken apart, as in `a, b = whole`. */
export interface ItemExpr extends Of<"item"> {
  readonly whole: Expr;
  readonly index: number;
}

/** What a loop takes from a collection. */
export interface ElementExpr extends Of<"element"> {
  readonly collection: Expr;
}

/** A sequence without its first items. A negative count is one that is not known. */
export interface RestExpr extends Of<"rest"> {
  readonly whole: Expr;
  readonly dropped: number;
}

/** The type that a call expects of one of its arguments. */
export interface ArgumentExpr extends Of<"argument"> {
  readonly call: CallExpr;
  readonly index: number;
}

/** The type that a function is declared, or expected, to return. */
export interface ReturnedExpr extends Of<"returned"> {
  readonly fn: Decl;
}

/** What a field of an operation may hold, so that it can be stored. */
export type Operand = Expr | readonly Expr[] | Decl | string | number | boolean | undefined;

/**
 * Something that only one family has, such as Go's `range` or Rust's `?`. Each family declares its operations as a
 * union in its `vocabulary.ts`, and evaluates them in one switch, which the compiler checks to be complete.
 *
 * Two things about an operation are known outside its family. One that is named `super` is the receiver as its base
 * class sees it. And one with a field `callee` is a way to look that callee up.
 */
export type Operation = { readonly name: string } & Readonly<Record<string, Operand>>;

export interface OpExpr extends Of<"op"> {
  readonly op: Operation;
}

export type Expr =
  | UnknownExpr
  | NameExpr
  | DeclExpr
  | MemberExpr
  | CallExpr
  | NamedExpr
  | SpreadExpr
  | GenericExpr
  | InstanceExpr
  | BuiltinExpr
  | ModuleExpr
  | SelfExpr
  | TupleExpr
  | UnionExpr
  | ItemExpr
  | ElementExpr
  | RestExpr
  | ArgumentExpr
  | ReturnedExpr
  | OpExpr;
