/** Follows a file, or a range of its lines, back along the first-parent line. */
import { posix } from "node:path";
import { groupBy } from "../../schema/group.ts";
import type { CommitRow, FileChangeRow } from "../../schema/tables/history.ts";
import type { Graph } from "../core/graph.ts";
import { atOrBelow } from "../core/paths.ts";
import { isOneOf, sql, type Sql } from "../core/sql.ts";
import { filesByPath } from "../core/symbols.ts";
import { carryBack, parseEdits, type LineRange } from "./line-range.ts";
import { describeSubject, type Subject } from "./subject.ts";
import { languagesIn, standsForFolder } from "../core/languages.ts";

export type Change = Omit<FileChangeRow, "commit_hash"> & Omit<CommitRow, "body" | "parents">;

/** A commit that changed the subject. */
export interface Revision {
  readonly change: Change;
  /** How many of the subject's lines it changed; null if its patch is unknown. */
  readonly lines: number | null;
  /** For a merge, the commits that it brought in and that changed the same file. */
  readonly merged: readonly Change[];
  /** Where a symbol lay after it. */
  readonly range?: LineRange;
}

type Uncommitted = Pick<FileChangeRow, "old_path" | "status" | "edits">;

export interface Lineage {
  /** Newest first. */
  readonly revisions: Revision[];
  readonly hasUncommittedChanges: boolean;
}

const changesWhere = (graph: Graph, condition: Sql, changes = sql`file_changes`): Promise<Change[]> =>
  graph.rows<Change>(sql`
    SELECT change.* EXCLUDE (commit_hash), c.* EXCLUDE (body, parents)
    FROM ${changes} change JOIN commits c ON c.hash = change.commit_hash
    WHERE ${condition}`);

const linesOf = ({ edits, additions, deletions }: Change): number | null =>
  edits === null ? null : additions + deletions;

const unmerged = (change: Change): Revision => ({ change, lines: linesOf(change), merged: [] });

/** The changes of the file under each name that it has had. */
async function changesThroughRenames(graph: Graph, path: string): Promise<Change[]> {
  const changes: Change[] = [];
  const names = new Set([path]);
  for (let unread = [path]; unread.length > 0;) {
    const found = await changesWhere(graph, sql`path IN (${unread})`);
    changes.push(...found);
    unread = found.flatMap(({ old_path }) => (old_path === null || names.has(old_path) ? [] : [old_path]));
    for (const name of unread) names.add(name);
  }
  return changes.sort((a, b) => a.position - b.position);
}

async function firstParentRevisions(graph: Graph, newestPath: string): Promise<Revision[]> {
  const revisions: Revision[] = [];
  const byLanding = groupBy(await changesThroughRenames(graph, newestPath), (change) => change.landed_in);
  let path = newestPath;
  for (const [landing, changes] of byLanding) {
    const change = changes.find((candidate) => candidate.hash === landing && candidate.path === path);
    if (!change) continue;
    const merged = [...new Map(changes.map((other) => [other.hash, other])).values()].filter(
      ({ hash }) => hash !== landing,
    );
    revisions.push({ change, lines: linesOf(change), merged });
    // A branch that renames a file and then rewrites it looks, from its merge, as if it added one.
    const rename = change.status === "added" ? merged.find((other) => other.path === path && other.old_path) : change;
    path = rename?.old_path ?? path;
  }
  return revisions;
}

const uncommittedAt = (graph: Graph, path: string): Promise<Uncommitted | undefined> =>
  graph.row<Uncommitted>(sql`SELECT old_path, status, edits FROM uncommitted_changes WHERE path = ${path}`);

async function lineageOfLines(graph: Graph, path: string, lines: LineRange): Promise<Lineage> {
  const uncommitted = await uncommittedAt(graph, path);
  const start = carryBack(lines, parseEdits(uncommitted?.edits ?? ""));
  const revisions: Revision[] = [];
  let { range } = start;
  for (const revision of await firstParentRevisions(graph, uncommitted?.old_path ?? path)) {
    const { status, edits } = revision.change;
    if (range.start >= range.end || status === "deleted") break;
    const step = carryBack(range, parseEdits(edits ?? ""));
    if (edits === null) revisions.push(revision);
    else if (step.changedLines > 0) revisions.push({ ...revision, lines: step.changedLines, range });
    if (status === "added") break;
    range = step.range;
  }
  return { revisions, hasUncommittedChanges: start.changedLines > 0 };
}

/** A merge stands for the commits that it brought in, unless it changed the file by itself. */
async function lineageOfFile(graph: Graph, path: string): Promise<Lineage> {
  const uncommitted = await uncommittedAt(graph, path);
  const revisions = (await firstParentRevisions(graph, uncommitted?.old_path ?? path)).flatMap((revision) =>
    revision.merged.length > 0 ? revision.merged.map(unmerged) : [revision],
  );
  return { revisions, hasUncommittedChanges: uncommitted !== undefined };
}

/** The commits that changed any of the files, under their present names. */
export async function revisionsOfFiles(graph: Graph, paths: readonly string[]): Promise<Revision[]> {
  return (await changesWhere(graph, sql`${isOneOf("path", paths)} AND NOT c.is_merge`)).map(unmerged);
}

async function lineageOfFolder(graph: Graph, folder: string): Promise<Lineage> {
  const totals = sql`(
    SELECT commit_hash, ${folder} AS path, NULL AS old_path, 'modified' AS status, '' AS edits,
           sum(additions) AS additions, sum(deletions) AS deletions, NULL AS patch_omitted
    FROM file_changes WHERE ${atOrBelow(folder)}
    GROUP BY commit_hash)`;
  const [changes, uncommitted] = await Promise.all([
    changesWhere(graph, sql`NOT c.is_merge ORDER BY c.position`, totals),
    graph.row(sql`SELECT path FROM uncommitted_changes WHERE ${atOrBelow(folder)} LIMIT 1`),
  ]);
  return { revisions: changes.map(unmerged), hasUncommittedChanges: uncommitted !== undefined };
}

export async function lineageOf(graph: Graph, subject: Subject): Promise<Lineage> {
  const { path } = describeSubject(subject);
  if (subject.type === "symbol") {
    return lineageOfLines(graph, path, { start: subject.symbol.start_line, end: subject.symbol.end_line + 1 });
  }
  if (subject.type === "module") {
    const folder = standsForFolder(await languagesIn(graph), path) ? posix.dirname(path) : path;
    const isFile = (await graph.lookup(filesByPath, [folder])).length > 0;
    return isFile ? lineageOfFile(graph, path) : lineageOfFolder(graph, folder === "." ? "" : folder);
  }
  return subject.type === "path" && subject.isFolder ? lineageOfFolder(graph, path) : lineageOfFile(graph, path);
}
