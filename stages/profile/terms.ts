/** The search terms of a file under the mini profile, which are made from its kept symbols and never from its text. */
import type { SymbolRow } from "../../schema/tables/code.ts";
import { indexCode, type FileIndex } from "../parse/terms/index-file.ts";

const EXCERPT_CHARS = 200;

export function indexSignatures(path: string, symbols: readonly SymbolRow[]): FileIndex {
  const lines: string[] = [];
  for (const { line, signature, name } of symbols) lines[line - 1] = signature || name;
  const { chunks, postings } = indexCode(path, lines.join("\n"), symbols, { indexBody: false });
  // With no text to show, a hit's preview is its excerpt.
  const excerpts = new Map(
    symbols.map(({ id, signature, doc }) => [
      id,
      [...`${signature} ${doc ?? ""}`.replace(/\s+/g, " ").trim()].slice(0, EXCERPT_CHARS).join(""),
    ]),
  );
  return { chunks: chunks.map((chunk) => ({ ...chunk, excerpt: excerpts.get(chunk.source_id!) ?? null })), postings };
}
