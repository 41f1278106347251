/** The link stage: chooses the files that a change can affect, and has them linked. */
import type { Table } from "../../schema/table.ts";
import { fileModules, imports, refs, relations } from "../../schema/tables/code.ts";
import type { BatchResult, Job, RunJob } from "../job.ts";
import { apiLinks } from "../../schema/tables/api-links.ts";
import { buildCatalog, type Catalog } from "../../storage/facts/catalog.ts";
import { findFile, kindOf, setSlice, sliceOf, type FactIndex } from "../../storage/facts/fact-index.ts";
import { PackReader, type Slice } from "../../storage/facts/packs.ts";

export const LINK_TABLES: readonly Table[] = [fileModules, imports, refs, relations, apiLinks];

export interface LinkShared {
  readonly catalog: Catalog;
  readonly factsFolder: string;
  readonly withPublicApi: boolean;
}

export interface LinkItem {
  readonly path: string;
  readonly factBytes: number;
}

export interface LinkOutcome {
  readonly path: string;
  readonly refs: number;
  readonly reads?: Slice;
  readonly failure?: string;
}

export const linkJob: Job<LinkShared, LinkItem, LinkOutcome> = {
  name: "link",
  load: async () => (await import("./stage-batch.ts")).linkBatch,
  weigh: ({ factBytes }) => factBytes,
  lose: ({ path }, failure) => ({ path, failure, refs: 0 }),
};

/** The files that have changed, and those whose linking read something that the change alters; in order. */
export async function chooseFilesToLink(
  factsFolder: string,
  before: FactIndex,
  after: FactIndex,
  changed: readonly string[],
): Promise<LinkItem[]> {
  const packs = new PackReader(factsFolder);
  try {
    const isAffected = before.paths.length > 0 ? await affectedTest(packs, before, after, changed) : undefined;
    const isChanged = new Set(changed.map((path) => findFile(after, path)));
    const items: LinkItem[] = [];
    after.paths.forEach((path, file) => {
      const reads = isAffected && sliceOf(after, file, "reads");
      if (!isChanged.has(file) && !(reads && isAffected(packs.readNext(reads)))) return;
      const bodies = sliceOf(after, file, "bodies");
      if (bodies) items.push({ path, factBytes: bodies[2] });
    });
    return items;
  } finally {
    packs.close();
  }
}

/** Tells from what a file read whether the change affects it. Undefined if no outline or manifest differs. */
async function affectedTest(
  packs: PackReader,
  before: FactIndex,
  after: FactIndex,
  changed: readonly string[],
): Promise<((reads: Uint32Array) => boolean) | undefined> {
  const outlineIn = (index: FactIndex, path: string): Uint8Array | undefined => {
    const slice = sliceOf(index, findFile(index, path), "outline");
    return slice && packs.read(slice);
  };
  const isManifest = (path: string): boolean => (kindOf(after, path) ?? kindOf(before, path)) === "manifest";
  const manifests = changed.filter(isManifest);
  const code = changed
    .filter((path) => !isManifest(path))
    .map((path) => ({ path, before: outlineIn(before, path), after: outlineIn(after, path) }))
    .filter((edit) =>
      edit.before && edit.after ? Buffer.compare(edit.before, edit.after) : (edit.before ?? edit.after),
    );
  if (code.length + manifests.length === 0) return undefined;
  return (await import("./affected.ts")).affectedBy({ code, manifests });
}

/** Links the files, and records in the index what each of them read. Neighbours in order share most of their imports. */
export async function linkFiles(
  runJob: RunJob,
  settings: Omit<LinkShared, "catalog">,
  index: FactIndex,
  items: readonly LinkItem[],
): Promise<BatchResult<LinkOutcome>> {
  if (items.length === 0) return { outcomes: [], rowFiles: [] };
  const linked = await runJob(linkJob, { ...settings, catalog: buildCatalog(index) }, items);
  for (const { path, reads } of linked.outcomes) setSlice(index, findFile(index, path)!, "reads", reads);
  return linked;
}
