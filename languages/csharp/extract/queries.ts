/** LINQ's query syntax. Its range variables are locals, and the methods that it stands for get no references. */
import { standardType } from "../../common/syntax.ts";
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import type { Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { op } from "../vocabulary.ts";
import { expression, operand, operands } from "./expressions.ts";
import { declaredType, identifier } from "./types.ts";

/** `from x in source`, or `join x in source on a equals b into group`. Returns the source. */
function range(b: Builder, clause: Node): Expr {
  const { tree } = b;
  const [name, from, ...rest] = operands(b, clause).filter((node) => tree.fieldName(node) !== "type");
  const source = expression(b, from);
  const type = declaredType(b, tree.field(clause, "type"));
  const variable = b.local(identifier(b, name), { type, value: op({ name: "ranged", source }) });
  for (const node of rest) {
    if (tree.type(node) !== "join_into_clause") expression(b, node);
    else b.local(identifier(b, tree.first(node)), { type: standardType("IEnumerable`1", E.decl(variable)) });
  }
  return source;
}

export function query(b: Builder, node: Node): Expr {
  const { tree } = b;
  return b.block(() => {
    const [first, ...clauses] = tree.children(node);
    const source = first === undefined ? E.UNKNOWN : range(b, first);
    let item = E.UNKNOWN;
    for (const clause of clauses) {
      const type = tree.type(clause);
      const [left, right] = tree.children(clause);
      if (type === "from_clause" || type === "join_clause") range(b, clause);
      else if (type === "let_clause") b.local(identifier(b, left), { value: expression(b, right) });
      else if (type === "select_clause") item = expression(b, operand(b, clause));
      else if (type === "identifier") b.local(identifier(b, clause), { value: item });
      else if (type !== "group_clause") expression(b, clause);
      else item = E.instance(standardType("IGrouping`2", ...[expression(b, left), expression(b, right)].reverse()));
    }
    return op({ name: "selected", source, item });
  });
}
