import { z } from "zod";
import { BrainError } from "../../schema/errors.ts";
import { contentHash } from "../../schema/ids.ts";
import type { FileRow, SymbolRow } from "../../schema/tables/code.ts";
import { SYMBOL_KINDS } from "../../schema/vocabulary.ts";
import { ANSWER_BYTES, COMMON_BYTES, decodeCursor, encodeCursor, sizeOf } from "../core/budget.ts";
import { defineQuery } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import type { Host } from "../core/host.ts";
import { tablePath } from "../core/paths.ts";
import { count, namesakePath, shortText } from "../core/shared-inputs.ts";
import { sql } from "../core/sql.ts";
import { isStale } from "../core/stale.ts";
import { brief, type BriefSymbol } from "../core/symbols.ts";
import { resolveFile, resolveTarget, type Target } from "../core/target.ts";
import { numbered } from "../core/text.ts";
import { readSource } from "../core/content-source.ts";
import { sectionTitled } from "../documents/sections.ts";
import { jsonPageEnd, lineBreaksBefore, pageEnd } from "./text-page.ts";

const MOST_BYTES = 2 ** 24;
const MOST_LINES = 2 ** 31;

const input = z.object({
  target: shortText.describe(
    "A symbol (name, Class.method, path:line or id), a file's path, or a section's title or id.",
  ),
  kind: z
    .enum(["auto", "symbol", "file", "document", "section", "module", ...SYMBOL_KINDS])
    .default("auto")
    .describe("What the target names."),
  source: z
    .enum(["auto", "graph", "file"])
    .default("auto")
    .describe("graph: the stored copy; file: the working tree; auto: the stored copy if there is one."),
  start_line: count(MOST_LINES).optional().describe("The first line, counted in the file."),
  end_line: count(MOST_LINES).optional().describe("The last line, counted in the file."),
  max_bytes: count(MOST_BYTES).optional().describe("The size of a page. Default: what fits in 10 KB."),
  cursor: shortText.optional().describe("The next_cursor of the previous page."),
  path: namesakePath,
});

type Input = z.output<typeof input>;
type Lines = Pick<SymbolRow, "start_line" | "end_line">;
type Span = Lines & { path: string };

interface Subject {
  file: FileRow;
  symbol?: SymbolRow;
  lines?: Lines;
}

interface Content extends Partial<Lines> {
  path: string;
  symbol?: BriefSymbol;
  source?: "graph" | "file";
  total_lines?: number;
  content?: string;
  content_unavailable_reason?: string;
  truncated?: boolean;
  next_cursor?: string;
}

/** The lines that a target names by themselves: a range, a document or a section, or a piece of a text file. */
async function spanOf(graph: Graph, target: string): Promise<Span | undefined> {
  if (/^doc_[0-9a-f]{16}$/.test(target)) {
    return graph.row(sql`
      SELECT path, line AS start_line, end_line FROM sections WHERE id = ${target}
      UNION ALL SELECT path, 1, ${MOST_LINES} FROM documents WHERE id = ${target}`);
  }
  const [, path, first, last] = /^(.+):(\d+)(?:-(\d+))?$/.exec(target) ?? [];
  if (path === undefined) return undefined;
  const line = Number(first);
  if (last) return { path, start_line: Math.max(1, line), end_line: Number(last) };
  return graph.row(sql`
    SELECT path, line AS start_line, end_line FROM sections WHERE path = ${path} AND ${line} BETWEEN line AND end_line
    UNION ALL
    SELECT path, start_line, end_line FROM chunks SEMI JOIN (FROM files WHERE kind IN ('text', 'manifest')) USING (path)
    WHERE path = ${tablePath(graph, path)} AND ${line} BETWEEN start_line AND end_line`);
}

function typesOf(kind: Input["kind"]): Target["type"][] {
  if (kind === "auto") return ["file", "symbol", "module"];
  return [kind === "module" ? kind : ["file", "document", "section"].includes(kind) ? "file" : "symbol"];
}

/** A title is tried last, since it may be any word. */
async function findSubject(graph: Graph, asked: Input): Promise<Subject> {
  const { target, kind, path } = asked;
  const inFile = async (span: Span): Promise<Subject> => ({ file: await resolveFile(graph, span.path), lines: span });
  const span = await spanOf(graph, target);
  if (span) return inFile(span);
  try {
    return await findCode(graph, asked);
  } catch (error) {
    const mayBeTitle =
      error instanceof BrainError &&
      error.code === "SYMBOL_NOT_FOUND" &&
      ["auto", "document", "section"].includes(kind);
    const section = mayBeTitle && (await sectionTitled(graph, target, path));
    if (!section) throw error;
    return inFile({ ...section, start_line: section.line });
  }
}

async function findCode(graph: Graph, { target, kind, path }: Input): Promise<Subject> {
  const only = SYMBOL_KINDS.find((each) => each === kind);
  const found = await resolveTarget(graph, { target, path, kind: only }, typesOf(kind));
  if (found.type === "file") return { file: found.file };
  if (found.type === "module") {
    const own = await graph.rows<FileRow>(sql`SELECT * FROM files WHERE module_id = ${found.module.id} LIMIT 2`);
    return { file: own.length === 1 ? own[0]! : await resolveFile(graph, found.module.path) };
  }
  return { file: await resolveFile(graph, found.symbol.path), symbol: found.symbol, lines: found.symbol };
}

/** In a file that has changed, a symbol is no longer on the lines that the graph has for it. */
async function linesNow(graph: Graph, host: Host, symbol: SymbolRow, text: string): Promise<Lines | undefined> {
  const symbols = (await host.parseSymbols(graph, symbol.path, text)) ?? [];
  return (
    symbols.find(({ id }) => id === symbol.id) ?? symbols.find((now) => now.qualified_name === symbol.qualified_name)
  );
}

function chosenLines({ start_line, end_line }: Input, own: Lines | undefined, total: number): Lines {
  const first = start_line ?? own?.start_line ?? 1;
  const last = end_line ?? (own && first <= own.end_line ? own.end_line : Math.max(first, total));
  if (last < first)
    throw new BrainError("INVALID_ARGUMENT", `The last line, ${last}, is before the first, ${first}; swap them.`);
  if (first > Math.max(total, 1)) {
    const message = `The file has ${total} lines, so it has no line ${first}; ask for an earlier one.`;
    throw new BrainError("INVALID_ARGUMENT", message);
  }
  return { start_line: first, end_line: last };
}

function page(head: Content, text: string, own: Lines | undefined, asked: Input): Content {
  const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const { start_line, end_line } = chosenLines(asked, own, lines.length);
  const bytes = Buffer.from(lines.slice(start_line - 1, end_line).join(""));
  const subject = [head.path, contentHash(text), start_line, end_line];
  const [start = 0] = asked.cursor ? decodeCursor(subject, asked.cursor) : [];
  const end = asked.max_bytes
    ? pageEnd(bytes, start, asked.max_bytes)
    : jsonPageEnd(bytes, start, Math.max(COMMON_BYTES, ANSWER_BYTES - COMMON_BYTES - sizeOf(head)));
  return {
    ...head,
    start_line: start_line + lineBreaksBefore(bytes, start),
    end_line: start_line + lineBreaksBefore(bytes, end - 1),
    total_lines: lines.length,
    content: bytes.toString("utf8", start, end),
    ...(end < bytes.length && { truncated: true, next_cursor: encodeCursor(subject, [end]) }),
  };
}

export const content = defineQuery({
  command: "code",
  tool: "get_content",
  description:
    "Gives the source of a symbol, or the text of a file, document or section, a page at a time. Use to read one " +
    "function or class without its whole file.",
  input,
  wholeForPeople: { max_bytes: MOST_BYTES },
  run: async (graph, asked, host): Promise<Content> => {
    const { file, symbol, lines } = await findSubject(graph, asked);
    const head = { path: file.path, ...(symbol && { symbol: brief(symbol) }) };
    const found = await readSource(graph, file, asked.source);
    if (!("text" in found)) return { ...head, ...found };
    const hasMoved = symbol && found.source === "file" && isStale(graph, file);
    const own = hasMoved ? await linesNow(graph, host, symbol, found.text) : lines;
    if (hasMoved && !own) {
      const reason = "The file no longer defines it; use source=graph for the indexed text.";
      return { ...head, content_unavailable_reason: reason };
    }
    return page({ ...head, source: found.source }, found.text, own, asked);
  },
  show: ({ path, content, start_line = 1, end_line, content_unavailable_reason }) =>
    content === undefined
      ? [`${path}: ${content_unavailable_reason}`]
      : [`${path}:${start_line}-${end_line}\n${numbered(content, start_line)}`],
});
