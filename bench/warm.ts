/** What an agent waits for when the server and the watcher are already running. */
import { parse } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { SKIPPABLE } from "../pipeline/choices.ts";
import { Refresher } from "../pipeline/refresher.ts";
import { commandScript } from "../project/installation.ts";
import { findProject } from "../project/root.ts";
import { partsOf } from "../search/terms.ts";
import { median, milliseconds } from "./measure.ts";
import { editBody, type Place, type Subject } from "./subject.ts";

const EDITS = 6;
/** After its first query, a server loads its look-up tables in the background. */
const WARM_UP_MS = 12_000;

/** Median milliseconds, by what was waited for. */
export async function measureWarm(root: string, subject: Subject): Promise<Record<string, number>> {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [commandScript, "mcp", "start", "--project", root] }),
  );
  const refresher = new Refresher({ ...findProject({ project: root }), watch: false, skip: SKIPPABLE });
  const call = async (tool: string, input: Record<string, string>): Promise<void> => {
    const answer = await client.callTool({ name: tool, arguments: input });
    if (answer.isError) throw new Error(`${tool} failed: ${JSON.stringify(answer.content)}`);
  };
  const timeEach = async (places: readonly Place[], work: (place: Place) => Promise<void>): Promise<number> => {
    const samples: number[] = [];
    for (const place of places) samples.push(await milliseconds(() => work(place)));
    return median(samples);
  };
  const { sample, typical } = subject;
  try {
    await refresher.refresh({ full: false });
    await call("locate_symbol", { name: typical.name });
    await sleep(WARM_UP_MS);
    return {
      "`locate_symbol`": await timeEach(sample, ({ name }) => call("locate_symbol", { name })),
      "`get_call_graph`": await timeEach(sample, ({ name, path }) => call("get_call_graph", { target: name, path })),
      "`keyword_search`": await timeEach(sample, ({ name, path }) =>
        call("keyword_search", { query: partsOf(`${name}_${parse(path).name}`).join(" ") }),
      ),
      "an edit, from the end of the debounce to the new answer": await timeEach(
        new Array<Place>(EDITS).fill(typical),
        async ({ name }) => {
          editBody(root, subject);
          await refresher.refresh({ full: false });
          await call("locate_symbol", { name });
        },
      ),
    };
  } finally {
    await Promise.all([refresher.close(), client.close()]);
  }
}
