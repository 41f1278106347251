/** Joins all evidence to the chunks that it is about. */
import type { ChunkRow } from "../../schema/tables/search.ts";
import type { Graph } from "../core/graph.ts";
import { jsonRows, sql } from "../core/sql.ts";
import { filesByPath } from "../core/symbols.ts";
import type { Evidence } from "./evidence.ts";
import { allows, type Filter } from "./filter.ts";
import { chunksByKey, keyOf } from "./hit.ts";
import type { Place } from "./places.ts";

export interface Candidate {
  readonly chunk: ChunkRow;
  /** Whether the chunk or its file is test code. */
  readonly isTest: boolean;
  readonly isGenerated: boolean;
  /** Each from 0 to 1, where 1 is the best of its kind for this query. */
  readonly keyword: number;
  readonly fileKeyword: number;
  readonly semantic: number;
  readonly fileSemantic: number;
  /** The mean `semantic` of the nearest few chunks of the file. */
  readonly siblings: number;
  readonly place: Place | undefined;
}

const MOST_PLACES = 300;
const SIBLINGS = 3;

/** The strongest place in each chunk, by the chunk's key. */
async function placesByChunk(graph: Graph, all: readonly Place[]): Promise<Map<string, Place>> {
  if (all.length === 0) return new Map();
  const places = all.toSorted((a, b) => b.strength - a.strength).slice(0, MOST_PLACES);
  const found = await graph.rows<Place & { chunk: number }>(sql`
    SELECT p.*, chunk
    FROM (${jsonRows(places, { path: "VARCHAR", line: "INTEGER", strength: "DOUBLE" })}) p
    JOIN chunks c ON c.path = p.path AND p.line BETWEEN c.start_line AND c.end_line
    ORDER BY strength, p.path, p.line DESC`);
  return new Map(found.map((place) => [keyOf(place), place]));
}

function relative(scores: (readonly [string, number])[], floor = 0): (key: string) => number {
  const top = Math.max(...scores.map(([, score]) => score));
  const byKey = new Map(scores);
  return (key) => ((byKey.get(key) ?? floor) - floor) / (top > floor ? top - floor : 1);
}

export async function candidatesOf(graph: Graph, evidence: Evidence, filter: Filter): Promise<Candidate[]> {
  const { keyword, meaning } = evidence;
  const semantic = meaning?.hits ?? [];
  const places = await placesByChunk(
    graph,
    evidence.places.filter(({ path }) => path.startsWith(filter.scope)),
  );
  const rows = await graph.lookup(chunksByKey, [...[...keyword, ...semantic].map(keyOf), ...places.keys()]);
  const paths = [...new Set(rows.map(({ path }) => path))];
  const files = new Map((await graph.lookup(filesByPath, paths)).map((file) => [file.path, file]));
  const isTest = (chunk: ChunkRow): boolean => chunk.is_test || files.get(chunk.path)!.is_test;
  const chunks = rows.filter((chunk) => allows(filter, chunk.path, isTest(chunk)));

  const byChunk = relative(keyword.map((hit) => [keyOf(hit), hit.score]));
  const byFile = relative(keyword.map((hit) => [hit.path, hit.file_score]));
  // Models differ in how similar they find unrelated texts, so similarity is counted from that of the last hit.
  const floor = semantic.length > 1 ? 0.99 * semantic.at(-1)!.score : 0;
  const byMeaning = relative(
    semantic.map((hit) => [keyOf(hit), hit.score]),
    floor,
  );
  const byFileMeaning = relative(paths.map((path) => [path, meaning?.fileScore(path) ?? 0]));
  const nearest = new Map<string, number[]>(paths.map((path) => [path, []]));
  for (const hit of semantic) nearest.get(hit.path)?.push(byMeaning(keyOf(hit)));
  const siblingsIn = (path: string): number =>
    nearest
      .get(path)!
      .slice(0, SIBLINGS)
      .reduce((sum, score) => sum + score / SIBLINGS, 0);
  return chunks.map((chunk) => ({
    chunk,
    isTest: isTest(chunk),
    isGenerated: files.get(chunk.path)!.is_generated,
    keyword: byChunk(chunk.key),
    fileKeyword: byFile(chunk.path),
    semantic: byMeaning(chunk.key),
    fileSemantic: byFileMeaning(chunk.path),
    siblings: siblingsIn(chunk.path),
    place: places.get(chunk.key),
  }));
}
