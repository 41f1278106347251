/** A run of the pipeline. One that finds nothing to do ends here, without the lock, DuckDB or a parser. */
import type { Config } from "../project/config.ts";
import { prepareStateDir, requireStateDir, type Project } from "../project/root.ts";
import { makePrivate } from "../project/state-folder.ts";
import type { Manifest } from "../schema/generation.ts";
import type { FileRow } from "../schema/tables/code.ts";
import { releaseHold } from "../storage/publish.ts";
import { explainFailure, refuseIfPartial } from "./failure.ts";
import { Progress, type RunEvent, type StepReport } from "./progress.ts";
import type { Skippable } from "./choices.ts";
import { takeSurvey, type Plan } from "./survey.ts";

export interface RunOptions {
  /** With the run's `patterns` applied. */
  readonly config: Config;
  readonly patterns?: Manifest["patterns"];
  readonly workers: number;
  readonly changed?: boolean;
  readonly skip?: readonly Skippable[];
  readonly strict?: boolean;
  readonly allowEmpty?: boolean;
  /** Whether to wait for another writer. The default is to wait. */
  readonly wait?: boolean;
  /** Started by a watcher: a rollback holds it off, and a file that timed out is left alone until it changes. */
  readonly automatic?: boolean;
  readonly onEvent?: (event: RunEvent) => void;
}

export type SkippedFile = Pick<FileRow, "path" | "status" | "detail">;

export interface RunSummary {
  /** `held`: a rollback holds automatic refreshes off. */
  readonly mode: Plan["mode"] | "held";
  /** Why `--changed` made a full run. */
  readonly reason?: string;
  readonly published: boolean;
  readonly generation: number;
  readonly graph_status: Manifest["status"];
  readonly seconds: number;
  readonly stages: readonly StepReport[];
  /** Of the whole graph; empty if the run had nothing to do. */
  readonly skipped_files: readonly SkippedFile[];
}

export interface RunOutcome extends Pick<RunSummary, "mode" | "reason" | "published"> {
  readonly manifest: Manifest;
  readonly skipped?: readonly SkippedFile[];
}

export async function runPipeline(project: Project, options: RunOptions): Promise<RunSummary> {
  const started = performance.now();
  const progress = new Progress(options.onEvent);
  try {
    requireStateDir(project);
    makePrivate(project.stateDir);
    const survey = await progress.measure(
      "scan",
      () => takeSurvey(project, options),
      ({ files }) => ({ counts: { files: files.length } }),
    );
    let outcome: RunOutcome;
    if (survey.plan.mode === "unchanged") {
      outcome = { mode: "unchanged", published: false, manifest: survey.plan.previous };
    } else {
      prepareStateDir(project);
      outcome = await (await import("./write.ts")).writeGeneration({ project, options, survey, progress });
    }
    const { manifest, skipped = [], ...rest } = outcome;
    if (options.strict) refuseIfPartial(manifest, skipped);
    if (!options.automatic && !outcome.published) releaseHold(project.stateDir);
    return {
      ...rest,
      generation: manifest.generation,
      graph_status: manifest.status,
      seconds: Math.round(performance.now() - started) / 1000,
      stages: progress.reports,
      skipped_files: skipped,
    };
  } catch (error) {
    throw explainFailure(error, project.stateDir);
  } finally {
    options.onEvent?.({ type: "ended" });
  }
}
