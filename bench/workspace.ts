/** A workspace of many copies: its nights, and a server that has only the address of its store. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { commandScript } from "../project/installation.ts";
import { partsOf } from "../search/terms.ts";
import type { RunReport } from "../workspace/run.ts";
import { editCopy, functionOf, makeCopies, type Copy } from "./copies.ts";
import { SAMPLING_MS, measure, median, milliseconds, recordUsage, typical, type Usage } from "./measure.ts";
import { describeMachine, megabytes, seconds, table } from "./report.ts";
import { REST_MS, residentMb, withServer } from "./warm.ts";

const CHANGED_SHARES = [0, 0.005, 0.05, 0.2];
const QUESTIONS = 50;
/** A search looks into so many repositories. */
const SEARCHED = 4;

export interface WorkspaceChoices {
  readonly count: number;
  readonly runs: number;
  readonly allStages: boolean;
  /** Holds the copies, the store and the state. */
  readonly folder: string;
  readonly scratch: string;
}

function writeWorkspace(folder: string, name: string, content: object): string {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), JSON.stringify({ ...content, store: "store" }));
  return join(folder, name);
}

const brain = (file: string, { folder, scratch }: WorkspaceChoices, ...args: string[]): Promise<Usage> =>
  measure({
    command: [process.execPath, commandScript, "--workspace", file, "--json", ...args],
    ...{ cwd: folder, scratch, samples: true },
  });

async function measureNights(copies: readonly Copy[], choices: WorkspaceChoices): Promise<string> {
  const repositories = copies.map(({ name, root }, at) => ({ name, [at % 2 ? "url" : "path"]: root }));
  const file = writeWorkspace(choices.folder, "team.yaml", { repositories });
  const night = (): Promise<Usage> =>
    brain(file, choices, "workspace", "run", ...(choices.allStages ? [] : ["--skip", "embed,history"]));
  const rowOf = (samples: readonly Usage[]): string[] => [
    String((JSON.parse(samples[0]!.stdout) as RunReport).repositories.filter(({ changed }) => changed).length),
    ...(["seconds", "cpuSeconds"] as const).map((figure) => seconds(typical(samples, figure))),
    megabytes(typical(samples, "peakMb")),
  ];
  process.stderr.write("the first night\n");
  const rows = [["the first", ...rowOf([await night()])]];
  for (const changed of new Set(CHANGED_SHARES.map((share) => Math.ceil(share * copies.length)))) {
    const samples: Usage[] = [];
    for (let run = 1; run <= choices.runs; run++) {
      process.stderr.write(`a night with ${changed} changed, ${run}/${choices.runs}\n`);
      for (let at = 0; at < changed; at++) editCopy(copies[Math.floor((at * copies.length) / changed)]!);
      samples.push(await night());
    }
    rows.push(["a later one", ...rowOf(samples)]);
  }
  return table(["night", "repositories changed", "time", "CPU", "largest process"], rows);
}

/** No question is asked twice. Copies match alike, so a search for shared words always leads to the same few. */
function questionsOf(copies: readonly Copy[], shared: readonly string[]): [string, string, object[]][] {
  const some = copies.slice(0, QUESTIONS);
  const words = shared.map((name) => partsOf(name).join(" "));
  const elsewhere = (at: number): string =>
    Array.from({ length: SEARCHED }, (_, next) => copies[(SEARCHED * at + next) % copies.length]!.name).join(" ");
  return [
    ["locate_symbol", "a name in one repository", some.map((copy) => ({ name: functionOf(copy) }))],
    ["locate_symbol", "a name in every copy", shared.map((name) => ({ name }))],
    ["keyword_search", "in repositories that are open", words.map((query) => ({ query }))],
    ["keyword_search", "each in four that are not", words.map((text, at) => ({ query: `${elsewhere(at)} ${text}` }))],
    ["get_call_graph", "across repositories", some.map((copy) => ({ target: functionOf(copy) }))],
  ];
}

async function measureServer(copies: readonly Copy[], choices: WorkspaceChoices): Promise<string> {
  process.stderr.write("the server\n");
  const file = writeWorkspace(choices.folder, "reader.yaml", {});
  const sample = `SELECT DISTINCT name FROM symbols WHERE kind IN ('function', 'method') ORDER BY md5(name) LIMIT ${QUESTIONS}`;
  const { stdout } = await brain(file, choices, "sql", sample, "--repository", copies[0]!.name);
  const shared = (JSON.parse(stdout) as { rows: { name: string }[] }).rows.map(({ name }) => name);
  const usage = recordUsage(choices.scratch, true);
  const cpuMs = (): Promise<number> => sleep(2 * SAMPLING_MS).then(() => 1000 * usage.read().cpuSeconds);
  const rows: string[][] = [];
  const resident = await withServer(["--workspace", file], usage.env, async (call, pid) => {
    await call("list_repositories", {});
    await sleep(2 * REST_MS);
    for (const [tool, about, inputs] of questionsOf(copies, shared)) {
      const [before, times] = [await cpuMs(), new Array<number>()];
      for (const input of inputs) times.push(await milliseconds(() => call(tool, input)));
      const figures = [median(times), Math.max(...times), ((await cpuMs()) - before) / inputs.length];
      rows.push([`\`${tool}\`, ${about}`, ...figures.map((figure) => `${figure.toFixed(0)} ms`)]);
    }
    await sleep(REST_MS);
    return residentMb(pid);
  });
  const memory = `The server took ${megabytes(usage.read().peakMb)} at its peak, and ${megabytes(resident)} at rest.`;
  return `${table(["a warm server", "median", "slowest", "mean CPU"], rows)}\n\n${memory}`;
}

export async function measureWorkspace(originals: readonly string[], choices: WorkspaceChoices): Promise<string> {
  const copies = makeCopies(originals, choices.count, join(choices.folder, "copies"));
  return [
    `${choices.count} repositories, on ${describeMachine()}.`,
    await measureNights(copies, choices),
    await measureServer(copies, choices),
  ].join("\n\n");
}
