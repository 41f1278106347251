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

/** All that the generation consists of is on disk before its folder appears, and that before `CURRENT` names it. */
export async function publish(stateDir: string, draft: Draft, description: Description): Promise<Manifest> {
  // The highest number is never collected, so none is used twice.
  const generation = (generationNumbers(stateDir).at(-1) ?? 0) + 1;
  await draft.seal();
  const seal = identityOf(join(draft.folder, DATABASE_FILE));
  const manifest = { generation, generated_at: new Date().toISOString(), seal, ...description, tables: draft.tables };
  await writeFile(join(draft.folder, MANIFEST_FILE), JSON.stringify(manifest, null, 2) + "\n");
  await Promise.all([
    syncFile(join(draft.folder, MANIFEST_FILE)),
    syncFile(join(draft.folder, DATABASE_FILE)),
    syncFolder(draft.folder),
    syncFolder(segmentsFolder(stateDir)),
  ]);
  mkdirSync(generationsFolder(stateDir), { recursive: true, mode: PRIVATE_FOLDER });
  await move(draft.folder, generationFolder(stateDir, generation));
  await syncFolder(generationsFolder(stateDir));
  await pointAt(stateDir, generation, draft.scratchDir);
  return manifest;
}

export async function rollBackTo(stateDir: string, generation: number, scratchDir: string): Promise<void> {
  if (textAt(holdFile(stateDir)) !== HOLD) setAside(holdFile(stateDir));
  await replaceDurably(holdFile(stateDir), HOLD, scratchDir);
  await pointAt(stateDir, generation, scratchDir);
}

export function releaseHold(stateDir: string): void {
  if (isHeld(stateDir)) rmSync(holdFile(stateDir), { force: true });
}
