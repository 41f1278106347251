/** Writing Markdown from text that is not Markdown. */
import { markdownTable } from "../../../project/markdown-table.ts";
import { oneLine } from "../../../schema/text.ts";

/** Keeps a line from reading as a heading, fence, quote or HTML. Names such as `a_b` stay searchable as they are. */
export const escapeLines = (text: string): string => text.replace(/^([ \t]*)([#><]|```|~~~|[=-]+[ \t]*$)/gm, "$1\\$2");

export const heading = (level: number, text: string): string => `${"#".repeat(level)} ${oneLine(text)}`;

/** The first row that is not empty is the header. */
export function table(rows: readonly (readonly string[])[]): string {
  const filled = rows.map((cells) => cells.map(oneLine)).filter((cells) => cells.some(Boolean));
  return filled.length > 0 ? markdownTable(filled) : "";
}

export const joinBlocks = (blocks: readonly string[]): string => `${blocks.filter(Boolean).join("\n\n")}\n`;
