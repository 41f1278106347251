/** The results as Markdown tables. Every figure is a median. */
import { availableParallelism, cpus } from "node:os";
import { markdownTable } from "../project/markdown-table.ts";
import { median, typical } from "./measure.ts";
import { TASKS, summaryOf, type RepositoryResult, type ToolResult } from "./repository.ts";

/** These run in the pool. The rest of a run, its start included, bounds the speed on a large machine. */
const POOL_STAGES = ["parse", "link"];

export const table = (header: readonly string[], rows: readonly (readonly string[])[]): string =>
  markdownTable([header, ...rows], ["---", ...header.slice(1).fill("---:")]);

export const seconds = (value: number): string => `${value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0)} s`;
export const megabytes = (value: number): string => `${Math.round(value)} MB`;
const count = (value: number): string => value.toLocaleString("en");

const stageSeconds = ({ samples }: ToolResult, stage: string): number =>
  median(samples.cold.map((sample) => summaryOf(sample).stages.find((each) => each.stage === stage)?.seconds ?? 0));

const toolTable = ({ name, subject, tools }: RepositoryResult): string =>
  table(
    [`${name}, ${count(subject.lines)} lines`, "cold", "its CPU", "its memory", "index", ...TASKS.slice(1)],
    tools.map(({ tool, samples, indexMb }) => [
      tool.name,
      seconds(typical(samples.cold, "seconds")),
      seconds(typical(samples.cold, "cpuSeconds")),
      megabytes(typical(samples.cold, "peakMb")),
      megabytes(indexMb),
      ...TASKS.slice(1).map((task) => seconds(typical(samples[task], "seconds"))),
    ]),
  );

function detailsOf({ subject, tools, warm }: RepositoryResult): Record<string, string> {
  const brain = tools[0]!;
  const cold = typical(brain.samples.cold, "seconds");
  const outside = POOL_STAGES.reduce((left, stage) => left - stageSeconds(brain, stage), cold);
  const relink = summaryOf(brain.samples["outline edit"][0]!).stages.find(({ stage }) => stage === "link");
  const floor = subject.floorSeconds / availableParallelism();
  return {
    "the floor: the parser alone, shared among the cores": seconds(floor),
    "a cold run, in floors": (cold / floor).toFixed(1),
    ...Object.fromEntries(POOL_STAGES.map((stage) => [`its ${stage} stage`, seconds(stageSeconds(brain, stage))])),
    "the rest of it, outside the pool": `${seconds(outside)}, ${Math.round((100 * outside) / cold)}%`,
    "files linked again after the outline edit": count(relink?.counts?.files ?? 0),
    ...Object.fromEntries(Object.entries(warm.times).map(([what, time]) => [`warm: ${what}`, `${time.toFixed(1)} ms`])),
    "a server's time to load": seconds(warm.loadSeconds),
    "its memory after all questions": megabytes(warm.residentMb),
    "its memory at the peak": megabytes(warm.peakMb),
  };
}

export const describeMachine = (): string =>
  `${availableParallelism()} cores of an ${cpus()[0]?.model.trim()}, with Node ${process.versions.node}`;

export function report(results: readonly RepositoryResult[], runs: number): string {
  const details = results.map(detailsOf);
  return [
    `Medians of ${runs} runs on ${describeMachine()}.`,
    ...results.map(toolTable),
    table(
      ["`brain`", ...results.map(({ name }) => name)],
      Object.keys(details[0]!).map((what) => [what, ...details.map((each) => each[what]!)]),
    ),
  ].join("\n\n");
}
