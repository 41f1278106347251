/** Patterns. The grammar has no node for the one in a condition, so a pattern is a run of sibling tokens. */
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Space, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { op } from "../vocabulary.ts";
import { implied } from "./chains.ts";
import { expect } from "./context.ts";
import { expression } from "./expressions.ts";
import { nameAt, seen, typeExpr } from "./types.ts";

/** Declares a name that a pattern binds. */
export type Bind = (name: Node, value: Expr) => void;

export const unwrapped = (value: Expr): Expr => (value === E.UNKNOWN ? value : op({ name: "unwrapped", value }));

export const asLocal =
  (b: Builder): Bind =>
  (name, value) =>
    void b.local(nameAt(b, name), { value });

/** Matches a pattern against a value. Where it `binds`, as after `let`, a bare name is a new variable. */
export function pattern(b: Builder, run: readonly Node[], whole: Expr, binds: boolean, bind: Bind = asLocal(b)): void {
  const { tree } = b;
  const tokens = run.filter((token) => !/^(case|value_binding_pattern)$|comment$/.test(tree.type(token)));
  binds ||= run.some((token) => tree.type(token) === "value_binding_pattern");
  let value = whole;
  for (; tree.type(tokens.at(-1)) === "?"; tokens.pop()) value = unwrapped(value);
  const types = tokens.map((token) => tree.type(token));
  const [first] = tokens;
  if (first === undefined || types[0] === "wildcard_pattern") return;
  if (types[0] === "is") return void typeExpr(b, tokens.at(-1));
  if (types[1] === "as") return pattern(b, [first], E.instance(typeExpr(b, tokens.at(-1))), binds, bind);
  if (types[0] === "pattern" || types[0] === "switch_pattern")
    return pattern(b, tree.tokens(first), value, binds, bind);
  if (types[0] === "simple_identifier" && binds) return bind(first, value);

  const name = types.includes(".") ? tokens[types.indexOf(".") + 1] : undefined;
  if (name !== undefined) {
    const owner = types[0] === "." ? implied(b, value) : typeExpr(b, first);
    const member = b.use(seen(b, owner, nameAt(b, name), Space.Value), name, Space.Value, nameAt(b, name));
    value = op({ name: "payload", member });
  } else if (types[0] !== "(") return expect(b, expression(b, first), value);
  const items = tokens.filter((_, i) => types[i] === "pattern");
  items.forEach((item, i) => pattern(b, [item], items.length > 1 ? E.item(value, i) : value, binds, bind));
}
