/** The last job of a run: publishes the workspace from the latest graph of each repository. */
import type { Project } from "../../project/root.ts";
import { ownManifest } from "../../project/trust.ts";
import { checkStoredFiles, type Manifest, type Repository } from "../../schema/generation.ts";
import { storeAt } from "../../storage/remote/store.ts";
import type { Member } from "../file.ts";
import { holdingWorkspace, projectOf, removeOthers, rootOf } from "../places.ts";
import { publishWorkspace, type Outcome } from "../publish.ts";
import { publishToStore, type Latest } from "../store/publish.ts";
import type { Indexing } from "./index-repository.ts";

type Result = Pick<Repository, "name" | "result" | "detail">;

export interface Report extends Indexing {
  readonly seconds: number;
}

export interface GatherJob {
  readonly workspace: Project;
  readonly members: readonly Member[];
  readonly store: string | undefined;
  /** Of the repositories that this run has looked at. The others stay as they are. */
  readonly results: readonly Report[];
  readonly full?: boolean | undefined;
}

export interface Gathered {
  readonly published: boolean;
  readonly generation: number;
  readonly graph_status: Manifest["status"];
  /** The results, of which one has failed after all if its graph could not be had. */
  readonly repositories: readonly Report[];
}

function outcomesOf({ workspace, members, results }: GatherJob, latestOf: (member: Member) => Latest): Outcome[] {
  const earlier = new Map(ownManifest(workspace)?.repositories?.map((each) => [each.name, each]));
  const known = new Map<string, Result>([...earlier, ...results.map((each) => [each.name, each] as const)]);
  return members.map((member): Outcome => {
    const { name } = member;
    const latest = latestOf(member);
    const built = typeof latest === "string" ? undefined : latest;
    const root = rootOf(workspace, member, (built?.manifest ?? earlier.get(name)?.graph)?.commit);
    const { result, detail } = known.get(name) ?? { result: "missing", detail: "It has not been indexed yet." };
    if (result === "failed" || result === "missing") return { name, root, result, detail, built };
    return built
      ? { name, root, result: built.manifest.status, built }
      : { name, root, result: "failed", detail: String(latest) };
  });
}

function latestHere(workspace: Project, member: Member): Latest {
  const project = projectOf(workspace, member);
  const manifest = ownManifest(project);
  if (!manifest) return "Its graph is not on this machine; workers on other machines need a store.";
  try {
    checkStoredFiles(project.stateDir, manifest);
    return { stateDir: project.stateDir, manifest };
  } catch {
    return "Its graph is damaged; the next run builds it anew.";
  }
}

export async function gather(job: GatherJob): Promise<Gathered> {
  const { workspace, members, store, full = false } = job;
  const { manifest, published } = await holdingWorkspace(workspace, () =>
    store
      ? publishToStore({ workspace, members, store: storeAt(store) }, (latest) => outcomesOf(job, latest), full)
      : publishWorkspace(
          workspace,
          outcomesOf(job, (member) => latestHere(workspace, member)),
        ),
  );
  await removeOthers(workspace, members);
  const outcomes = new Map(manifest.repositories!.map(({ name, result, detail }) => [name, { result, detail }]));
  const repositories = job.results.map((each) => ({ ...each, ...outcomes.get(each.name) }));
  return { published, generation: manifest.generation, graph_status: manifest.status, repositories };
}
