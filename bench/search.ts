/** Scores search on a repository's own commits: each is asked for at its parent, and should find the files that it changed. */
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { z } from "zod";
import { sql } from "../query/core/sql.ts";
import { commitHash, run, withGraph } from "./corpus.ts";
import { STRATEGIES, meanNdcg, scoreQuery, type Score } from "./ranking.ts";
import { runInScratch } from "./scratch.ts";

const USAGE =
  "node scripts/run.mjs bench/search.ts DIR [--commits 100] [--bodies] [--queries FILE.json] [--skip history]";
/** A commit that changes more files of code, tests aside, is no answer to one question. */
const MOST_FILES = 3;
const LEAST_WORDS = 5;

/** Queries from elsewhere, such as bug reports, each with the commit that answered it. */
const Cases = z.array(z.object({ commit: commitHash, query: z.string() }));
type Case = z.infer<typeof Cases>[number];

/** Oldest first, so that each refresh is small. */
function newestCommits(root: string, count: string, withBodies: boolean): Case[] {
  const format = `--format=%H %s${withBodies ? "%n%b" : ""}`;
  return run(root, "git", "log", "-z", "--reverse", "--min-parents=1", "--no-merges", `--max-count=${count}`, format)
    .split("\0")
    .map((entry) => ({ commit: entry.split(" ", 1)[0]!, query: entry.replace(/^\w+ /, "") }))
    .filter(({ query }) => query.split(/\s+/).length >= LEAST_WORDS);
}

/** One for each strategy; undefined if the commit is no answer. */
async function scoreCase(
  root: string,
  { commit, query }: Case,
  flags: readonly string[],
): Promise<Score[] | undefined> {
  const changed = run(root, "git", "diff", "-z", "--name-only", "--diff-filter=M", `${commit}^`, commit).split("\0");
  run(root, "git", "checkout", "--force", "--detach", `${commit}^`);
  return withGraph(root, ["--changed", ...flags], async (graph) => {
    const files = await graph.column<string>(
      sql`SELECT path FROM files WHERE kind = 'code' AND NOT is_test AND path IN (${changed})`,
    );
    if (files.length === 0 || files.length > MOST_FILES) return undefined;
    return Promise.all(STRATEGIES.map((strategy) => scoreQuery(graph, strategy, { query, files })));
  });
}

async function main(scratch: string): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      commits: { type: "string", default: "100" },
      bodies: { type: "boolean", default: false },
      queries: { type: "string" },
      skip: { type: "string" },
    },
  });
  if (positionals.length !== 1) throw new Error(`Name one repository: ${USAGE}`);
  run(scratch, "git", "clone", "--shared", "--no-checkout", resolve(positionals[0]!), ".");
  const cases = values.queries
    ? Cases.parse(JSON.parse(readFileSync(values.queries, "utf8")))
    : newestCommits(scratch, values.commits, values.bodies);
  const all: Score[][] = [];
  for (const [done, one] of cases.entries()) {
    process.stderr.write(`${done + 1}/${cases.length} ${one.commit}\n`);
    const scores = await scoreCase(scratch, one, values.skip ? ["--skip", values.skip] : []);
    if (scores) all.push(scores);
  }
  if (all.length === 0) throw new Error(`No commit changed from 1 to ${MOST_FILES} files of code; raise --commits.`);
  STRATEGIES.forEach((strategy, i) => {
    const ndcg = meanNdcg(all.map((scores) => scores[i]!));
    const inFive = all.filter((scores) => scores[i]!.isInFive).length;
    console.log(
      `${strategy}: NDCG@10 ${ndcg.toFixed(3)}; a changed file is in the first five for ${inFive} of ${all.length}`,
    );
  });
}

await runInScratch(main);
