import { existsSync } from "node:fs";
import { findProject, type Project } from "../../project/root.ts";
import { readWorkspace, requireMembers, type Workspace } from "../../workspace/file.ts";
import type { Queues } from "../../workspace/queue/queues.ts";
import { DEFAULT_JOBS, newLanes, runWorkspace, type RunChoices, type RunReport } from "../../workspace/run.ts";
import { defineCommand, type GlobalFlags } from "../command.ts";
import { reportFailure, usageError } from "../failure.ts";
import { note, printResult } from "../output.ts";
import {
  clearDisplay,
  conclusionOf,
  describeReport,
  hasFailed,
  reportBlocks,
  workspaceDisplay,
} from "../workspace-display.ts";
import { STAGE_OPTIONS, stageChoices } from "./pipeline-flags.ts";

const DEFAULT_FILE = "brain-workspace.yaml";
const MOST_JOBS = 64;

function workspaceOf(flags: GlobalFlags): Project {
  if (flags.workspace === undefined && !existsSync(DEFAULT_FILE))
    throw usageError(`This folder has no ${DEFAULT_FILE}: write one, or pass --workspace FILE`, "workspace");
  return findProject({ ...flags, workspace: flags.workspace ?? DEFAULT_FILE });
}

function jobsOf({ jobs }: { jobs?: number | undefined }, standard: number): number {
  if (jobs === undefined || (Number.isInteger(jobs) && jobs >= 1 && jobs <= MOST_JOBS)) return jobs ?? standard;
  throw usageError(`--jobs takes a whole number from 1 to ${MOST_JOBS}`, "workspace");
}

const JOBS = { type: "number", requiresArg: true } as const;

/** The connections would keep the process alive, and closing them waits for a server that may be away. */
async function exitAfter(flags: GlobalFlags, work: () => Promise<void>): Promise<void> {
  await work().catch((error: unknown) => reportFailure(error, Boolean(flags.json)));
  process.stdout.write("", () => process.exit());
}

async function connect(project: Project, workspace: Workspace, flags: GlobalFlags): Promise<Queues> {
  let isConnected = false;
  const { Queues } = await import("../../workspace/queue/queues.ts");
  const queues = new Queues(project, workspace, (message) => isConnected && note(flags, message));
  await queues.connect();
  isConnected = true;
  return queues;
}

async function runHere(project: Project, workspace: Workspace, jobs: number, choices: RunChoices): Promise<RunReport> {
  const lanes = newLanes(jobs);
  return runWorkspace(project, workspace, lanes, choices).finally(() => lanes.forEach((lane) => lane.stop()));
}

const run = defineCommand({
  command: "run",
  describe: "Index each repository that changed, and publish the workspace",
  builder: (yargs) =>
    yargs.options({
      skip: STAGE_OPTIONS.skip,
      full: { type: "boolean", describe: "Build every repository anew, and send all of it to the store" },
      jobs: { ...JOBS, describe: "Repositories to index at once, where there is no queue. Default: 2 to 4, by cores" },
    }),
  handler: (flags) =>
    exitAfter(flags, async () => {
      const choices = { skip: stageChoices(flags).skip, full: flags.full, onEvent: workspaceDisplay(flags) };
      const jobs = jobsOf(flags, DEFAULT_JOBS);
      const project = workspaceOf(flags);
      const workspace = readWorkspace(project.workspace!);
      const members = requireMembers(project.workspace!, workspace);
      const { runOnQueue } = await import("../../workspace/queue/submit.ts");
      const running = workspace.queue
        ? runOnQueue(await connect(project, workspace, flags), members, choices)
        : runHere(project, workspace, jobs, choices);
      const report = await running.finally(() => clearDisplay(flags));
      await printResult(flags, report, reportBlocks(report));
      if (report.repositories.some(hasFailed)) process.exitCode = 1;
    }),
});

const worker = defineCommand({
  command: "worker",
  describe: "Take jobs from the workspace's queue, until it is stopped",
  builder: (yargs) => yargs.options({ jobs: { ...JOBS, describe: "Repositories to index at once. Default: 1" } }),
  async handler(flags) {
    const jobs = jobsOf(flags, 1);
    const project = workspaceOf(flags);
    const { startWorker } = await import("../../workspace/queue/worker.ts");
    const { address } = startWorker(project, readWorkspace(project.workspace!), jobs, {
      onNote: (message) => note(flags, message),
      onIndexed: (report) => note(flags, describeReport(report)),
      onRun: (report) => note(flags, conclusionOf(report)),
    });
    // Its jobs end with it, and go to other workers.
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit());
    note(flags, `Taking jobs from ${address}.`);
  },
});

const schedule = defineCommand({
  command: "schedule [cron]",
  describe: "Set when the workers run the workspace, or show it",
  builder: (yargs) =>
    yargs
      .positional("cron", { type: "string", describe: 'Five fields, in quotes: "0 2 * * *" is 02:00 each night' })
      .options({
        skip: STAGE_OPTIONS.skip,
        timezone: { type: "string", requiresArg: true, describe: "Such as Europe/Paris. Default: this machine's" },
        remove: { type: "boolean", conflicts: "cron", describe: "Remove the schedule" },
      }),
  handler: (flags) =>
    exitAfter(flags, async () => {
      const { cron, timezone = Intl.DateTimeFormat().resolvedOptions().timeZone } = flags;
      const { skip } = stageChoices(flags);
      const project = workspaceOf(flags);
      const queues = await connect(project, readWorkspace(project.workspace!), flags);
      const { readSchedule, removeSchedule, setSchedule } = await import("../../workspace/queue/submit.ts");
      if (flags.remove) await removeSchedule(queues);
      else if (cron !== undefined) await setSchedule(queues, cron, timezone, { skip, full: false });
      const set = await readSchedule(queues);
      const text = `The workers run it at "${set.cron}" in ${set.timezone}; next at ${set.next_run}.`;
      await printResult(flags, set, [set.cron ? text : "There is no schedule."]);
    }),
});

const status = defineCommand({
  command: "status",
  describe: "Show each repository's commit, age, last result and dependencies on the others",
  async handler(flags) {
    const [{ followOnce }, { commandOf }, { repositories }] = await Promise.all([
      import("../follow-store.ts"),
      import("../query-command.ts"),
      import("../../query/workspace/repositories.ts"),
    ]);
    const named = { ...flags, workspace: workspaceOf(flags).workspace };
    await followOnce(named);
    await commandOf(repositories).handler(named);
  },
});

const child = defineCommand({
  command: "child",
  describe: false,
  handler: async () => (await import("../../workspace/job/child.ts")).serveJobs(),
});

export const command = defineCommand({
  command: "workspace",
  describe: "Index many repositories as one graph: `brain workspace run`",
  builder: (yargs) =>
    yargs.command([run, status, worker, schedule, child]).demandCommand(1, "Name what to do: `brain workspace run`"),
  handler: () => undefined,
});
