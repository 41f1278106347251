import { countLines } from "../../project/decode.ts";
import { documentFormat, isConverted, type DocumentFormat } from "./formats.ts";
import { messageOf } from "../../schema/errors.ts";
import type { StatedConventionRow } from "../../schema/tables/conventions.ts";
import type { ConceptRow, DocumentRow, MentionRow, SectionRow } from "../../schema/tables/documents.ts";
import { oneLine } from "../../schema/text.ts";
import type { FileStatus } from "../../schema/vocabulary.ts";
import { conceptsOf } from "./concepts.ts";
import { Unreadable } from "./convert/unreadable.ts";
import { mentionsOf } from "./mentions.ts";
import { documentId, MOST_SECTIONS, sectionsOf, summaryOf, titleOf } from "./outline.ts";
import type { Block } from "./read/block.ts";
import { shorten } from "./read/plain-text.ts";
import { readRst } from "./read/rst.ts";
import { statedRules } from "./stated-rules.ts";
import { documentText } from "./text.ts";

export interface ExtractedDocument {
  readonly status: FileStatus;
  readonly detail: string | null;
  readonly lines: number;
  /** The decoded text, or the Markdown that it was converted to; null if it could not be read. */
  readonly text: string | null;
  /** By the name of their table. */
  readonly rows: {
    readonly documents: DocumentRow[];
    readonly sections: SectionRow[];
    readonly concepts: ConceptRow[];
    readonly doc_mentions: MentionRow[];
    readonly stated_conventions: StatedConventionRow[];
  };
}

/** For a converted format, the text is Markdown. */
async function readBlocks(format: DocumentFormat, text: string): Promise<Block[]> {
  if (format === "rst" || format === "text") return readRst(text);
  if (format === "asciidoc") return (await import("./read/asciidoc.ts")).readAsciidoc(text);
  return (await import("./read/markdown.ts")).readMarkdown(text);
}

function describe(path: string, text: string | null, blocks: readonly Block[]): ExtractedDocument {
  const format = documentFormat(path) ?? "text";
  const lines = countLines(text ?? "");
  const sections = sectionsOf(path, blocks, lines);
  const isCut = blocks.filter((block) => block.kind === "heading").length > MOST_SECTIONS;
  const document: DocumentRow = {
    id: documentId(path),
    path,
    format,
    title: titleOf(path, blocks),
    summary: summaryOf(blocks),
    is_converted: isConverted(format),
    text_bytes: text === null ? null : Buffer.byteLength(text),
  };
  return {
    status: isCut ? "recovered" : "clean",
    detail: isCut ? `has over ${MOST_SECTIONS} headings; its last section holds the rest` : null,
    lines,
    text,
    rows: {
      documents: [document],
      sections: sections.map(({ row }) => row),
      concepts: conceptsOf(sections),
      doc_mentions: mentionsOf(sections),
      stated_conventions: statedRules(path, sections),
    },
  };
}

/** The metadata of a document that is not read. */
export const describeSkipped = (path: string, reason: string): ExtractedDocument => ({
  ...describe(path, null, []),
  status: "skipped",
  detail: reason,
});

/** All that one document gives. A file that cannot be read gives its metadata and the reason, never an exception. */
export async function extractDocument(path: string, bytes: Uint8Array, encoding?: string): Promise<ExtractedDocument> {
  const format = documentFormat(path) ?? "text";
  try {
    const text = await documentText(path, bytes, encoding);
    return describe(path, text, await readBlocks(format, text));
  } catch (error) {
    if (error instanceof Unreadable) return describeSkipped(path, error.message);
    const cause = shorten(oneLine(messageOf(error)), 120);
    return {
      ...describeSkipped(path, `not readable as ${format} (${cause}); save it again or exclude it`),
      status: "failed",
    };
  }
}
