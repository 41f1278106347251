/** The job: brings one repository's graph up to date. It may be done twice, or be cut off at any point. */
import type { Skippable } from "../../pipeline/choices.ts";
import { runPipeline, type RunOptions } from "../../pipeline/run.ts";
import { programDigest, takeSurvey } from "../../pipeline/survey.ts";
import { loadConfig, userConfigFile } from "../../project/config.ts";
import { readUtf8 } from "../../project/decode.ts";
import { unlessThrown } from "../../project/failures.ts";
import type { Project } from "../../project/root.ts";
import { readManifest, type Repository } from "../../schema/generation.ts";
import { contentHash } from "../../schema/ids.ts";
import { isDamage } from "../../storage/damage.ts";
import { areaOf, readHead, untilFirst } from "../../storage/remote/pointers.ts";
import { storeAt, type Store } from "../../storage/remote/store.ts";
import { remoteCommit, updateClone } from "../clone.ts";
import type { Member } from "../file.ts";
import { holdingRepository, isFolder, projectOf } from "../places.ts";
import { restoreRepository, sendRepository } from "../store/repository.ts";

export interface IndexJob {
  readonly workspace: Project;
  readonly member: Member;
  readonly store: string | undefined;
  readonly skip: readonly Skippable[];
  readonly workers: number;
  /** Builds the graph anew, whatever has changed. */
  readonly full?: boolean;
}

export interface Indexing extends Pick<Repository, "name" | "result" | "detail"> {
  /** Whether it has a new graph. */
  readonly changed: boolean;
}

/** Tells what the job is doing, or passes on a remark for the user. */
export type Tell = (news: { readonly step: string } | { readonly note: string }) => void;

/** What the steps of one job share. */
interface Task {
  readonly job: IndexJob;
  readonly project: Project;
  readonly tell: Tell;
}

async function build(
  { job, project, tell }: Task,
  commit: string | undefined,
): Promise<RunOptions & { indexing: Indexing }> {
  const { member, skip, workers, full } = job;
  if ("url" in member) await updateClone(project.root, member, commit!);
  const { config, notes } = await loadConfig(project);
  for (const note of notes) tell({ note });
  // The workspace holds on to the graphs that it has pinned.
  const options = { config: { ...config, generations: { keep: 1 } }, skip, workers, changed: !full };
  const { graph_status, published } = await runPipeline(project, {
    ...options,
    onEvent: (event) => event.type === "progress" && event.done === 0 && tell({ step: event.step }),
  });
  return { ...options, indexing: { name: member.name, result: graph_status, changed: published } };
}

async function commitOf({ job: { member }, project, tell }: Task): Promise<string | undefined> {
  if (!("url" in member)) return undefined;
  tell({ step: "fetch" });
  return remoteCommit(project.root, member);
}

const recipeOf = ({ skip }: IndexJob): string =>
  contentHash(JSON.stringify([programDigest(), skip, unlessThrown(() => readUtf8(userConfigFile()))]));

/**
 * Undefined if another machine has published the repository meanwhile. The store's head is read before the branch, so
 * no graph is ever put after that of a later commit.
 */
async function buildOnStored(task: Task, store: Store): Promise<Indexing | undefined> {
  const { job, project, tell } = task;
  const { name } = job.member;
  const head = await readHead(store, areaOf(name));
  const commit = await commitOf(task);
  const stored = job.full ? undefined : head.manifest;
  if (commit && stored?.commit === commit && head.recipe === recipeOf(job))
    return { name, result: stored.status, changed: false };

  let isSound = stored !== undefined;
  if (stored) {
    tell({ step: "download" });
    await restoreRepository(store, name, project, head).catch((error: unknown) => {
      if (!isDamage(error)) throw error;
      isSound = false;
    });
  }
  const { indexing, ...options } = await build(task, commit);
  const changed = readManifest(project.stateDir).generated_at !== stored?.generated_at;
  // Work that is left, such as a file that timed out, must bring the next job here again.
  const isSettled = commit && (await takeSurvey(project, { ...options, changed: true })).plan.mode === "unchanged";
  const recipe = isSettled ? recipeOf(job) : undefined;
  if (!changed && recipe === head.recipe) return indexing;
  tell({ step: "upload" });
  const isFirst = await sendRepository(store, name, project, isSound ? head : { ...head, uploads: {} }, recipe);
  return isFirst ? { ...indexing, changed } : undefined;
}

export async function indexRepository(job: IndexJob, tell: Tell): Promise<Indexing> {
  const { workspace, member } = job;
  const { name } = member;
  if ("path" in member && !isFolder(member.path))
    return { name, result: "missing", detail: `There is no folder ${member.path}.`, changed: false };
  const task = { job, project: projectOf(workspace, member), tell };
  const store = job.store && storeAt(job.store);
  return holdingRepository(workspace, name, async () =>
    store ? untilFirst(() => buildOnStored(task, store)) : (await build(task, await commitOf(task))).indexing,
  );
}
