/** BM25 over the postings, for each chunk and for each file as a whole. */
import { HIT_BASE } from "../../schema/tables/search.ts";
import type { Graph } from "../core/graph.ts";
import type { Lookup } from "../core/lookup.ts";
import { sql } from "../core/sql.ts";
import { allows, type Filter } from "./filter.ts";
import { highest, type Hit } from "./hit.ts";
import type { Question } from "./question.ts";

export interface KeywordHit extends Hit {
  readonly file_score: number;
}

type Posting = [path: string, is_test: boolean, count: number, hits: number[]];

/** The postings stay JSON text until a query has the term, which takes a fraction of the memory. */
export const postingsByTerm: Lookup<{ term: string; holders: number; postings: string }> = {
  rows: sql`
    SELECT term, sum(len(hits)) AS holders, to_json(list(json_array(path, is_test, count, hits)))::VARCHAR AS postings
    FROM postings
    GROUP BY term`,
  key: "term",
  order: "term",
};

interface Term {
  readonly weight: number;
  readonly postings: readonly Posting[];
}

interface FileScores {
  whole: number;
  readonly chunks: Map<number, number>;
}

/** A file's counts saturate late and are not divided by its length: the file that dwells on a term is its home. */
const FILE_K1 = 10;
/** Of a long query, such as a bug report, only the most telling terms count. */
const MOST_TERMS = 48;

const countChunks = async (graph: Graph): Promise<number> =>
  (await graph.column<number>(sql`SELECT count(*) FROM chunks`))[0]!;

const readTestFiles = async (graph: Graph): Promise<Set<string>> =>
  new Set(await graph.column<string>(sql`SELECT path FROM files WHERE is_test`));

/** The terms that occur, the most telling first. */
async function readTerms(graph: Graph, { terms }: Question): Promise<Term[]> {
  const [chunks, found] = await Promise.all([graph.memo(countChunks), graph.lookup(postingsByTerm, terms.keys())]);
  const rarity = (holders: number): number => Math.log(1 + (chunks - holders + 0.5) / (holders + 0.5));
  return found
    .map(({ term, holders, postings }) => ({ term, weight: terms.get(term)! * rarity(holders), postings }))
    .sort((a, b) => b.weight - a.weight || (a.term < b.term ? -1 : 1))
    .slice(0, MOST_TERMS)
    .map(({ weight, postings }) => ({ weight, postings: JSON.parse(postings) as Posting[] }));
}

/** The sums are made here: DuckDB took longer to plan them than this takes to add them up. */
function scoreFiles(terms: readonly Term[], filter: Filter, testFiles: ReadonlySet<string>): Map<string, FileScores> {
  const files = new Map<string, FileScores>();
  for (const { weight, postings } of terms) {
    for (const [path, is_test, count, hits] of postings) {
      if (!allows(filter, path, is_test || testFiles.has(path))) continue;
      const file = files.get(path) ?? { whole: 0, chunks: new Map<number, number>() };
      files.set(path, file);
      file.whole += (weight * count) / (count + FILE_K1);
      for (const hit of hits) {
        const chunk = Math.floor(hit / HIT_BASE);
        file.chunks.set(chunk, (file.chunks.get(chunk) ?? 0) + (weight * (hit % HIT_BASE)) / HIT_BASE);
      }
    }
  }
  return files;
}

/** The best chunks, with room left for those of other files than the best. */
export async function keywordHits(
  graph: Graph,
  question: Question,
  filter: Filter,
  most: number,
): Promise<KeywordHit[]> {
  if (question.terms.size === 0) return [];
  const [terms, testFiles] = await Promise.all([readTerms(graph, question), graph.memo(readTestFiles)]);
  const hits: (KeywordHit & { claim: number })[] = [];
  for (const [path, { whole, chunks }] of scoreFiles(terms, filter, testFiles)) {
    [...chunks]
      .sort((a, b) => b[1] - a[1] || a[0] - b[0])
      .forEach(([chunk, score], better) => {
        hits.push({ path, chunk, score, file_score: whole, claim: (score + whole) / Math.sqrt(1 + better) });
      });
  }
  return highest(hits, (hit) => hit.claim, most);
}
