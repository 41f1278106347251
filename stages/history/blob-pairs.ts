/**
 * Has git compare chosen pairs of blobs, and no others. Asked about commits, it would also compare the files that are
 * not stored, look for renames again, and repeat at each merge the work for the commits that were merged.
 *
 * So two trees are made up in a scratch folder, in which entry n is one side of pair n. An entry is named by its file's
 * whole path, from which git takes the attributes, and a name may repeat. No repository could hold such trees, but git
 * compares two trees entry by entry, and these have the same names in the same order.
 */
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { deflateSync } from "node:zlib";
import { gitStream } from "../../project/git.ts";
import { memoise } from "../../schema/group.ts";
import type { HistorySource } from "./changes.ts";
import { parsedPatch, parsePatches, PATCH, type ParsedPatch } from "./patch-parser.ts";

export interface BlobPair {
  readonly path: string;
  /** Null counts as empty. */
  readonly blobs: readonly [string | null, string | null];
}

const SHA1_DIGITS = 40;
/**
 * Git writes 4 KB at a time, and to wake for each costs more than to handle it. So its output is handled in batches, and
 * after a small chunk the reader pauses, for less time than git needs to fill the pipe. A few pairs are not waited for.
 */
const PACE = { batchBytes: 512 * 1024, smallBytes: 32 * 1024, pauseMs: 8, fewPairs: 100 };

/** Writes a loose object, and gives its id. */
function writeObject(folder: string, algorithm: string, type: "blob" | "tree", content: Buffer): string {
  const object = Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
  const id = createHash(algorithm).update(object).digest("hex");
  mkdirSync(join(folder, id.slice(0, 2)), { recursive: true });
  writeFileSync(join(folder, id.slice(0, 2), id.slice(2)), deflateSync(object, { level: 0 }));
  return id;
}

async function* paced(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const batch: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    batch.push(chunk);
    if ((bytes += chunk.length) >= PACE.batchBytes) {
      yield Buffer.concat(batch.splice(0));
      bytes = 0;
    } else if (chunk.length < PACE.smallBytes) await sleep(PACE.pauseMs);
  }
  yield Buffer.concat(batch);
}

/**
 * Yields one patch for each pair, in order, a few at a time. Throws a GitError at the latest when git meets a blob that
 * it lacks.
 */
export async function* comparePairs(
  { root, prefix, scratchDir, signal }: HistorySource,
  pairs: readonly BlobPair[],
): AsyncGenerator<ParsedPatch[]> {
  if (pairs.length === 0) return;
  const algorithm = pairs[0]!.blobs.find(Boolean)!.length === SHA1_DIGITS ? "sha1" : "sha256";
  const objects = mkdtempSync(join(scratchDir, "objects-"));
  const empty = writeObject(objects, algorithm, "blob", Buffer.alloc(0));
  const headOf = memoise((path: string) => Buffer.from(`100644 ${prefix}${path}\0`).toString("hex"));
  const [before, after] = [pairs.map(({ blobs }) => blobs[0] ?? empty), pairs.map(({ blobs }) => blobs[1] ?? empty)];
  const treeOf = (ids: string[]): Buffer =>
    Buffer.from(pairs.map(({ path }, at) => headOf(path) + ids[at]).join(""), "hex");
  const trees = [before, after].map((ids) => writeObject(objects, algorithm, "tree", treeOf(ids)));

  let next = 0;
  // Git says nothing of a pair whose sides are alike, such as no file and an empty one.
  const alike = ({ path }: BlobPair): ParsedPatch => parsedPatch(path);
  const isNext = ({ path, oldBlob, newBlob }: ParsedPatch): boolean =>
    oldBlob === before[next] && newBlob === after[next] && path === prefix + pairs[next]!.path;
  const output = gitStream(root, ["diff-tree", ...PATCH, "--no-renames", "--full-index", ...trees], {
    objects,
    signal,
  });
  for await (const parsed of parsePatches(pairs.length > PACE.fewPairs ? paced(output) : output)) {
    const patches: ParsedPatch[] = [];
    for (const patch of parsed) {
      while (next < pairs.length && !isNext(patch)) patches.push(alike(pairs[next++]!));
      if (next === pairs.length) throw new Error(`git gave a patch of ${patch.path} that was not asked for`);
      patch.path = pairs[next++]!.path;
      patches.push(patch);
    }
    yield patches;
  }
  yield pairs.slice(next).map(alike);
}
