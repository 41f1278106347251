/** The files and their chunks, numbered so that a search can keep its scores in flat arrays. */
import type { FileRow } from "../../schema/tables/code.ts";
import type { Graph } from "../core/graph.ts";
import { languagesIn } from "../core/languages.ts";
import { sql } from "../core/sql.ts";

export interface SearchedFile extends Pick<FileRow, "path" | "kind" | "is_test" | "is_generated" | "bytes" | "lines"> {
  readonly index: number;
  /** The place of its chunk 0 among all chunks. */
  readonly first: number;
  readonly chunks: number;
}

export interface Catalog {
  readonly files: readonly SearchedFile[];
  readonly byPath: ReadonlyMap<string, SearchedFile>;
  readonly chunks: number;
  /** The mean size of a file of code outside the tests. */
  readonly typicalBytes: number;
  /** Those of all languages. */
  readonly folderStems: ReadonlySet<string>;
}

/** What words or vectors make of each chunk and of each file as a whole: 1 for the best, 0 if it is not allowed. */
export interface Matches {
  readonly chunks: Float32Array;
  readonly files: Float32Array;
}

export const NUMBERED_FILES = sql`SELECT *, row_number() OVER (ORDER BY path) - 1 AS index FROM files`;

export async function readCatalog(graph: Graph): Promise<Catalog> {
  const reading = graph.column<string | null>(sql`
    SELECT to_json(list(file ORDER BY index))::VARCHAR
    FROM (
      SELECT path, kind, is_test, is_generated, bytes, lines, index, coalesce(counted, 0) AS chunks,
             (sum(chunks) OVER (ORDER BY index) - chunks)::BIGINT AS first
      FROM (${NUMBERED_FILES}) LEFT JOIN (SELECT path, count(*) AS counted FROM chunks GROUP BY path) USING (path)
    ) file`);
  const [[text], languages] = await Promise.all([reading, languagesIn(graph)]);
  const files = JSON.parse(text ?? "[]") as SearchedFile[];
  const code = files.filter((file) => file.kind === "code" && !file.is_test && file.chunks > 0);
  const typical = code.length > 0 ? code : files;
  return {
    files,
    byPath: new Map(files.map((file) => [file.path, file])),
    chunks: files.reduce((sum, file) => sum + file.chunks, 0),
    typicalBytes: typical.reduce((sum, file) => sum + file.bytes / typical.length, 0) || 1,
    folderStems: new Set(languages.flatMap(({ folder_stems }) => folder_stems)),
  };
}

/** Scales the scores in place, so that the best is 1 and all up to `floor` are 0. */
export function toShares(scores: Float32Array, floor = 0): Float32Array {
  let top = floor;
  for (let i = 0; i < scores.length; i++) if (scores[i]! > top) top = scores[i]!;
  for (let i = 0; i < scores.length; i++) scores[i] = scores[i]! > floor ? (scores[i]! - floor) / (top - floor) : 0;
  return scores;
}
