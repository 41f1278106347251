/** The SQL that compares two states of a table, and that writes a segment. */
import type { Manifest, TableSegments } from "../schema/generation.ts";
import { selectSegment, selectTable, typedColumns } from "../schema/segments.ts";
import { isAmong, sqlName, sqlString } from "../schema/sql-text.ts";
import type { Table } from "../schema/table.ts";

const ROWS_PER_GROUP = 16_384;
/** The rows that DuckDB passes from one operator to the next. */
const VECTOR_SIZE = 2048;

/** Rows that a table has lost, with `times` -1, and gained, with `times` 1. A row that has stayed may come as both. */
export function selectChanges(table: Table, before: TableSegments, now: TableSegments): string {
  const counted = (select: string, times: number): string => `SELECT *, ${times} AS times FROM (${select})`;
  const compare = (lost: TableSegments, gained: TableSegments): string =>
    `${counted(selectTable(table, lost), -1)} UNION ALL ${counted(selectTable(table, gained), 1)}`;
  if (before === now) return compare({ replaced: [] }, { replaced: [] });
  // After an edit is undone, a fold may write the very base that there was, which brings replaced owners back.
  const isFolded =
    before.base?.file !== now.base?.file || before.replaced.some((owner) => !now.replaced.includes(owner));
  if (!now.base || isFolded) return compare(before, now);
  // Of a shared base, only the owners that have just been replaced are read.
  const deltas = compare({ delta: before.delta, replaced: [] }, { delta: now.delta, replaced: [] });
  const owners = now.replaced.filter((owner) => !before.replaced.includes(owner));
  if (owners.length === 0) return deltas;
  const replaced = `${selectSegment(table, now.base)} WHERE ${isAmong(sqlName(table.owner), owners)}`;
  return `${deltas} UNION ALL ${counted(replaced, -1)}`;
}

export interface RowSource {
  readonly sql: string;
  /** At most. */
  readonly rows: number;
  readonly isInPathOrder?: boolean;
  /** What the SELECT reads, to be deleted once the rows are in a segment. */
  readonly files?: readonly string[];
}

/**
 * Writes the rows to a sorted Parquet file. The profile is written into the file, so that equal rows never make two
 * profiles share a segment.
 */
export function copyToSegment(
  table: Table,
  sources: readonly RowSource[],
  file: string,
  profile: Manifest["profile"] = "full",
): string {
  const group = table.rowsPerGroup ?? ROWS_PER_GROUP;
  const rows = sources.reduce((sum, source) => sum + source.rows, 0);
  const source = `(${sources.map(({ sql }) => sql).join(" UNION ALL ")})`;
  // Look-ups need only the first column in order. Without a sort the rows stream, in two thirds of the time.
  const isSorted = table.sort[0] === "path" && sources.length === 1 && sources[0]!.isInPathOrder;
  const order = isSorted ? "" : `ORDER BY ${table.sort.map(sqlName).join(", ")}`;
  // DuckDB never splits a vector between row groups. A join with a sparse range hands it short vectors, in order.
  const sorted =
    group < VECTOR_SIZE && rows > group
      ? `SELECT ${typedColumns(table)}
         FROM range(${Math.ceil(rows / group) * VECTOR_SIZE}) slots(slot)
         JOIN (SELECT *, row_number() OVER (${order}) - 1 AS position FROM ${source})
           ON slot = position // ${group} * ${VECTOR_SIZE} + position % ${group}`
      : `SELECT * FROM ${source} ${order}`;
  return `COPY (${sorted}) TO ${sqlString(file)}
          (FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, ROW_GROUP_SIZE ${group},
           KV_METADATA { profile: ${sqlString(profile)} })`;
}
