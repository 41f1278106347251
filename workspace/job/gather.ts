/** The last job of a run: publishes the workspace from the latest graph of each repository. */
import type { Project } from "../../project/root.ts";
import { ownManifest } from "../../project/trust.ts";
import type { Manifest, Repository } from "../../schema/generation.ts";
import type { Member } from "../file.ts";
import { holdingWorkspace, isFolder, projectOf, removeOthers } from "../places.ts";
import { publishWorkspace, type Outcome } from "../publish.ts";

type Result = Pick<Repository, "name" | "result" | "detail">;

export interface GatherJob {
  readonly workspace: Project;
  readonly members: readonly Member[];
  readonly store: string | undefined;
  /** Of the repositories that this run has looked at. The others stay as they are. */
  readonly results: readonly Result[];
}

export interface Gathered {
  readonly published: boolean;
  readonly generation: number;
  readonly graph_status: Manifest["status"];
}

function outcomesOf({ workspace, members, results }: GatherJob): Outcome[] {
  const known = new Map([...(ownManifest(workspace)?.repositories ?? []), ...results].map((each) => [each.name, each]));
  return members.map((member) => {
    const { name } = member;
    const project = projectOf(workspace, member);
    const root = isFolder(project.root) ? project.root : null;
    const { result, detail } = known.get(name) ?? { result: "missing", detail: "It has not been indexed yet." };
    if (result === "failed" || result === "missing") return { name, root, result, detail };
    const manifest = ownManifest(project);
    if (!manifest) return { name, root, result: "failed", detail: "Its graph is not on this machine; set a store." };
    return { name, root, result: manifest.status, built: { stateDir: project.stateDir, manifest } };
  });
}

export async function gather(job: GatherJob): Promise<Gathered> {
  const { workspace, members } = job;
  const { manifest, published } = await holdingWorkspace(workspace, () => publishWorkspace(workspace, outcomesOf(job)));
  await removeOthers(workspace, members);
  return { published, generation: manifest.generation, graph_status: manifest.status };
}
