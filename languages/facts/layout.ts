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
import { HELPER_KINDS, type DeclKind } from "./model.ts";

export const DECL_KINDS: readonly DeclKind[] = [...SYMBOL_KINDS, ...HELPER_KINDS];

/** The place of the one expression of the kind `unknown`, which is not written. */
export const UNKNOWN_PLACE = 1;

/** An expression is its head, text, number and declaration, and then its operands. */
export const EXPR_FIELDS = 4;

/** The head holds the kind in this many bits, and the number of operands above them. */
export const KIND_BITS = 5;
