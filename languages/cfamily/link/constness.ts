/** Values carry no `const`, so it is read off the declarations that an expression leads to, or a cast's flags. */
import { has, isFunction, type Decl, type Expr } from "../../facts/model.ts";
import { resolveCall } from "../../evaluator/calls.ts";
import { evaluate, lookUp, typeOf } from "../../evaluator/evaluate.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { declOf, firstDecl, isTyped, type Maybe } from "../../evaluator/values.ts";
import * as E from "../../facts/expr.ts";
import { CONST, CONST_METHOD, MUTABLE, REFERENCE, RVALUE, opOf } from "../vocabulary.ts";
import { isPointer } from "./conversions.ts";
import { parametersKey, withSignatureLike } from "./signatures.ts";

/** The variable that an expression names, or the function whose result it is. */
function originOf(cx: Linker, expr: Expr): Decl | undefined {
  if (expr.kind === "call") return resolveCall(cx, expr)?.choice?.signature.decl;
  const op = opOf(expr);
  if (op && op.name !== "result") return undefined;
  return firstDecl(lookUp(cx, op?.operator ?? expr));
}

/** The object of a call or an operator, unless it is the implicit `this`. */
function receiverOf(expr: Expr): Expr | undefined {
  const op = opOf(expr);
  if (op) return op.name === "result" ? receiverOf(op.operator) : op.name === "operator" ? op.left : undefined;
  const named = E.withoutArguments(expr.kind === "call" ? expr.callee : expr);
  return named.kind === "member" ? named.object : undefined;
}

const MOST_ALIASES = 4;

/** Whether a declaration's type is `const` as it is written, or by an alias such as `const_iterator`. */
export function isDeclaredConst(cx: Linker, decl: Decl, depth: number = 0): boolean {
  if (has(decl, CONST)) return true;
  const isNamed = decl.type?.kind === "name" || decl.type?.kind === "member";
  const alias = isNamed && depth < MOST_ALIASES ? firstDecl(lookUp(cx, decl.type!)) : undefined;
  return alias?.kind === "type" && isDeclaredConst(cx, alias, depth + 1);
}

/** Whether an object, or what a pointer leads to, is `const`. `source` is the function that uses it. */
export function isConst(cx: Linker, expr: Expr | undefined, source: Decl | undefined): boolean {
  if (!expr || expr.kind === "self") return source !== undefined && has(source, CONST_METHOD);
  if (expr.kind === "element") return isConst(cx, expr.collection, source);
  const op = opOf(expr);
  if (op && op.name !== "result") return "operand" in op && isConst(cx, op.operand, source);
  if (expr.kind === "instance") return (expr.flags & CONST) !== 0;
  const origin = originOf(cx, expr);
  // A string literal is the one value that is written as a type with arguments.
  if (!origin) return expr.kind === "generic";
  // A function such as `implicit_cast<const char*>` returns the type that it is given.
  const given = expr.kind === "call" && expr.callee.kind === "generic" ? expr.callee.args[0] : undefined;
  const isGivenConst = given?.kind === "generic" && given.flags === CONST && origin.typeParams.length > 0;
  if (isGivenConst && declOf(typeOf(cx, origin)) === origin.typeParams[0]) return true;
  if (origin.kind === "method") {
    const ofContainer = origin.file.isPrelude && /^(operator\[]|at|front|back|begin|find)$/.test(origin.name);
    if (ofContainer) return isConst(cx, receiverOf(expr), source) && !isHandle(evaluate(cx, expr));
    return isDeclaredConst(cx, constTwin(cx, origin, expr, source));
  }
  if (isDeclaredConst(cx, origin)) return true;
  // `auto&` and `auto*` take their `const` from the value.
  const value = origin.kind === "local" && !origin.type ? origin.values[0] : undefined;
  if (value && (has(origin, REFERENCE | RVALUE) || isPointer(typeOf(cx, origin))))
    return !(value.kind === "decl" && value.decl === origin) && isConst(cx, value, source);
  if (origin.kind !== "field" || has(origin, REFERENCE | MUTABLE) || isHandle(typeOf(cx, origin))) return false;
  return isConst(cx, expr.kind === "member" ? expr.object : undefined, source);
}

/** A pointer, plain or smart, does not pass its own `const` on to what it points to. */
const isHandle = (type: Maybe): boolean => isPointer(type) || (isTyped(type) && type.decl.name.endsWith("_ptr"));

export function isTemporary(cx: Linker, expr: Expr): boolean {
  if (expr.kind === "instance") return (expr.flags & REFERENCE) === 0;
  const origin = originOf(cx, expr);
  if (!origin) return opOf(expr)?.name !== "*" && opOf(expr)?.name !== "result";
  if (isFunction(origin)) return expr.kind !== "name" && !has(origin, REFERENCE);
  return origin.kind === "constant" && !has(origin, CONST);
}

/** Whether an expression is the result of a project's function that returns by value. */
export function isFresh(cx: Linker, expr: Expr): boolean {
  const origin = expr.kind === "call" ? originOf(cx, expr) : undefined;
  return origin !== undefined && !origin.file.isPrelude && !has(origin, REFERENCE | RVALUE);
}

/** Of a method that has both a `const` and a plain form, the one that a call or an operator runs. */
export function constTwin(cx: Linker, method: Decl, use: Expr, source: Decl | undefined): Decl {
  const twin = withSignatureLike(cx, cx.index.members(method.parent!, method.name), method).find(
    (each) =>
      isFunction(each) &&
      has(each, CONST_METHOD) !== has(method, CONST_METHOD) &&
      parametersKey(cx, each) === parametersKey(cx, method),
  );
  return !twin || isConst(cx, receiverOf(use), source) === has(method, CONST_METHOD) ? method : twin;
}
