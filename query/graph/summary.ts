import type { Graph } from "../core/graph.ts";
import { sql } from "../core/sql.ts";

export interface LanguageSummary {
  language: string;
  files: number;
  lines: number;
  symbols: number;
  calls: number;
  /** The share of call sites that are bound to a symbol or known to leave the project; null without calls. */
  resolved_share: number | null;
}

export interface Summary {
  files_by_kind: Record<string, number>;
  symbols_by_kind: Record<string, number>;
  languages: LanguageSummary[];
  calls: {
    total: number;
    in_project: number;
    inferred: number;
    external: number;
    unresolved: number;
    resolved_share: number | null;
  };
  skipped_files: { path: string; status: string; reason: string | null }[];
  /** The files that no parser reads, by their format. */
  text_files: { format: string; files: number; lines: number }[];
  /** The tracked code that a rule leaves out, with the first few of its files. */
  excluded_files: { reason: string; files: number; paths: string[] }[];
}

const MOST_NAMED_FILES = 10;

const CALL_SITES = sql`SELECT DISTINCT path, line, col, resolution FROM refs WHERE kind IN ('call', 'ffi_call', 'macro_call')`;
const RESOLVED_SHARE = sql`round(avg((resolution <> 'unresolved')::INTEGER), 4)`;

export async function countsByKind(
  graph: Graph,
  table: "files" | "symbols" | "edges",
): Promise<Record<string, number>> {
  const rows = await graph.rows<{ kind: string; count: number }>(
    sql`SELECT kind, count(*) AS count FROM query_table(${table}) GROUP BY kind ORDER BY count DESC, kind`,
  );
  return Object.fromEntries(rows.map(({ kind, count }) => [kind, count]));
}

export async function summarise(graph: Graph): Promise<Summary> {
  const [files_by_kind, symbols_by_kind, languages, calls, skipped_files, text_files, excluded_files] =
    await Promise.all([
      countsByKind(graph, "files"),
      countsByKind(graph, "symbols"),
      graph.rows<LanguageSummary>(sql`
      SELECT language, files, lines, coalesce(symbols, 0) AS symbols, coalesce(calls, 0) AS calls, resolved_share
      FROM (SELECT language, count(*) AS files, sum(lines) AS lines FROM files WHERE kind = 'code' GROUP BY ALL)
      LEFT JOIN (SELECT language, count(*) AS symbols FROM symbols GROUP BY ALL) USING (language)
      LEFT JOIN (
        SELECT language, count(*) AS calls, ${RESOLVED_SHARE} AS resolved_share
        FROM (${CALL_SITES}) JOIN files USING (path)
        GROUP BY ALL
      ) USING (language)
      ORDER BY lines DESC, language`),
      graph.row<Summary["calls"]>(sql`
      SELECT count(*) AS total,
             count(*) FILTER (resolution NOT IN ('external', 'unresolved')) AS in_project,
             count(*) FILTER (resolution = 'inferred') AS inferred,
             count(*) FILTER (resolution = 'external') AS external,
             count(*) FILTER (resolution = 'unresolved') AS unresolved,
             ${RESOLVED_SHARE} AS resolved_share
      FROM (${CALL_SITES})`),
      graph.rows<Summary["skipped_files"][number]>(sql`
      SELECT path, status, detail AS reason FROM files WHERE status IN ('skipped', 'failed') ORDER BY status, path`),
      graph.rows<Summary["text_files"][number]>(sql`
      SELECT coalesce(language, 'other') AS format, count(*) AS files, sum(lines) AS lines
      FROM files WHERE kind = 'text'
      GROUP BY ALL
      ORDER BY lines DESC, format`),
      graph.rows<Summary["excluded_files"][number]>(sql`
      SELECT reason, count(*) AS files, min(path, ${MOST_NAMED_FILES}) AS paths
      FROM unread_files WHERE is_excluded
      GROUP BY ALL
      ORDER BY files DESC, reason`),
    ]);
  return { files_by_kind, symbols_by_kind, languages, calls: calls!, skipped_files, text_files, excluded_files };
}
