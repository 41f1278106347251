/** From the best files to the chunks that are shown. */
import { groupBy } from "../../schema/group.ts";
import type { ChunkRow } from "../../schema/tables/search.ts";
import type { Graph } from "../core/graph.ts";
import { pathsIn } from "../core/items.ts";
import { readChunks } from "./chunks.ts";
import { matchOf, type Evidence } from "./evidence.ts";
import { allows, type Filter } from "./filter.ts";
import type { Place } from "./places.ts";
import type { ScoredFile } from "./rank.ts";

export interface Found {
  readonly chunk: ChunkRow;
  readonly place: Place | undefined;
  /** 1 for the best. */
  readonly score: number;
}

/** What a further chunk of a file loses against the first, in the units of a file's score. Other files come first. */
const REPEAT_COST = 9;
/** What it loses besides, if it matches not at all where the first matches fully. */
const MATCH_WEIGHT = 4;
/** A result that is this much worse than the best shows a score of 1/e. */
const SCORE_SCALE = 5;

/** One chunk for each name: not each piece of a long symbol, nor each overload. */
function chunksOf(
  { file, score }: ScoredFile,
  rows: readonly ChunkRow[],
  places: readonly Place[],
  evidence: Evidence,
): Found[] {
  const matched = rows
    .map((chunk) => {
      const place = places.find(({ line }) => chunk.start_line <= line && line <= chunk.end_line);
      return { chunk, place, strength: place?.strength ?? 0, match: matchOf(evidence, file.first + chunk.chunk) };
    })
    .filter(({ place, match }) => place || match > 0)
    .sort((a, b) => b.strength - a.strength || b.match - a.match || a.chunk.chunk - b.chunk.chunk);
  const titles = new Set<string | null>();
  const [best] = matched;
  return matched
    .filter(({ chunk: { title } }) => title === null || (!titles.has(title) && titles.add(title)))
    .map(({ chunk, place, strength, match }, earlier) => {
      // What the query points at outright is wanted, however much else of its file is.
      const loss = place
        ? MATCH_WEIGHT * (best!.strength - strength) + earlier / 2
        : MATCH_WEIGHT * Math.max(0, best!.match - match) + REPEAT_COST * Math.sqrt(earlier);
      return { chunk, place, score: score - loss };
    });
}

/** Best first. */
export async function bestChunks(
  graph: Graph,
  ranked: readonly ScoredFile[],
  evidence: Evidence,
  filter: Filter,
  most: number,
): Promise<Found[]> {
  const files = ranked.slice(0, most);
  const rows = await readChunks(graph, pathsIn(files.map(({ file }) => file)));
  const strongestFirst = evidence.places.toSorted((a, b) => b.strength - a.strength);
  const places = groupBy(strongestFirst, (place) => place.path);
  const found = files
    .flatMap((one) => {
      const { path, is_test } = one.file;
      const allowed = (rows.get(path) ?? []).filter((chunk) => allows(filter, path, is_test || chunk.is_test));
      return chunksOf(one, allowed, places.get(path) ?? [], evidence);
    })
    .sort((a, b) => b.score - a.score)
    .slice(0, most);
  return found.map((one) => ({ ...one, score: Math.exp((one.score - found[0]!.score) / SCORE_SCALE) }));
}
