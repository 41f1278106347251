import { groupBy } from "../../schema/group.ts";
import type { Graph } from "../core/graph.ts";
import { byPath } from "../core/items.ts";
import type { Lookup } from "../core/lookup.ts";
import { sql } from "../core/sql.ts";

/** A sweeping commit says nothing about which files belong together. */
const MOST_FILES_IN_COMMIT = 30;

export type CoChange = {
  path: string;
  commits: number;
  /** The part of the commits in question that also changed this file. */
  share: number;
};

/** The unit is a commit of the first-parent line, since a branch often brings a change and its test separately. */
const FOCUSED_CHANGES = sql`
  SELECT commit_hash, path, path IN (SELECT path FROM files) AS is_present
  FROM file_changes
  WHERE commit_hash IN (SELECT hash FROM commits WHERE hash = landed_in AND NOT is_ignored)
    AND commit_hash IN (SELECT commit_hash FROM file_changes GROUP BY ALL HAVING count(*) <= ${MOST_FILES_IN_COMMIT})`;

type FocusedChanges = Lookup<{ commit_hash: string; path: string; is_present: boolean }>;

export const changesByCommit: FocusedChanges = { rows: FOCUSED_CHANGES, key: "commit_hash", order: "path" };
export const changesByPath: FocusedChanges = { ...changesByCommit, key: "path" };

/** The present files that these commits changed, the most often changed first. */
export async function filesChangedIn(
  graph: Graph,
  hashes: Iterable<string>,
  besides: readonly string[],
): Promise<CoChange[]> {
  const changes = await graph.lookup(changesByCommit, hashes);
  const total = new Set(changes.map((change) => change.commit_hash)).size;
  const own = new Set(besides);
  const others = changes.filter(({ path, is_present }) => is_present && !own.has(path));
  return [...groupBy(others, ({ path }) => path)]
    .map(([path, { length }]) => ({ path, commits: length, share: Math.round((length / total) * 100) / 100 }))
    .sort((a, b) => b.commits - a.commits || byPath(a, b));
}

/** The other files that changed together with any of these. */
export async function filesChangedWith(graph: Graph, paths: readonly string[]): Promise<CoChange[]> {
  const hashes = (await graph.lookup(changesByPath, paths)).map((change) => change.commit_hash);
  return filesChangedIn(graph, hashes, paths);
}
