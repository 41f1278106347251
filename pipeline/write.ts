/** The part of a run that needs the lock: a refresh if one is possible, and else a full build. */
import { claimCache } from "../project/cache-folder.ts";
import { ownManifest } from "../project/trust.ts";
import { BrainError, messageOf } from "../schema/errors.ts";
import { isHeld } from "../project/hold.ts";
import type { Manifest } from "../schema/generation.ts";
import { isDamage } from "../storage/damage.ts";
import { loadFactIndex } from "../storage/facts/fact-store.ts";
import { parseJob } from "../stages/parse/job.ts";
import { collectGarbage } from "../storage/collect.ts";
import { releaseHold } from "../storage/publish.ts";
import { Pool } from "../workers/pool.ts";
import { buildGeneration } from "./build.ts";
import type { Run } from "./context.ts";
import { isDiskFailure, isFromSystem } from "./failure.ts";
import { checksumProblems } from "./generations/verify.ts";
import { asWriter, type Writer } from "./lock.ts";
import type { RunOutcome } from "./run.ts";
import { isOutdated, takeSurvey } from "./survey.ts";

/** DuckDB reads a segment unchecked, and may say anything of a damaged one. So after a failure, all are checked. */
const isDueToDamage = async (error: unknown, stateDir: string, previous: Manifest): Promise<boolean> =>
  isDamage(error) || (await checksumProblems(stateDir, previous)).length > 0;

async function refreshOrBuild(run: Run, writer: Writer): Promise<RunOutcome> {
  const { plan } = run.survey;
  const inFull = async (reason: string | undefined): Promise<RunOutcome> => ({
    mode: "full",
    reason,
    ...(await buildGeneration(run, writer)),
  });
  // The cache is no concern of the user's, so only the survey's reasons are announced.
  if (plan.mode === "full" && plan.reason) run.progress.note(`Making a full run, since ${plan.reason}.`);
  if (plan.mode === "full") return inFull(plan.reason);
  const { previous, hashes } = plan;
  if (plan.mode === "unchanged") return { mode: "unchanged", published: false, manifest: previous };
  const index = loadFactIndex(run.project.stateDir, previous);
  if (!index) return inFull("the cache does not hold the facts of the published generation");
  try {
    const built = await buildGeneration(run, writer, { previous, index, hashes });
    return { ...built, mode: built.published ? "changed" : "unchanged" };
  } catch (error) {
    if (error instanceof BrainError || isDiskFailure(error)) throw error;
    if (process.env.BRAIN_DEBUG) console.error(error);
    if (await isDueToDamage(error, run.project.stateDir, previous))
      return inFull("the cache or the published generation is damaged");
    if (isFromSystem(error)) throw error;
    throw new BrainError(
      "PIPELINE_FAILED",
      `The refresh met a fault in brain (${messageOf(error)}); run \`brain pipeline run\` without --changed, and report it.`,
    );
  }
}

export async function writeGeneration(start: Omit<Run, "pool">): Promise<RunOutcome> {
  const { project, options, progress } = start;
  const { stateDir } = project;
  const pool = new Pool({ workers: options.workers });
  let hasWaited = false;
  const onWait = (): void => {
    hasWaited = true;
    progress.note(`Waiting for another process that is writing to ${stateDir}.`);
  };
  const write = async (writer: Writer): Promise<RunOutcome> => {
    const held = options.automatic && isHeld(stateDir) && ownManifest(project);
    if (held) return { mode: "held", published: false, manifest: held };
    claimCache(project);
    const survey = hasWaited || isOutdated(start.survey, stateDir) ? await takeSurvey(project, options) : start.survey;
    try {
      const outcome = await refreshOrBuild({ ...start, survey, pool }, writer);
      releaseHold(stateDir);
      return outcome;
    } finally {
      await pool.close();
      try {
        await collectGarbage(project, options.config.generations.keep);
      } catch {
        // What is left is collected by the next run, and must not hide how this one ended.
      }
    }
  };
  try {
    if (start.survey.plan.mode === "full") await pool.prepare(parseJob, start.survey.files);
    // A small refresh does its jobs on this thread. Their code loads while DuckDB starts; they report any failure.
    else void Promise.allSettled(start.survey.wanted.map(({ job }) => job?.load()));
    // A thread that calls DuckDB works too, and spins while one of DuckDB's own has taken its task.
    const threads = Math.max(1, options.workers - 1);
    return await asWriter(stateDir, { wait: options.wait, threads, onWait }, write);
  } finally {
    await pool.close();
  }
}
