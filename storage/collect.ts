/**
 * Garbage collection, under the writer's lock. An old generation is first retired: it leaves the list, but readers
 * that have it open can go on. After a grace period it is deleted, with the segments that only it used. Files are
 * deleted one by one, and only those that brain wrote.
 */
import { renameSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { checksumOf } from "../project/checksum.ts";
import type { Project } from "../project/root.ts";
import { removeIfEmpty } from "../project/state-folder.ts";
import { isOwnGeneration } from "../project/trust.ts";
import { entriesOf, entryAt, textAt } from "../schema/entry.ts";
import { BrainError } from "../schema/errors.ts";
import {
  DATABASE_FILE,
  MANIFEST_FILE,
  currentGeneration,
  generationFolder,
  generationNumbers,
  isStoredName,
  parseManifest,
  segmentsFolder,
  storedFiles,
  withPinned,
  type Manifest,
} from "../schema/generation.ts";

export const GRACE_SECONDS = 120;

const RETIRED_FILE = "retired.json";

export interface Collection {
  readonly retired: number[];
  /** Retired generations that readers may still be using. */
  readonly waiting: number[];
  readonly segments_deleted: number;
  readonly bytes_freed: number;
}

/** Windows refuses to delete what a reader has open; the next collection tries again. */
function tryRemove(path: string): boolean {
  try {
    rmSync(path, { force: true });
    return true;
  } catch {
    return false;
  }
}

function retire(folder: string): void {
  const now = new Date();
  utimesSync(join(folder, MANIFEST_FILE), now, now);
  renameSync(join(folder, MANIFEST_FILE), join(folder, RETIRED_FILE));
}

interface Found {
  readonly generation: number;
  readonly folder: string;
  readonly isRetired: boolean;
  /** Undefined if it is damaged, or of a newer format. */
  readonly manifest?: Manifest;
  readonly isNewer?: boolean;
}

/** Nothing, for a numbered folder that is no generation. */
function findGeneration(stateDir: string, generation: number): Found[] {
  const folder = generationFolder(stateDir, generation);
  const files = entriesOf(folder).flatMap((entry) => (entry.isFile() ? [entry.name] : []));
  const name = [MANIFEST_FILE, RETIRED_FILE].find((each) => files.includes(each));
  if (!name) return [];
  const found = { generation, folder, isRetired: name === RETIRED_FILE };
  try {
    return [{ ...found, manifest: parseManifest(name, textAt(join(folder, name)) ?? "") }];
  } catch (error) {
    const isNewer = error instanceof BrainError && error.code === "FORMAT_UNSUPPORTED";
    return isNewer || files.includes(DATABASE_FILE) ? [{ ...found, isNewer }] : [];
  }
}

const namesIn = (generations: readonly Found[]): Set<string> =>
  new Set(
    generations
      .flatMap(({ manifest }) => (manifest ? withPinned(manifest).flatMap(storedFiles) : []))
      .map(({ file }) => file),
  );

/** Gives the sizes of the segments that it deleted. */
async function deleteSegments(stateDir: string, kept: readonly Found[], deleted: readonly Found[]): Promise<number[]> {
  // What a generation of a newer format needs cannot be known.
  if (kept.some(({ isNewer }) => isNewer)) return [];
  const [needed, released] = [namesIn(kept), namesIn(deleted)];
  const freed: number[] = [];
  for (const entry of entriesOf(segmentsFolder(stateDir))) {
    if (needed.has(entry.name) || !entry.isFile() || !isStoredName(entry.name)) continue;
    const path = join(segmentsFolder(stateDir), entry.name);
    // One that no manifest names is from a run that failed, if it is named for its content.
    if (!released.has(entry.name) && !entry.name.startsWith((await checksumOf(path)).slice(0, 32))) continue;
    const size = Number(entryAt(path)?.size);
    if (tryRemove(path)) freed.push(size);
  }
  return freed;
}

/** Keeps the newest `keep` generations, the published one, and those that came with the project. */
export async function collectGarbage(
  project: Project,
  keep: number,
  graceSeconds = GRACE_SECONDS,
): Promise<Collection> {
  const { stateDir } = project;
  const current = currentGeneration(stateDir);
  const numbers = generationNumbers(stateDir);
  const all = numbers.flatMap((generation) => findGeneration(stateDir, generation));
  const retired = all
    .filter(({ isRetired }) => !isRetired)
    .slice(0, -keep)
    .filter(({ generation, manifest }) => generation !== current && isOwnGeneration(project, generation, manifest));
  for (const { folder } of retired) retire(folder);

  const waiting: number[] = [];
  const deleted: Found[] = [];
  for (const found of all.filter((each) => each.isRetired || retired.includes(each))) {
    const { generation, folder } = found;
    if (generation === current || generation === numbers.at(-1)) continue;
    const since = Number(entryAt(join(folder, RETIRED_FILE))?.mtimeMs ?? 0);
    const isDue = graceSeconds === 0 || Date.now() - since >= graceSeconds * 1000;
    if (isDue && [DATABASE_FILE, RETIRED_FILE].every((name) => tryRemove(join(folder, name)))) {
      removeIfEmpty(folder);
      deleted.push(found);
    } else waiting.push(generation);
  }

  const kept = all.filter((found) => !deleted.includes(found));
  const freed = await deleteSegments(stateDir, kept, deleted);
  return {
    retired: retired.map(({ generation }) => generation),
    waiting,
    segments_deleted: freed.length,
    bytes_freed: freed.reduce((sum, size) => sum + size, 0),
  };
}
