/** Scores search on questions that are labelled with the files that answer them. */
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { z } from "zod";
import { Snapshot, checkOut, withGraph } from "./corpus.ts";
import { meanNdcg, scoreQuery } from "./ranking.ts";
import { runInScratch } from "./scratch.ts";

const Questions = Snapshot.extend({
  root: z.string().nullish(),
  queries: z.array(z.object({ query: z.string(), files: z.array(z.string()).min(1) })).min(1),
});

await runInScratch(async (scratch) => {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { keyword: { type: "boolean" } } });
  const [clones, ...files] = positionals;
  if (!clones || files.length === 0) throw new Error('usage: make bench-search CLONES=DIR GOLD="FILE.json..."');
  const [strategy, skipped] = values.keyword
    ? (["keyword", "embed,history"] as const)
    : (["hybrid", "history"] as const);
  const all: { ndcg: number }[] = [];
  for (const file of files) {
    const { root, queries, ...snapshot } = Questions.parse(JSON.parse(readFileSync(file, "utf8")));
    const flags = ["--skip", skipped, ...(root ? ["--include", `${root}/`] : [])];
    const ndcg = await withGraph(checkOut(snapshot, clones, scratch), flags, async (graph) =>
      meanNdcg(await Promise.all(queries.map((question) => scoreQuery(graph, strategy, question)))),
    );
    console.log(`${snapshot.repo}: ${ndcg.toFixed(3)}`);
    all.push({ ndcg });
  }
  console.log(`${strategy}: mean NDCG@10 ${meanNdcg(all).toFixed(3)}`);
});
