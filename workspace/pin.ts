/** Takes a repository's generation into a workspace's segments, where it outlives the repository's own collection. */
import { copyFileSync, linkSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { PRIVATE_FOLDER } from "../project/state-folder.ts";
import { entryAt } from "../schema/entry.ts";
import { databasePath, segmentsFolder, storedFiles, storedPath, type Manifest } from "../schema/generation.ts";
import { storeFile } from "../storage/durable.ts";

/** A generation, and the state folder whose segments it has. */
export interface Located {
  readonly stateDir: string;
  readonly manifest: Manifest;
}

/** The caller holds the workspace's lock, since a collection deletes what no generation names yet. */
export async function pin(
  stateDir: string,
  scratchDir: string,
  { stateDir: from, manifest }: Located,
): Promise<Manifest> {
  mkdirSync(segmentsFolder(stateDir), { recursive: true, mode: PRIVATE_FOLDER });
  for (const stored of storedFiles(manifest)) {
    const target = storedPath(stateDir, stored);
    if (Number(entryAt(target)?.size) === stored.bytes) continue;
    rmSync(target, { force: true });
    linkSync(storedPath(from, stored), target);
  }
  if (manifest.database) return manifest;
  const copy = join(scratchDir, "pinned.duckdb");
  copyFileSync(databasePath(from, manifest), copy);
  return { ...manifest, database: await storeFile(stateDir, copy) };
}
