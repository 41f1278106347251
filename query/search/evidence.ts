/** Asks each source of evidence that the strategy and the graph allow. */
import type { Config } from "../../project/config.ts";
import type { Graph } from "../core/graph.ts";
import { hasData, whyUnavailable } from "../core/needs.ts";
import { readCatalog, type Catalog } from "./catalog.ts";
import { allows, type Filter } from "./filter.ts";
import { keywordMatches, type KeywordMatches } from "./keyword.ts";
import { pointersOf, type Pointers } from "./places.ts";
import { precedentsOf } from "./precedents.ts";
import type { Question } from "./question.ts";
import type { SemanticMatches } from "./semantic.ts";

export type Strategy = Config["search"]["strategy"];

interface ByWords extends Pointers {
  readonly keyword?: KeywordMatches;
  readonly precedents?: Float32Array;
}

export interface Evidence extends ByWords {
  readonly catalog: Catalog;
  /** As used. */
  readonly strategy: Strategy;
  /** What a reader should know before trusting the results. */
  readonly note?: string;
  readonly meaning?: SemanticMatches;
}

const NO_POINTERS: Pointers = { places: [], cited: new Map(), mentioned: new Map() };

async function byWords(graph: Graph, catalog: Catalog, question: Question, filter: Filter): Promise<ByWords> {
  const [keyword, { places, ...pointers }, precedents] = await Promise.all([
    keywordMatches(graph, catalog, question, filter),
    pointersOf(graph, catalog, question),
    question.reportness > 0 && hasData(graph, "history") ? precedentsOf(graph, catalog, question) : undefined,
  ]);
  const allowed = places.filter(({ path, is_test = false }) => {
    const file = catalog.byPath.get(path);
    return file?.chunks && allows(filter, path, is_test || file.is_test);
  });
  return { keyword, ...pointers, places: allowed, precedents };
}

export async function gatherEvidence(
  graph: Graph,
  question: Question,
  filter: Filter,
  strategy: Strategy,
): Promise<Evidence> {
  const catalog = await graph.memo(readCatalog);
  const askWords = (): Promise<ByWords> => byWords(graph, catalog, question, filter);
  const askMeaning = async (): Promise<SemanticMatches | string> =>
    whyUnavailable(graph.manifest, "embed") ??
    (await import("./semantic.ts")).semanticMatches(graph, catalog, question, filter);

  if (strategy === "keyword") return { catalog, strategy, ...(await askWords()) };
  const [words, meaning] = await Promise.all([strategy === "hybrid" ? askWords() : undefined, askMeaning()]);
  if (typeof meaning !== "string") {
    // Something is always nearest, however far.
    const isGuess = words?.places.length === 0 && !words.keyword?.files.some(Boolean) && meaning.chunks.some(Boolean);
    const note = isGuess ? "No word of the query was found; these results are only the nearest by meaning." : undefined;
    return { catalog, strategy, note, ...NO_POINTERS, ...(isGuess ? {} : words), meaning };
  }
  const note = `Searched by keyword alone. ${meaning}`;
  return { catalog, strategy: "keyword", note, ...(words ?? (await askWords())) };
}

/** How well a chunk matches, from 0 to 1. The number is the chunk's place among all of the catalog. */
export function matchOf({ keyword, meaning }: Evidence, chunk: number): number {
  if (keyword && meaning) return (keyword.chunks[chunk]! + meaning.chunks[chunk]!) / 2;
  return (keyword ?? meaning)!.chunks[chunk]!;
}
