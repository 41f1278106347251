/** Runs each stage as soon as those that it waits for have ended, and so beside all that it has nothing to do with. */
import type { StageResult } from "../schema/generation.ts";
import { tablesAmong, type Stage } from "../stages/stage.ts";
import type { Build } from "./context.ts";
import { runStage } from "./run-stage.ts";

/** Stops the workers, and reports how long the rows that they left take to be written. No stage waits for either. */
async function afterJobs({ pool, draft, progress, flow }: Build, stages: readonly Stage[]): Promise<void> {
  pool.close().catch(() => undefined);
  const tables = tablesAmong(stages.flatMap(({ outputs }) => outputs)).filter((table) => !flow.filters.has(table));
  if (tables.length > 0) await progress.measure("write", () => draft.written(tables));
}

/** Gives the results by the stages' names. The first failure stops the other stages, and is thrown once they have ended. */
export async function runStages(start: Omit<Build, "signal">): Promise<Record<string, StageResult>> {
  const stop = new AbortController();
  const build = { ...start, signal: stop.signal };
  const results = new Map(build.survey.results);
  const ends = new Map<Stage, Promise<void>>();
  const after = (stages: readonly Stage[], work: () => Promise<void>): Promise<void> =>
    Promise.all(stages.map((stage) => ends.get(stage)))
      .then(() => (stop.signal.aborted ? undefined : work()))
      .catch((error: unknown) => stop.abort(error));

  for (const [stage, sources] of build.flow.waitsFor) {
    const run = async (): Promise<void> => {
      const result = results.get(stage) ?? (await runStage(stage, build));
      if (result) results.set(stage, result);
    };
    ends.set(stage, after(sources, run));
  }
  const withJobs = build.flow.wanted.filter(({ job }) => job);
  await Promise.all([...ends.values(), after(withJobs, () => afterJobs(build, withJobs))]);
  stop.signal.throwIfAborted();
  const listed = [...ends.keys()].filter((stage) => results.has(stage));
  return Object.fromEntries(listed.map((stage) => [stage.name, results.get(stage)!]));
}
