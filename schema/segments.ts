/** The SQL that reads a table from its segments. */
import type { Manifest, Segment, TableSegments } from "./generation.ts";
import { sqlName, sqlString } from "./sql-text.ts";
import type { Table, View } from "./table.ts";

export type Definition = Pick<View, "name" | "sql">;

export const defineViews = (views: readonly Definition[]): string =>
  views.map(({ name, sql }) => `CREATE OR REPLACE VIEW ${sqlName(name)} AS ${sql};`).join("\n");

/** The table's columns in order, each cast to its type. */
export const typedColumns = (table: Pick<Table, "columns">, valueOf: (name: string) => string = sqlName): string =>
  Object.entries(table.columns)
    .map(([name, { sqlType }]) => `${valueOf(name)}::${sqlType} AS ${sqlName(name)}`)
    .join(", ");

export function selectSegment(table: Table, segment: Segment, without: readonly string[] = []): string {
  const path = `current_setting('file_search_path') || ${sqlString(`/segments/${segment.file}`)}`;
  const filter =
    without.length > 0 ? ` WHERE ${sqlName(table.owner)} NOT IN (${without.map(sqlString).join(", ")})` : "";
  return `SELECT * FROM read_parquet(${path}, hive_partitioning = false)${filter}`;
}

export function selectTable(table: Table, { base, delta, replaced }: TableSegments): string {
  const parts = [base && selectSegment(table, base, replaced), delta && selectSegment(table, delta)].filter(Boolean);
  return parts.length > 0 ? parts.join(" UNION ALL ") : `SELECT ${typedColumns(table, () => "NULL")} WHERE false`;
}

/** A table with those of its corrections that are `among` the given tables. One that is empty costs nothing. */
export function selectCorrected(table: Table, among: readonly Table[], segments: Manifest["tables"]): string {
  let rows = selectTable(table, segments[table.name]!);
  for (const other of among) {
    const own = segments[other.name]!;
    const correction = other.corrects?.find((each) => each.table === table);
    if (correction && (own.base || own.delta)) rows = correction.sql(`(${rows})`, `(${selectTable(other, own)})`);
  }
  return rows;
}
