import { z } from "zod";
import type { CommitRow } from "../../schema/tables/history.ts";
import { defineQuery } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import { distinct } from "../core/items.ts";
import { anyTarget, namesakePath } from "../core/shared-inputs.ts";
import { clip } from "../core/text.ts";
import { lineageOf, type Revision } from "./lineage.ts";
import { patchesOf } from "./patches.ts";
import { describeSubject, limitOfSubject, resolveSubject, type Subject } from "./subject.ts";

const MOST_MERGED = 3;
const SUBJECT_CHARACTERS = 200;

export interface CommitEntry extends Pick<CommitRow, "hash" | "date" | "subject" | "pull_request" | "is_fix"> {
  /** For a merge, the first of `authors`. */
  author: string;
  /** Where a merge brought in the work of several people. */
  authors?: string[];
  /** Null if git could give no patch; for a symbol, the commit then changed its file, and perhaps the symbol. */
  lines_changed: number | null;
  renamed_from?: string;
  merged?: { hash: string; subject: string }[];
  /** The lines of the file or symbol that it changed, where they are asked for. */
  diff?: string;
}

function entryOf({ change, lines, merged }: Revision): CommitEntry {
  const authors = distinct(merged.map(({ author }) => author));
  const cited = merged
    .slice(0, MOST_MERGED)
    .map(({ hash, subject }) => ({ hash: hash.slice(0, 12), subject: clip(subject, SUBJECT_CHARACTERS) }));
  return {
    hash: change.hash,
    author: authors[0] ?? change.author,
    ...(authors.length > 1 && { authors }),
    date: change.date,
    subject: clip(change.subject, SUBJECT_CHARACTERS),
    pull_request: change.pull_request,
    is_fix: change.is_fix,
    lines_changed: lines,
    ...(change.old_path !== null && { renamed_from: change.old_path }),
    ...(cited.length > 0 && { merged: cited }),
  };
}

/** Newest first. The graph must have the history stage. */
export const commitsOf = async (graph: Graph, subject: Subject): Promise<CommitEntry[]> =>
  (await lineageOf(graph, subject)).revisions.map(entryOf);

export const commitRow = (commit: CommitEntry): Record<string, unknown> => ({
  commit: commit.hash.slice(0, 10),
  date: commit.date.slice(0, 10),
  author: commit.authors?.join(", ") ?? commit.author,
  pr: commit.pull_request === null ? "" : `#${commit.pull_request}`,
  fix: commit.is_fix ? "fix" : "",
  subject: commit.merged?.[0]?.subject ?? commit.subject,
});

export const history = defineQuery({
  command: "history",
  tool: "get_history",
  description:
    "Lists the commits that changed a symbol, a file or a folder, newest first, through renames. Use to learn why " +
    "code is as it is, or what last broke it; get_change_diff then shows a commit.",
  input: z.object({
    target: anyTarget,
    diffs: z.boolean().default(false).describe("Add what each commit changed of the symbol or file."),
    path: namesakePath,
  }),
  needs: ["history"],
  lists: ["commits"],
  run: async (graph, input) => {
    const subject = await resolveSubject(graph, input);
    const { revisions, hasUncommittedChanges } = await lineageOf(graph, subject);
    const isGuess = subject.type === "symbol" && revisions.some(({ lines }) => lines === null);
    const notes = [
      limitOfSubject(graph, subject),
      isGuess &&
        "Git gave no patch for the commits whose lines_changed is null, so they and the older ones may be wrong.",
    ].filter(Boolean);
    const diffs = input.diffs ? await patchesOf(graph, revisions) : [];
    return {
      target: describeSubject(subject),
      commits: revisions.map((revision, index): CommitEntry => ({
        ...entryOf(revision),
        ...(diffs[index] && { diff: diffs[index] }),
      })),
      has_uncommitted_changes: hasUncommittedChanges,
      ...(notes.length > 0 && { note: notes.join(" ") }),
    };
  },
  show: ({ commits, has_uncommitted_changes, note }) => [
    has_uncommitted_changes ? "It has uncommitted changes." : undefined,
    ...(commits.some(({ diff }) => diff)
      ? commits.map((commit) => [Object.values(commitRow(commit)).filter(Boolean).join("  "), commit.diff].join("\n"))
      : [{ rows: commits.map(commitRow), empty: "No stored commit changed it." }]),
    note,
  ],
});
