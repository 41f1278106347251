/** Keeps a workspace's state folder as a cache of its store. Readers know only the folder. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import { asWriter } from "../../pipeline/lock.ts";
import { putFile } from "../../project/replace-file.ts";
import type { Project } from "../../project/root.ts";
import { PRIVATE_FILE } from "../../project/state-folder.ts";
import { ownManifest } from "../../project/trust.ts";
import { entryAt, textAt } from "../../schema/entry.ts";
import {
  MANIFEST_FILE,
  databasePath,
  generationFolder,
  storedFiles,
  storedPath,
  withPinned,
  type Manifest,
  type StoredFile,
} from "../../schema/generation.ts";
import { Damage } from "../../storage/damage.ts";
import { WORKSPACE_AREA, areaOf, findHead, readHead, type Pointer } from "../../storage/remote/pointers.ts";
import { incoming, isIntact, receiveGeneration, receiveSegments, type Incoming } from "../../storage/remote/receive.ts";
import type { Store } from "../../storage/remote/store.ts";
import type { Member } from "../file.ts";
import { isRepositoryName } from "../names.ts";
import { placeIn, preparePlaces, rootOf } from "../places.ts";
import { collectWorkspace } from "../publish.ts";

/** A workspace, and the store that it follows. */
export interface Follower {
  readonly workspace: Project;
  readonly members: readonly Member[];
  readonly store: Store;
}

type Stamped = { readonly number: number; readonly stamp: string };

const markFile = ({ workspace }: Follower): string => placeIn(workspace, "followed");

/** The roots are part of it, since a generation is stored with them. */
const markOf = ({ workspace, members, store }: Follower, { number, stamp }: Stamped): string =>
  JSON.stringify([store.address, number, stamp, members.map((each) => "path" in each && rootOf(workspace, each))]);

export const markFollowed = (follower: Follower, head: Stamped): void =>
  putFile(markFile(follower), markOf(follower, head), PRIVATE_FILE);

/** The published generation, if it is whole. A file that was written after it, and fails its checksum, is deleted. */
async function intactManifest(workspace: Project): Promise<Manifest | undefined> {
  const { stateDir } = workspace;
  const manifest = ownManifest(workspace);
  if (!manifest) return undefined;
  const since = entryAt(join(generationFolder(stateDir, manifest.generation), MANIFEST_FILE))?.mtimeNs ?? 0n;
  const database = entryAt(databasePath(stateDir, manifest));
  let isWhole = database !== undefined && database.mtimeNs <= since;
  for (const stored of withPinned(manifest).flatMap(storedFiles)) {
    const path = storedPath(stateDir, stored);
    const entry = entryAt(path);
    if (entry && Number(entry.size) === stored.bytes && entry.mtimeNs <= since) continue;
    if (await isIntact(path, stored)) continue;
    if (entry?.isFile()) rmSync(path, { force: true });
    isWhole = false;
  }
  return isWhole ? manifest : undefined;
}

/** A repository's files lie in its own area, unless the workspace had to bring them. */
function filesOf({ manifest, uploads, pins }: Pointer): Incoming[] {
  const own = (stored: StoredFile): Incoming => incoming(WORKSPACE_AREA, uploads, stored);
  const pinned = manifest!.repositories!.flatMap(({ name, graph }) => {
    const [area, theirs] = [areaOf(name), pins?.[areaOf(name)]?.uploads];
    return (graph ? storedFiles(graph) : []).map((file) =>
      theirs?.[file.file] ? incoming(area, theirs, file) : own(file),
    );
  });
  return [...storedFiles({ ...manifest!, database: undefined }).map(own), ...pinned];
}

async function install(follower: Follower, head: Pointer, scratchDir: string): Promise<void> {
  const { workspace, members, store } = follower;
  const { manifest } = head;
  const isSound = manifest?.repositories?.every(
    ({ name, graph }) => typeof name === "string" && isRepositoryName(name) && (!graph || graph.database),
  );
  if (!manifest || !isSound) throw new Damage(`The store's pointer ${head.number} is damaged`);
  const byName = new Map(members.map((member) => [member.name, member]));
  const repositories = manifest.repositories!.map((each) => {
    const member = byName.get(each.name);
    return { ...each, root: member ? rootOf(workspace, member, each.graph?.commit) : null };
  });
  const current = await intactManifest(workspace);
  const roots = (of: Pick<Manifest, "repositories">): string =>
    JSON.stringify(of.repositories?.map(({ root }) => root));
  if (current?.generated_at === manifest.generated_at && roots(current) === roots({ repositories })) return;
  const held = new Set((current ? withPinned(current).flatMap(storedFiles) : []).map(({ file }) => file));
  const place = { stateDir: workspace.stateDir, scratchDir };
  const lacking = filesOf(head).filter(({ stored }) => !held.has(stored.file));
  await receiveSegments(store, lacking, place);
  const database = incoming(WORKSPACE_AREA, head.uploads, manifest.database!);
  await collectWorkspace(
    workspace,
    await receiveGeneration(store, { ...manifest, repositories }, database, place),
    current,
  );
}

/**
 * Publishes the store's latest generation here. False if the store has none. If nothing is new it costs one request,
 * and with `checksCache` a look at each file. It leaves the cache as it was if it fails.
 */
export async function followStore(follower: Follower, { checksCache }: { checksCache: boolean }): Promise<boolean> {
  const { workspace, store } = follower;
  const isWhole = !checksCache || (await intactManifest(workspace)) !== undefined;
  const found = await findHead(store, WORKSPACE_AREA);
  if (!found) return false;
  if (isWhole && textAt(markFile(follower)) === markOf(follower, found)) return true;
  await preparePlaces(workspace);
  await asWriter(workspace.stateDir, { threads: 1 }, async ({ scratchDir }) => {
    for (;;) {
      const head = await readHead(store, WORKSPACE_AREA);
      try {
        await install(follower, head, scratchDir);
        return markFollowed(follower, head);
      } catch (error) {
        // What a newer generation has replaced may have been collected. What has arrived is not fetched again.
        if (!(error instanceof Damage) || ((await findHead(store, WORKSPACE_AREA))?.number ?? 0) <= head.number)
          throw error;
      }
    }
  });
  return true;
}
