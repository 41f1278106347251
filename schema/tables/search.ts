import { blob, defineTable, flag, integer, list, nullable, text, type Row } from "../table.ts";
import type { SymbolKind } from "../vocabulary.ts";

export type ChunkKind = SymbolKind | "section" | "file";

export const chunks = defineTable({
  name: "chunks",
  doc: "The units of search: a symbol, a document's section or the lines between them, in pieces where it is long.",
  owner: "path",
  sort: ["path", "chunk"],
  columns: {
    path: text("The file."),
    chunk: integer("The chunk's number in its file, from 0."),
    line: integer("The line of the name or heading; in a later piece, the first line."),
    start_line: integer("The first line."),
    end_line: integer("The last line."),
    source_id: nullable(text("The symbol or section that the lines belong to.")),
    title: nullable(text("The symbol's qualified name, or the headings that lead to the section.")),
    kind: text<ChunkKind>("The symbol's kind, `section`, or `file` for lines outside both."),
    is_test: flag("Whether the symbol is test code. `files.is_test` tells of the whole file."),
    excerpt: nullable(text("The opening words of a document's chunk.")),
  },
});

export const postings = defineTable({
  name: "postings",
  doc: "For each search term and file, the chunks that hold the term.",
  owner: "path",
  sort: ["term", "path"],
  columns: {
    term: text("An identifier or a part of one, lower-cased and stemmed; or one or two CJK characters."),
    path: text("The file."),
    is_test: flag("Whether the chunks are of test symbols. A file's other chunks have a row of their own."),
    count: integer("How often the chunks hold the term. A name, heading or path counts three times."),
    hits: list(integer("Each is `chunk * 100` plus BM25's factor for the term's frequency in it, in per cent.")),
  },
});

export const vectors = defineTable({
  name: "vectors",
  doc: "The embedding of each chunk.",
  owner: "path",
  sort: ["is_test", "path", "chunk"],
  columns: {
    path: text("The file."),
    chunk: integer("The chunk's number in its file."),
    is_test: flag("Whether the chunk or its file is test code."),
    vector: blob("The direction, as signed bytes."),
  },
});

export const fileVectors = defineTable({
  name: "file_vectors",
  doc: "The embedding of each file: the mean direction of its chunks.",
  owner: "path",
  sort: ["path"],
  columns: { path: text("The file."), vector: blob("The direction, as signed bytes.") },
});

/** The multiplier of a chunk's number in `postings.hits`. */
export const HIT_BASE = 100;

export type ChunkRow = Row<typeof chunks>;
export type PostingRow = Row<typeof postings>;
export type VectorRow = Row<typeof vectors>;
