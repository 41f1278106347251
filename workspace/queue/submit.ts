/** Asks the fleet for a run, now or on a schedule. */
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { BrainError, messageOf } from "../../schema/errors.ts";
import type { Member } from "../file.ts";
import type { Report, RunChoices, RunReport } from "../run.ts";
import { JOB_OPTIONS, POLL_MS, namedOf, type Queues, type RunData } from "./queues.ts";

const SCHEDULE = "schedule";
const POLLS_BEFORE_NOTE = 12;

/** Waits for the run, which goes on if this process ends. */
export async function runOnQueue(
  queues: Queues,
  members: readonly Member[],
  { skip, full = false, onEvent }: RunChoices,
): Promise<RunReport> {
  const { runs } = queues;
  const jobId = `run-${randomUUID()}`;
  const data = { skip, full, repositories: members.map(namedOf) };
  const done = new Set<string>();
  for (let polls = 0, linesRead = 0; ; polls++, await sleep(POLL_MS)) {
    const state = await runs.getJobState(jobId);
    // At first, and again if the server has lost it.
    if (state === "unknown") {
      await queues.keepRunsApart();
      await runs.add("run", data, { ...JOB_OPTIONS, jobId });
      linesRead = 0;
    }
    if (state === "waiting" && polls === POLLS_BEFORE_NOTE) {
      const isBusy = (await runs.getActiveCount()) > 0;
      const message = isBusy ? "Waiting for an earlier run to end." : "Waiting for a `brain workspace worker`.";
      onEvent({ type: "note", message });
    }
    for (const line of (await runs.getJobLogs(jobId, linesRead)).logs) {
      linesRead++;
      const report = JSON.parse(line) as Report;
      if (!done.has(report.name))
        onEvent({ type: "indexed", report, done: done.add(report.name).size, total: members.length });
    }
    const ended = (state === "completed" || state === "failed") && (await runs.getJob(jobId));
    if (ended && state === "completed") return ended.returnvalue;
    if (ended) throw new BrainError("PIPELINE_FAILED", `The run failed on its worker: ${ended.failedReason}`);
  }
}

export interface Schedule {
  readonly cron: string | null;
  readonly timezone: string | null;
  /** ISO 8601. */
  readonly next_run: string | null;
}

export async function readSchedule({ runs }: Queues): Promise<Schedule> {
  const { pattern, tz, next } = (await runs.getJobScheduler(SCHEDULE)) ?? {};
  return { cron: pattern ?? null, timezone: tz ?? null, next_run: next ? new Date(next).toISOString() : null };
}

export const removeSchedule = ({ runs }: Queues): Promise<boolean> => runs.removeJobScheduler(SCHEDULE);

/** Replaces the workspace's schedule. */
export async function setSchedule({ runs }: Queues, cron: string, tz: string, data: RunData): Promise<void> {
  const wrong = (why: string): BrainError =>
    new BrainError(
      "INVALID_ARGUMENT",
      `"${cron}" in ${tz} is no schedule (${why}); write "0 2 * * *" for 02:00 each night.`,
    );
  // The parser would take a missing field for a star.
  if (!/^(@\w+|(\S+\s+){4,5}\S+)$/.test(cron.trim())) throw wrong("it needs five fields, in quotes");
  const job = await runs
    .upsertJobScheduler(SCHEDULE, { pattern: cron.trim(), tz }, { name: "run", data, opts: JOB_OPTIONS })
    .catch((error: unknown) => Promise.reject(wrong(messageOf(error))));
  if (!job) throw wrong("that time never comes");
}
