/** Constructors of expressions. Those that also record a reference are methods of the builder. */
import { NONE, Space, type Decl, type Expr, type ExprKind } from "./model.ts";

export function newExpr(
  kind: ExprKind,
  text: string,
  number: number,
  decl: Decl | undefined,
  operands: readonly Expr[],
): Expr {
  return { kind, text, number, decl, operands, memo: undefined };
}

export const UNKNOWN: Expr = newExpr("unknown", "", 0, undefined, NONE);

export const decl = (declared: Decl): Expr => newExpr("decl", "", 0, declared, NONE);

export const member = (object: Expr, name: string, space: number = Space.Any): Expr =>
  newExpr("member", name, space, undefined, [object]);

export const named = (name: string, value: Expr): Expr => newExpr("named", name, 0, undefined, [value]);

export const spread = (value: Expr): Expr => named("*", value);

export const generic = (base: Expr, args: readonly Expr[]): Expr =>
  args.length > 0 ? newExpr("generic", "", 0, undefined, [base, ...args]) : base;

export const instance = (type: Expr): Expr => (type === UNKNOWN ? type : newExpr("instance", "", 0, undefined, [type]));

export const builtin = (name: string): Expr => newExpr("builtin", name, 0, undefined, NONE);

const literals = new Map<string, Expr>();

/** A value of a standard type. */
export function literal(type: string): Expr {
  let value = literals.get(type);
  if (!value) literals.set(type, (value = instance(builtin(type))));
  return value;
}

export const module = (specifier: string, from: Decl): Expr => newExpr("module", specifier, 0, from, NONE);

export const self = (owner: Decl): Expr => newExpr("self", "", 0, owner, NONE);

export const selfClass = (owner: Decl): Expr => newExpr("self", "", 1, owner, NONE);

export const tuple = (items: readonly Expr[]): Expr => newExpr("tuple", "", 0, undefined, items);

export function union(options: readonly Expr[]): Expr {
  const known = options.filter((option) => option !== UNKNOWN);
  return known.length > 1 ? newExpr("union", "", 0, undefined, known) : (known[0] ?? UNKNOWN);
}

export const item = (of: Expr, index: number): Expr =>
  of === UNKNOWN ? of : newExpr("item", "", index, undefined, [of]);

export const argument = (call: Expr, index: number): Expr => newExpr("argument", "", index, undefined, [call]);

export const returned = (fn: Decl): Expr => newExpr("returned", "", 0, fn, NONE);

export const op = (name: string, operands: readonly Expr[], scope?: Decl, number: number = 0): Expr =>
  newExpr("op", name, number, scope, operands);

/** Whether the value is, or may be, a lambda or an object literal, which takes its types from where it stands. */
function wantsContext(value: Expr): boolean {
  if (value.kind === "union" || value.kind === "named") return value.operands.some(wantsContext);
  return (
    value.kind === "decl" &&
    (value.decl!.kind === "lambda" || value.decl!.kind === "object" || value.decl!.kind === "function")
  );
}

/** Tells a lambda or an object literal what its surroundings expect of it. */
export function expect(value: Expr, expected: Expr): void {
  if (!wantsContext(value)) return;
  if (value.kind === "decl") value.decl!.context ??= expected;
  else for (const operand of value.operands) expect(operand, expected);
}

export function call(callee: Expr, args: readonly Expr[], isConstruction: boolean = false): Expr {
  const operands = new Array<Expr>(1 + args.length);
  const expr = newExpr("call", "", isConstruction ? 1 : 0, undefined, operands);
  operands[0] = callee;
  for (let i = 0; i < args.length; i++) {
    const arg = (operands[i + 1] = args[i]!);
    if (wantsContext(arg)) expect(arg, argument(expr, i));
  }
  return expr;
}
