/**
 * Writes what the custom profile keeps. A symbol's id changes with its kind, so whether a row stays depends on that row
 * alone, and a refresh need look only at the new ones. `wiring` gets none: a route is no use without its handler.
 */
import type { StageResult } from "../../schema/generation.ts";
import { isAmong } from "../../schema/sql-text.ts";
import type { Table } from "../../schema/table.ts";
import { imports, refs, relations, symbols } from "../../schema/tables/code.ts";
import { typeLinks } from "../../schema/tables/languages.ts";
import { chunks } from "../../schema/tables/search.ts";
import type { StageContext } from "../stage.ts";

const isKept = (id: string): string => `(starts_with(${id}, 'mod_') OR ${id} IN (SELECT id FROM kept))`;

/** What a dropped symbol refers to belongs to the kept one around it, or else to its module. */
const keptRefs = (rows: string): string => `
  WITH own AS (FROM ${rows} WHERE target_id IS NULL OR ${isKept("target_id")}),
  heirs AS (
    SELECT o.source_id, o.line, arg_max(k.id, (k.start_line, -k.end_line, k.id)) AS heir
    FROM (SELECT DISTINCT path, source_id, line FROM own WHERE NOT ${isKept("source_id")}) o
    JOIN kept k ON k.path = o.path AND o.line BETWEEN k.start_line AND k.end_line
    GROUP BY ALL
  )
  SELECT r.* REPLACE (if(${isKept("r.source_id")}, r.source_id, coalesce(heir, f.module_id)) AS source_id)
  FROM own r JOIN files f USING (path) LEFT JOIN heirs USING (source_id, line)`;

const SELECTS = new Map<Table, (rows: string) => string>([
  [
    symbols,
    (rows) =>
      `SELECT * REPLACE (if(${isKept("parent_id")}, parent_id, NULL) AS parent_id) FROM ${rows} WHERE ${isKept("id")}`,
  ],
  [refs, keptRefs],
  [relations, (rows) => `FROM ${rows} WHERE ${isKept("source_id")} AND ${isKept("target_id")}`],
  [typeLinks, (rows) => `FROM ${rows} WHERE ${isKept("id")} AND (type_id IS NULL OR ${isKept("type_id")})`],
  [
    imports,
    (rows) => `
      SELECT i.* REPLACE (if(${isKept("target_id")}, target_id, f.module_id) AS target_id)
      FROM ${rows} i LEFT JOIN files f ON f.path = i.target_path`,
  ],
  [
    // The text of a dropped symbol is still found, as lines of its file.
    chunks,
    (rows) => `
      SELECT * EXCLUDE (is_lost) REPLACE (if(is_lost, NULL, source_id) AS source_id, if(is_lost, NULL, title) AS title, if(is_lost, 'file', kind) AS kind)
      FROM (SELECT *, kind NOT IN ('section', 'file') AND NOT ${isKept("source_id")} AS is_lost FROM ${rows})`,
  ],
]);

export async function keepKinds(context: StageContext): Promise<StageResult> {
  const { node_types } = context.config.graph;
  const { removed, added } = context.unfiltered(symbols);
  const earlier = context.previous && removed !== "all" ? `NOT ${isAmong("path", removed)}` : "false";
  const sources = [
    `FROM symbols WHERE ${earlier}`,
    ...added.map(({ sql }) => `FROM (${sql}) WHERE ${isAmong("kind", node_types)}`),
  ];
  await context.query(
    `CREATE TABLE kept AS ${sources.map((source) => `SELECT id, path, start_line, end_line ${source}`).join(" UNION ALL ")}`,
  );
  for (const [table, select] of SELECTS) {
    const edit = context.unfiltered(table);
    context.remove(table, edit.removed);
    for (const { sql } of edit.added) await context.insert(table, select(`(${sql})`));
  }
  const [kept] = await context.query<{ symbols: number }>("SELECT count(*)::INTEGER AS symbols FROM kept");
  return { status: "complete", counts: kept, metadata: { node_types } };
}
