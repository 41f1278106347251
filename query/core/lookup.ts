import type { DuckDBDataChunk } from "@duckdb/node-api";
import { isOneOf, rawSql, sql, type Sql } from "./sql.ts";

/**
 * Rows that queries fetch by one key. A command asks DuckDB for the keys that it needs; a server also packs all of
 * the rows in the background, after which a look-up is a hash probe.
 */
export interface Lookup<Row> {
  /** A SELECT of the rows, in types that JSON has. Look-ups with the same one share their rows in memory. */
  readonly rows: Sql;
  /** A SELECT of further rows, which may lack some columns. Held apart, they leave `rows` to be shared. */
  readonly more?: Sql;
  /** The columns to fetch. Default: all. */
  readonly columns?: readonly (keyof Row & string)[];
  /** The column to look in, which holds text. */
  readonly key: keyof Row & string;
  /** The fetched columns by which rows with the same key are sorted, with commas between them. */
  readonly order: string;
}

/** Each row is one JSON text, because DuckDB's client takes longer over one string than V8 does to parse a row. */
export function selectKeys<Row>({ rows, more, columns, key }: Lookup<Row>, keys: readonly string[]): Sql {
  const row = rawSql(columns ? `struct_pack(${columns.join(", ")})` : "found");
  const all = more ? sql`${rows} UNION ALL BY NAME ${more}` : rows;
  return sql`SELECT to_json(${row})::VARCHAR FROM (${all}) found WHERE ${isOneOf(key, keys)}`;
}

/** All rows, in parts that have the same columns. */
export const selectParts = <Row>({ rows, more }: Lookup<Row>): Sql[] =>
  more ? [rows, sql`FROM (${rows}) WHERE false UNION ALL BY NAME ${more}`] : [rows];

export const parseRows = <Row>(chunk: DuckDBDataChunk): Row[] =>
  JSON.parse(`[${chunk.getColumnValues(0).join()}]`) as Row[];

type Sortable = string | number | boolean | null;

/** Nulls come last. The rows of a key are few, whereas DuckDB would need a copy of the whole table to sort them all. */
export function orderOf<Row>({ order }: Lookup<Row>): (a: Row, b: Row) => number {
  const columns = order.split(/,\s*/) as (keyof Row)[];
  return (a, b) => {
    const column = columns.find((name) => a[name] !== b[name]);
    if (column === undefined) return 0;
    const [first, second] = [a[column], b[column]] as [Sortable, Sortable];
    return first !== null && (second === null || first < second) ? -1 : 1;
  };
}
