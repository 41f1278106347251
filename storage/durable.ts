/** Writing files so that they survive a power cut. */
import { chmod, open, rename, stat, writeFile } from "node:fs/promises";
import { basename, dirname, extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { checksumOf } from "../project/checksum.ts";
import { PRIVATE_FILE, setAside } from "../project/state-folder.ts";
import { entryAt } from "../schema/entry.ts";
import { storedPath, type StoredFile } from "../schema/generation.ts";

const RENAME_ATTEMPTS = process.platform === "win32" ? 20 : 1;

async function sync(path: string, flags: string): Promise<void> {
  const handle = await open(path, flags);
  try {
    await handle.sync();
  } finally {
    await handle.close();
  }
}

export const syncFile = (file: string): Promise<void> => sync(file, "r+");

/** Makes the folder's entries durable. Windows can neither open a folder, nor needs to. */
export async function syncFolder(folder: string): Promise<void> {
  if (process.platform !== "win32") await sync(folder, "r");
}

/** On Windows, a reader or a virus scanner that has the target open refuses the rename for a moment. */
export async function move(from: string, to: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (attempt === RENAME_ATTEMPTS) throw error;
      await sleep(10 * attempt);
    }
  }
}

/** Readers see the old content or the new, never a part. */
export async function replaceDurably(file: string, content: string, scratchDir: string): Promise<void> {
  const temporary = join(scratchDir, basename(file));
  await writeFile(temporary, content);
  await syncFile(temporary);
  await move(temporary, file);
  await syncFolder(dirname(file));
}

/** Moves a file into `segments/`, named by its content. An intact twin, which readers may have open, is kept. */
export async function storeFile(stateDir: string, file: string): Promise<StoredFile> {
  const [sha256, { size }] = await Promise.all([
    checksumOf(file),
    stat(file),
    syncFile(file),
    chmod(file, PRIVATE_FILE),
  ]);
  const stored = { file: sha256.slice(0, 32) + extname(file), bytes: size, sha256 };
  const target = storedPath(stateDir, stored);
  if (entryAt(target)?.isFile() === false) setAside(target);
  if ((await checksumOf(target).catch(() => undefined)) !== sha256) await move(file, target);
  return stored;
}
