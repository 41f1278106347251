/** Which files each commit changed, and which of those changes may be stored. */
import { git, GitError, gitStream, missingObjects } from "../../project/git.ts";
import { statusOf, type CommitRow } from "../../schema/tables/history.ts";
import { emptyPatch, type FilePatch } from "./patch-parser.ts";

export type Commit = Pick<CommitRow, "hash" | "parents">;

export interface HistorySource {
  readonly root: string;
  /** The project's place in the repository. */
  readonly prefix: string;
  readonly scratchDir: string;
  readonly signal: AbortSignal;
}

export interface Change {
  /** Without its lines. If `omitted` is set, it is stored as it is. */
  readonly file: FilePatch;
  /** The content before and after. Null where there is no file: nothing, a link or a submodule. */
  readonly blobs: readonly [string | null, string | null];
}

/** By commit. One whose trees the clone lacks is absent. */
export type Changes = Map<string, Change[]>;

/** Git's plumbing commands ignore most of a user's configuration. */
const EACH_COMMIT = ["diff-tree", "--stdin", "-r", "--root", "--always", "--relative"];
export const FIND_RENAMES = ["--find-renames", "-l1000"];
/** Each commit that cannot be listed stops git. A clone with more of them than this is taken to lack the rest too. */
const MOST_RESTARTS = 50;

/** Naming one parent makes git treat a merge as an ordinary commit. */
const againstFirstParents = (commits: readonly Commit[]): string =>
  commits.map(({ hash, parents }) => `${[hash, ...parents.slice(0, 1)].join(" ")}\n`).join("");

export const withFirstParents = (commits: readonly Commit[]): string[] => [
  ...new Set(commits.flatMap(({ hash, parents }) => [hash, ...parents.slice(0, 1)])),
];

/** Lists commits until git meets an object that it lacks. Git names a commit only once it has compared it whole. */
async function listUntilGap(
  source: HistorySource,
  commits: readonly Commit[],
  renames: readonly string[],
): Promise<Changes> {
  const chunks: Buffer[] = [];
  const options = { input: againstFirstParents(commits), signal: source.signal };
  try {
    const args = [...EACH_COMMIT, "-z", "--raw", ...renames, "--", "."];
    if (commits.length > 0) for await (const chunk of gitStream(source.root, args, options)) chunks.push(chunk);
  } catch (error) {
    if (!(error instanceof GitError) || error.exitCode === null) throw error;
  }
  const fields = Buffer.concat(chunks).toString().split("\0");
  const listed: Changes = new Map();
  let changes: Change[] = [];
  for (let at = 0; at < fields.length - 1; at++) {
    const [hashOrOldMode = "", newMode = "", oldBlob = "", newBlob = "", status] = fields[at]!.split(" ");
    if (status === undefined) {
      listed.set(hashOrOldMode, (changes = []));
      continue;
    }
    const oldPath = status[0] === "R" ? fields[++at]! : null;
    const path = fields[++at]!;
    const before = hashOrOldMode.startsWith(":100") ? oldBlob : null;
    const after = newMode.startsWith("100") ? newBlob : null;
    const file = emptyPatch(path, statusOf(before === null ? "A" : after === null ? "D" : status), oldPath);
    if (before !== null || after !== null) changes.push({ file, blobs: [before, after] });
  }
  return listed;
}

/** A treeless clone has the top tree of few commits. */
async function withTopTrees({ root, signal }: HistorySource, commits: readonly Commit[]): Promise<Commit[]> {
  const hashes = withFirstParents(commits);
  const args = ["rev-list", "--no-walk", "--ignore-missing", "--format=%T", "--stdin"];
  const listed = await git(root, args, { input: `${hashes.join("\n")}\n`, signal });
  const trees = [...listed.matchAll(/^commit (\w+)\n(\w+)$/gm)];
  const present = trees.map(([, hash]) => hash!);
  const missing = await missingObjects(root, present, signal);
  const whole = new Set(trees.filter(([, , tree]) => !missing.has(tree!)).map(([, hash]) => hash));
  return commits.filter((commit) => withFirstParents([commit]).every((hash) => whole.has(hash)));
}

/** In the order of the commits. Where a clone lacks blobs, only exact renames are found. */
export async function listChanges(source: HistorySource, commits: readonly Commit[]): Promise<Changes> {
  const listed = await listUntilGap(source, commits, FIND_RENAMES);
  const unlisted = commits.filter(({ hash }) => !listed.has(hash));
  let rest = unlisted.length > 0 ? await withTopTrees(source, unlisted) : [];
  for (let restarts = 0; rest.length > 0 && restarts < MOST_RESTARTS; restarts++) {
    const more = await listUntilGap(source, rest, ["--find-renames=100%"]);
    for (const [hash, changes] of more) listed.set(hash, changes);
    rest = rest.slice(more.size + 1);
  }
  return listed;
}

/**
 * Leaves out the unwanted files, and the text that a rename shares with one: that of the rename itself, and all that the
 * file held under its earlier names. `listed` has the newest commit first.
 */
export function storableChanges(listed: Changes, isWanted: (path: string) => boolean): Changes {
  const earlierNames = new Set<string>();
  const isWithheld = (path: string): boolean => !isWanted(path) || earlierNames.has(path);

  function storable(change: Change): Change[] {
    const { path, oldPath, status } = change.file;
    const bare = (file: FilePatch, omitted: FilePatch["omitted"]): Change[] => [
      { file: { ...file, omitted }, blobs: [null, null] },
    ];
    const isFromWanted = oldPath !== null && isWanted(oldPath);
    if (!isWanted(path)) return isFromWanted ? bare(emptyPatch(oldPath, "deleted"), "excluded_target") : [];
    if (oldPath !== null && !isFromWanted) return bare(emptyPatch(path, "added"), "excluded_source");
    return earlierNames.has(path) ? bare(emptyPatch(path, status, oldPath), "excluded_target") : [change];
  }

  const kept: Changes = new Map();
  for (const [hash, changes] of listed) {
    kept.set(hash, changes.flatMap(storable));
    const renames = changes.filter(({ file }) => file.oldPath !== null && isWithheld(file.path));
    for (const { file } of renames) earlierNames.add(file.oldPath!);
  }
  return kept;
}
