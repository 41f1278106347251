import { posix } from "node:path";
import { z } from "zod";
import { defineQuery } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import { atOrBelow } from "../core/paths.ts";
import { shortText } from "../core/shared-inputs.ts";
import { storedText } from "../core/source.ts";
import { sql } from "../core/sql.ts";
import { summarise } from "../graph/summary.ts";
import { sizedFiles } from "./folders.ts";

const MOST_LISTED = 8;

/** As every kind of manifest writes it. */
const DESCRIPTION = /^[ \t]*(?:"?description"?\s*[:=]\s*["']|<description>)([^"<\n]{10,300}?)(?:["'],?\s*$|<)/m;

async function descriptionOf(graph: Graph, folder: string): Promise<string | undefined> {
  const manifests = (await graph.memo(sizedFiles)).filter(
    ({ kind, path }) => kind === "manifest" && posix.dirname(path) === (folder || "."),
  );
  const texts = await Promise.all(manifests.map(({ path }) => storedText(graph, path)));
  return texts.map((text) => DESCRIPTION.exec(text ?? "")?.[1]).find(Boolean);
}

export const folderNotes = defineQuery({
  tool: "folder_notes",
  description:
    "Gives what a folder's manifest says that it is, its hotspots, and what its frameworks run from outside.",
  input: z.object({ folder: shortText.default("") }),
  run: async (graph, { folder }) => {
    const [description, hotspots, entry_points] = await Promise.all([
      descriptionOf(graph, folder),
      graph.rows<{ path: string; commits: number; fixes: number; complexity: number }>(sql`
        SELECT path, commits, fixes, complexity FROM hotspots WHERE ${atOrBelow(folder)} LIMIT ${MOST_LISTED}`),
      graph.rows<{ id: string; name: string; path: string; line: number; reason: string; count: number }>(sql`
        SELECT id, qualified_name AS name, s.path, s.line, reason, count(*) OVER (PARTITION BY reason) AS count
        FROM entry_points JOIN symbols s ON s.id = symbol_id
        WHERE ${atOrBelow(folder, "s.path")} AND NOT is_test AND NOT is_entry_point
          AND id NOT IN (SELECT handler_id FROM routes WHERE handler_id IS NOT NULL)
        QUALIFY row_number() OVER (PARTITION BY reason ORDER BY s.path, s.line) = 1
        ORDER BY count DESC, reason LIMIT ${MOST_LISTED}`),
    ]);
    return { description, hotspots, entry_points };
  },
});

export const unreadSummary = defineQuery({
  tool: "unread_summary",
  description: "Tells what the graph has not read, and how many of the calls it has resolved.",
  input: z.object({}),
  run: async (graph) => {
    const { calls, skipped_files, text_files, excluded_files } = await graph.memo(summarise);
    return {
      calls,
      skipped_count: skipped_files.length,
      skipped: skipped_files.slice(0, MOST_LISTED),
      text: text_files.slice(0, MOST_LISTED),
      excluded: excluded_files.slice(0, MOST_LISTED),
    };
  },
});
