import type { ChunkRow } from "../../schema/tables/search.ts";
import type { Lookup } from "../core/lookup.ts";
import { sql } from "../core/sql.ts";

/** A chunk, and what one kind of evidence makes of it. */
export interface Hit {
  readonly path: string;
  readonly chunk: number;
  readonly score: number;
}

export const keyOf = ({ path, chunk }: { path: string; chunk: number }): string => `${chunk}:${path}`;

export const chunksByKey: Lookup<ChunkRow & { key: string }> = {
  rows: sql`SELECT chunk || ':' || path AS key, * FROM chunks`,
  key: "key",
  order: "key",
};

/** The hits of the highest value, best first. Bare numbers sort many times faster than hits do, so they set the bar. */
export function highest<Found extends Hit>(
  hits: readonly Found[],
  valueOf: (hit: Found) => number,
  most: number,
): Found[] {
  const least = new Float64Array(hits.map(valueOf)).sort()[Math.max(0, hits.length - most)] ?? 0;
  return hits
    .filter((hit) => valueOf(hit) >= least)
    .sort((a, b) => valueOf(b) - valueOf(a) || (a.path === b.path ? a.chunk - b.chunk : a.path < b.path ? -1 : 1))
    .slice(0, most);
}
