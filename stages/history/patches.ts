/** The patches of the changes that may be stored. Each is made once, however many commits share it. */
import { allEnded } from "../../project/failures.ts";
import { GitError, missingObjects } from "../../project/git.ts";
import { comparePairs, type BlobPair } from "./blob-pairs.ts";
import { withFirstParents, type Changes, type Commit, type HistorySource } from "./changes.ts";
import { withoutText, type FilePatch } from "./patch-parser.ts";

/** A commit's files are taken in the order of their paths, and one that would pass this loses its text. */
const MOST_COMMIT_PATCH_BYTES = 1024 * 1024;
/** Fewer changes are not worth a git process of their own. */
const FEWEST_CHANGES = 500;

export interface PatchOptions {
  /** How many git processes may run at once. */
  readonly processes: number;
  /** May change the hunks of some patches, before they are first stored. */
  readonly clean: (patches: readonly FilePatch[]) => void;
  /** `file` has the names and the status, and `lines` the rest. */
  readonly store: (hash: string, file: FilePatch, lines: FilePatch) => void;
  readonly progress: (share: number) => void;
}

interface SharedPair extends BlobPair {
  readonly uses: { readonly commit: { readonly hash: string; bytes: number }; readonly file: FilePatch }[];
}

/** Runs of neighbouring commits, which share the most patches, with about as many changes in each. */
function intoShares(commits: readonly Commit[], storable: Changes, most: number): Commit[][] {
  const sizeOf = ({ hash }: Commit): number => storable.get(hash)?.length ?? 0;
  const size = Math.max(FEWEST_CHANGES, commits.reduce((sum, commit) => sum + sizeOf(commit), 1) / most);
  const shares: Commit[][] = [];
  let before = 0;
  for (const commit of commits) {
    (shares[Math.floor(before / size)] ??= []).push(commit);
    before += sizeOf(commit);
  }
  return shares.filter(Boolean);
}

/**
 * Stores the changes that need no comparing, and gives the rest by path. Git keeps a file's versions as differences
 * from each other, and so reads them fastest together.
 */
function pairsOf(commits: readonly Commit[], storable: Changes, store: PatchOptions["store"]): SharedPair[] {
  const byPath = new Map<string, Map<string, SharedPair>>();
  for (const { hash } of commits) {
    const commit = { hash, bytes: 0 };
    for (const { file, blobs } of storable.get(hash) ?? []) {
      if (file.omitted !== null || blobs[0] === blobs[1]) {
        store(hash, file, file);
        continue;
      }
      const { path } = file;
      const pairs = byPath.get(path) ?? byPath.set(path, new Map()).get(path)!;
      const key = blobs.join();
      const pair = pairs.get(key);
      if (pair) pair.uses.push({ commit, file });
      else pairs.set(key, { path, blobs, uses: [{ commit, file }] });
    }
  }
  return [...byPath.keys()].sort().flatMap((path) => [...byPath.get(path)!.values()]);
}

/** Stores what each commit changed against its first parent, in no particular order. */
export async function readPatches(
  source: HistorySource,
  commits: readonly Commit[],
  storable: Changes,
  { processes, clean, store, progress }: PatchOptions,
): Promise<void> {
  const shares = intoShares(commits, storable, processes).map((some) => ({
    commits: some,
    pairs: pairsOf(some, storable, store),
  }));
  const total = shares.reduce((sum, { pairs }) => sum + pairs.length, 0);
  let done = 0;

  /** Leaves in `pairs` those that it did not get to. */
  async function compare(pairs: SharedPair[]): Promise<void> {
    let next = 0;
    try {
      for await (const patches of comparePairs(source, pairs)) {
        clean(patches);
        for (const patch of patches) {
          for (const { commit, file } of pairs[next++]!.uses) {
            const lines = commit.bytes + patch.bytes <= MOST_COMMIT_PATCH_BYTES ? patch : withoutText(patch);
            commit.bytes += lines.bytes;
            store(commit.hash, file, lines);
          }
        }
        progress((done += patches.length) / total);
      }
    } finally {
      pairs.splice(0, next);
    }
  }

  async function readShare({ commits, pairs }: (typeof shares)[number]): Promise<void> {
    try {
      await compare(pairs);
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      // A partial or damaged clone: the patches that can be made, and the bare fact of every other change.
      const missing = await missingObjects(source.root, withFirstParents(commits), source.signal);
      const readable: SharedPair[] = [];
      for (const pair of pairs) {
        if (!pair.blobs.some((blob) => blob !== null && missing.has(blob))) readable.push(pair);
        else for (const { commit, file } of pair.uses) store(commit.hash, file, { ...file, omitted: "missing_blob" });
      }
      await compare(readable);
    }
  }

  await allEnded(shares.map(readShare));
}
