/** The job: brings one repository's graph up to date. It may be done twice, or be cut off at any point. */
import type { Skippable } from "../../pipeline/choices.ts";
import { runPipeline } from "../../pipeline/run.ts";
import { loadConfig } from "../../project/config.ts";
import type { Project } from "../../project/root.ts";
import type { Repository } from "../../schema/generation.ts";
import type { Member } from "../file.ts";
import { holdingRepository, isFolder, projectOf } from "../places.ts";
import { remoteCommit, updateClone } from "./clone.ts";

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

async function build(project: Project, { member, skip, workers, full }: IndexJob, tell: Tell): Promise<Indexing> {
  const { config, notes } = await loadConfig(project);
  for (const note of notes) tell({ note });
  const { graph_status, published } = await runPipeline(project, {
    // The workspace holds on to the graphs that it has pinned.
    config: { ...config, generations: { keep: 1 } },
    ...{ skip, workers, changed: !full },
    onEvent: (event) => event.type === "progress" && event.done === 0 && tell({ step: event.step }),
  });
  return { name: member.name, result: graph_status, changed: published };
}

export async function indexRepository(job: IndexJob, tell: Tell): Promise<Indexing> {
  const { workspace, member } = job;
  const { name } = member;
  if ("path" in member && !isFolder(member.path))
    return { name, result: "missing", detail: `There is no folder ${member.path}.`, changed: false };
  const project = projectOf(workspace, member);
  return holdingRepository(workspace, name, async () => {
    if ("url" in member) {
      tell({ step: "fetch" });
      await updateClone(project.root, member, await remoteCommit(project.root, member));
    }
    return build(project, job, tell);
  });
}
