import { z } from "zod";
import { ANSWER_BYTES, COMMON_BYTES, sizeOf } from "../core/budget.ts";
import { defineQuery } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import type { UserQuery } from "./select.ts";
import { count } from "../core/shared-inputs.ts";
import { blindSpotsOfViews, readsAllClear } from "../unseen/blind-spots.ts";

export const MOST_ROWS = 10_000;
export const MOST_BYTES = 4 * 2 ** 20;

/** A repository of a workspace is read through the workspace, so that its rows have the same columns. */
export function sourceOf(graph: Graph): Omit<UserQuery, "query"> {
  const { stateDir, manifest } = graph.peers?.catalogue ?? graph;
  return { stateDir, manifest, repository: graph.repository };
}

export const runSql = defineQuery({
  tool: "run_sql",
  description:
    "Runs one read-only DuckDB SELECT on the graph. Use for counts, rankings and questions that no other tool answers. " +
    "Main tables: symbols(id, name, qualified_name, kind, path, line, end_line, parent_id, signature, doc, is_exported, " +
    "is_test, complexity), calls(caller, callee, path, line, source_id, target_id), files(path, language, lines, is_test), " +
    "imports, refs, edges, commits, file_changes, hotspots, unused_symbols, untested_symbols, import_cycles. " +
    "SHOW TABLES and DESCRIBE give the rest.",
  input: z.object({
    query: z.string().max(100_000).describe("The SELECT statement."),
    limit: count(MOST_ROWS).optional().describe("The most rows. Default: what fits in 10 KB."),
  }),
  run: async (graph, { query, limit }, host) => {
    const unseen = readsAllClear(query) ? await blindSpotsOfViews(graph, host, query) : {};
    const { runLimited } = await import("./limits.ts");
    const mostBytes = limit ? MOST_BYTES : ANSWER_BYTES - COMMON_BYTES - sizeOf(unseen);
    const answer = await runLimited({ ...sourceOf(graph), query, mostRows: limit ?? MOST_ROWS, mostBytes });
    const isRowTooLarge = answer.truncated && answer.rows.length === 0;
    return {
      ...answer,
      ...unseen,
      ...(isRowTooLarge && { note: `The first row is over ${mostBytes} bytes; select less of it.` }),
    };
  },
});
