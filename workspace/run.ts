/** A run of a workspace on this machine: a job for each repository, a few at a time, and then the publication. */
import { availableParallelism } from "node:os";
import { DEFAULT_WORKERS, type Skippable } from "../pipeline/choices.ts";
import { allEnded } from "../project/failures.ts";
import type { Project } from "../project/root.ts";
import { BrainError, messageOf } from "../schema/errors.ts";
import { requireMembers, type Workspace } from "./file.ts";
import type { Gathered, Report } from "./job/gather.ts";
import type { Indexing } from "./job/index-repository.ts";
import { Lane } from "./job/lane.ts";

export type { Report };

export interface RunReport extends Gathered {
  readonly seconds: number;
}

export type WorkspaceEvent =
  | { readonly type: "step"; readonly name: string; readonly step: string }
  | { readonly type: "note"; readonly message: string }
  | { readonly type: "indexed"; readonly report: Report; readonly done: number; readonly total: number };

export interface RunChoices {
  readonly skip: readonly Skippable[];
  readonly full?: boolean;
  /** The repositories to look at. The default is all. */
  readonly only?: ReadonlySet<string> | undefined;
  readonly signal?: AbortSignal;
  readonly onEvent: (event: WorkspaceEvent) => void;
}

/** A job waits for git much of its time, so there are two even on one core. Each has its own memory. */
export const DEFAULT_JOBS = Math.min(Math.max(availableParallelism(), 2), 4);

/** Publishing reads all that has changed, so a time limit that suits one repository may not suit it. */
export const gatheringSeconds = ({ timeoutSeconds }: Workspace): number => Math.max(timeoutSeconds, 3600);

export const secondsSince = (start: number): number => Math.round(performance.now() - start) / 1000;

export const failureOf = (name: string, detail: string): Indexing => ({
  name,
  result: "failed",
  detail,
  changed: false,
});

export const newLanes = (jobs: number): Lane[] => Array.from({ length: jobs }, () => new Lane());

export async function runWorkspace(
  project: Project,
  workspace: Workspace,
  lanes: readonly Lane[],
  { skip, full, only, signal, onEvent }: RunChoices,
): Promise<RunReport> {
  const started = performance.now();
  const { store, timeoutSeconds } = workspace;
  const members = requireMembers(project.workspace!, workspace);
  const due = members.filter(({ name }) => only?.has(name) ?? true);
  const workers = Math.ceil(DEFAULT_WORKERS / (Math.min(lanes.length, due.length) || 1));
  const reports = new Map<string, Report>();
  const waiting = due.values();

  async function work(lane: Lane): Promise<void> {
    for (const member of waiting) {
      const { name } = member;
      const begun = performance.now();
      const indexing = await lane
        .index({ workspace: project, member, store, skip, workers, full }, { timeoutSeconds, signal }, (news) =>
          onEvent(
            "step" in news ? { type: "step", name, ...news } : { type: "note", message: `${name}: ${news.note}` },
          ),
        )
        .catch((error: unknown) => {
          // Neither is the repository's fault.
          if (signal?.aborted || (error instanceof BrainError && error.code === "STORE_FAILED")) throw error;
          return failureOf(name, messageOf(error));
        });
      const report = { ...indexing, seconds: secondsSince(begun) };
      onEvent({ type: "indexed", report, done: reports.set(name, report).size, total: due.length });
    }
  }

  await allEnded(lanes.map(work));
  const results = due.map(({ name }) => reports.get(name)!);
  onEvent({ type: "step", name: "workspace", step: "publish" });
  const limits = { timeoutSeconds: gatheringSeconds(workspace), signal };
  const gathered = await lanes[0]!.gather({ workspace: project, members, store, results, full }, limits);
  return { ...gathered, seconds: secondsSince(started) };
}
