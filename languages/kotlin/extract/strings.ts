import { MOST_TEXT_CHARS, template } from "../../common/texts.ts";
import * as E from "../../facts/expr.ts";
import { enclosing, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { expression } from "./expressions.ts";
import type { Walk } from "./walk.ts";

export const STRING = E.literal("String");

/** The grammar is shown none of a string's words, so each `$name` in them is found here. */
function wordsOf({ b }: Walk, node: Node, dollars: number, isRaw: boolean): (string | Expr)[] {
  const text = b.tree.text(node);
  const parts: (string | Expr)[] = [];
  let end = 0;
  for (const { index, 0: whole, 1: name } of text.matchAll(isRaw ? /\$+([\p{L}_]\w*)/gu : /\\.|\$+([\p{L}_]\w*)/gu)) {
    if (name && whole.length - name.length < dollars) continue;
    parts.push(text.slice(end, index));
    end = index + whole.length;
    parts.push(name ? b.refer("value", b.lookUp(name), name, b.tree.start(node) + end - name.length) : whole.slice(1));
  }
  return [...parts, text.slice(end)];
}

/** In the functions of a file that imports no framework, only what may be a URL is worth keeping. */
export function stringLiteral(w: Walk, node: Node): Expr {
  const { b } = w;
  const { tree } = b;
  const start = tree.start(node);
  const dollars = /\$*$/.exec(b.text.slice(Math.max(0, start - 4), start))![0].length || 1;
  const isRaw = tree.type(node) === "multiline_string_literal";
  const parts = tree
    .children(node)
    .flatMap((part) =>
      tree.type(part) === "interpolation" ? [expression(w, tree.first(part))] : wordsOf(w, part, dollars, isRaw),
    );
  const isInFunction = enclosing(b.scope, ({ kind }) => kind === "function" || kind === "method" || kind === "lambda");
  const isWanted = b.importsFramework || !isInFunction || b.text[start + 1] === "/";
  return isWanted && tree.end(node) - start <= MOST_TEXT_CHARS ? template(parts, STRING) : STRING;
}
