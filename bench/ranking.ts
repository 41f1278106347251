/** How near the top a search puts the files that are wanted. */
import type { Graph } from "../query/core/graph.ts";
import { find } from "../query/search/find.ts";

export const STRATEGIES = ["keyword", "hybrid"] as const;
const MOST_RESULTS = 10;

export interface Score {
  readonly ndcg: number;
  readonly isInFive: boolean;
}

const sum = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b, 0);
const gain = (rank: number): number => 1 / Math.log2(rank + 2);

export const meanNdcg = (scores: readonly Pick<Score, "ndcg">[]): number =>
  sum(scores.map(({ ndcg }) => ndcg)) / scores.length;

/** A file that has several results counts at the first. */
export async function scoreQuery(
  graph: Graph,
  strategy: (typeof STRATEGIES)[number],
  { query, files }: { query: string; files: readonly string[] },
): Promise<Score> {
  const answer = await find(graph, { query, strategy, top_k: MOST_RESULTS, test_filter: "normal" });
  if (answer.strategy !== strategy) throw new Error(answer.note);
  const ranks = files.map((file) => answer.results.findIndex(({ path }) => path === file)).filter((rank) => rank >= 0);
  const ideal = files.slice(0, MOST_RESULTS).map((_, rank) => gain(rank));
  return { ndcg: sum(ranks.map(gain)) / sum(ideal), isInFive: ranks.some((rank) => rank < 5) };
}
