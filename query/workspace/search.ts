/**
 * Search in a workspace. The catalogue tells which few repositories match the words best, by their rarity in the whole.
 * Each of those is searched as it is alone, and its scores are scaled by how well it matched.
 */
import type { Body } from "../core/budget.ts";
import type { Query } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import type { Host } from "../core/host.ts";
import { isOneOf, jsonRows, sql } from "../core/sql.ts";
import type { Workspace } from "../core/workspace.ts";
import type { SearchAnswer, SearchInput, SearchResult } from "../search/find.ts";
import { readQuestion } from "../search/question.ts";
import { ofRuns } from "../unseen/repositories.ts";
import { askIn } from "./ask.ts";

const MOST_SEARCHED = 4;
const MOST_TERMS = 64;
/** BM25's, for a whole file. */
const K1 = 5;
/** The weight of a repository in which no word of the query occurs, and which may still match by meaning. */
const LEAST_WEIGHT = 0.05;
/** Repositories of this weight nearly always have a result among the best, and so are searched at once. */
const LEADING_WEIGHT = 0.5;

const countFiles = async (catalogue: Graph): Promise<number> =>
  (await catalogue.column<number>(sql`SELECT count(*) FROM files`))[0]!;

/** The sum of two matches: of its best file, and of the best file for each term. */
async function matchesOf(catalogue: Graph, { query, test_filter, scope }: SearchInput): Promise<Map<string, number>> {
  const weights = [...readQuestion(query).terms]
    .sort(([, a], [, b]) => b - a)
    .slice(0, MOST_TERMS)
    .map(([term, weight]) => ({ term, weight }));
  const rows = await catalogue.rows<{ repository: string; match: number }>(sql`
    WITH found AS (
      FROM leading_postings WHERE ${isOneOf(
        "term",
        weights.map(({ term }) => term),
      )} AND (${test_filter === "all"} OR is_test = ${test_filter === "test"})
    ), rarities AS (
      SELECT term, ln(1 + ${await catalogue.memo(countFiles)} / sum(holders)) AS rarity
      FROM (SELECT DISTINCT term, repository, holders FROM found) GROUP BY term
    ), scored AS (
      SELECT repository, term, file, weight * rarity * count / (count + ${K1}) AS score
      FROM found JOIN rarities USING (term) JOIN (${jsonRows(weights, { term: "VARCHAR", weight: "DOUBLE" })}) USING (term)
    )
    SELECT repository, by_file + by_term AS match
    FROM (SELECT repository, max(score) AS by_file FROM (SELECT repository, sum(score) AS score FROM scored GROUP BY repository, file) GROUP BY ALL)
    JOIN (SELECT repository, sum(score) AS by_term FROM (SELECT repository, max(score) AS score FROM scored GROUP BY repository, term) GROUP BY ALL) USING (repository)
    WHERE ${scope ? sql`repository IN (SELECT repository FROM files WHERE starts_with(path, ${scope}))` : sql`true`}`);
  // Sums in another order differ in their last digits, which must not decide between equals.
  return new Map(rows.map(({ repository, match }) => [repository, Number(match.toPrecision(9))]));
}

export async function searchAcross(query: Query, workspace: Workspace, given: Body, host: Host): Promise<Body> {
  const input = given as unknown as SearchInput;
  const matches = await matchesOf(workspace.catalogue, input);
  const matchOf = (name: string): number => matches.get(name) ?? 0;
  const names = workspace.names.sort((a, b) => matchOf(b) - matchOf(a)).slice(0, MOST_SEARCHED);
  const best = matchOf(names[0] ?? "");
  const weightOf = (name: string): number => (best > 0 ? Math.max(LEAST_WEIGHT, (matchOf(name) / best) ** 2) : 1);
  async function search(name: string): Promise<SearchAnswer> {
    const answer = (await askIn(workspace, name, query, given, host)) as unknown as SearchAnswer;
    return { ...answer, results: answer.results.map((each) => ({ ...each, score: each.score * weightOf(name) })) };
  }
  const bestOf = (some: readonly SearchAnswer[]): SearchResult[] =>
    some
      .flatMap((answer) => answer.results)
      .sort((a, b) => b.score - a.score)
      .slice(0, input.top_k);
  const answers = await Promise.all(names.filter((name) => weightOf(name) >= LEADING_WEIGHT).map(search));
  // No score is above its repository's weight, so one that cannot beat the last result need not be opened.
  const toBeat = bestOf(answers)[input.top_k - 1]?.score ?? 0;
  const others = names.slice(answers.length).filter((name) => weightOf(name) > toBeat);
  answers.push(...(await Promise.all(others.map(search))));
  const results = bestOf(answers);
  const left = matches.size - names.length;
  const narrowed =
    left > 0 &&
    `These are from the ${names.length} repositories that match best. ${left} more hold some of the words; name one as repository.`;
  const blind_spots = ofRuns(workspace.catalogue);
  return {
    results: results.map((result) => ({ ...result, score: Number((result.score / results[0]!.score).toFixed(3)) })),
    strategy: answers[0]?.strategy,
    note: narrowed || answers.find(({ results: own }) => own.length > 0 || results.length === 0)?.note,
    ...(blind_spots.length > 0 && { blind_spots }),
  };
}
