/** What each commit changed of one file or symbol. */
import { groupBy } from "../../schema/group.ts";
import type { HunkRow } from "../../schema/tables/history.ts";
import type { Graph } from "../core/graph.ts";
import { pathsIn } from "../core/items.ts";
import { isOneOf, sql } from "../core/sql.ts";
import { clip } from "../core/text.ts";
import type { LineRange } from "./line-range.ts";
import type { Revision } from "./lineage.ts";

const MOST_PATCH_CHARACTERS = 4000;

/** The part of a hunk that lies in the range, as the commit left it. A removed line stands before the line that follows it. */
function within({ new_start, new_lines, text }: HunkRow, range: LineRange | undefined): string | undefined {
  let next = new_start + Number(new_lines === 0);
  const placed = text.split("\n").map((line) => ({ line, at: /^[ +]/.test(line) ? next++ : next }));
  const kept = placed.filter(({ at }) => !range || (at >= range.start && at < range.end));
  return kept.some(({ line }) => /^[-+]/.test(line))
    ? [`@@ line ${kept[0]!.at}`, ...kept.map(({ line }) => line.replace(/\r$/, ""))].join("\n")
    : undefined;
}

/** One for each revision. It is undefined where none is stored, and for a folder. */
export async function patchesOf(graph: Graph, revisions: readonly Revision[]): Promise<(string | undefined)[]> {
  const paths = pathsIn(revisions.map(({ change }) => change));
  const hunks = await graph.rows<HunkRow>(sql`FROM hunks WHERE ${isOneOf("path", paths)} ORDER BY new_start`);
  const byChange = groupBy(hunks, ({ commit_hash, path }) => `${commit_hash} ${path}`);
  return revisions.map(({ change, range }) => {
    const parts = byChange.get(`${change.hash} ${change.path}`)?.flatMap((hunk) => within(hunk, range) ?? []) ?? [];
    return parts.length > 0 ? clip(parts.join("\n"), MOST_PATCH_CHARACTERS) : undefined;
  });
}
