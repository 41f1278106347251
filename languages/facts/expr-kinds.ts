/**
 * An expression stands for a value or a type. It keeps only what can decide which declaration a name means, so
 * `open(path).read()` is kept whole, while `1 + 2` is merely a number. `expr.ts` has the constructors.
 */
import type { Decl, MemoOwner, RecordedUse } from "./model.ts";

interface Held extends MemoOwner {
  /** The encoder's number for it; see `encode.ts`. */
  place: number;
  /** The reference that the builder has recorded for it. The linker does not see this. */
  use: RecordedUse | undefined;
}

/** Where a kind has `flags`, they are the family's own, such as `const` on a cast. */
type Kinds =
  | { kind: "unknown" }
  /** Looked up from `scope` outward. One that turns out to mean a `local` is stored as a `decl`. */
  | { kind: "name"; name: string; spaces: number; scope: Decl; local: Decl | undefined }
  /** A declaration itself. If that is an import, `spaces` tells which of its meanings is wanted. */
  | { kind: "decl"; decl: Decl; spaces: number }
  | { kind: "member"; object: Expr; name: string; spaces: number }
  /** It `isConstruction` if the syntax says so, as `new` does. */
  | { kind: "call"; callee: Expr; args: readonly Expr[]; isConstruction: boolean; flags: number }
  /** An argument that is passed by name, and one that stands for all its items. */
  | { kind: "named"; name: string; value: Expr }
  | { kind: "spread"; value: Expr }
  /** A type or a function, with type arguments. */
  | { kind: "generic"; base: Expr; args: readonly Expr[]; flags: number }
  /** A value of a type: a cast or a literal. */
  | { kind: "instance"; type: Expr; flags: number }
  /** What the standard library calls `name`, whatever the file has declared. */
  | { kind: "builtin"; name: string }
  /** The module that a specifier means in the file of `from`. */
  | { kind: "module"; specifier: string; from: Decl }
  /** The receiver of a method of `owner`, or its class. */
  | { kind: "self"; owner: Decl; isClass: boolean }
  | { kind: "tuple"; items: readonly Expr[] }
  | { kind: "union"; options: readonly Expr[] }
  /** What a name in a pattern takes from the value that is taken apart, as in `a, b = whole`. */
  | { kind: "item"; whole: Expr; index: number }
  /** A sequence without its first items. A negative count is one that is not known. */
  | { kind: "rest"; whole: Expr; dropped: number }
  /** What a loop takes from a collection. */
  | { kind: "element"; collection: Expr }
  /** The type that a call expects of one of its arguments. */
  | { kind: "argument"; call: CallExpr; index: number }
  /** The type that a function is declared, or expected, to return. */
  | { kind: "returned"; fn: Decl }
  /** What the callers of a function hand it besides its named parameters, as far as inference knows. */
  | { kind: "given"; fn: Decl; what: Given }
  /** The first of these whose type is known. */
  | { kind: "first"; options: readonly Expr[] }
  /**
   * A string that a framework may read, such as a URL: its `text`, with a `HOLE` where each of `holes` is put in. For all
   * other purposes it is `value`. A reference that is one stands in a string, which names `value` to a framework.
   */
  | { kind: "text"; text: string; holes: readonly Expr[]; value: Expr }
  | { kind: "op"; op: Operation };

export const HOLE = "\u0001";

/** All its arguments as a tuple; those that are passed by a name which it does not declare; or its receiver. */
export type Given = "*" | "**" | "this";

export type Expr = Kinds & Held;
export type NameExpr = Extract<Expr, { kind: "name" }>;
export type MemberExpr = Extract<Expr, { kind: "member" }>;
export type CallExpr = Extract<Expr, { kind: "call" }>;

/**
 * Something that only one family has, such as Go's `range` or Rust's `?`. Each family declares its operations as a
 * union in its `vocabulary.ts`, and evaluates them in one switch, which the compiler checks to be complete.
 *
 * Two things about an operation are known outside its family. One that is named `super` is the receiver as its base
 * class sees it. And one with a field `callee` is a way to look that callee up.
 */
export type Operation = { readonly name: string; readonly [field: string]: Operand };

/** What a field of an operation may hold, so that it can be stored. */
export type Operand = Expr | readonly Expr[] | Decl | string | number | boolean | undefined;
