/**
 * How an outline, or the bodies, are laid out as integers and strings:
 *
 * 1. the language, the number of declarations, and of expressions;
 * 2. the expressions, each after its operands, and equal ones only once;
 * 3. the declarations;
 * 4. what the part itself consists of.
 *
 * A declaration or an expression is named by its place, and 0 is none. The bodies' places continue the outline's.
 */
import { SYMBOL_KINDS } from "../../schema/vocabulary.ts";
import { HELPER_KINDS, type DeclKind, type Expr } from "./model.ts";

export const DECL_KINDS: readonly DeclKind[] = [...SYMBOL_KINDS, ...HELPER_KINDS];

/** The place of the one expression of the kind `unknown`, which is not written. */
export const UNKNOWN_PLACE = 1;

/** An expression is a head, and then its fields. The head holds the kind in this many bits, and the length above them. */
export const KIND_BITS = 5;

export const ExprCode = {
  name: 0,
  decl: 1,
  member: 2,
  call: 3,
  named: 4,
  spread: 5,
  generic: 6,
  instance: 7,
  builtin: 8,
  module: 9,
  self: 10,
  tuple: 11,
  union: 12,
  item: 13,
  element: 14,
  rest: 15,
  argument: 16,
  returned: 17,
  given: 18,
  first: 19,
  op: 20,
  text: 21,
} as const satisfies Record<Exclude<Expr["kind"], "unknown">, number>;

/** A field of an operation is its name and its type in one integer, and then its value. A list begins with its length. */
export const FieldType = { text: 0, number: 1, boolean: 2, decl: 3, expr: 4, list: 5 } as const;
export const FIELD_TYPE_BITS = 3;

/** The references close the bodies. Each is its kind, expression, name, line, column and source. */
export const REFERENCE_FIELDS = 6;
