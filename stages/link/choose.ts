/** Which files a run must link. */
import { FRAMEWORK_KEYS } from "../../languages/registry.ts";
import { findFile, publishersOf, sliceOf, type FactIndex } from "../../storage/facts/fact-index.ts";
import { PackReader } from "../../storage/facts/packs.ts";

/** Tells from the keys that a file read whether a change affects it. */
export type AffectedTest = (reads: Uint32Array) => boolean;

/**
 * The files that have changed, and those for which an earlier run read something that the change alters. They are in
 * order, since neighbours share most of their imports.
 */
export function chooseFiles(
  packs: PackReader,
  index: FactIndex,
  changed: readonly string[],
  part: "reads" | "flowReads",
  isAffected: AffectedTest | undefined,
): string[] {
  const isChanged = new Set(changed.map((path) => findFile(index, path)));
  return index.paths.filter((_, file) => {
    const reads = isAffected && sliceOf(index, file, part);
    const isDue = isChanged.has(file) || (reads !== undefined && isAffected!(packs.readNext(reads)));
    return isDue && sliceOf(index, file, "bodies") !== undefined;
  });
}

/** Undefined if no outline, manifest or framework in use differs. */
export async function affectedTest(
  packs: PackReader,
  before: FactIndex,
  after: FactIndex,
  changed: readonly string[],
): Promise<AffectedTest | undefined> {
  if (before.paths.length === 0) return undefined;
  const outlineIn = (index: FactIndex, path: string): Uint8Array | undefined => {
    const slice = sliceOf(index, findFile(index, path), "outline");
    return slice && packs.read(slice);
  };
  const isManifest = (path: string): boolean =>
    [before, after].some((index) => {
      const file = findFile(index, path);
      return sliceOf(index, file, "outline") && !sliceOf(index, file, "bodies");
    });
  const manifests = changed.filter(isManifest);
  const code = changed
    .filter((path) => !isManifest(path))
    .map((path) => ({ path, before: outlineIn(before, path), after: outlineIn(after, path) }))
    .filter((edit) =>
      edit.before && edit.after ? Buffer.compare(edit.before, edit.after) : (edit.before ?? edit.after),
    );
  const isUsedIn = (index: FactIndex, key: number): boolean => publishersOf(index, key).length > 0;
  const frameworks = FRAMEWORK_KEYS.filter((key) => isUsedIn(before, key) !== isUsedIn(after, key));
  if (code.length + manifests.length + frameworks.length === 0) return undefined;
  return (await import("./affected.ts")).affectedBy({ code, manifests, frameworks });
}
