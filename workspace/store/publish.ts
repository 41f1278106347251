/**
 * Publishes a workspace to its store, from the head of each repository. The workspace's head is read first, so what
 * the next pointer pins is never older than what that one pins. Collection relies on it.
 */
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { PRIVATE_FOLDER } from "../../project/state-folder.ts";
import { ownManifest } from "../../project/trust.ts";
import { storedFiles, type Manifest } from "../../schema/generation.ts";
import { Damage } from "../../storage/damage.ts";
import {
  WORKSPACE_AREA,
  advance,
  areaOf,
  collectStore,
  readHead,
  untilFirst,
  type Pin,
  type Pointer,
} from "../../storage/remote/pointers.ts";
import { incoming, receiveSegments } from "../../storage/remote/receive.ts";
import { packGeneration, portable } from "../../storage/remote/send.ts";
import { forEachFew, type Store } from "../../storage/remote/store.ts";
import type { Member } from "../file.ts";
import type { Located } from "../pin.ts";
import { placeIn, projectOf } from "../places.ts";
import { publishWorkspace, type Outcome, type Published } from "../publish.ts";
import { followStore, markFollowed, type Follower } from "./follow.ts";

/** A repository's latest graph, or why it cannot be had. */
export type Latest = Located | string;

type Pins = Record<string, Pin>;

const pinOf = ({ number, uploads }: Pin): Pin => ({ number, uploads });

const unlessDamaged = (error: unknown): string => {
  if (error instanceof Damage) return error.message;
  throw error;
};

/** Fetches the graphs that this machine has not pinned yet, into `stateDir`. Moves `pins` to those that it gives. */
async function fetchLatest(
  { workspace, members, store }: Follower,
  stateDir: string,
  pins: Pins,
): Promise<Map<string, Latest>> {
  const pinned = new Map(ownManifest(workspace)?.repositories?.map(({ name, graph }) => [name, graph]));
  const latest = new Map<string, Latest>();
  async function fetch(member: Member): Promise<Latest> {
    const area = areaOf(member.name);
    const { manifest, ...head } = await readHead(store, area);
    if (!manifest) return "The store has no graph of it.";
    if (pinned.get(member.name)?.generated_at !== manifest.generated_at) {
      const scratchDir = join(stateDir, area);
      mkdirSync(scratchDir, { recursive: true, mode: PRIVATE_FOLDER });
      const files = storedFiles(manifest).map((stored) => incoming(area, head.uploads, stored));
      const nearby = [workspace.stateDir, projectOf(workspace, member).stateDir];
      await receiveSegments(store, files, { stateDir, scratchDir, nearby });
    }
    pins[area] = pinOf(head);
    return { stateDir, manifest };
  }
  const explain = (error: unknown): string => `${unlessDamaged(error)}; run \`brain workspace run --full\`.`;
  await forEachFew(members, async (member) => latest.set(member.name, await fetch(member).catch(explain)));
  return latest;
}

/** Ends the area of each repository that has left with a pointer that names nothing. Gives whether there was one. */
async function closeAreas({ members, store }: Follower, pins: Pins): Promise<boolean> {
  const staying = new Set(members.map(({ name }) => areaOf(name)));
  const left = Object.keys(pins).filter((area) => !staying.has(area) && Object.keys(pins[area]!.uploads).length > 0);
  for (const area of left.filter((each) => /^repositories\/[^/\\.][^/\\]*$/.test(each))) {
    const closed = await advance(store, area, await readHead(store, area), {}, []);
    if (closed) pins[area] = pinOf(closed);
  }
  return left.length > 0;
}

const essenceOf = (manifest: Manifest): unknown => [manifest.program_digest, portable(manifest).repositories];

/** Undefined if another machine has published meanwhile. */
async function attempt(
  follower: Follower,
  outcomesOf: (latest: (member: Member) => Latest) => Outcome[],
  isFull: boolean,
): Promise<Published | undefined> {
  const { workspace, store } = follower;
  const head = await readHead(store, WORKSPACE_AREA);
  const damage = await followStore(follower, { checksCache: true }).then(() => undefined, unlessDamaged);
  const isSound = damage === undefined && !isFull;
  const pins: Pins = { ...head.pins };
  const arrivals = placeIn(workspace, "arrivals");
  const clear = (): void => rmSync(arrivals, { recursive: true, force: true });
  clear();
  const local = await fetchLatest(follower, arrivals, pins)
    .then((latest) =>
      publishWorkspace(
        workspace,
        outcomesOf(({ name }) => latest.get(name)!),
      ),
    )
    .finally(clear);
  if (isSound && head.manifest && isDeepStrictEqual(essenceOf(head.manifest), essenceOf(local.manifest)))
    return { ...local, published: false };

  const hasLeft = await closeAreas(follower, pins);
  const { manifest, files } = await packGeneration(workspace.stateDir, local.manifest);
  const elsewhere = (file: string, name: string): boolean => pins[areaOf(name)]?.uploads[file] !== undefined;
  const own = new Set(
    [
      ...storedFiles(manifest),
      ...manifest.repositories!.flatMap(({ name, graph }) =>
        graph ? storedFiles(graph).filter(({ file }) => !elsewhere(file, name)) : [],
      ),
    ].map(({ file }) => file),
  );
  const sent = files.filter(({ stored }) => own.has(stored.file));
  const next = await advance(
    store,
    WORKSPACE_AREA,
    isSound ? head : { ...head, uploads: {} },
    { manifest, pins },
    sent,
  );
  if (!next) return undefined;
  markFollowed(follower, next);
  // The generation before stays for readers that are fetching it, unless it holds a repository that has left.
  await collectBefore(store, hasLeft ? next : head);
  return { manifest: local.manifest, published: true };
}

const collectBefore = (store: Store, floor: Pointer): Promise<void> =>
  collectStore(store, new Map([...Object.entries(floor.pins ?? {}), [WORKSPACE_AREA, floor]]));

/** With `isFull`, nothing that the workspace's area holds is relied on. */
export async function publishToStore(...asked: Parameters<typeof attempt>): Promise<Published> {
  return untilFirst(() => attempt(...asked));
}
