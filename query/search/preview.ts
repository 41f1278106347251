/** The line of a chunk that best shows why it was found, and the text around that. */
import type { ChunkRow } from "../../schema/tables/search.ts";
import { oneLine } from "../../schema/text.ts";
import { termsOf, termsOfWord, wordsOf } from "../../search/terms.ts";
import { readSource } from "../core/content-source.ts";
import type { Graph } from "../core/graph.ts";
import { linesOf, type Lines } from "../core/source.ts";
import { isStale } from "../core/stale.ts";
import { filesByPath } from "../core/symbols.ts";
import type { Question } from "./question.ts";
import type { Found } from "./results.ts";

const PREVIEW_CHARS = 200;
const LEAD_CHARS = 60;
/** The line of the name wins unless another says clearly more. */
const NAME_BONUS = 1.5;

function bestLine({ line, start_line, end_line }: ChunkRow, lines: Lines, { terms }: Question): number {
  let best = { line, weight: 0 };
  for (let at = start_line; at <= end_line; at++) {
    const said = [...new Set(termsOf(lines.at(at - 1) ?? ""))].reduce((sum, term) => sum + (terms.get(term) ?? 0), 0);
    const weight = at === line ? NAME_BONUS * said : said;
    if (weight > best.weight) best = { line: at, weight };
  }
  return best.line;
}

/** Where the first term of the query stands in the text. */
function firstHit(text: string, { terms }: Question): number {
  const word = wordsOf(text).find((word) => termsOfWord(word).some((term) => terms.has(term)));
  if (word === undefined) return 0;
  // Text without spaces is one long word.
  const inside = termsOfWord(word).filter((term) => terms.has(term));
  const longest = inside.reduce((a, b) => (b.length > a.length ? b : a));
  return text.indexOf(word) + Math.max(0, word.indexOf(longest));
}

function around(text: string, hit: number): string {
  const start = hit > PREVIEW_CHARS / 2 ? hit - LEAD_CHARS : 0;
  const rest = `${start > 0 ? "…" : ""}${text.slice(start)}`;
  const cut = rest.length > PREVIEW_CHARS ? `${rest.slice(0, PREVIEW_CHARS - 1)}…` : rest;
  return cut.replace(/\p{Surrogate}/gu, "");
}

/** The stored lines of the files, and those of a document in the working tree if it is as it was indexed. */
export async function previewLines(graph: Graph, paths: readonly string[]): Promise<Map<string, Lines>> {
  const lines = await linesOf(graph, paths);
  const unstored = paths.filter((path) => !lines.has(path));
  for (const file of await graph.lookup(filesByPath, unstored)) {
    if (file.kind !== "document" || isStale(graph, file)) continue;
    const source = await readSource(graph, file, "file");
    if ("text" in source) lines.set(file.path, source.text.split("\n"));
  }
  return lines;
}

/** Without the file's lines, the preview is the chunk's opening words or its title. */
export function previewOf(
  { chunk, place }: Found,
  lines: Lines | undefined,
  question: Question,
): { line: number; preview: string } {
  const { excerpt, title, end_line } = chunk;
  if (!lines) return { line: place?.line ?? chunk.line, preview: around(excerpt ?? title ?? "", 0) };
  const line = place?.line ?? bestLine(chunk, lines, question);
  const hit = firstHit(oneLine(lines.at(line - 1) ?? ""), question);
  return { line, preview: around(oneLine(lines.slice(line - 1, end_line).join(" ")), hit) };
}
