/**
 * Where a workspace keeps each repository. All lies in its cache folder, whose name no clone can guess, and so on the
 * file system of its segments, which are hard links.
 *
 *   checkouts/<name>/   the clone of a URL
 *   graphs/<name>/      the repository's state folder
 *   locks/<name>.lock   held by the job that works on those two
 */
import { existsSync, mkdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { asWriter, tryLock, type Unlock } from "../pipeline/lock.ts";
import { cacheFolder, makeCacheFolder } from "../project/cache-folder.ts";
import { realPlace } from "../project/real-place.ts";
import type { Project } from "../project/root.ts";
import { PRIVATE_FOLDER } from "../project/state-folder.ts";
import { openInMemory } from "../schema/database.ts";
import { entriesOf } from "../schema/entry.ts";
import type { Member } from "./file.ts";
import { clonedCommit } from "./clone.ts";
import { prepareWorkspace } from "./publish.ts";

const POLL_MS = 50;

export const placeIn = ({ stateDir }: Project, ...steps: string[]): string => join(cacheFolder(stateDir), ...steps);

/** Comes before any use of the places. */
export async function preparePlaces(workspace: Project): Promise<void> {
  prepareWorkspace(workspace);
  if (!existsSync(placeIn(workspace)))
    await asWriter(workspace.stateDir, { threads: 1 }, async () => makeCacheFolder(workspace));
}

export const projectOf = (workspace: Project, member: Member): Project => ({
  root: "path" in member ? realPlace(member.path) : placeIn(workspace, "checkouts", member.name),
  stateDir: placeIn(workspace, "graphs", member.name),
});

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** This machine's checkout, if it has one. With a store, a clone may be behind the graph that another machine built. */
export function rootOf(workspace: Project, member: Member, commit?: string | null): string | null {
  const { root } = projectOf(workspace, member);
  return ("path" in member ? isFolder(root) : commit && clonedCommit(root) === commit) ? root : null;
}

/** The lock is the system's, and ends with its process. */
async function holding<Result>(file: string, work: () => Promise<Result>): Promise<Result> {
  mkdirSync(dirname(file), { recursive: true, mode: PRIVATE_FOLDER });
  const instance = await openInMemory(dirname(file), { threads: "1" });
  let unlock: Unlock | undefined;
  try {
    while (!(unlock = await tryLock(instance, file))) await sleep(POLL_MS);
    return await work();
  } finally {
    await unlock?.();
    instance.closeSync();
  }
}

export const holdingRepository = <Result>(
  workspace: Project,
  name: string,
  work: () => Promise<Result>,
): Promise<Result> => holding(placeIn(workspace, "locks", `${name}.lock`), work);

/** Held from reading the repositories' latest graphs until they are published, so that no older choice comes later. */
export const holdingWorkspace = <Result>(workspace: Project, work: () => Promise<Result>): Promise<Result> =>
  holding(placeIn(workspace, "workspace.lock"), work);

/** Deletes what is kept for repositories that have left the file, and the clones of those that have become paths. */
export async function removeOthers(workspace: Project, members: readonly Member[]): Promise<void> {
  const wanted = { graphs: members, checkouts: members.filter((member) => "url" in member) };
  for (const [kind, kept] of Object.entries(wanted)) {
    const names = new Set(kept.map(({ name }) => name));
    for (const { name } of entriesOf(placeIn(workspace, kind)).filter((entry) => !names.has(entry.name))) {
      const folder = placeIn(workspace, kind, name);
      await holdingRepository(workspace, name, async () => rmSync(folder, { recursive: true, force: true }));
    }
  }
}
