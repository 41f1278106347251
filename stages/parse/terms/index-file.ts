/** From one file to its rows of `chunks` and `postings`. Runs in the parse workers. */
import type { SymbolRow } from "../../../schema/tables/code.ts";
import type { SectionRow } from "../../../schema/tables/documents.ts";
import { chunks, postings, type ChunkKind, type ChunkRow, type PostingRow } from "../../../schema/tables/search.ts";
import { oneLine } from "../../../schema/text.ts";
import { isValueKind } from "../../../schema/vocabulary.ts";
import { Lines } from "../../../languages/facts/lines.ts";
import type { RowSink } from "../../../storage/row-files.ts";
import { cutIntoPieces, type LineRange } from "./pieces.ts";
import { FilePostings } from "./postings.ts";

export interface IndexOptions {
  /** Without the body, only paths, names, signatures, documentation and headings are found. */
  readonly indexBody: boolean;
}

export interface FileIndex {
  readonly chunks: ChunkRow[];
  readonly postings: PostingRow[];
}

export function addTerms(rows: RowSink, index: FileIndex): void {
  rows.addAll(chunks, index.chunks);
  rows.addAll(postings, index.postings);
}

/** What a symbol and a section have in common. */
interface Unit extends LineRange {
  readonly id: string;
  readonly kind: ChunkKind;
  readonly line: number;
  readonly name: string;
  readonly title: string | null;
  /** The signature and documentation, or the opening of a section. */
  readonly summary: string;
  readonly is_test: boolean;
}

const NAME_WEIGHT = 3;
/** A document's text may not be stored, and then a small chunk is what places a hit. */
const TARGET_CHARS = { code: 1200, document: 400 };
const EXCERPT_CHARS = 200;
const COMMENT_OR_ATTRIBUTE = /^\s*(?:\/[/*]|\*|#[ [:]|#$|template\b)/;

export function indexCode(path: string, text: string, symbols: readonly SymbolRow[], options: IndexOptions): FileIndex {
  const lines = new Lines(text);
  // A short field or constant says too little alone, and is found with the lines around it.
  const standsAlone = (symbol: SymbolRow): boolean =>
    !options.indexBody || !isValueKind(symbol.kind) || symbol.end_line - symbol.start_line >= 3;
  let previousLine = 0;
  const units: Unit[] = [];
  for (const symbol of symbols.toSorted((a, b) => a.line - b.line)) {
    let start_line = symbol.start_line;
    while (start_line - 1 > previousLine && COMMENT_OR_ATTRIBUTE.test(lines.textOf(start_line - 1))) start_line--;
    previousLine = symbol.line;
    if (!standsAlone(symbol)) continue;
    const { id, kind, line, end_line, name, qualified_name: title, is_test } = symbol;
    const summary = `${symbol.signature}\n${symbol.doc ?? ""}`;
    units.push({ id, kind, line, start_line, end_line, name, title, summary, is_test });
  }
  return indexUnits(path, lines, units, options, "code");
}

export function indexDocument(
  path: string,
  text: string,
  sections: readonly SectionRow[],
  options: IndexOptions,
): FileIndex {
  const units = sections.map(({ id, heading, trail, summary, line, end_line }): Unit => ({
    id,
    kind: "section",
    line,
    start_line: line,
    end_line,
    name: heading,
    title: trail,
    summary,
    is_test: false,
  }));
  return indexUnits(path, new Lines(text), units, options, "document");
}

const excerptOf = (text: string): string =>
  oneLine(text.slice(0, 4 * EXCERPT_CHARS))
    .slice(0, EXCERPT_CHARS)
    .replace(/\p{Surrogate}$/u, "");

function indexUnits(
  path: string,
  lines: Lines,
  units: readonly Unit[],
  { indexBody }: IndexOptions,
  genre: keyof typeof TARGET_CHARS,
): FileIndex {
  const rows: ChunkRow[] = [];
  const terms = new FilePostings(path);
  for (const { unit, start_line, end_line } of cutIntoPieces(lines, units, TARGET_CHARS[genre])) {
    const start = lines.startOf(start_line);
    const end = lines.endOf(end_line);
    const hasName = unit !== undefined && start_line <= unit.line && unit.line <= end_line;
    if (indexBody) terms.count(lines.text, 1, start, end);
    else if (hasName) terms.count(unit.summary, 1);
    if (hasName) terms.count(unit.name, NAME_WEIGHT);
    if (rows.length === 0) terms.count(path, NAME_WEIGHT);
    if (terms.length === 0) continue;
    terms.count(unit?.title ?? "", 1);
    terms.closeChunk(rows.length, unit?.is_test ?? false);
    rows.push({
      path,
      chunk: rows.length,
      line: hasName ? unit.line : start_line,
      start_line,
      end_line,
      source_id: unit?.id ?? null,
      title: unit?.title ?? null,
      kind: unit?.kind ?? "file",
      is_test: unit?.is_test ?? false,
      excerpt: genre === "document" ? excerptOf(lines.text.slice(start, end)) : null,
    });
  }
  return { chunks: rows, postings: terms.rows };
}
