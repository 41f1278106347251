/** Moving the pointer. The caller holds the writer's lock. */
import { mkdirSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { HOLD, holdFile, isHeld } from "../project/hold.ts";
import { PRIVATE_FOLDER, setAside } from "../project/state-folder.ts";
import { identityOf, textAt } from "../schema/entry.ts";
import {
  DATABASE_FILE,
  MANIFEST_FILE,
  currentFile,
  generationFolder,
  generationNumbers,
  generationsFolder,
  segmentsFolder,
  type Manifest,
} from "../schema/generation.ts";
import type { Draft } from "./draft.ts";
import { move, replaceDurably, syncFile, syncFolder } from "./durable.ts";

export type Description = Omit<Manifest, "generation" | "generated_at" | "seal" | "tables">;

const pointAt = (stateDir: string, generation: number, scratchDir: string): Promise<void> =>
  replaceDurably(currentFile(stateDir), `${generation}\n`, scratchDir);

/**
 * Publishes a folder that holds a database, under the next number, or under the manifest's own if that is higher. All
 * that the generation consists of is on disk before its folder appears, and that before `CURRENT` names it.
 */
export async function publishFolder(
  stateDir: string,
  { folder, scratchDir }: Pick<Draft, "folder" | "scratchDir">,
  described: Manifest,
): Promise<Manifest> {
  // The highest number is never collected, so none is used twice.
  const generation = Math.max((generationNumbers(stateDir).at(-1) ?? 0) + 1, described.generation);
  const manifest = { ...described, generation, seal: identityOf(join(folder, DATABASE_FILE)) };
  await writeFile(join(folder, MANIFEST_FILE), JSON.stringify(manifest, null, 2) + "\n");
  await Promise.all([
    syncFile(join(folder, MANIFEST_FILE)),
    syncFile(join(folder, DATABASE_FILE)),
    syncFolder(folder),
    syncFolder(segmentsFolder(stateDir)),
  ]);
  mkdirSync(generationsFolder(stateDir), { recursive: true, mode: PRIVATE_FOLDER });
  await move(folder, generationFolder(stateDir, generation));
  await syncFolder(generationsFolder(stateDir));
  await pointAt(stateDir, generation, scratchDir);
  return manifest;
}

export async function publish(stateDir: string, draft: Draft, description: Description): Promise<Manifest> {
  await draft.seal();
  const made = { generation: 1, generated_at: new Date().toISOString(), seal: undefined };
  return publishFolder(stateDir, draft, { ...made, ...description, tables: draft.tables });
}

export async function rollBackTo(stateDir: string, generation: number, scratchDir: string): Promise<void> {
  if (textAt(holdFile(stateDir)) !== HOLD) setAside(holdFile(stateDir));
  await replaceDurably(holdFile(stateDir), HOLD, scratchDir);
  await pointAt(stateDir, generation, scratchDir);
}

export function releaseHold(stateDir: string): void {
  if (isHeld(stateDir)) rmSync(holdFile(stateDir), { force: true });
}
