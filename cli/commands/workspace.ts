import { existsSync } from "node:fs";
import { findProject, type Project } from "../../project/root.ts";
import { defineCommand, type GlobalFlags } from "../command.ts";
import { usageError } from "../failure.ts";
import { printResult } from "../output.ts";
import { clearDisplay, hasFailed, reportBlocks, workspaceDisplay } from "../workspace-display.ts";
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

const run = defineCommand({
  command: "run",
  describe: "Index each repository that changed, and publish the workspace",
  builder: (yargs) =>
    yargs.options({
      skip: STAGE_OPTIONS.skip,
      jobs: { type: "number", requiresArg: true, describe: "Repositories to index at once. Default: 2 to 4, by cores" },
    }),
  async handler(flags) {
    const { skip } = stageChoices(flags);
    const project = workspaceOf(flags);
    const { readWorkspace } = await import("../../workspace/file.ts");
    const { DEFAULT_JOBS, newLanes, runWorkspace } = await import("../../workspace/run.ts");
    const workspace = readWorkspace(project.workspace!);
    const lanes = newLanes(jobsOf(flags, DEFAULT_JOBS));
    const choices = { skip, onEvent: workspaceDisplay(flags) };
    const report = await runWorkspace(project, workspace, lanes, choices).finally(() => {
      for (const lane of lanes) lane.stop();
      clearDisplay(flags);
    });
    await printResult(flags, report, reportBlocks(report));
    if (report.repositories.some(hasFailed)) process.exitCode = 1;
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
  builder: (yargs) => yargs.command([run, child]).demandCommand(1, "Name what to do: `brain workspace run`"),
  handler: () => undefined,
});
