/**
 * Shows a generation of format 1 in today's tables and views.
 *
 * A published file never changes, so nothing is rewritten. The generation's own `graph.duckdb` is passed over, and
 * views are made afresh over its segments. What format 1 did not store is worked out from what it did, as well as
 * that can be done without parsing: this is the one place outside `languages/` that may guess from names.
 */
import type { Manifest } from "./generation.ts";
import { selectTable, typedColumns, type Definition } from "./segments.ts";
import { sqlName } from "./sql-text.ts";
import type { Table } from "./table.ts";
import { TABLES, VIEWS } from "./tables/index.ts";

const FAMILY = `CASE WHEN language IN ('typescript', 'javascript') THEN 'script' WHEN language IN ('c', 'cpp') THEN 'c'
                     WHEN language IN ('python', 'rust', 'go', 'java') THEN language END`;

/** For each table, the columns that format 1 lacks, in terms of those that it has. */
const ADDED_COLUMNS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  files: { family: `if(kind = 'code', ${FAMILY}, NULL)` },
  symbols: { family: FAMILY },
  refs: { dispatches: "true" },
};

/** Format 1 wrote its corrections into the rows themselves, so none is applied here. */
function migrate(table: Table, manifest: Manifest): string {
  const segments = manifest.tables[table.name];
  if (!segments?.base && !segments?.delta) return selectTable(table, { replaced: [] });
  const added = ADDED_COLUMNS[table.name] ?? {};
  const columns = typedColumns(table, (name) => (added[name] ? `(${added[name]})` : sqlName(name)));
  return `SELECT ${columns} FROM (${selectTable(table, segments)})`;
}

export const migratedViews = (manifest: Manifest): Definition[] => [
  ...TABLES.map((table) => ({ name: table.name, sql: migrate(table, manifest) })),
  ...VIEWS,
];
