import { z } from "zod";
import { tryGit } from "../../project/git.ts";
import { BrainError } from "../../schema/errors.ts";
import { groupBy } from "../../schema/group.ts";
import type { CommitRow, Omission } from "../../schema/tables/history.ts";
import { ANSWER_BYTES, COMMON_BYTES, decodeCursor, encodeCursor, sizeOf } from "../core/budget.ts";
import { defineQuery, type Block } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import { shortText } from "../core/shared-inputs.ts";
import { atOrBelow, tablePath } from "../core/paths.ts";
import { sql, type Sql } from "../core/sql.ts";
import { clip } from "../core/text.ts";
import { pairOf, splitHunk, unifiedPatch, type PatchedFile, type Hunk, type Pair } from "./patch-text.ts";
import { historyMetadata, limitOfHistory } from "./subject.ts";

const MOST_BYTES = 8 * 1024 * 1024;
const LEAST_BYTES = 4000;

const OMISSIONS: Record<Omission, string> = {
  binary: "it is binary",
  too_large: "it is too large to store",
  notebook: "it is a notebook, whose outputs may hold private data",
  missing_blob: "the clone lacks its content",
  excluded_source: "it came from an excluded file",
  excluded_target: "it was later renamed to an excluded file",
};

/** What the stored commits can tell by themselves; a branch or a tag needs the checkout. */
async function conditionFor(graph: Graph, name: string): Promise<Sql> {
  const [head, steps] = /^HEAD(?:~(\d{1,9}))?$/.exec(name) ?? [];
  if (head) {
    const back = Number(steps ?? 0);
    return sql`hash = (SELECT hash FROM commits WHERE hash = landed_in ORDER BY position LIMIT 1 OFFSET ${back})`;
  }
  if (/^#\d{1,9}$/.test(name)) return sql`hash = landed_in AND pull_request = ${Number(name.slice(1))}`;
  if (/^[0-9a-f]{4,64}$/i.test(name)) return sql`starts_with(hash, ${name.toLowerCase()})`;
  const hash = await tryGit(graph.root, ["rev-parse", "--verify", "--end-of-options", `${name}^{commit}`]);
  return sql`hash = ${hash?.trim() ?? ""}`;
}

async function findCommit(graph: Graph, name: string): Promise<CommitRow> {
  const found = await graph.rows<CommitRow>(
    sql`SELECT * FROM commits WHERE ${await conditionFor(graph, name)} ORDER BY position LIMIT 10`,
  );
  if (found.length === 1) return found[0]!;
  if (found.length === 0) {
    const hint = limitOfHistory(graph) ?? "`brain history` lists commits.";
    throw new BrainError("SYMBOL_NOT_FOUND", `No stored commit is named "${name}". ${hint}`);
  }
  const candidates = found.map(({ hash, subject }) => ({ hash, subject }));
  throw new BrainError("AMBIGUOUS_EDGE", `"${name}" names several commits; give a whole hash.`, { candidates });
}

/** The unit of paging: a hunk, or a file that has none. */
interface Piece {
  readonly file: PatchedFile;
  readonly hunk?: Hunk;
}

async function piecesOf(graph: Graph, hash: string, scope: string, bytes: number): Promise<Piece[]> {
  const [files, hunks] = await Promise.all([
    graph.rows<PatchedFile>(sql`
      SELECT * EXCLUDE (commit_hash, edits) FROM file_changes
      WHERE commit_hash = ${hash} AND (${atOrBelow(scope)} OR old_path = ${scope})
      ORDER BY path`),
    graph.rows<Hunk>(sql`SELECT * EXCLUDE (commit_hash) FROM hunks WHERE commit_hash = ${hash} ORDER BY new_start`),
  ]);
  const byPath = groupBy(hunks, (hunk) => hunk.path);
  return files.flatMap((file): Piece[] => {
    const parts = byPath.get(file.path)?.flatMap((hunk) => splitHunk(hunk, bytes));
    return parts?.map((hunk) => ({ file, hunk })) ?? [{ file }];
  });
}

function render(pieces: readonly Piece[], format: string): { files: PatchedFile[]; patch?: string; pairs?: Pair[] } {
  const hunksOf = (some: readonly Piece[]): Hunk[] => some.flatMap(({ hunk }) => hunk ?? []);
  const byFile = groupBy(pieces, (piece) => piece.file);
  const files = [...byFile.keys()];
  if (format === "pair") return { files, pairs: hunksOf(pieces).map(pairOf) };
  const stored = [...byFile].filter(([file]) => file.patch_omitted === null);
  return { files, patch: stored.map(([file, own]) => unifiedPatch(file, hunksOf(own))).join("") };
}

function noteOn(graph: Graph, commit: CommitRow, files: readonly PatchedFile[]): string | undefined {
  if (commit.is_merge && commit.landed_in !== commit.hash) {
    return `The patch of a merge into a side branch is not stored; ${commit.landed_in.slice(0, 12)} brought that branch in.`;
  }
  if (files.length === 0 && historyMetadata(graph).lacks_trees) return limitOfHistory(graph);
  if (files.length === 0) return "It changed no file here that the project includes.";
  const [first, ...more] = files.filter((file) => file.patch_omitted !== null);
  const others = more.length > 0 ? `, and so are ${more.length} more (see patch_omitted)` : "";
  return first && `The patch of ${first.path} is left out because ${OMISSIONS[first.patch_omitted!]}${others}.`;
}

const showPair = ({ path, old_start, new_start, before, after }: Pair): Block =>
  `Before, ${path}:${old_start}\n${before}\n\nAfter, ${path}:${new_start}\n${after}`;

export const diff = defineQuery({
  command: "diff",
  tool: "get_change_diff",
  description:
    "Shows what a commit changed, as a patch or as code before and after, with its message. Use after get_history.",
  input: z.object({
    commit: shortText.describe("A hash or its start, HEAD~2, #123 for a pull request, a branch or a tag."),
    format: z.enum(["unified", "pair"]).default("unified").describe("A patch, or the code before and after."),
    path: shortText.optional().describe("Only this file or folder."),
    max_bytes: z.number().int().min(LEAST_BYTES).max(MOST_BYTES).default(ANSWER_BYTES).describe("The answer's size."),
    cursor: shortText.optional().describe("The next_cursor of the previous answer."),
  }),
  needs: ["history"],
  wholeForPeople: { max_bytes: MOST_BYTES },
  run: async (graph, { commit: name, format, path = "", max_bytes, cursor }) => {
    const found = await findCommit(graph, name.trim());
    const { hash, parents, author, date, pull_request, is_fix } = found;
    const message = { subject: clip(found.subject, max_bytes / 40), body: clip(found.body, max_bytes / 12) };
    const commit = { hash, parents, author, date, ...message, pull_request, is_fix };

    // A pair holds each line of context twice.
    const pieces = await piecesOf(graph, hash, tablePath(graph, path), max_bytes / 4);
    const question = [hash, path, max_bytes];
    const [start = 0] = cursor === undefined ? [] : decodeCursor(question, cursor);
    let room = max_bytes - COMMON_BYTES - sizeOf(commit) - 300;
    let end = start;
    while (end < pieces.length && ((room -= sizeOf(render([pieces[end]!], format))) >= 0 || end === start)) end++;

    const page = render(pieces.slice(start, end), format);
    const more = end < pieces.length && { truncated: true, next_cursor: encodeCursor(question, [end]) };
    const files_changed = new Set(pieces.map(({ file }) => file)).size;
    return { commit, files_changed, ...page, note: noteOn(graph, found, page.files), ...more };
  },
  show: ({ commit, patch, pairs = [], note }) => [
    `${commit.hash}  ${commit.author}  ${commit.date.slice(0, 10)}\n${commit.subject}`,
    commit.body || undefined,
    patch?.replaceAll("\r\n", "\n") || undefined,
    ...pairs.map(showPair),
    note,
  ],
});
