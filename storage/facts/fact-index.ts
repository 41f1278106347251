/**
 * What a refresh needs to know of each file without opening it: where its facts lie, and what its linking read. It is
 * kept as columns, since an object for each of 100,000 files cost a refresh more than all its other work.
 */
import { bisect } from "../../schema/bisect.ts";
import type { FileRow } from "../../schema/tables/code.ts";
import type { Slice } from "./packs.ts";

/** One file's entry, as parsing makes it. */
export interface StoredFacts {
  readonly path: string;
  readonly kind: FileRow["kind"] | "settings" | "excluded";
  readonly fingerprint: string;
  /** The keys under which the linker finds the file. */
  readonly keys: Uint32Array;
  /** Of code, its outline; of a manifest, its text. */
  readonly outline?: Slice;
  readonly bodies?: Slice;
}

/** A file's number is its place in `paths`. Workers read `slices` and `publishers` in shared memory. */
export interface FactIndex {
  /** Sorted. */
  readonly paths: readonly string[];
  readonly fingerprints: readonly string[];
  readonly kinds: Uint8Array;
  /** For each file, a slice for each of its parts. */
  readonly slices: Float64Array;
  /** Pairs of a file's number and a key that it publishes, sorted by key and then by file. */
  readonly publishers: Uint32Array;
  /** The types that linking has inferred from use. */
  readonly slots: Uint8Array;
}

/** Parsing writes the first two. Linking adds the keys that it read, and what inference learnt of the file and read for that. */
export const PARTS = ["outline", "bodies", "reads", "flows", "flowReads"] as const;
export type Part = (typeof PARTS)[number];

const KINDS: readonly StoredFacts["kind"][] = ["code", "document", "manifest", "settings", "text", "excluded"];
const SLICE_WORDS = 4;
const FILE_WORDS = PARTS.length * SLICE_WORDS;
const ABSENT = -1;

export const NO_FACTS: FactIndex = {
  paths: [],
  fingerprints: [],
  kinds: new Uint8Array(),
  slices: new Float64Array(),
  publishers: new Uint32Array(),
  slots: new Uint8Array(),
};

export function findFile({ paths }: Pick<FactIndex, "paths">, path: string): number | undefined {
  const file = bisect(paths.length, (place) => paths[place]! < path);
  return paths[file] === path ? file : undefined;
}

export function kindOf(index: FactIndex, path: string): StoredFacts["kind"] | undefined {
  const file = findFile(index, path);
  return file === undefined ? undefined : KINDS[index.kinds[file]!];
}

const startOf = (file: number, part: Part): number => file * FILE_WORDS + PARTS.indexOf(part) * SLICE_WORDS;

export function sliceOf(
  { slices }: Pick<FactIndex, "slices">,
  file: number | undefined,
  part: Part,
): Slice | undefined {
  if (file === undefined) return undefined;
  const at = startOf(file, part);
  return slices[at] === ABSENT ? undefined : [slices[at]!, slices[at + 1]!, slices[at + 2]!, slices[at + 3]!];
}

function setSlice(slices: Float64Array, file: number, part: Part, slice: Slice | undefined): void {
  slices.set(slice ?? [ABSENT], startOf(file, part));
}

/** A copy of the index in which some files have other slices. */
export function withSlices(
  index: FactIndex,
  changes: readonly (readonly [string, Part, Slice | undefined])[],
): FactIndex {
  const slices = index.slices.slice();
  for (const [path, part, slice] of changes) setSlice(slices, findFile(index, path)!, part, slice);
  return { ...index, slices };
}

/** A copy of the index in which each slice lies where `move` has put it. */
export function withMovedSlices(index: FactIndex, move: (slice: Slice) => Slice): FactIndex {
  const slices = index.slices.slice();
  for (const part of PARTS) {
    index.paths.forEach((_, file) => {
      const slice = sliceOf(index, file, part);
      if (slice) setSlice(slices, file, part, move(slice));
    });
  }
  return { ...index, slices };
}

/** The files that publish the key, in order. */
export function publishersOf({ publishers }: Pick<FactIndex, "publishers">, key: number): number[] {
  const files: number[] = [];
  let pair = bisect(publishers.length / 2, (place) => publishers[2 * place + 1]! < key);
  for (; publishers[2 * pair + 1] === key; pair++) {
    if (publishers[2 * pair] !== files.at(-1)) files.push(publishers[2 * pair]!);
  }
  return files;
}

/** The earlier pairs under their files' new numbers, merged with those of the new entries. */
function mergePublishers(earlier: Uint32Array, numbers: Int32Array, added: Map<number, StoredFacts>): Uint32Array {
  const fresh = new Uint32Array(2 * [...added.values()].reduce((sum, { keys }) => sum + keys.length, 0));
  let next = 0;
  for (const [file, { keys }] of added) {
    for (const key of keys) {
      fresh[next++] = file;
      fresh[next++] = key;
    }
  }
  // Every platform that DuckDB runs on is little-endian, so the key is a pair's high half.
  new BigUint64Array(fresh.buffer).sort();

  const merged = new Uint32Array(new SharedArrayBuffer(earlier.byteLength + fresh.byteLength));
  let length = (next = 0);
  for (let at = 0; at < earlier.length; at += 2) {
    const file = numbers[earlier[at]!]!;
    const key = earlier[at + 1]!;
    if (file === ABSENT) continue;
    while (next < fresh.length && (fresh[next + 1]! < key || (fresh[next + 1] === key && fresh[next]! < file))) {
      merged[length++] = fresh[next++]!;
      merged[length++] = fresh[next++]!;
    }
    merged[length++] = file;
    merged[length++] = key;
  }
  merged.set(fresh.subarray(next), length);
  return merged.subarray(0, length + fresh.length - next);
}

/** An index without the `dropped` paths, and with the entries, none of whose paths may be left in it. */
export function updateIndex(before: FactIndex, dropped: readonly string[], entries: readonly StoredFacts[]): FactIndex {
  const numbers = new Int32Array(before.paths.length);
  for (const path of dropped) {
    const file = findFile(before, path);
    if (file !== undefined) numbers[file] = ABSENT;
  }
  const count = numbers.filter((number) => number !== ABSENT).length + entries.length;
  const [paths, fingerprints, kinds]: [string[], string[], Uint8Array] = [[], [], new Uint8Array(count)];
  const slices = new Float64Array(new SharedArrayBuffer(count * FILE_WORDS * 8)).fill(ABSENT);
  const added = new Map<number, StoredFacts>();
  let old = 0;

  function keepUpTo(end: number): void {
    for (; old < end; old++) {
      if (numbers[old] === ABSENT) continue;
      const file = (numbers[old] = paths.length);
      paths.push(before.paths[old]!);
      fingerprints.push(before.fingerprints[old]!);
      kinds[file] = before.kinds[old]!;
      for (let word = 0; word < FILE_WORDS; word++) {
        slices[file * FILE_WORDS + word] = before.slices[old * FILE_WORDS + word]!;
      }
    }
  }

  for (const entry of entries.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    keepUpTo(bisect(before.paths.length, (place) => before.paths[place]! < entry.path));
    const file = paths.length;
    added.set(file, entry);
    paths.push(entry.path);
    fingerprints.push(entry.fingerprint);
    kinds[file] = KINDS.indexOf(entry.kind);
    setSlice(slices, file, "outline", entry.outline);
    setSlice(slices, file, "bodies", entry.bodies);
  }
  keepUpTo(before.paths.length);
  const hasSamePaths = count === before.paths.length && paths.every((path, file) => path === before.paths[file]);
  const publishers = mergePublishers(before.publishers, numbers, added);
  return { paths: hasSamePaths ? before.paths : paths, fingerprints, kinds, slices, publishers, slots: before.slots };
}
