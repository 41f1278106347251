/** How near each chunk's vector and each file's is to the query's. Loaded only for a graph that has vectors. */
import { readFileSync } from "node:fs";
import { storedPath } from "../../schema/generation.ts";
import { embeddingOf } from "../../search/embedding.ts";
import { loadFaiss, unitValues, type FaissIndex, type IndexedFiles } from "../../search/faiss.ts";
import { ModelUnavailable } from "../../search/models/encoder.ts";
import { asSigned, dotAt, lengthOf, probeOf } from "../../search/vectors.ts";
import type { Graph } from "../core/graph.ts";
import { jsonRows, sql, stringSet, type Sql } from "../core/sql.ts";
import { toShares, type Catalog, type Matches } from "./catalog.ts";
import { allowedBy, type Filter } from "./filter.ts";
import { vectorOf } from "./query-vector.ts";
import type { Question } from "./question.ts";

export interface SemanticMatches extends Matches {
  readonly index: "faiss" | "exact";
}

/** Vectors of one file, end to end. */
interface Block {
  readonly path: string;
  readonly chunks: readonly number[];
  readonly values: DataView;
  readonly lengths: Float32Array;
}

interface Hit {
  readonly path: string;
  readonly chunk: number;
  readonly score: number;
}

/** How many of the index's nearest by one bit a dimension are scored in full, and how many a filter must leave. */
const INDEX_CANDIDATES = 2000;
const ENOUGH_CANDIDATES = 300;
const SEVERAL_FILES = 10;
/** Below 1, so that files that are all alike are still found. */
const FLOOR_SHARE = 0.9;

/** DuckDB's client takes longer over a value than over its bytes, so each file comes as one. */
async function readBlocks(graph: Graph, rows: Sql): Promise<Block[]> {
  const files = await graph.rows<{ path: string; chunks: string; hex: string }>(sql`
    SELECT path, string_agg(chunk::VARCHAR) AS chunks, string_agg(hex(vector), '') AS hex FROM (${rows}) GROUP BY path`);
  return files.map(({ path, chunks: listed, hex }) => {
    const chunks = JSON.parse(`[${listed}]`) as number[];
    const values = asSigned(Buffer.from(hex, "hex"));
    const size = values.length / chunks.length;
    const lengths = new Float32Array(chunks.map((_, i) => lengthOf(values.subarray(i * size, (i + 1) * size))));
    return { path, chunks, values: new DataView(values.buffer, values.byteOffset, values.length), lengths };
  });
}

const normalBlocks = (graph: Graph): Promise<Block[]> => readBlocks(graph, sql`FROM vectors WHERE NOT is_test`);
const testBlocks = (graph: Graph): Promise<Block[]> => readBlocks(graph, sql`FROM vectors WHERE is_test`);
const fileBlocks = (graph: Graph): Promise<Block[]> => readBlocks(graph, sql`SELECT *, 0 AS chunk FROM file_vectors`);
const PARTS = { normal: [normalBlocks], test: [testBlocks], all: [normalBlocks, testBlocks] };

/** Writes each cosine to the place of its chunk, counted from `firstOf` its file. */
function scan(
  query: Int8Array,
  blocks: readonly Block[],
  scores: Float32Array,
  firstOf: (path: string) => number,
): void {
  const [probe, queryLength] = [probeOf(query), lengthOf(query)];
  for (const { path, chunks, values, lengths } of blocks) {
    const first = firstOf(path);
    for (let i = 0; i < chunks.length; i++) {
      scores[first + chunks[i]!] = dotAt(probe, values, i * query.length) / lengths[i]! / queryLength;
    }
  }
}

function openIndex(graph: Graph): { index: FaissIndex; chunks: Omit<Hit, "score">[] } | undefined {
  const { index, labels } = graph.manifest.stages.embed?.files ?? {};
  const faiss = index && loadFaiss();
  if (!faiss || !labels) return undefined;
  const files = JSON.parse(readFileSync(storedPath(graph.stateDir, labels), "utf8")) as IndexedFiles;
  return {
    index: faiss.Index.read(storedPath(graph.stateDir, index)),
    chunks: files.flatMap(([path, chunks]) => Array.from({ length: chunks }, (_, chunk) => ({ path, chunk }))),
  };
}

/** The index's hits, and the vectors that it lacks. Undefined without an index, or if the filter leaves too few. */
async function askIndex(
  graph: Graph,
  query: Int8Array,
  filter: Filter,
): Promise<{ hits: Hit[]; rest: Block[] } | undefined> {
  const opened = graph.memo(openIndex);
  if (!opened) return undefined;
  const { index, chunks } = opened;
  const { labels, distances } = index.search(unitValues([query]), Math.min(INDEX_CANDIDATES, index.ntotal()));
  const near = labels.map((label, rank) => ({ ...chunks[label]!, score: 1 - distances[rank]! / 2 }));
  const unindexed = stringSet(embeddingOf(graph.manifest.stages.embed)?.unindexed ?? []);
  const hits = await graph.rows<Hit>(sql`
    SELECT path, chunk, score
    FROM (${jsonRows(near, { path: "VARCHAR", chunk: "INTEGER", score: "DOUBLE" })})
    JOIN vectors USING (path, chunk)
    WHERE ${allowedBy(filter)} AND path NOT IN (${unindexed})`);
  if (hits.length < ENOUGH_CANDIDATES) return undefined;
  return {
    hits,
    rest: await readBlocks(graph, sql`FROM vectors WHERE ${allowedBy(filter)} AND path IN (${unindexed})`),
  };
}

/** Returns a sentence instead if the graph's model cannot be used here. */
export async function semanticMatches(
  graph: Graph,
  catalog: Catalog,
  question: Question,
  filter: Filter,
): Promise<SemanticMatches | string> {
  let query: Int8Array | undefined;
  try {
    query = await vectorOf(graph, question);
  } catch (error) {
    if (error instanceof ModelUnavailable) return error.message;
    throw error;
  }
  const [chunks, files] = [new Float32Array(catalog.chunks), new Float32Array(catalog.files.length)];
  if (!query?.some(Boolean)) return { chunks, files, index: "exact" };

  const inScope = (blocks: readonly Block[]): Block[] => blocks.filter(({ path }) => path.startsWith(filter.scope));
  const firstOf = (path: string): number => catalog.byPath.get(path)!.first;
  const indexed = await askIndex(graph, query, filter);
  const blocks = indexed?.rest ?? (await Promise.all(PARTS[filter.tests].map((part) => graph.memo(part)))).flat();
  scan(query, inScope(blocks), chunks, firstOf);
  for (const { path, chunk, score } of indexed?.hits ?? []) chunks[firstOf(path) + chunk] = score;

  const wholes = inScope(await graph.memo(fileBlocks)).filter(
    ({ path }) => filter.tests !== "normal" || !catalog.byPath.get(path)!.is_test,
  );
  scan(query, wholes, files, (path) => catalog.byPath.get(path)!.index);
  // Some models find all texts alike, so nearness is counted from that of the farthest file.
  const farthest = files.reduce((least, score) => (score === 0 ? least : Math.min(least, score)), 1);
  const floor = wholes.length < SEVERAL_FILES ? 0 : Math.max(0, FLOOR_SHARE * farthest);
  return { chunks: toShares(chunks, floor), files: toShares(files, floor), index: indexed ? "faiss" : "exact" };
}
