/**
 * Types flow inward in Swift: in `let size: Size = .init(width: 1)`, only the declared type tells whose `init` is meant.
 * So the extractor tells each value what its place expects, and that reaches the closures and `.members` in it.
 */
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { enclosing, isFunction, type Expr } from "../../facts/model.ts";
import { op, opOf, rootOf, valueIn } from "../vocabulary.ts";
import { scopeOf } from "./types.ts";

/** A declared type also chooses among overloads. That of a parameter does not, since the argument has chosen it. */
export function expect(b: Builder, written: Expr, expected: Expr, isDeclared: boolean = false): void {
  const value = valueIn(written);
  if (expected === E.UNKNOWN) return;
  if (value.kind === "decl" && value.decl.kind === "lambda") value.decl.context ??= expected;
  const applied = value.kind === "call" ? opOf(value.callee) : undefined;
  if (isDeclared && applied?.name === "applied" && applied.form === "call") applied.wanted = expected;

  const root = rootOf(value);
  const inner = opOf(root);
  if (inner?.name === "implied") inner.place.context ??= expected;
  if (root !== value) return;
  const whole = op({ name: "unwrapped", value: expected });
  const items = value.kind === "tuple" ? value.items : inner?.name === "labelled" ? inner.items : [];
  items.forEach((item, i) => expect(b, item, E.item(whole, i)));
  if (inner?.name === "either") for (const branch of inner.branches) expect(b, branch, expected, isDeclared);
  if (inner?.name === "coalesced") expect(b, inner.fallback, expected);
  if (inner?.name !== "array" && inner?.name !== "dictionary") return;
  const each = op({ name: "listed", type: whole, scope: scopeOf(b), literal: inner.name });
  if (inner.name === "array") return inner.items.forEach((item) => expect(b, item, each));
  for (const key of inner.keys) expect(b, key, E.item(each, 0));
  for (const item of inner.items) expect(b, item, E.item(each, 1));
}

/** Records what the enclosing function, closure or accessor gives. */
export function returns(b: Builder, value: Expr): void {
  const fn = enclosing(b.scope, (scope) => isFunction(scope) || scope.kind === "variable" || scope.kind === "local");
  if (!fn) return;
  const yielded = fn.kind === "lambda" ? op({ name: "yielded", closure: fn }) : E.UNKNOWN;
  expect(b, b.passed(value), fn.type ? E.instance(fn.type) : yielded, true);
  if (fn.type || fn.kind === "lambda") b.assign(fn, value);
}
