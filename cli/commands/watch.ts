import { Refresher } from "../../pipeline/refresher.ts";
import type { RunSummary } from "../../pipeline/run.ts";
import { loadConfig, withPatterns } from "../../project/config.ts";
import { findProject, prepareStateDir } from "../../project/root.ts";
import { defineCommand } from "../command.ts";
import { note } from "../output.ts";
import { conclusion } from "../pipeline-display.ts";
import { STAGE_OPTIONS, stageChoices } from "./pipeline-flags.ts";

const PARENT_POLL_MS = 500;

/** On Unix an orphan gets a new parent. On Windows it keeps the id of the old one, which then names no process. */
function isAlive(parent: number): boolean {
  try {
    return process.ppid === parent && process.kill(parent, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

export const command = defineCommand({
  command: "watch",
  describe: "Refresh the graph whenever files, the git head or the configuration change",
  builder: (yargs) => yargs.options(STAGE_OPTIONS),
  async handler(flags) {
    const parent = process.ppid;
    const choices = stageChoices(flags);
    const project = findProject(flags);
    // What is wrong from the start ends the command. Later faults are reported, and may be mended meanwhile.
    const { config, notes } = await loadConfig(project);
    withPatterns(config, choices.patterns);
    prepareStateDir(project);
    for (const message of [...notes, `Watching ${project.root}; stop with Ctrl-C.`]) note(flags, message);

    let last: RunSummary | undefined;
    const onRun = (summary: RunSummary): void => {
      const isNews = summary.generation !== last?.generation || (summary.mode === "held" && last.mode !== "held");
      last = summary;
      if (isNews) process.stdout.write(`${flags.json ? JSON.stringify(summary) : conclusion(summary)}\n`);
    };
    const onNote = (text: string): void => note(flags, text);
    const refresher = new Refresher({ ...project, ...choices, watch: true, onRun, onNote });
    const guard = setInterval(() => {
      if (isAlive(parent)) return;
      clearInterval(guard);
      void refresher.close();
    }, PARENT_POLL_MS);
  },
});
