/** What ties the classes of data together: keywords that set fields, and the names by which an ORM finds a class. */
import * as E from "../../facts/expr.ts";
import type { CallExpr, Decl, Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { backrefKey, op, tableKey } from "../vocabulary.ts";
import type { Walk } from "./walk.ts";

/** A class, or a function of a library that makes or finds an object by its fields. */
const TAKES_FIELDS = /^(_?[A-Z]\w*|cls|a?((get|update)_or_)?create|(model_)?construct|_?replace|evolve|filter_by)$/;

/** In `Token(access_token=…)`, the keyword may refer to a field. */
export function noteKeywords({ b, tree }: Walk, call: CallExpr, list: Node | undefined): void {
  if (!call.args.some(({ kind }) => kind === "named") || !TAKES_FIELDS.test(E.nameOf(call.callee))) return;
  for (const arg of tree.children(list)) {
    const name = tree.type(arg) === "keyword_argument" ? tree.field(arg, "name") : undefined;
    if (name !== undefined) b.use(op({ name: "keyword", call, field: tree.text(name) }), name);
  }
}

/** Publishes a class that is mapped to a table, and its relationships that have a `backref`. */
export function noteTable({ b }: Walk, type: Decl, bases: readonly string[]): void {
  const fields = [...(type.members?.values() ?? [])].flat();
  const isAbstract = type.members?.has("__abstract__");
  const isTable =
    bases.some((base) => /^(table ?= ?True|db\.Model)$/.test(base)) ||
    fields.some(({ name }) => /^__table(name)?__$/.test(name));
  const callOf = ({ values, initials }: Decl): Expr | undefined => values[0] ?? initials[0];
  const calls = fields.flatMap((field) => {
    const call = callOf(field);
    return call?.kind === "call" ? [{ field, call, name: E.nameOf(call.callee) }] : [];
  });
  const hasKey = calls.some(
    ({ call, name }) =>
      /^(Column|mapped_column)$/.test(name) &&
      call.args.some((arg) => arg.kind === "named" && arg.name === "primary_key"),
  );
  if (bases.length > 0 && !isAbstract && (isTable || hasKey)) b.publish(tableKey(type.name), type);
  for (const { field, call, name } of calls)
    for (const arg of name === "relationship" ? call.args : []) {
      const given = arg.kind === "named" && arg.name === "backref" ? arg.value : undefined;
      const written = given?.kind === "call" ? given.args[0] : given;
      if (written?.kind === "text") b.publish(backrefKey(written.text), field);
    }
}
