/** `brain workspace worker`. Jobs run in child processes, so this one is always free to renew their locks. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Job } from "bullmq";
import { DEFAULT_WORKERS, SKIPPABLE } from "../../pipeline/choices.ts";
import type { Project } from "../../project/root.ts";
import { BrainError, messageOf } from "../../schema/errors.ts";
import { readWorkspace, requireMembers, type Member, type Workspace } from "../file.ts";
import { Lane } from "../job/lane.ts";
import { isRepositoryName } from "../names.ts";
import { failureOf, gatheringSeconds, secondsSince, type Report, type RunReport } from "../run.ts";
import { JOB_OPTIONS, POLL_MS, Queues, bullmq, digestOf, namedOf } from "./queues.ts";
import type { Named, RepositoryData, RunData } from "./queues.ts";

/** A job whose worker has died is taken by another within about 15 s. */
const LOCKS = {
  lockDuration: 8000,
  lockRenewTime: 2000,
  stalledInterval: 3000,
  maxStalledCount: 5,
  runRetryDelay: 1000,
};

export interface WorkerEvents {
  onNote(message: string): void;
  onIndexed(report: Report): void;
  onRun(report: RunReport): void;
}

function memberFor(members: readonly Member[], { name, source }: Named): Member {
  const member = members.find((each) => each.name === name);
  if (member && namedOf(member).source === source) return member;
  const cause = `The worker's file ${member ? "has another url or branch for" : "does not list"} ${name}`;
  throw new BrainError("CONFIG_INVALID", `${cause}; give every machine the same file.`);
}

/** Each job's id comes from the run's, so a worker that takes a run over finds the jobs that are there or done. */
async function indexAll({ repositories }: Queues, run: Job<RunData>, named: readonly Named[]): Promise<Report[]> {
  const { skip, full } = run.data;
  const idOf = ({ name }: Named): string => `job-${digestOf(`${run.id} ${name}`)}`;
  const add = (some: readonly Named[]): Promise<unknown> =>
    repositories.addBulk(
      some.map((each) => ({
        name: each.name,
        data: { ...each, skip, full },
        opts: { ...JOB_OPTIONS, jobId: idOf(each) },
      })),
    );
  const reports = new Map<string, Report>();
  await add(named);
  for (let pending = named; pending.length > 0; pending = pending.filter(({ name }) => !reports.has(name))) {
    await sleep(POLL_MS);
    for (const each of pending) {
      const state = await repositories.getJobState(idOf(each));
      if (state === "unknown") await add(pending);
      // Jobs start in their order, so those after this one have not ended.
      if (state === "waiting" || state === "unknown") break;
      const job = (state === "completed" || state === "failed") && (await repositories.getJob(idOf(each)));
      if (!job) continue;
      const report =
        state === "completed" ? job.returnvalue : { ...failureOf(each.name, job.failedReason), seconds: 0 };
      reports.set(each.name, report);
      // It is only progress, and fails if the server has lost the run.
      await run.log(JSON.stringify(report)).catch(() => undefined);
    }
  }
  return named.map(({ name }) => reports.get(name)!);
}

/** Works until the process ends, whereupon its jobs' processes end too. */
export function startWorker(project: Project, workspace: Workspace, jobs: number, events: WorkerEvents): Queues {
  const { Worker, UnrecoverableError } = bullmq();
  const { store } = workspace;
  requireMembers(project.workspace!, workspace);
  const queues = new Queues(project, workspace, events.onNote);
  const idle: Lane[] = [];

  /** The file is read for each job, so that a new repository needs no restart. */
  async function onLane<Result>(
    work: (lane: Lane, file: Workspace, members: readonly Member[]) => Promise<Result>,
  ): Promise<Result> {
    const file = readWorkspace(project.workspace!);
    const lane = idle.pop() ?? new Lane();
    try {
      return await work(lane, file, requireMembers(project.workspace!, file));
    } finally {
      idle.push(lane);
    }
  }

  async function index({ data }: Job<RepositoryData>): Promise<Report> {
    const started = performance.now();
    const skip = SKIPPABLE.filter((stage) => data.skip.includes(stage));
    const choices = { workspace: project, store, skip, full: data.full, workers: Math.ceil(DEFAULT_WORKERS / jobs) };
    const indexing = await onLane((lane, { timeoutSeconds }, members) =>
      lane.index({ ...choices, member: memberFor(members, data) }, { timeoutSeconds }, (news) => {
        if ("note" in news) events.onNote(`${data.name}: ${news.note}`);
      }),
    );
    const report = { ...indexing, seconds: secondsSince(started) };
    events.onIndexed(report);
    return report;
  }

  async function run(job: Job<RunData>): Promise<RunReport> {
    const started = performance.now();
    const named = job.data.repositories ?? (await onLane(async (_lane, _file, members) => members.map(namedOf)));
    if (!named.every(({ name }) => isRepositoryName(name))) throw new UnrecoverableError("The run is not brain's.");
    const results = await indexAll(queues, job, named);
    const gathered = await onLane((lane, file, known) => {
      // One that this machine's file lacks has no checkout here, and must not cost the others their run.
      const members = named.map(({ name }) => known.find((each) => each.name === name) ?? { name, url: "" });
      const limits = { timeoutSeconds: gatheringSeconds(file) };
      return lane.gather({ workspace: project, members, store, results, full: job.data.full }, limits);
    });
    const report = { ...gathered, seconds: secondsSince(started) };
    events.onRun(report);
    return report;
  }

  function take<Data>(queue: string, concurrency: number, work: (job: Job<Data>) => Promise<unknown>): void {
    const attempt = (job: Job<Data>): Promise<unknown> =>
      work(job).catch((error: unknown) => {
        events.onNote(`${job.name}: attempt ${job.attemptsMade + 1} failed. ${messageOf(error)}`);
        const isLasting = error instanceof BrainError && error.code === "CONFIG_INVALID";
        throw isLasting ? new UnrecoverableError(error.message) : error;
      });
    new Worker(queue, attempt, { ...queues.options, ...LOCKS, concurrency }).on("error", (error) =>
      queues.report(error),
    );
  }
  take(queues.repositories.name, jobs, index);
  take(queues.runs.name, 1, run);
  return queues;
}
