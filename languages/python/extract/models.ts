/** What ties the classes of data together: keywords that set fields, and the names by which an ORM finds a class. */
import * as E from "../../facts/expr.ts";
import type { CallExpr, Decl, Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { backrefKey, op, tableKey } from "../vocabulary.ts";
import type { Walk } from "./walk.ts";

/** A class, or a function of a library that makes or finds an object by its fields. */
const TAKES_FIELDS =
  /^(_?[A-Z]\w*|cls|a?((get|update)_or_)?create|(model_)?construct|_?replace|evolve|filter(_by)?|exclude|a?get(_\w+_or_404)?|a?update)$/;

/** In `Token(access_token=…)`, the keyword may refer to a field. */
export function noteKeywords({ b, tree }: Walk, call: CallExpr, list: Node | undefined): void {
  if (!call.args.some(({ kind }) => kind === "named") || !TAKES_FIELDS.test(E.nameOf(call.callee))) return;
  for (const arg of tree.children(list)) {
    const name = tree.type(arg) === "keyword_argument" ? tree.field(arg, "name") : undefined;
    const written = tree.text(name);
    // Each part of `author__name__startswith` may be a field of the one before.
    for (const { 0: part, index } of written.matchAll(/(?<=^|__)_?[^_](?:[^_]|_(?!_))*/g)) {
      const field = written.slice(0, index + part.length);
      b.refer("value", op({ name: "keyword", call, field }), part, tree.start(name!) + index);
    }
  }
}

const isNamed = (arg: Expr, name: string): boolean => arg.kind === "named" && arg.name === name;

/** Publishes a class that is mapped to a table, and its relationships that have a `backref`. */
export function noteTable({ b }: Walk, type: Decl, bases: readonly string[]): void {
  const { members } = type;
  if (bases.length === 0) return;
  let isTable = bases.some((base) => /^(table ?= ?True|db\.Model)$/.test(base));
  for (const [name, [field]] of members ?? []) {
    isTable ||= name === "__tablename__" || name === "__table__";
    const call = field?.kind === "field" ? (field.values[0] ?? field.initials[0]) : undefined;
    if (call?.kind !== "call") continue;
    const callee = E.nameOf(call.callee);
    isTable ||= /^(Column|mapped_column)$/.test(callee) && call.args.some((arg) => isNamed(arg, "primary_key"));
    const backref = callee === "relationship" ? call.args.find((arg) => isNamed(arg, "backref")) : undefined;
    const given = backref?.kind === "named" ? backref.value : undefined;
    const written = given?.kind === "call" ? given.args[0] : given;
    if (written?.kind === "text") b.publish(backrefKey(written.text), field!);
  }
  if (isTable && !members?.has("__abstract__")) b.publish(tableKey(type.name), type);
}
