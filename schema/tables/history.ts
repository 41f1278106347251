import { defineTable, defineView, flag, integer, list, nullable, text, timestamp } from "../table.ts";
import type { Row, Table } from "../table.ts";

export type ChangeStatus = "added" | "modified" | "deleted" | "renamed";

const STATUSES: Readonly<Record<string, ChangeStatus>> = { A: "added", D: "deleted", R: "renamed" };

/** From the letter of git's raw diff format. */
export const statusOf = (letters: string): ChangeStatus => STATUSES[letters[0]!] ?? "modified";

/** Why the text of a change is not stored. */
export type Omission = "binary" | "too_large" | "notebook" | "missing_blob" | "excluded_source" | "excluded_target";

const status = text<ChangeStatus>("`added`, `modified`, `deleted` or `renamed`.");
const oldPath = nullable(text("The path before a rename."));
const edits = nullable(
  text("Each run of changed lines as `old start,old count,new start,new count`, split by spaces; null if unknown."),
);

export const commits = defineTable({
  name: "commits",
  doc: "The newest `history.max_commits` commits that the checked-out commit descends from.",
  owner: "hash",
  sort: ["position"],
  columns: {
    hash: text("The full hash."),
    position: integer("0 for the newest commit. The commits that a merge brought in follow that merge."),
    parents: list(text("The parents' hashes.")),
    author: text("The author's name, after `.mailmap`."),
    email: text("The author's address, after `.mailmap`, in lower case."),
    date: timestamp("When it was authored, in UTC."),
    committed_at: timestamp("When it was committed, in UTC."),
    subject: text("The first paragraph of the message, on one line."),
    body: text("The rest of the message."),
    pull_request: nullable(integer("The number in its message, or else in that of the merge that brought it in.")),
    landed_in: text("The commit on the first-parent line that brought it in; its own hash if it is on that line."),
    is_merge: flag("Whether it has several parents."),
    is_fix: flag("Whether its message says that it fixes a fault."),
    is_bot: flag("Whether its author is a bot."),
    is_ignored: flag("Whether `.git-blame-ignore-revs` lists it or its merge, or it is the edge of a shallow clone."),
  },
});

export const fileChanges = defineTable({
  name: "file_changes",
  doc: "What each commit changed against its first parent. Of merges, only those on the first-parent line have rows.",
  owner: "commit_hash",
  sort: ["path", "commit_hash"],
  columns: {
    commit_hash: text("The commit."),
    path: text("The file, as it was named after that commit."),
    old_path: oldPath,
    status,
    additions: integer("The number of lines added."),
    deletions: integer("The number of lines deleted."),
    edits,
    patch_omitted: nullable(
      text<Omission>(
        "Why `hunks` lacks its text: `binary`, `too_large`, `notebook`, `missing_blob`, `excluded_source` or `excluded_target`.",
      ),
    ),
  },
});

export const hunks = defineTable({
  name: "hunks",
  doc: "The patch of each file change, with three lines of context.",
  owner: "commit_hash",
  sort: ["commit_hash", "path", "new_start"],
  rowsPerGroup: 2048,
  columns: {
    commit_hash: text("The commit."),
    path: text("The file, as in `file_changes`."),
    old_start: integer("The first line before the change, as in a hunk's header."),
    old_lines: integer("The number of lines before."),
    new_start: integer("The first line after the change, as in a hunk's header."),
    new_lines: integer("The number of lines after."),
    heading: text("The enclosing declaration, as git guessed it."),
    text: text("The lines, each after a space, `-` or `+`."),
  },
});

export const uncommittedChanges = defineTable({
  name: "uncommitted_changes",
  doc: "How the tracked files differed from the checked-out commit when they were indexed.",
  owner: "path",
  sort: ["path"],
  columns: { path: text("The file."), old_path: oldPath, status, edits },
});

export const codeOwners = defineTable({
  name: "code_owners",
  doc: "The rules of CODEOWNERS. `file_owners` applies them.",
  owner: "source",
  sort: ["line"],
  columns: {
    source: text("The CODEOWNERS file, relative to the repository."),
    line: integer("The line of the rule."),
    section: text("The GitLab section; empty outside one."),
    pattern: text("The pattern as written."),
    owners: list(text("Users, teams and addresses; none if the rule leaves its paths without an owner.")),
    prefix: text("The project's folder within the repository, ending in `/`; empty at its root."),
    regex: text("The pattern as a regular expression over `prefix || path`."),
  },
});

const { source, line, section, pattern, owners } = codeOwners.columns;

/** The rows of `file_owners` for the paths in a table. */
export const decidingRules = (files: string): string => `
  SELECT f.path, rule.owners, rule.section, rule.pattern, rule.source, rule.line
  FROM ${files} f JOIN code_owners rule ON regexp_matches(rule.prefix || f.path, rule.regex)
  QUALIFY row_number() OVER (PARTITION BY f.path, rule.section ORDER BY rule.pattern LIKE '!%' DESC, rule.line DESC) = 1`;

export const fileOwners = defineView({
  name: "file_owners",
  doc: "For each file, the rule of CODEOWNERS that decides: in each section, a matching exclusion, else the last that matches.",
  columns: { path: text("The file."), owners, section, pattern, source, line },
  sql: decidingRules("files"),
});

export const historyTables: readonly Table[] = [commits, fileChanges, hunks, uncommittedChanges, codeOwners];

/** The history stage's `metadata` in the manifest. */
export type HistoryMetadata = {
  /** Absent outside a git repository, and null before its first commit. */
  readonly head?: string | null;
  /** Why older commits are not stored. */
  readonly cut_by?: "shallow_clone" | "max_commits";
  /** A digest of what the rows of `commits` were made from. */
  readonly commits_digest?: string;
  /** Set if the clone lacks the trees of some commits, which therefore have no changes. */
  readonly lacks_trees?: boolean;
  /** The folders in which an ignore file or a `.gitattributes` could bear on the changes. */
  readonly folders?: readonly string[];
  /** Digests of the ignore rules, of the tracked files that git's rules match, and of what shapes git's patches. */
  readonly ignore_digest?: string;
  readonly forced_digest?: string;
  readonly patches_digest?: string;
  /** A digest of the rows of `code_owners`, if there are any. */
  readonly owners_digest?: string;
};

export type CommitRow = Row<typeof commits>;
export type FileChangeRow = Row<typeof fileChanges>;
export type HunkRow = Row<typeof hunks>;
export type CodeOwnerRow = Row<typeof codeOwners>;
