/** A published generation, in the form in which a store holds it. */
import { statSync } from "node:fs";
import { checksumOf } from "../../project/checksum.ts";
import { databasePath, storedFiles, storedPath, withPinned, type Manifest } from "../../schema/generation.ts";
import type { Outgoing } from "./pointers.ts";

/** Names a file by its content, as a segment is named. */
export async function outgoing(path: string, extension: string): Promise<Outgoing> {
  const sha256 = await checksumOf(path);
  return { path, stored: { file: `${sha256.slice(0, 32)}.${extension}`, bytes: statSync(path).size, sha256 } };
}

/** The manifest without what holds only on this machine. */
export const portable = (manifest: Manifest): Manifest => ({
  ...manifest,
  seal: undefined,
  repositories: manifest.repositories?.map((each) => ({ ...each, root: null })),
});

export async function packGeneration(
  stateDir: string,
  manifest: Manifest,
): Promise<{ manifest: Manifest; files: Outgoing[] }> {
  const database = await outgoing(databasePath(stateDir, manifest), "duckdb");
  const segments = withPinned(manifest).flatMap(storedFiles);
  return {
    manifest: { ...portable(manifest), database: database.stored },
    files: [database, ...segments.map((stored) => ({ stored, path: storedPath(stateDir, stored) }))],
  };
}
