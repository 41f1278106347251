import { mkdirSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { chart } from "./chart.ts";
import { openPage } from "./page.ts";
import { report } from "./report.ts";
import { measureRepository, type RepositoryResult } from "./repository.ts";
import { runInScratch } from "./scratch.ts";
import { ALL_STAGES, STRUCTURE_ONLY, peer } from "./tools.ts";
import { measureWorkspace } from "./workspace.ts";

const USAGE =
  'make bench REPO=DIR BENCH_FLAGS="[DIR...] [--runs 3] [--all-stages] [--peer NAME=COMMAND]... [--page FILE.md] [--workspace COPIES [--keep DIR]]"';

async function main(scratch: string): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      runs: { type: "string", default: "3" },
      "all-stages": { type: "boolean" },
      peer: { type: "string", multiple: true, default: [] },
      page: { type: "string" },
      workspace: { type: "string" },
      keep: { type: "string" },
    },
  });
  const [runs, count] = [Number(values.runs), Number(values.workspace ?? 1)];
  if (positionals.length === 0 || ![runs, count].every((each) => Number.isInteger(each) && each >= 1))
    throw new Error(`usage: ${USAGE}`);
  const repositories = positionals.map((path) => realpathSync(path));
  if (values.workspace !== undefined) {
    const choices = { count, runs, scratch, allStages: Boolean(values["all-stages"]) };
    return console.log(await measureWorkspace(repositories, { ...choices, folder: resolve(values.keep ?? scratch) }));
  }
  const home = join(scratch, "home");
  mkdirSync(home);
  const tools = [
    STRUCTURE_ONLY,
    ...(values["all-stages"] ? [ALL_STAGES] : []),
    ...values.peer.map((flag) => peer(flag, home)),
  ];

  const writePage = values.page === undefined ? undefined : openPage(values.page);
  const results: RepositoryResult[] = [];
  for (const repository of repositories) results.push(await measureRepository(repository, tools, { runs, scratch }));
  console.log(report(results, runs));
  await writePage?.(report(results, runs), chart(results));
}

await runInScratch(main);
