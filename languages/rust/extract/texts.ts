/** The strings that frameworks may read: literals, and what `format!` and `concat!` make of them. */
import { MOST_TEXT_CHARS, template, textOf } from "../../common/texts.ts";
import * as E from "../../facts/expr.ts";
import type { Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import type { Walk } from "./walk.ts";

export function stringLiteral({ tree }: Walk, node: Node): Expr {
  if (tree.end(node) - tree.start(node) > MOST_TEXT_CHARS) return E.literal("str");
  const written = tree.text(node);
  return textOf(written.slice(written.indexOf('"') + 1, written.lastIndexOf('"')), E.literal("str"));
}

/** `{}` takes the next value, `{0}` one by its position, and `{name}` a variable. `{{` is a brace. */
export function formatMacro({ b }: Walk, [format, ...values]: readonly Expr[]): Expr {
  if (format?.kind !== "text") return E.literal("String");
  let next = 0;
  const parts = format.text.split(/(\{\{|\}\}|\{[^{}]*\})/).map((part, i) => {
    if (i % 2 === 0) return part;
    if (part === "{{" || part === "}}") return part[0]!;
    const name = /\w*/.exec(part.slice(1))![0];
    return /^\D/.test(name) ? b.lookUp(name) : (values[name ? Number(name) : next++] ?? E.UNKNOWN);
  });
  return template(parts, E.literal("String"));
}
