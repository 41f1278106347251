/** Brings a generation from a store into a state folder. The caller holds that folder's lock. */
import { existsSync, linkSync, mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { checksumOf } from "../../project/checksum.ts";
import { PRIVATE_FOLDER } from "../../project/state-folder.ts";
import { DATABASE_FILE, segmentsFolder, storedPath, type Manifest, type StoredFile } from "../../schema/generation.ts";
import { Damage } from "../damage.ts";
import { move } from "../durable.ts";
import { publishFolder } from "../publish.ts";
import { fileKey, type Uploads } from "./pointers.ts";
import { forEachFew, type Store } from "./store.ts";

export interface Incoming {
  readonly stored: StoredFile;
  readonly key: string;
}

export function incoming(area: string, uploads: Uploads | undefined, stored: StoredFile): Incoming {
  const number = uploads?.[stored.file];
  // A file under the name of another's content would pass for that one.
  if (!number || !String(stored.sha256).startsWith(stored.file.slice(0, 32)))
    throw new Damage(`The store's pointer is wrong about ${stored.file}`);
  return { stored, key: fileKey(area, number, stored.file) };
}

export const isIntact = async (path: string, { sha256 }: StoredFile): Promise<boolean> =>
  (await checksumOf(path).catch(() => undefined)) === sha256;

/** Puts the files among the segments of `stateDir`. One that lies there or in a `nearby` state folder is not fetched. */
export async function receiveSegments(
  store: Store,
  files: readonly Incoming[],
  { stateDir, scratchDir, nearby = [] }: { stateDir: string; scratchDir: string; nearby?: readonly string[] },
): Promise<void> {
  mkdirSync(segmentsFolder(stateDir), { recursive: true, mode: PRIVATE_FOLDER });
  await forEachFew(new Map(files.map((each) => [each.stored.file, each])).values(), async ({ stored, key }) => {
    const [target, draft] = [storedPath(stateDir, stored), join(scratchDir, stored.file)];
    if (await isIntact(target, stored)) return;
    const twin = nearby.map((other) => storedPath(other, stored)).find((path) => existsSync(path));
    if (twin && (await isIntact(twin, stored))) linkSync(twin, draft);
    else await store.download(key, draft, stored);
    await move(draft, target);
  });
}

/** Publishes a generation whose segments have been received. `database` is the file of its views. */
export async function receiveGeneration(
  store: Store,
  manifest: Manifest,
  database: Incoming,
  { stateDir, scratchDir }: { stateDir: string; scratchDir: string },
): Promise<Manifest> {
  const folder = mkdtempSync(join(scratchDir, "generation-"));
  await store.download(database.key, join(folder, DATABASE_FILE), database.stored);
  return publishFolder(stateDir, { folder, scratchDir }, { ...manifest, database: undefined });
}
