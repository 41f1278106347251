/** Publishes a generation of a workspace: one generation of each repository, and the catalogue of them all. */
import { dirname, join, parse } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { asWriter, type Writer } from "../pipeline/lock.ts";
import { programDigest } from "../pipeline/survey.ts";
import { version } from "../project/installation.ts";
import { STATE_FOLDER, prepareStateDir, type Project } from "../project/root.ts";
import { claimStateFolder } from "../project/state-folder.ts";
import { ownManifest } from "../project/trust.ts";
import { FORMAT_VERSION, checkStoredFiles, withPinned, type Manifest, type Repository } from "../schema/generation.ts";
import { WORKSPACE_TABLES } from "../schema/tables/workspace.ts";
import { collectGarbage } from "../storage/collect.ts";
import { Draft } from "../storage/draft.ts";
import { publish } from "../storage/publish.ts";
import { catalogueEdits, type Indexed } from "./catalogue.ts";
import { joinRepositories } from "./cross/join.ts";
import { pin, type Located } from "./pin.ts";

/** How a repository's run ended. Without `built`, it keeps the graph that it had. */
export interface Outcome extends Omit<Repository, "graph"> {
  readonly built?: Located;
}

export interface Published {
  readonly manifest: Manifest;
  /** False if nothing had changed. */
  readonly published: boolean;
}

const KEPT_GENERATIONS = 3;

const isSameGraph = (a: Manifest | undefined, b: Manifest): boolean =>
  a?.generation === b.generation && a.generated_at === b.generated_at;

function hasItsFiles({ stateDir }: Project, manifest: Manifest): boolean {
  try {
    checkStoredFiles(stateDir, manifest);
    return true;
  } catch {
    return false;
  }
}

async function pinAll(
  { stateDir }: Project,
  { scratchDir }: Writer,
  outcomes: readonly Outcome[],
  graphs: ReadonlyMap<string, Manifest | undefined>,
): Promise<Repository[]> {
  const repositories: Repository[] = [];
  for (const { built, ...outcome } of outcomes) {
    const earlier = graphs.get(outcome.name);
    const graph = !built || isSameGraph(earlier, built.manifest) ? earlier : await pin(stateDir, scratchDir, built);
    // As it will be read back.
    repositories.push(JSON.parse(JSON.stringify({ ...outcome, graph })) as Repository);
  }
  return repositories;
}

async function write(project: Project, writer: Writer, outcomes: readonly Outcome[]): Promise<Published> {
  const latest = ownManifest(project);
  const damaged = new Set(latest && withPinned(latest).filter((each) => !hasItsFiles(project, each)));
  const graphs = new Map(
    latest?.repositories?.map(({ name, graph }) => [name, graph && damaged.has(graph) ? undefined : graph]),
  );
  const repositories = await pinAll(project, writer, outcomes, graphs);
  const previous = latest?.program_digest === programDigest() && damaged.size === 0 ? latest : undefined;
  if (previous && isDeepStrictEqual(repositories, previous.repositories))
    return { manifest: previous, published: false };

  const indexed = repositories.filter((each): each is Indexed => each.graph !== undefined);
  const changed = indexed.filter(({ name, graph }) => !previous || !isSameGraph(graphs.get(name), graph));
  const left = [...graphs.keys()].filter((name) => !repositories.some((each) => each.name === name));
  const removed = previous ? [...changed.map(({ name }) => name), ...left] : [];
  const { instance, scratchDir, databaseDir } = writer;
  const schema = { tables: WORKSPACE_TABLES, views: [] };
  const draft = new Draft(instance, project.stateDir, scratchDir, previous, "full", databaseDir, schema);
  try {
    draft.begin(await catalogueEdits(writer, changed, removed), { inTurn: true });
    const { edits, failures } = await joinRepositories(project, writer, { indexed, changed, previous });
    draft.begin(edits, { inTurn: true });
    const isWhole = failures.size === 0 && repositories.every(({ result }) => result === "complete");
    const manifest = await publish(project.stateDir, draft, {
      ...{ format: FORMAT_VERSION, version, program_digest: programDigest(), project: parse(project.workspace!).name },
      ...{ commit: null, patterns: {}, files_digest: "", config_digest: "", retry: [], stages: {} },
      profile: "full",
      parser: indexed.some(({ graph }) => graph.parser === "wasm") ? "wasm" : "addon",
      status: isWhole ? "complete" : "partial",
      repositories: repositories.map((each) =>
        failures.has(each.name) ? { ...each, join_failure: failures.get(each.name) } : each,
      ),
    });
    return { manifest, published: true };
  } finally {
    await draft.discard();
  }
}

/** No generation is kept for a rollback if it holds a repository that has left. Needs the writer's lock. */
export async function collectWorkspace(
  project: Project,
  latest: Manifest,
  earlier: Manifest | undefined,
): Promise<void> {
  const staying = new Set(latest.repositories?.map(({ name }) => name));
  await collectGarbage(project, earlier?.repositories?.some(({ name }) => !staying.has(name)) ? 1 : KEPT_GENERATIONS);
}

/** Comes before any write below a workspace's state folder. */
export function prepareWorkspace(project: Project): void {
  claimStateFolder(join(dirname(project.workspace!), STATE_FOLDER));
  prepareStateDir(project);
}

/** `outcomes` has every repository of the workspace. One that it lacks leaves the graph. */
export async function publishWorkspace(project: Project, outcomes: readonly Outcome[]): Promise<Published> {
  prepareWorkspace(project);
  return asWriter(project.stateDir, {}, async (writer) => {
    const earlier = ownManifest(project);
    const published = await write(project, writer, outcomes);
    await collectWorkspace(project, published.manifest, earlier);
    return published;
  });
}
