/** The facts in the cache: the packs, and the index that points into them. */
import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { joinTexts, readCacheFile, splitTexts, writeCacheFile } from "../../project/cache-file.ts";
import { cacheFolder } from "../../project/cache-folder.ts";
import type { Manifest } from "../../schema/generation.ts";
import { PARTS, sliceOf, withMovedSlices, type FactIndex } from "./fact-index.ts";
import { PackReader, PackWriter, packFile } from "./packs.ts";

type Origin = Pick<Manifest, "files_digest" | "config_digest" | "program_digest" | "retry">;
type SavedIndex = Omit<FactIndex, "paths" | "fingerprints"> & Record<"origin" | "paths" | "fingerprints", string>;

const PACK_FILE = /^\d+\.pack$/;
const FACT_FILE = /^(index|\d+\.pack|unfiltered\.duckdb(\.wal)?)$/;

const TOLERATED_GARBAGE_BYTES = 1 << 20;

export const factsFolder = (stateDir: string): string => join(cacheFolder(stateDir), "facts");
const indexFile = (stateDir: string): string => join(factsFolder(stateDir), "index");

const originOf = ({ files_digest, config_digest, program_digest, retry }: Origin): string =>
  joinTexts([files_digest, config_digest, program_digest, ...retry]);

export function clearFacts(stateDir: string): void {
  const folder = factsFolder(stateDir);
  mkdirSync(folder, { recursive: true });
  for (const name of readdirSync(folder)) if (FACT_FILE.test(name)) rmSync(join(folder, name));
}

/** Undefined if the index is missing or damaged, or does not describe this generation. */
export function loadFactIndex(stateDir: string, generation: Origin): FactIndex | undefined {
  const saved = readCacheFile<SavedIndex>(indexFile(stateDir));
  if (saved?.origin !== originOf(generation)) return undefined;
  return { ...saved, paths: splitTexts(saved.paths), fingerprints: splitTexts(saved.fingerprints) };
}

export function saveFactIndex(stateDir: string, generation: Origin, index: FactIndex): void {
  const compacted = compactPacks(factsFolder(stateDir), index);
  const texts = { paths: joinTexts(index.paths), fingerprints: joinTexts(index.fingerprints) };
  writeCacheFile(indexFile(stateDir), { ...compacted, ...texts, origin: originOf(generation) } satisfies SavedIndex);
}

/** Once most of the packs' bytes are no longer pointed to, copies the rest into one pack. Gives the index that holds then. */
function compactPacks(folder: string, index: FactIndex): FactIndex {
  const packs = readdirSync(folder).flatMap((name) => (PACK_FILE.test(name) ? [parseInt(name)] : []));
  const stored = packs.reduce((sum, pack) => sum + statSync(packFile(folder, pack)).size, 0);
  let live = 0;
  for (const part of PARTS) index.paths.forEach((_, file) => (live += sliceOf(index, file, part)?.[2] ?? 0));
  if (stored <= 2 * live + TOLERATED_GARBAGE_BYTES) return index;

  const reader = new PackReader(folder);
  const writer = new PackWriter(folder, Math.max(...packs) + 1);
  let compacted: FactIndex;
  try {
    compacted = withMovedSlices(index, (slice) => writer.append(reader.read(slice)));
  } finally {
    reader.close();
    writer.close();
  }
  for (const pack of packs) rmSync(packFile(folder, pack));
  return compacted;
}
