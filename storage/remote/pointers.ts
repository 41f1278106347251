/**
 * What a store holds. It has an area for the workspace, and one for each repository.
 *
 *   pointers/<area>/42.json   a generation, and which upload brought each of its files. The highest is the head.
 *   files/<area>/42-<file>    a file that was sent for pointer 42
 *
 * A writer reads the head, 41, sends the files that it lacks, and creates pointer 42 unless that exists. This is the
 * compare-and-swap, and the head cannot go backward. Pointer 42 names only files of 41 and its own. So a file numbered
 * up to 42 that 42 does not name will never be named again, and can be deleted with no lock and no clock, whatever
 * writers are at work: one that sends the same content later gives it a higher number.
 */
import { z } from "zod";
import { isStoredName, parseManifest, type Manifest, type StoredFile } from "../../schema/generation.ts";
import { unlessThrown } from "../../project/failures.ts";
import { BrainError } from "../../schema/errors.ts";
import type { Listed } from "./objects.ts";
import { forEachFew, type Store } from "./store.ts";

/** The number of each file's upload, by the file's name. */
export type Uploads = Readonly<Record<string, number>>;

/** A pointer, as far as collection needs it. */
export interface Pin {
  readonly number: number;
  readonly uploads: Uploads;
}

export interface Content {
  /** With its `database`. Absent once a repository has left the workspace. */
  readonly manifest?: Manifest | undefined;
  /** Of a repository: the files of its facts, by their names in the cache. */
  readonly facts?: Readonly<Record<string, StoredFile>> | undefined;
  /** Of a repository: a digest of all but the commit that its graph depends on, if a run would find nothing to do. */
  readonly recipe?: string | undefined;
  /** Of the workspace: the pointer of each repository, by its area. */
  readonly pins?: Readonly<Record<string, Pin>> | undefined;
}

export type Pointer = Content & Pin;

/** A file to send, and where it lies. */
export interface Outgoing {
  readonly stored: StoredFile;
  readonly path: string;
}

export const WORKSPACE_AREA = "workspace";
export const areaOf = (repository: string): string => `repositories/${repository.toLowerCase()}`;

export const fileKey = (area: string, number: number, file: string): string => `files/${area}/${number}-${file}`;
const pointerKey = (area: string, number: number): string => `pointers/${area}/${number}.json`;

const MOST_ATTEMPTS = 10;

const NUMBER = z.int().positive();
const NAME = z.string().refine(isStoredName);
const PIN = z.object({ number: NUMBER, uploads: z.record(NAME, NUMBER) });
const POINTER = PIN.extend({
  manifest: z.looseObject({ generation: NUMBER.max(1e14), database: z.looseObject({}) }).optional(),
  facts: z.record(z.string(), z.object({ file: NAME, bytes: z.int(), sha256: z.string() })).optional(),
  recipe: z.string().optional(),
  pins: z.record(z.string(), PIN).optional(),
});

/** Undefined if it is damaged. */
function parsePointer(key: string, text: string): Pointer | undefined {
  const pointer = unlessThrown(() => POINTER.parse(JSON.parse(text)));
  try {
    return (
      pointer && { ...pointer, manifest: pointer.manifest && parseManifest(key, JSON.stringify(pointer.manifest)) }
    );
  } catch (error) {
    if (error instanceof BrainError && error.code === "GRAPH_DAMAGED") return undefined;
    throw error;
  }
}

/** Costs one request. */
export async function findHead(store: Store, area: string): Promise<(Listed & { number: number }) | undefined> {
  const pointers = (await store.list(`pointers/${area}/`)).flatMap((listed) => {
    const number = Number(/\/([1-9]\d{0,13})\.json$/.exec(listed.key)?.[1]);
    return listed.key === pointerKey(area, number) ? [{ ...listed, number }] : [];
  });
  return pointers.sort((a, b) => a.number - b.number).at(-1);
}

/** A damaged head, like that of an empty area, holds nothing. The next writer goes on from its number. */
export async function readHead(store: Store, area: string): Promise<Pointer & { stamp: string }> {
  for (let missed: number | undefined; ;) {
    const { key, number, stamp } = (await findHead(store, area)) ?? { number: 0, stamp: "" };
    const text = key && (await store.read(key));
    // It has been replaced and collected in this very moment.
    if (key && text === undefined && number !== missed) missed = number;
    else return { uploads: {}, ...(text && parsePointer(key, text)), number, stamp };
  }
}

/** Sends the files that `head` lacks, and puts a pointer after it. Undefined if another writer was first. */
export async function advance(
  store: Store,
  area: string,
  head: Pin,
  content: Content,
  files: readonly Outgoing[],
): Promise<(Pointer & { stamp: string }) | undefined> {
  const number = head.number + 1;
  const byName = new Map(files.map((each) => [each.stored.file, each]));
  const uploads = Object.fromEntries([...byName.keys()].map((file) => [file, head.uploads[file] ?? number]));
  const fresh = [...byName.values()].filter(({ stored }) => uploads[stored.file] === number);
  await forEachFew(fresh, ({ stored, path }) => store.upload(fileKey(area, number, stored.file), path, stored));
  const pointer = { ...content, number, uploads };
  if (!(await store.create(pointerKey(area, number), JSON.stringify(pointer)))) return undefined;
  // A writer that is far behind may find its number free again, since old pointers are collected.
  const now = await findHead(store, area);
  return now?.number === number ? { ...pointer, stamp: now.stamp } : undefined;
}

/** Repeats an attempt that gives nothing if another writer was first. */
export async function untilFirst<Result>(attempt: () => Promise<Result | undefined>): Promise<Result> {
  for (let attempts = 0; attempts < MOST_ATTEMPTS; attempts++) {
    const result = await attempt();
    if (result) return result;
  }
  throw new BrainError("PIPELINE_BUSY", "Other writers keep publishing to the store; try again when they are done.");
}

/** Deletes, in each of the areas, what is older than its pin and not named by it. */
export async function collectStore(store: Store, floors: ReadonlyMap<string, Pin>): Promise<void> {
  const garbage = [...(await store.list("pointers/")), ...(await store.list("files/"))].filter(({ key }) => {
    const [, area = "", number, file] = /^\w+\/(.+)\/(\d+)(?:\.json|-([0-9a-f]{32}\.[^/]+$))/.exec(key) ?? [];
    const floor = floors.get(area);
    if (!floor) return false;
    return file
      ? Number(number) <= floor.number && floor.uploads[file] !== Number(number)
      : Number(number) < floor.number;
  });
  await forEachFew(garbage, ({ key }) => store.remove(key));
}
