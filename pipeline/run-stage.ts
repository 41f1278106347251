/** Runs one stage and passes on what it wrote; or keeps its earlier rows, if it is skipped. */
import { BrainError, messageOf } from "../schema/errors.ts";
import { hasStage, type StageResult } from "../schema/generation.ts";
import type { Table } from "../schema/table.ts";
import { tablesAmong, type Stage } from "../stages/stage.ts";
import { withContext, type Build, type Start } from "./context.ts";
import { isDiskFailure } from "./failure.ts";

const MOST_PENDING = 1000;

const isOwnedByFiles = ({ owner }: Table): boolean => owner === "path";

async function execute(stage: Stage, build: Build, start: Start): Promise<StageResult> {
  const { draft, flow } = build;
  const { result, edits } = await withContext(stage, build, start);
  for (const [table, edit] of edits) {
    if ((flow.filters.get(table) ?? stage) === stage) continue;
    build.heldBack.set(table, edit);
    edits.delete(table);
  }
  // In a full run, DuckDB and the workers of the next stage would else be at their largest together.
  const isBeforeJob = flow.wanted.some((next) => next.job && flow.waitsFor.get(next)!.includes(stage));
  draft.begin(edits, { inTurn: isBeforeJob && !build.previous });
  // Rows are written while the next stages run, unless a failure to write them is to count as this stage's own.
  if (stage.isOptional) await draft.written([...edits.keys()]);
  return result;
}

/** Undefined for a stage that has no part in this graph. */
export async function runStage(stage: Stage, build: Build): Promise<StageResult | undefined> {
  const { draft, progress, previous: generation } = build;
  const [inputs, outputs] = [tablesAmong(stage.inputs(build.options.config)), tablesAmong(stage.outputs)];
  const remove = (tables: readonly Table[], removed: readonly string[] | "all"): void =>
    draft.begin(new Map(tables.map((table) => [table, { removed, added: [] }])));

  const changed = [...build.changed, ...inputs.filter(isOwnedByFiles).flatMap((table) => draft.removedFrom(table))];
  const previous = generation && hasStage(generation, stage.name) ? generation.stages[stage.name] : undefined;
  const pending = previous?.status === "carried" ? previous.pending : previous && [];
  const start = { previous, changed: pending && [...new Set([...pending, ...changed])] };

  const isWanted = build.flow.wanted.includes(stage);
  if (!previous || (!isWanted && !stage.isOptional)) remove(outputs, "all");
  if (!isWanted) {
    if (!stage.isOptional) return undefined;
    if (!previous) return { status: "skipped", detail: generation?.stages[stage.name]?.detail };
    remove(outputs.filter(isOwnedByFiles), changed);
    await draft.written(outputs);
    const kept = stage.whenCarried ? await execute({ ...stage, ...stage.whenCarried }, build, start) : previous;
    const isListed = start.changed && start.changed.length <= MOST_PENDING;
    return { ...kept, status: "carried", counts: undefined, pending: isListed ? start.changed : undefined };
  }

  const attempt = async (): Promise<StageResult> => {
    try {
      return await execute(stage, build, start);
    } catch (error) {
      if (!stage.isOptional || error instanceof BrainError || isDiskFailure(error) || build.signal.aborted) throw error;
      remove(outputs, "all");
      return { status: "failed", detail: messageOf(error) };
    }
  };
  await draft.written([...inputs, ...outputs]);
  return progress.measure(stage.name, attempt, (result) => result);
}
