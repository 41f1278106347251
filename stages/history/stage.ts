import { statSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../../project/config.ts";
import { readText } from "../../project/decode.ts";
import type { Repository } from "../../project/git.ts";
import type { StageResult } from "../../schema/generation.ts";
import { contentHash } from "../../schema/ids.ts";
import {
  codeOwners,
  commits,
  fileChanges,
  historyTables,
  hunks,
  uncommittedChanges,
} from "../../schema/tables/history.ts";
import type { CommitRow, HistoryMetadata } from "../../schema/tables/history.ts";
import type { Stage, StageContext } from "../stage.ts";
import { CODEOWNERS_PLACES, parseCodeOwners } from "./codeowners.ts";
import { readCommits } from "./commits.ts";
import type { FilePatch } from "./patch-parser.ts";
import { readPatches, readUncommitted, type PatchSource } from "./patches.ts";
import { createPathFilter } from "./path-filter.ts";

type Committed = Repository & { head: string };

const CUT_DETAILS = {
  shallow_clone: "the clone is shallow, so older commits are missing",
  max_commits: "older commits are past history.max_commits",
};

const isFile = (...parts: string[]): boolean => statSync(join(...parts), { throwIfNoEntry: false })?.isFile() ?? false;

const textOrEmpty = (...parts: string[]): string => (isFile(...parts) ? readText(join(...parts)) : "");

const editsOf = ({ edits, omitted }: FilePatch): string | null =>
  omitted === null || omitted === "too_large" ? edits.join(" ") : null;

function storeCodeOwners(context: StageContext, { topLevel, prefix }: Pick<Repository, "topLevel" | "prefix">): void {
  context.remove(codeOwners, "all");
  const source = CODEOWNERS_PLACES.find((place) => isFile(topLevel, place));
  if (!source) return;
  for (const rule of parseCodeOwners(textOrEmpty(topLevel, source), source, prefix)) context.rows.add(codeOwners, rule);
}

async function storeUncommitted(context: StageContext, source: PatchSource, head: string): Promise<void> {
  context.remove(uncommittedChanges, "all");
  for (const file of await readUncommitted(source, head)) {
    const { path, oldPath, status } = file;
    context.rows.add(uncommittedChanges, { path, old_path: oldPath, status, edits: editsOf(file) });
  }
}

type Diffed = Pick<CommitRow, "hash" | "parents" | "landed_in">;

/**
 * The commits that have patches, by what their patch depends on: deepening a shallow clone gives a commit a parent.
 * A merge into a side branch has none, since it only repeats what happened on the main line.
 */
const byPatch = (rows: readonly Diffed[]): Map<string, Diffed> =>
  new Map(
    rows
      .filter(({ hash, parents, landed_in }) => parents.length <= 1 || landed_in === hash)
      .map((row) => [`${row.hash} ${row.parents[0]}`, row]),
  );

/** Reads the patches that are not stored yet, and drops those of commits that left the history. Returns how many it read. */
async function storePatches(
  context: StageContext,
  source: PatchSource,
  rows: CommitRow[],
  reuse: boolean,
): Promise<number> {
  const stored = byPatch(reuse ? await context.query<Diffed>("SELECT hash, parents, landed_in FROM commits") : []);
  const wanted = byPatch(rows);
  const gone = [...stored].filter(([key]) => !wanted.has(key)).map(([, { hash }]) => hash);
  const fresh = [...wanted].filter(([key]) => !stored.has(key)).map(([, row]) => row);
  for (const table of [fileChanges, hunks]) context.remove(table, reuse ? gone : "all");

  let done = 0;
  for await (const { hash: commit_hash, files } of readPatches(source, fresh)) {
    for (const file of files) {
      const { path, oldPath: old_path, status, additions, deletions, omitted: patch_omitted } = file;
      const edits = editsOf(file);
      context.rows.add(fileChanges, {
        commit_hash,
        path,
        old_path,
        status,
        additions,
        deletions,
        edits,
        patch_omitted,
      });
      for (const hunk of file.hunks) context.rows.add(hunks, { commit_hash, path, ...hunk });
    }
    context.progress(++done, fresh.length);
  }
  return done;
}

const IGNORED_REVISIONS = ".git-blame-ignore-revs";

/** Of all that the table `commits` depends on. */
function commitsDigest({ head, topLevel, commonDir }: Repository, { history }: Config): string {
  const texts = [IGNORED_REVISIONS, ".mailmap"].map((name) => textOrEmpty(topLevel, name));
  return contentHash(JSON.stringify([head, history.max_commits, ...texts, textOrEmpty(commonDir, "shallow")]));
}

async function storeHistory(context: StageContext, repository: Committed): Promise<StageResult> {
  const { root, config, signal } = context;
  const { head } = repository;
  const before: HistoryMetadata = context.previous?.metadata ?? {};
  const filter = createPathFilter(root, config);
  const source = { root, signal, isWanted: filter.isWanted };
  // An ignore file that was added, edited or removed lies above one of these.
  [...(before.ignore_files ?? []), ...(context.changed ?? [])].forEach(filter.isWanted);
  const reuse = filter.ignoreDigest() === before.ignore_digest;

  const commits_digest = commitsDigest(repository, config);
  let { cut_by } = before;
  let read = 0;
  if (!reuse || commits_digest !== before.commits_digest) {
    const { rows, cutBy } = await readCommits(root, repository, {
      maxCommits: config.history.max_commits,
      ignoredRevisions: textOrEmpty(repository.topLevel, IGNORED_REVISIONS),
      signal,
    });
    context.remove(commits, "all");
    for (const row of rows) context.rows.add(commits, row);
    read = await storePatches(context, source, rows, reuse);
    cut_by = cutBy;
  }
  await storeUncommitted(context, source, head);

  const ignores = { ignore_files: filter.ignoreFiles(), ignore_digest: filter.ignoreDigest() };
  const metadata: HistoryMetadata = { head, cut_by, commits_digest, ...ignores };
  return { status: "complete", detail: cut_by && CUT_DETAILS[cut_by], counts: { commits: read }, metadata };
}

export const historyStage: Stage = {
  name: "history",
  inputs: historyTables,
  outputs: historyTables,
  isOutdated: ({ metadata }, { repository, config }) =>
    repository?.head !== undefined && metadata?.commits_digest !== commitsDigest(repository, config),
  async run(context) {
    const { repository } = context;
    storeCodeOwners(context, repository ?? { topLevel: context.root, prefix: "" });
    if (repository?.head) return storeHistory(context, { ...repository, head: repository.head });

    for (const table of [commits, fileChanges, hunks, uncommittedChanges]) context.remove(table, "all");
    const metadata: HistoryMetadata = repository ? { head: null } : {};
    const detail = repository ? "the repository has no commits" : "no git repository was found";
    return { status: "complete", detail, counts: { commits: 0 }, metadata };
  },
};
