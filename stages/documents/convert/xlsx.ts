import { strFromU8, strToU8, type Unzipped } from "fflate";
import readWorkbook from "read-excel-file/node";
import { repack, xmlParts } from "./archive.ts";
import { heading, joinBlocks, table } from "./markdown-text.ts";
import { attribute, below, readPart, relatedParts, remove, writePart } from "./office-xml.ts";
import { Unreadable } from "./unreadable.ts";
import { timeFormats, withTimesAsText } from "./xlsx-times.ts";

const WORKBOOK = "xl/workbook.xml";
const MOST_CELLS = 4_000_000;
const MOST_CHARACTERS = 32_000_000;

/** The reader fills the whole rectangle up to the farthest cell that has a value. */
function cellsSpanned(xml: string): number {
  let [columns, rows] = [0, 0];
  for (const [, letters, row] of xml.matchAll(/\sr=["']([A-Z]+)(\d+)["'][^<>]*(?<!\/)>/g)) {
    const column = [...letters!].reduce((before, letter) => before * 26 + letter.charCodeAt(0) - 64, 0);
    columns = Math.max(columns, column);
    rows = Math.max(rows, Number(row));
  }
  return columns * rows;
}

/** A fraction of a day can fall just short of its second. */
const dateText = (date: Date): string =>
  new Date(Math.round(date.getTime() / 1000) * 1000).toISOString().replace(/(T00:00:00)?\.\d+Z$/, "");

const cellText = (value: unknown): string => (value instanceof Date ? dateText(value) : String(value ?? ""));

/** The reader takes hidden sheets too, and overlooks that dates count from 1904 unless that is spelt `1`. */
function prepareWorkbook(parts: Unzipped): void {
  const workbook = readPart(parts, WORKBOOK);
  const related = relatedParts(parts, WORKBOOK);
  for (const sheet of below(workbook, "sheet")) {
    if ((attribute(sheet, "state") ?? "visible") === "visible") continue;
    const part = related.get(attribute(sheet, "id"));
    if (part) parts[part] = strToU8("<worksheet><sheetData/></worksheet>");
    remove(sheet);
  }
  for (const settings of below(workbook, "workbookPr")) {
    if (attribute(settings, "date1904") === "true") settings.setAttribute("date1904", "1");
  }
  writePart(parts, WORKBOOK, workbook);
}

export async function xlsxToMarkdown(bytes: Uint8Array): Promise<string> {
  const parts = xmlParts(bytes);
  prepareWorkbook(parts);
  const grids = Object.entries(parts).filter(([name]) => name.includes("/worksheets/"));
  if (grids.reduce((cells, [, part]) => cells + cellsSpanned(strFromU8(part)), 0) > MOST_CELLS) {
    throw new Unreadable(`spans over ${MOST_CELLS} cells; clear stray cells or split it to index it`);
  }
  const formats = timeFormats(parts);
  for (const [name, part] of formats.size > 0 ? grids : []) {
    parts[name] = strToU8(withTimesAsText(strFromU8(part), formats));
  }
  const sheets = (await readWorkbook(repack(parts))).map(({ sheet, data }) => ({
    name: sheet,
    rows: data.map((row) => row.map(cellText)),
  }));
  // Cells share their strings, so a small file can hold a great deal of text.
  if (sheets.flatMap(({ rows }) => rows.flat()).reduce((sum, cell) => sum + cell.length, 0) > MOST_CHARACTERS) {
    throw new Unreadable(`has over ${MOST_CHARACTERS} characters; split it to index it`);
  }
  return joinBlocks(sheets.flatMap(({ name, rows }) => [heading(1, name), table(rows)]));
}
