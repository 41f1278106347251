/** Which files a run must link. */
import { findFile, kindOf, sliceOf, type FactIndex } from "../../storage/facts/fact-index.ts";
import { PackReader } from "../../storage/facts/packs.ts";
import type { LinkItem } from "./job.ts";

/**
 * The files that have changed, and those whose linking read something that the change alters. They are in order, since
 * neighbours share most of their imports.
 */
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
