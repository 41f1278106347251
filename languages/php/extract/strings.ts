/** The texts of strings, as frameworks and `require` read them. */
import { MOST_TEXT_CHARS, template, textOf } from "../../common/texts.ts";
import * as E from "../../facts/expr.ts";
import { folderOf, inFolder } from "../../facts/keys.ts";
import { HOLE, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { PROJECT_FOLDER } from "../vocabulary.ts";
import { expression } from "./expressions.ts";
import type { Walk } from "./walk.ts";

/** The name of a console command, before its arguments and options. */
const COMMAND = /^\s*([\w:.-]+)\s+(\{|--)|^([\w.-]+:[\w:.-]+)\s/;

export const text = (value: string): Expr => E.text(value, E.UNKNOWN);

export function stringLiteral(w: Walk, node: Node): Expr {
  const { tree } = w;
  const parts = tree.children(node).map((part) => {
    const type = tree.type(part);
    if (type === "string_content") return tree.text(part);
    return type === "escape_sequence" ? tree.text(part).replace(/^\\([\\'"$])/, "$1") : expression(w, part);
  });
  const [first = ""] = parts;
  const command = typeof first === "string" ? COMMAND.exec(first.slice(0, MOST_TEXT_CHARS)) : null;
  if (command) return text(`${command[1] ?? command[3]} ${HOLE}`);
  return parts.length < 2 && typeof first === "string" ? textOf(first, E.UNKNOWN) : template(parts, E.UNKNOWN);
}

/** All of a string, if nothing is put into it. */
export const wholeText = (expr: Expr | undefined): string | undefined =>
  expr?.kind === "text" && !expr.text.includes(HOLE) ? expr.text : undefined;

/** A key of an array that is a number or a plain string. */
export function constantKey({ tree }: Walk, node: Node | undefined): string | undefined {
  const type = tree.type(node);
  if (type === "integer") return tree.text(node);
  return type.endsWith("string") ? /^['"]([^$\\]*)['"]$/.exec(tree.text(node))?.[1] : undefined;
}

/** `__DIR__` or `__FILE__`. */
export function ownPath({ b }: Walk, name: string): Expr {
  const { path } = b.outline;
  return text(inFolder(PROJECT_FOLDER, name === "__DIR__" ? folderOf(path) : path));
}

/** `dirname(path, levels)`. */
export function folderAbove([path, levels]: readonly Expr[]): Expr | undefined {
  const start = wholeText(path);
  const count = levels ? Number(wholeText(levels)) : 1;
  return start?.startsWith(PROJECT_FOLDER) && count > 0 && count < 10 ? text(start + "/..".repeat(count)) : undefined;
}
