/** Constructors of expressions. Those that also record a reference are methods of the builder. */
import { memoise } from "../../schema/group.ts";
import { NONE, Space } from "./model.ts";
import type { CallExpr, Decl, Expr, Given, MemberExpr, NameExpr, Operand, Operation } from "./model.ts";

const [memo, place, use, local, flags] = [undefined, 0, undefined, undefined, 0] as const;

export const UNKNOWN: Expr = { kind: "unknown", memo, place, use };

export function name(name: string, spaces: number, scope: Decl): NameExpr {
  return { kind: "name", memo, place, use, name, spaces, scope, local };
}

export function decl(decl: Decl, spaces: number = Space.Any): Expr {
  return { kind: "decl", memo, place, use, decl, spaces };
}

export function member(object: Expr, name: string, spaces: number = Space.Any): MemberExpr {
  return { kind: "member", memo, place, use, object, name, spaces };
}

export const named = (name: string, value: Expr): Expr => ({ kind: "named", memo, place, use, name, value });

export const spread = (value: Expr): Expr => ({ kind: "spread", memo, place, use, value });

export const generic = (base: Expr, args: readonly Expr[], flags: number = 0): Expr =>
  args.length > 0 ? { kind: "generic", memo, place, use, flags, base, args } : base;

export const instance = (type: Expr, flags: number = 0): Expr =>
  type === UNKNOWN ? type : { kind: "instance", memo, place, use, flags, type };

export const builtin = (name: string): Expr => ({ kind: "builtin", memo, place, use, name });

/** A value of a standard type. There is one for each type, so that an extractor can compare with it. */
export const literal: (type: string) => Expr = memoise((type) => instance(builtin(type)));

export const module = (specifier: string, from: Decl): Expr => ({ kind: "module", memo, place, use, specifier, from });

export const self = (owner: Decl, isClass: boolean = false): Expr => ({
  kind: "self",
  memo,
  place,
  use,
  owner,
  isClass,
});

export const selfClass = (owner: Decl): Expr => self(owner, true);

export const tuple = (items: readonly Expr[]): Expr => ({ kind: "tuple", memo, place, use, items });

export function union(all: readonly Expr[]): Expr {
  const options = all.filter((option) => option !== UNKNOWN);
  return options.length > 1 ? { kind: "union", memo, place, use, options } : (options[0] ?? UNKNOWN);
}

export const item = (whole: Expr, index: number): Expr =>
  whole === UNKNOWN ? whole : { kind: "item", memo, place, use, whole, index };

export const element = (collection: Expr): Expr => ({ kind: "element", memo, place, use, collection });

export const rest = (whole: Expr, dropped: number): Expr => ({ kind: "rest", memo, place, use, whole, dropped });

export const argument = (call: CallExpr, index: number): Expr => ({
  kind: "argument",
  memo,
  place,
  use,
  call,
  index,
});

export const returned = (fn: Decl): Expr => ({ kind: "returned", memo, place, use, fn });

export const given = (fn: Decl, what: Given): Expr => ({ kind: "given", memo, place, use, fn, what });

export const first = (options: readonly Expr[]): Expr => ({ kind: "first", memo, place, use, options });

export function text(text: string, value: Expr, holes: readonly Expr[] = NONE): Expr {
  return { kind: "text", memo, place, use, text, holes, value };
}

/** An expression without the text that it may carry. */
export const plain = (expr: Expr): Expr => (expr.kind === "text" ? expr.value : expr);

export const op = (op: Operation): Expr => ({ kind: "op", memo, place, use, op });

export interface Operations<Op> {
  op(operation: Op): Expr;
  /** The operation that an expression of the family is, if it is one. */
  opOf(expr: Expr | undefined): Op | undefined;
}

/** Makes and reads the `op` expressions of one family, whose operations are the union `Op`. */
export const operations = <Op extends Operation>(): Operations<Op> => ({
  op,
  opOf: (expr) => (expr?.kind === "op" ? (expr.op as Op) : undefined),
});

/** A call that tells its arguments nothing, as one that is read back from storage. */
export function bareCall(callee: Expr, args: readonly Expr[], isConstruction: boolean): CallExpr {
  return { kind: "call", memo, place, use, flags, callee, args, isConstruction };
}

export function call(callee: Expr, args: readonly Expr[], isConstruction: boolean = false): CallExpr {
  const expr = bareCall(callee, args, isConstruction);
  for (let i = 0; i < args.length; i++) if (wantsContext(args[i]!)) expect(args[i]!, argument(expr, i));
  return expr;
}

/** Whether the value is, or may be, a lambda or an object literal, which takes its types from where it stands. */
function wantsContext(value: Expr): boolean {
  if (value.kind === "union") return value.options.some(wantsContext);
  if (value.kind === "named" || value.kind === "spread") return wantsContext(value.value);
  if (value.kind !== "decl") return false;
  const { kind } = value.decl;
  return kind === "lambda" || kind === "object" || kind === "function";
}

/** Tells a lambda or an object literal what its surroundings expect of it. */
export function expect(value: Expr, expected: Expr): void {
  if (value.kind === "union") for (const option of value.options) expect(option, expected);
  else if (value.kind === "named" || value.kind === "spread") expect(value.value, expected);
  else if (value.kind === "decl" && wantsContext(value)) value.decl.context ??= expected;
}

/** Whether it is a literal, or nothing that is known, and so cannot be anything of the project's. */
export function isConstant(written: Expr): boolean {
  const expr = plain(written);
  return (
    expr.kind === "unknown" || expr.kind === "builtin" || (expr.kind === "instance" && expr.type.kind === "builtin")
  );
}

/** The last name that an expression spells: `c` of `a.b.c`. It is empty for one that does not end in a name. */
export const nameOf = (expr: Expr | undefined): string =>
  expr?.kind === "name" || expr?.kind === "member" || expr?.kind === "builtin" ? expr.name : "";

/** A type or a function without its type arguments. */
export const withoutArguments = (expr: Expr): Expr => (expr.kind === "generic" ? expr.base : expr);

export const isExpr = (field: Operand): field is Expr =>
  typeof field === "object" && "kind" in field && !("file" in field);

/** All that an expression says, for the few that walk every kind alike. */
export function fieldsOf(expr: Expr): Operand[] {
  const { memo: _memo, place: _place, ...fields } = expr;
  return Object.values(expr.kind === "op" ? expr.op : fields) as Operand[];
}

export function operandsOf(expr: Expr): Expr[] {
  // The commonest kinds are spared the copy that `fieldsOf` makes.
  switch (expr.kind) {
    case "name":
    case "decl":
    case "builtin":
      return [];
    case "member":
      return [expr.object];
    case "call":
      return [expr.callee, ...expr.args];
    case "text":
      return [...expr.holes, expr.value];
    default:
      return fieldsOf(expr).flat().filter(isExpr);
  }
}
