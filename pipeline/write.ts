/** The part of a run that needs the lock: a refresh if one is possible, and else a full build. */
import { claimCache } from "../project/cache-folder.ts";
import { ownManifest } from "../project/trust.ts";
import { BrainError } from "../schema/errors.ts";
import { isHeld } from "../project/hold.ts";
import { linkJob } from "../stages/link/stage.ts";
import { loadFactIndex } from "../storage/facts/fact-store.ts";
import { parseJob } from "../stages/parse/stage.ts";
import { collectGarbage } from "../storage/collect.ts";
import { releaseHold } from "../storage/publish.ts";
import { Pool } from "../workers/pool.ts";
import { buildGeneration, type Run } from "./build.ts";
import { isDiskFailure } from "./failure.ts";
import { asWriter, type Writer } from "./lock.ts";
import type { RunOutcome } from "./run.ts";
import { isOutdated, takeSurvey } from "./survey.ts";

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
  const facts = loadFactIndex(run.project.stateDir, previous);
  if (!facts) return inFull("the cache does not hold the facts of the published generation");
  try {
    const built = await buildGeneration(run, writer, { previous, facts, hashes });
    return { ...built, mode: built.published ? "changed" : "unchanged" };
  } catch (error) {
    if (error instanceof BrainError || isDiskFailure(error)) throw error;
    if (process.env.BRAIN_DEBUG) console.error(error);
    // A full run needs neither the cache nor the old segments. If the fault lies elsewhere, it will meet it again.
    return inFull("the cache or the published generation is damaged");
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
    // A small refresh does both jobs on this thread. Their code loads while DuckDB starts; they report any failure.
    else void Promise.allSettled([parseJob.load(), linkJob.load()]);
    // A thread that calls DuckDB works too, and spins while one of DuckDB's own has taken its task.
    const threads = Math.max(1, options.workers - 1);
    return await asWriter(stateDir, { wait: options.wait, threads, onWait }, write);
  } finally {
    await pool.close();
  }
}
