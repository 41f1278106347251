/** What an agent waits for when the server and the watcher are already running, and the memory that the server takes. */
import { parse } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { execa } from "execa";
import { FollowedGraph } from "../query/serving/followed-graph.ts";
import { SKIPPABLE } from "../pipeline/choices.ts";
import { Refresher } from "../pipeline/refresher.ts";
import { commandScript } from "../project/installation.ts";
import { findProject } from "../project/root.ts";
import { partsOf } from "../search/terms.ts";
import { median, milliseconds, recordUsage } from "./measure.ts";
import { editBody, type Place, type Subject } from "./subject.ts";

const EDITS = 6;
/** The costly questions are asked of fewer functions. */
const FEW = 20;
/** Long enough for a server to give back what it does not need. */
export const REST_MS = 3000;

export interface Warm {
  /** Median milliseconds, by what was waited for. */
  readonly times: Record<string, number>;
  readonly loadSeconds: number;
  readonly residentMb: number;
  readonly peakMb: number;
}

type Call = (tool: string, input: object) => Promise<void>;

export const residentMb = async (pid: number): Promise<number> =>
  Number((await execa("ps", ["-o", "rss=", "-p", String(pid)])).stdout) / 1024;

export async function withServer<Result>(
  flags: readonly string[],
  env: Record<string, string>,
  work: (call: Call, pid: number) => Promise<Result>,
): Promise<Result> {
  const client = new Client({ name: "bench", version: "1" });
  const args = [commandScript, "mcp", "start", ...flags];
  const transport = new StdioClientTransport({ command: process.execPath, args, env });
  await client.connect(transport);
  const call: Call = async (tool, input) => {
    const answer = await client.callTool({ name: tool, arguments: { ...input } });
    if (answer.isError) throw new Error(`${tool} failed: ${JSON.stringify(answer.content)}`);
  };
  return work(call, transport.pid!).finally(() => client.close());
}

async function timeEach(places: readonly Place[], work: (place: Place) => Promise<void>): Promise<number> {
  const samples: number[] = [];
  for (const place of places) samples.push(await milliseconds(() => work(place)));
  return median(samples);
}

/** A server does not say when it has loaded its tables, so the same loading is timed here. */
async function timeLoad(root: string): Promise<number> {
  const graph = new FollowedGraph(findProject({ project: root }));
  return milliseconds(() => graph.preload()).finally(() => graph.close());
}

async function timeQuestions(call: Call, { sample }: Subject, hasVectors: boolean): Promise<Warm["times"]> {
  const few = sample.slice(0, FEW);
  const about = (tool: string, places: readonly Place[], field = "target"): Promise<number> =>
    timeEach(places, ({ name, path }) => call(tool, { [field]: name, path }));
  const search = (strategy: string): Promise<number> =>
    timeEach(sample, ({ name, path }) =>
      call("keyword_search", { query: partsOf(`${name}_${parse(path).name}`).join(" "), strategy }),
    );
  return {
    "`locate_symbol`": await timeEach(sample, ({ name }) => call("locate_symbol", { name })),
    "`get_call_graph`": await about("get_call_graph", sample),
    "`keyword_search`, by keyword": await search("keyword"),
    ...(hasVectors && { "`keyword_search`, hybrid": await search("hybrid") }),
    "`get_content`": await timeEach(sample, ({ path }) => call("get_content", { target: path })),
    "`find_references`": await about("find_references", few, "name"),
    "`impact_analysis`": await about("impact_analysis", few),
    "`get_related_tests`": await about("get_related_tests", few),
  };
}

async function timeEdit(root: string, subject: Subject, loadMs: number): Promise<number> {
  const refresher = new Refresher({ ...findProject({ project: root }), watch: false, skip: SKIPPABLE });
  return withServer(["--project", root], {}, async (call) => {
    await refresher.refresh({ full: false });
    await sleep(loadMs + REST_MS);
    return timeEach(new Array<Place>(EDITS).fill(subject.typical), async ({ name }) => {
      editBody(root, subject);
      await refresher.refresh({ full: false });
      await call("locate_symbol", { name });
    });
  }).finally(() => refresher.close());
}

/** The questions go to the graph of all stages, if there is one; the edits to that of the structure alone. */
export async function measureWarm(
  { structure, allStages }: { structure: string; allStages: string | undefined },
  subject: Subject,
  scratch: string,
): Promise<Warm> {
  const root = allStages ?? structure;
  const loadMs = await timeLoad(root);
  const usage = recordUsage(scratch);
  const { times, atRest } = await withServer(["--project", root], usage.env, async (call, pid) => {
    await sleep(2 * loadMs + REST_MS);
    const times = await timeQuestions(call, subject, allStages !== undefined);
    await sleep(REST_MS);
    return { times, atRest: await residentMb(pid) };
  });
  const { peakMb } = usage.read();
  const edit = await timeEdit(structure, subject, loadMs);
  return {
    times: { ...times, "an edit, from the end of the debounce to the new answer": edit },
    loadSeconds: loadMs / 1000,
    residentMb: atRest,
    peakMb,
  };
}
