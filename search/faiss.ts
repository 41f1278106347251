/** An approximate index over the vectors of a large graph, where the optional package faiss-node is installed. */
import { createRequire } from "node:module";
import { unlessThrown } from "../project/failures.ts";
import { lengthOf } from "./vectors.ts";

export interface FaissIndex {
  ntotal(): number;
  train(values: number[]): void;
  add(values: number[]): void;
  search(values: number[], count: number): { distances: number[]; labels: number[] };
  write(file: string): void;
}

export interface Faiss {
  Index: { read(file: string): FaissIndex; fromFactory(dimensions: number, layout: string): FaissIndex };
}

/** The index numbers its vectors from 0: the chunks of the first of these files in order, then of the second. */
export type IndexedFiles = readonly (readonly [path: string, chunks: number])[];

/**
 * A scan of one bit a dimension picks candidates, which are then scored from one byte a dimension. Unlike IVF and
 * HNSW this needs no search parameter, which faiss-node cannot set, and builds as fast as vectors can be passed in.
 */
export const INDEX_LAYOUT = "LSHt,Refine(SQ8)";

export const loadFaiss = (): Faiss | undefined =>
  unlessThrown(() => createRequire(import.meta.url)("faiss-node") as Faiss);

/** At length 1, the order by Euclidean distance is the order by cosine. faiss-node takes only plain arrays. */
export function unitValues(vectors: readonly Int8Array[]): number[] {
  const values: number[] = [];
  for (const vector of vectors) {
    const length = lengthOf(vector);
    for (const value of vector) values.push(value / length);
  }
  return values;
}
