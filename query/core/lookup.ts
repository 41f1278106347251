import { setImmediate } from "node:timers/promises";
import type { DuckDBDataChunk, DuckDBResult } from "@duckdb/node-api";
import { isOneOf, rawSql, sql, type Sql } from "./sql.ts";

/**
 * Rows that queries fetch by one key. A command asks DuckDB for the keys that it needs; a server also reads all of
 * the rows in the background, after which a look-up is a hash probe.
 */
export interface Lookup<Row> {
  /** A SELECT of the rows, in types that JSON has. */
  readonly rows: Sql;
  /** The columns to fetch for single keys. Default: all. Look-ups that differ in their key and columns alone share their rows in memory. */
  readonly columns?: readonly (keyof Row & string)[];
  /** The column to look in. */
  readonly key: keyof Row & string;
  /** The order of rows with the same key. */
  readonly order: string;
}

/** Each row is one JSON text, because DuckDB's client takes longer over one string than V8 does to parse a row. */
const asJson = (columns: readonly string[] | undefined): Sql =>
  rawSql(`to_json(${columns ? `struct_pack(${columns.join(", ")})` : "found"})::VARCHAR`);

export const selectKeys = <Row>({ rows, columns, key, order }: Lookup<Row>, keys: readonly string[]): Sql =>
  sql`SELECT ${asJson(columns)} FROM (${rows}) found WHERE ${isOneOf(key, keys)} ORDER BY ${rawSql(order)}`;

export const selectAll = <Row>({ rows, order }: Lookup<Row>): Sql =>
  sql`SELECT ${asJson(undefined)} FROM (FROM (${rows}) ORDER BY ${rawSql(order)}) found`;

export const parseRows = <Row>(chunk: DuckDBDataChunk): Row[] =>
  JSON.parse(`[${chunk.getColumnValues(0).join()}]`) as Row[];

/** A query that comes while rows are being preloaded waits for this many at each of its steps. */
const ROWS_AT_ONCE = 256;

async function inSlices(count: number, work: (start: number, end: number) => void): Promise<void> {
  for (let start = 0; start < count; start += ROWS_AT_ONCE) {
    work(start, Math.min(count, start + ROWS_AT_ONCE));
    await setImmediate();
  }
}

/** Equal texts share one string, since most of them are paths and ids that recur. */
export async function readAllRows(result: DuckDBResult): Promise<unknown[]> {
  const all: unknown[] = [];
  const known = new Map<string, string>();
  const shared = (text: string): string => known.get(text) ?? known.set(text, text).get(text)!;
  for await (const chunk of result) {
    const texts = chunk.getColumnVector(0);
    await inSlices(chunk.rowCount, (start, end) => {
      for (let at = start; at < end; at++) {
        const row = JSON.parse(texts.getItem(at) as string) as Record<string, unknown>;
        for (const column in row) if (typeof row[column] === "string") row[column] = shared(row[column]);
        all.push(row);
      }
    });
    // The collector does not know how much memory a chunk holds, and would be in no hurry.
    chunk.reset();
  }
  return all;
}

export async function indexRows<Row>(rows: readonly Row[], key: keyof Row): Promise<Map<unknown, Row[]>> {
  const index = new Map<unknown, Row[]>();
  await inSlices(rows.length, (start, end) => {
    for (const row of rows.slice(start, end)) if (!index.get(row[key])?.push(row)) index.set(row[key], [row]);
  });
  return index;
}
