/**
 * The caches lie in `cache/<identity of cache/CACHEDIR.TAG>/`. A clone or an archive cannot know that name, so no cache
 * that came with the project is ever read, and none has to be deleted.
 */
import { randomUUID } from "node:crypto";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { entriesOf, entryAt, identityOf } from "../schema/entry.ts";
import type { Project } from "./root.ts";
import { PRIVATE_FOLDER, setAside } from "./state-folder.ts";
import { isTracked } from "./tracked.ts";
import { ownManifest } from "./trust.ts";

const TAG_FILE = "CACHEDIR.TAG";
/** The standard line by which backup programs know a cache. */
const TAG = "Signature: 8a477f597d28d172789f06886806bc55\n";

const OWN_FOLDER = /^of-[0-9a-z]+-[0-9a-z]+$/;

const cacheRoot = (stateDir: string): string => join(stateDir, "cache");

const isFolder = (path: string): boolean => entryAt(path)?.isDirectory() ?? false;

function ownFolder(stateDir: string): string | undefined {
  const identity = isFolder(cacheRoot(stateDir)) && identityOf(join(cacheRoot(stateDir), TAG_FILE));
  return identity ? join(cacheRoot(stateDir), `of-${identity}`) : undefined;
}

/** Until a writer has claimed the cache, this is a folder that does not exist. */
export function cacheFolder(stateDir: string): string {
  const folder = ownFolder(stateDir);
  return folder && isFolder(folder) ? folder : join(cacheRoot(stateDir), randomUUID());
}

/** Takes over the caches of a state folder that was copied or restored, if its generation can be trusted. */
function adopt(project: Project, folder: string): void {
  const root = dirname(folder);
  if (!ownManifest(project)?.seal || isTracked(project.stateDir, [root])) return;
  const [only, ...more] = entriesOf(root).filter((entry) => entry.isDirectory() && OWN_FOLDER.test(entry.name));
  if (only && more.length === 0) renameSync(join(root, only.name), folder);
}

function setLinksAside(folder: string): void {
  for (const entry of entriesOf(folder)) {
    if (entry.isDirectory()) setLinksAside(join(folder, entry.name));
    else if (!entry.isFile() && !entry.name.includes(".set-aside-")) setAside(join(folder, entry.name));
  }
}

/** Makes `cacheFolder`, and gives it. Needs the writer's lock. */
export function makeCacheFolder(project: Project): string {
  const tag = join(cacheRoot(project.stateDir), TAG_FILE);
  mkdirSync(dirname(tag), { recursive: true, mode: PRIVATE_FOLDER });
  if (!entryAt(tag)?.isFile()) {
    setAside(tag);
    writeFileSync(tag, TAG, { flag: "wx" });
  }
  const folder = ownFolder(project.stateDir)!;
  if (!isFolder(folder)) {
    setAside(folder);
    adopt(project, folder);
    mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  }
  return folder;
}

/** After this, `cacheFolder` exists and holds no link, so stages may use it freely. Needs the writer's lock. */
export const claimCache = (project: Project): void => setLinksAside(makeCacheFolder(project));
