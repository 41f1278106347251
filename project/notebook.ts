/* eslint-disable languages/language-free -- queries decode files too, and may not import languages/ */
/**
 * The text of a Jupyter notebook is its cells, without the JSON around them and without their outputs. Each line of a cell
 * stays on the line of the file that holds it, so that a line number leads to the right place in an editor and in a diff:
 *
 *     "source": [            →
 *      "import os\n",        →   import os
 *      "os.getcwd()"         →   os.getcwd()
 *
 * What is not code is a comment. Where one line of the file holds several of a cell, `LINE_END` stands between them.
 */
import { createRequire } from "node:module";
import type * as Jsonc from "jsonc-parser";

export const LINE_END = "⏎";

export const isNotebook = (path: string): boolean => /\.ipynb$/i.test(path);

/** A cell that begins with any other `%%` is in another language. */
const OTHER_LANGUAGE = /^\s*%%(?!(time|timeit|capture|prun|debug|python3?)\b)/;
const PICTURE = /data:[\w/+.-]+;base64,[\w+/=]+/g;
/** Formats 4 and 3 have these places for a cell's text. */
const PART_OF_CELL = /^((?:worksheets\/\d+\/)?cells\/\d+)\/(cell_type|source|input)(\/\d+)?$/;
const LANGUAGE = /^metadata\/(kernelspec\/language|language_info\/name|language)$/;

interface Cell {
  type: string;
  /** Each string of its source, with the line of the file, from 0. */
  readonly parts: { readonly text: string; readonly line: number }[];
}

/** Each line of a cell, with the line of the file on which it begins. */
function linesOf({ type, parts }: Cell): Cell["parts"] {
  const lines: { text: string; line: number }[] = [];
  for (const { text, line } of parts)
    for (const piece of text.match(/[^\n]*\n|[^\n]+/g) ?? []) {
      if (lines.at(-1)?.text.endsWith("\n") === false) lines.at(-1)!.text += piece;
      else lines.push({ text: piece, line });
    }
  const isCode = type === "code" && !OTHER_LANGUAGE.test(lines.find(({ text }) => text.trim())?.text ?? "");
  return lines.map(({ text, line }) => ({
    text: (isCode ? text : `# ${text}`).replace(PICTURE, "data:").replace(/\r?\n$/, ""),
    line,
  }));
}

/** The text of a notebook, or why it has none. */
export function readNotebook(json: string): { text: string } | { fault: string } {
  const { visit } = createRequire(import.meta.url)("jsonc-parser") as typeof Jsonc;
  const cells = new Map<string, Cell>();
  let language = "python";
  let errorLine: number | undefined;
  const visitor: Jsonc.JSONVisitor = {
    onLiteralValue(value: unknown, _offset, _length, line, _column, pathOf) {
      if (typeof value !== "string") return;
      const path = pathOf().join("/");
      const [, key, field] = PART_OF_CELL.exec(path) ?? [];
      if (LANGUAGE.test(path)) language = value;
      if (key === undefined) return;
      const cell = cells.get(key) ?? cells.set(key, { type: "code", parts: [] }).get(key)!;
      if (field === "cell_type") cell.type = value;
      else cell.parts.push({ text: value, line });
    },
    onError: (_error, _offset, _length, line) => void (errorLine ??= line + 1),
  };
  visit(json, visitor, { allowEmptyContent: true, allowTrailingComma: true });
  if (errorLine !== undefined)
    return { fault: `not valid JSON at line ${errorLine}; mend it, or save the notebook again` };
  if (!/^(i?python|$)/i.test(language)) return { fault: `a notebook in ${language.slice(0, 40)}, which is not parsed` };
  const lines = json.split("\n").map((): string[] => []);
  for (const { text, line } of [...cells.values()].flatMap(linesOf))
    lines[Math.min(line, lines.length - 1)]!.push(text);
  return { text: lines.map((each) => each.join(LINE_END)).join("\n") };
}
