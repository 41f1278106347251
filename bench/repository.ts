/** Measures the tools on one repository. They take turns at each task, so that a busy moment hits them alike. */
import { spawnSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import type { RunSummary } from "../pipeline/run.ts";
import { folderMb, measure, type Usage } from "./measure.ts";
import { editBody, editOutline, studySubject, type Subject } from "./subject.ts";
import { ALL_STAGES, type Tool } from "./tools.ts";
import { measureWarm, type Warm } from "./warm.ts";

export const TASKS = ["cold", "no change", "body edit", "outline edit", "query"] as const;
export type Task = (typeof TASKS)[number];

export interface ToolResult {
  readonly tool: Tool;
  readonly samples: Record<Task, Usage[]>;
  indexMb: number;
}

export interface RepositoryResult {
  readonly name: string;
  readonly subject: Subject;
  readonly tools: readonly ToolResult[];
  readonly warm: Warm;
}

export const summaryOf = ({ stdout }: Usage): RunSummary => JSON.parse(stdout) as RunSummary;

/** The first tool is `brain`, whose graph says what to edit. The repository itself is only read. */
export async function measureRepository(
  repository: string,
  tools: readonly Tool[],
  { runs, scratch }: { runs: number; scratch: string },
): Promise<RepositoryResult> {
  const name = basename(repository);
  const results = tools.map((tool, position) => {
    const root = join(scratch, String(position), name);
    const isIndex = (path: string): boolean => tools.some(({ stateFolder }) => path === join(repository, stateFolder));
    cpSync(repository, root, { recursive: true, verbatimSymlinks: true, filter: (path) => !isIndex(path) });
    // The copies have new times. Until its index has those, git reads every file to learn whether it was edited.
    spawnSync("git", ["-C", root, "update-index", "-q", "--refresh"]);
    const samples = Object.fromEntries(TASKS.map((task) => [task, [] as Usage[]])) as ToolResult["samples"];
    return { tool, root, samples, indexMb: 0 };
  });

  async function takeTurns(
    task: Task,
    argsOf: (tool: Tool) => readonly string[],
    edit?: (root: string, subject: Subject) => void,
  ): Promise<void> {
    for (let run = 1; run <= runs; run++) {
      for (const { tool, root, samples } of results) {
        process.stderr.write(`${name}, ${task} ${run}/${runs}: ${tool.name}\n`);
        if (task === "cold") rmSync(join(root, tool.stateFolder), { recursive: true, force: true });
        edit?.(root, subject);
        samples[task].push(
          await measure({ command: [...tool.program, ...argsOf(tool)], cwd: root, scratch, env: tool.env }),
        );
      }
    }
  }

  await takeTurns("cold", (tool) => tool.index);
  for (const result of results) result.indexMb = folderMb(join(result.root, result.tool.stateFolder));
  const { root } = results[0]!;
  const subject = await studySubject(root);
  await takeTurns("query", (tool) => tool.callers(subject.typical.name, subject.typical.path));
  await takeTurns("no change", (tool) => tool.refresh);
  await takeTurns("body edit", (tool) => tool.refresh, editBody);
  await takeTurns("outline edit", (tool) => tool.refresh, editOutline);
  const allStages = results.find(({ tool }) => tool === ALL_STAGES)?.root;
  const warm = await measureWarm({ structure: root, allStages }, subject, scratch);
  for (const result of results) rmSync(result.root, { recursive: true });
  return { name, subject, tools: results, warm };
}
