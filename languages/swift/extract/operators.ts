/**
 * Regroups expressions. The grammar gives operators and suffixes the wrong reach: it reads `a + f(x).y` as
 * `((a + f)(x)).y`, and `!f(x)` as `(!f)(x)`. So an expression is laid out flat, as Swift's own parser does, with each
 * suffix on the operand that it follows, and is then folded by the precedence of its operators.
 */
import { standardType } from "../../common/syntax.ts";
import { sum } from "../../common/texts.ts";
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, enclosing, isFunction, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { needsContext, op } from "../vocabulary.ts";
import { applied, chain } from "./chains.ts";
import { expect } from "./context.ts";
import { expression, oneOf } from "./expressions.ts";
import { typeExpr } from "./types.ts";

/** `node` is the operand or the operator. `inner` is the type of a cast, or the middle of `a ? b : c`. */
type Piece =
  | { readonly kind: "operand"; readonly node: Node; readonly suffixes: readonly Node[] }
  | { readonly kind: "prefix" | "infix" | "postfix"; readonly node: Node; readonly inner?: Node | undefined };

const SUFFIXED = /^(call|navigation|postfix)_expression$|^directly_assignable_expression$/;
const PREFIXED = /^(prefix|try|await|open_start_range)_expression$|^value_(parameter_pack|pack_expansion)$/;
const INFIXED =
  /^(multiplicative|additive|range|infix|nil_coalescing|equality|comparison|conjunction|disjunction)_expression$|^(bitwise_operation|assignment)$/;

function layOut(b: Builder, node: Node, suffixes: readonly Node[], pieces: Piece[]): void {
  const { tree } = b;
  const type = tree.type(node);
  const isCompound = type.endsWith("_expression") || INFIXED.test(type) || PREFIXED.test(type);
  const parts = isCompound ? tree.tokens(node).filter((part) => !tree.type(part).endsWith("comment")) : [];
  // The `?` of an optional chain is a sibling of what it follows.
  const take = (more: readonly Node[] = []): void => {
    const part = parts.shift();
    const marks: Node[] = [];
    while (tree.type(parts[0]) === "?" && tree.start(parts[0]!) === tree.end(marks.at(-1) ?? part!))
      marks.push(parts.shift()!);
    if (part !== undefined) layOut(b, part, [...marks, ...more], pieces);
  };
  if (parts.length > 0 && SUFFIXED.test(type)) {
    if (tree.type(parts[0]) === "(") parts.shift();
    layOut(b, parts[0]!, [...parts.slice(1), ...suffixes], pieces);
  } else if (parts.length > 1 && PREFIXED.test(type)) {
    pieces.push({ kind: "prefix", node: parts.shift()! });
    take(suffixes);
  } else if (parts.length > 2 && INFIXED.test(type)) {
    take();
    while (tree.type(parts[0]) === "ERROR") parts.shift();
    if (parts.length > 1) pieces.push({ kind: "infix", node: parts.shift()! });
    take(suffixes);
  } else if (type === "ternary_expression" && tree.has(node, ":")) {
    take();
    pieces.push({ kind: "infix", node: tree.child(node, ":")!, inner: tree.field(node, "if_true") });
    parts.splice(0, parts.indexOf(tree.child(node, ":")!) + 1);
    take(suffixes);
  } else if (parts.length > 1 && /^(as|check|open_end_range)_expression$/.test(type)) {
    take();
    if (parts.length > 0) pieces.push({ kind: "postfix", node: parts[0]!, inner: parts.slice(1).at(-1) });
    if (suffixes.length > 0) pieces.push({ kind: "operand", node: node + 1, suffixes });
  } else pieces.push({ kind: "operand", node, suffixes });
}

/** From the loosest to the tightest. An operator that is not here stands between the ternary one and `||`. */
const LEVELS = [
  /^(&?[-+*/%&|^]|<<|>>)?=$/,
  /^:$/,
  /^$/,
  /^\|\|$/,
  /^&&$/,
  /^([=!]==?|[<>]=?|~=)$/,
  /^\?\?$/,
  /^(as[?!]?|is)$/,
  /^\.\.[.<]$/,
  /^(&?[-+]|[|^])$/,
  /^(&?\*|[/%&])$/,
  /^&?(<<|>>)$/,
];
const [ASSIGNMENT, TERNARY, CUSTOM, COMPARISON, COALESCING] = [0, 1, 2, 5, 6];

function levelOf(operator: string): number {
  const level = LEVELS.findIndex((each) => each.test(operator));
  return level < 0 ? CUSTOM : level;
}

const BOOL = E.literal("Bool");

/** A use of an operator. It is a reference only if it turns out to be the project's. */
function operation(b: Builder, operator: string, node: Node, operands: readonly Expr[]): Expr {
  const call = applied(b, E.builtin(operator), operands, { form: "operator" });
  if (!operands.every(E.isConstant)) b.use(call.callee, node, Space.Value, operator);
  return call;
}

function infix(b: Builder, operator: string, node: Node, left: Expr, right: Expr): Expr {
  if (operator === "&&" || operator === "||" || operator === "??") b.branch();
  if (operator === "&&" || operator === "||") return BOOL;
  const level = levelOf(operator);
  if (level !== CUSTOM && needsContext(left) !== needsContext(right))
    expect(b, ...((needsContext(left) ? [left, right] : [right, left]) as [Expr, Expr]));
  if (operator === "=") expect(b, b.passed(right), left, true);
  if (operator === "=") return E.UNKNOWN;
  if (operator === "??") return op({ name: "coalesced", value: left, fallback: right });
  const result = operation(b, operator, node, [left, right]);
  if (level === COMPARISON) return BOOL;
  return operator === "+" && (left.kind === "text" || right.kind === "text") ? sum(left, right, result) : result;
}

function cast(b: Builder, operator: string, value: Expr, typeNode: Node | undefined): Expr {
  if (typeNode === undefined) return E.instance(standardType("PartialRangeFrom", value));
  const type = typeExpr(b, typeNode);
  if (operator === "is") return BOOL;
  if (operator === "as") expect(b, value, E.instance(type), true);
  return E.instance(operator === "as?" ? standardType("Optional", type) : type);
}

/** Reads an expression that may have operators or suffixes. */
export function folded(b: Builder, node: Node): Expr {
  const { tree } = b;
  const pieces: Piece[] = [];
  layOut(b, node, [], pieces);
  let [at, isAwaited] = [0, false];
  const spelling = (piece: Piece): string => b.text.slice(tree.start(piece.node), tree.end(piece.node));

  function operand(isImplicit: boolean = false): Expr {
    const piece = pieces[at++];
    if (piece?.kind === "operand") return chain(b, piece.node, piece.suffixes, { isImplicit, isAwaited });
    if (piece?.kind !== "prefix") return E.UNKNOWN;
    const operator = spelling(piece);
    if (operator === "await") {
      isAwaited = true;
      // That is what makes a closure asynchronous.
      const fn = enclosing(b.scope, isFunction);
      if (fn?.kind === "lambda") fn.flags |= Flag.Async;
    }
    if (/^try\s*\?/.test(operator)) return op({ name: "optional", value: fold(levelOf("??") + 1) });
    const value = operand(operator === ".");
    if (/^([.&]$|\w)/.test(operator)) return value;
    if (operator.startsWith("..")) return E.instance(standardType("PartialRangeUpTo", value));
    return operator === "!" ? BOOL : E.isConstant(value) ? value : operation(b, operator, piece.node, [value]);
  }

  function fold(least: number): Expr {
    let left = operand();
    for (let piece = pieces[at]; piece && piece.kind !== "operand" && piece.kind !== "prefix"; piece = pieces[at]) {
      const operator = spelling(piece);
      const level = levelOf(operator);
      if (level < least) break;
      at++;
      if (piece.kind === "postfix") {
        left = cast(b, operator, left, piece.inner);
        continue;
      }
      const middle = level === TERNARY ? expression(b, piece.inner) : undefined;
      const right = fold([ASSIGNMENT, TERNARY, COALESCING].includes(level) ? level : level + 1);
      if (middle) b.branch();
      left = middle ? oneOf(b, [middle, right]) : infix(b, operator, piece.node, left, right);
    }
    return left;
  }

  const value = fold(ASSIGNMENT);
  // Suffixes that the grammar has put after a cast.
  for (const piece of pieces.slice(at)) if (piece.kind === "operand") chain(b, undefined, piece.suffixes, {});
  return value;
}

export const isCompound = (type: string): boolean =>
  SUFFIXED.test(type) ||
  PREFIXED.test(type) ||
  INFIXED.test(type) ||
  /^(as|check|open_end_range|ternary)_expression$/.test(type);
