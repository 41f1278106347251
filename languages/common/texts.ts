/** Keeps the text of those strings that a framework may read: URLs, and the names of routes, templates and code. */
import * as E from "../facts/expr.ts";
import { HOLE, type Expr } from "../facts/model.ts";

export const MOST_TEXT_CHARS = 200;

/** None of those has a space, but for the one in `GET /users`, whose parts may be put in later. */
const READABLE = new RegExp(`^(([A-Z]*|%s|${HOLE}) +(?=\\S*\\/|%s|${HOLE}|$))?\\S*$`);

/** A string with a `HOLE` for each value that is put in. `value` is what it is to the type system. */
export function textOf(text: string, value: Expr, holes?: readonly Expr[]): Expr {
  return text.length <= MOST_TEXT_CHARS && READABLE.test(text) ? E.text(text, value, holes) : value;
}

/** A string that is put together from written parts and values. */
export function template(parts: readonly (string | Expr)[], value: Expr): Expr {
  let text = "";
  const holes: Expr[] = [];
  for (const part of parts) {
    text += typeof part === "string" ? part : part.kind === "text" ? part.text : HOLE;
    if (typeof part !== "string") holes.push(...(part.kind === "text" ? part.holes : [part]));
  }
  return textOf(text, value, holes);
}

const NAME_OF_URL = /url|uri|path|prefix|route|endpoint|base|api/i;

/** Whether a value is a string that was kept, or by its name may be a part of a URL. Most sums are of numbers. */
export const mayBeText = (expr: Expr): boolean => expr.kind === "text" || NAME_OF_URL.test(E.nameOf(expr));

/** `left + right`, whose type is that of `value`. */
export const sum = (left: Expr, right: Expr, value: Expr): Expr =>
  mayBeText(left) || mayBeText(right) ? template([left, right], value) : value;

const PLACEHOLDER = /%(?:\(\w+\))?[sdvq]|\{\w*\}/g;

/** A format, whose `%s` or `{}` take values in turn. One that is not written here keeps them, and they match anything. */
export function formatted(format: Expr, values: readonly Expr[], value: Expr): Expr {
  if (format.kind !== "text" || format.holes.length > 0) return mayBeText(format) ? template([format], value) : value;
  const holes: Expr[] = [];
  const text = format.text.replace(PLACEHOLDER, (placeholder) => {
    const name = /[({](\w+)/.exec(placeholder)?.[1];
    const given = name ? values.find((each) => each.kind === "named" && each.name === name) : values[holes.length];
    holes.push(given ?? E.UNKNOWN);
    return HOLE;
  });
  return E.text(text, value, holes);
}

/** The text that a separator makes of a list, if both are written out. */
export function joined(separator: Expr | undefined, list: Expr): Expr | undefined {
  if (separator?.kind !== "text" || separator.text.includes(HOLE) || list.kind !== "tuple") return undefined;
  return E.text(list.items.map(() => HOLE).join(separator.text), E.UNKNOWN, list.items);
}
