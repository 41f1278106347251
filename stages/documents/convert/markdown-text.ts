/** Writing Markdown from text that is not Markdown. */
import { oneLine } from "../../../schema/text.ts";

/** Keeps a line from reading as a heading, fence, quote or HTML. Names such as `a_b` stay searchable as they are. */
export const escapeLines = (text: string): string => text.replace(/^([ \t]*)([#><]|```|~~~|[=-]+[ \t]*$)/gm, "$1\\$2");

export const heading = (level: number, text: string): string => `${"#".repeat(level)} ${oneLine(text)}`;

const tableRow = (cells: readonly string[]): string =>
  `| ${cells.map((cell) => oneLine(cell).replaceAll("|", "\\|")).join(" | ")} |`;

const tableRule = (columns: number): string => `|${" --- |".repeat(columns)}`;

/** The first row that is not empty is the header. */
export function table(rows: readonly (readonly string[])[]): string {
  const [header, ...body] = rows.filter((cells) => cells.some((cell) => cell.trim() !== ""));
  return header ? [tableRow(header), tableRule(header.length), ...body.map(tableRow)].join("\n") : "";
}

export const joinBlocks = (blocks: readonly string[]): string => `${blocks.filter(Boolean).join("\n\n")}\n`;
