/** One search: gather the evidence, rank the files, and show the best chunks of the best. */
import type { ChunkRow } from "../../schema/tables/search.ts";
import { embeddingOf } from "../../search/embedding.ts";
import type { Graph } from "../core/graph.ts";
import { pathsIn } from "../core/items.ts";
import { tablePath } from "../core/paths.ts";
import { sql } from "../core/sql.ts";
import { gatherEvidence, type Strategy } from "./evidence.ts";
import type { Filter } from "./filter.ts";
import { previewLines, previewOf } from "./preview.ts";
import { readQuestion } from "./question.ts";
import { rankFiles } from "./rank.ts";
import { bestChunks } from "./results.ts";
import type { SemanticMatches } from "./semantic.ts";

export interface SearchInput {
  readonly query: string;
  readonly top_k: number;
  readonly test_filter: Filter["tests"];
  readonly scope?: string;
  readonly strategy?: Strategy;
}

export interface SearchResult extends Pick<ChunkRow, "path" | "line" | "kind" | "start_line" | "end_line"> {
  score: number;
  preview: string;
  /** Of the symbol or section around the line. */
  id: string | null;
  qualified_name: string | null;
}

export interface SearchAnswer {
  results: SearchResult[];
  strategy: Strategy;
  /** How the nearest vectors were found. */
  vector_index?: SemanticMatches["index"];
  note?: string;
}

function prefixOf(graph: Graph, scope: string): string {
  const path = tablePath(graph, scope);
  return path && /[/\\]$/.test(scope) ? `${path}/` : path;
}

/** A filter that lets nothing through must not read as proof that the words occur nowhere. */
async function whyEmpty(graph: Graph, { scope, tests }: Filter): Promise<string | undefined> {
  if (scope === "") return undefined;
  const kinds = await graph.column<boolean>(sql`SELECT DISTINCT is_test FROM files WHERE starts_with(path, ${scope})`);
  if (kinds.length === 0) return `No indexed path starts with ${scope}; give a prefix from the project's root.`;
  if (tests === "normal" && !kinds.includes(false)) return `${scope} holds only tests; set test_filter to all.`;
  return undefined;
}

export async function find(graph: Graph, input: SearchInput): Promise<SearchAnswer> {
  const { query, top_k } = input;
  const filter: Filter = { tests: input.test_filter, scope: prefixOf(graph, input.scope ?? "") };
  const question = readQuestion(query);
  const asked = input.strategy ?? embeddingOf(graph.manifest.stages.embed)?.strategy ?? "hybrid";
  const evidence = await gatherEvidence(graph, question, filter, asked);
  const best = await bestChunks(graph, rankFiles(evidence, question), evidence, filter, top_k);
  const lines = await previewLines(graph, pathsIn(best.map(({ chunk }) => chunk)));
  const results = best.map((found): SearchResult => {
    const { path, source_id: id, title: qualified_name, kind, start_line, end_line } = found.chunk;
    const { line, preview } = previewOf(found, lines.get(path), question);
    const score = Number(found.score.toFixed(3));
    return { path, line, score, preview, id, qualified_name, kind, start_line, end_line };
  });
  const note = (results.length === 0 && (await whyEmpty(graph, filter))) || evidence.note;
  return { results, strategy: evidence.strategy, note, vector_index: evidence.meaning?.index };
}
