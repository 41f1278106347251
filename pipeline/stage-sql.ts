/** Running a stage's SQL with plain JavaScript values in and out. */
import type { DuckDBConnection, DuckDBResult, DuckDBType, DuckDBValue } from "@duckdb/node-api";
import { loadDuckDB } from "../schema/database.ts";
import type { SqlValue } from "../stages/stage.ts";

type Bindings = [values?: DuckDBValue[], types?: DuckDBType[]];

export function bindings(parameters: readonly SqlValue[]): Bindings {
  const { BIGINT, BLOB, BOOLEAN, DOUBLE, LIST, VARCHAR, blobValue, listValue } = loadDuckDB();
  const bound = parameters.map((value): [DuckDBValue, DuckDBType] => {
    if (value === null || typeof value === "string") return [value, VARCHAR];
    if (typeof value === "boolean") return [value, BOOLEAN];
    if (typeof value === "number") return Number.isInteger(value) ? [BigInt(value), BIGINT] : [value, DOUBLE];
    return value instanceof Uint8Array ? [blobValue(value), BLOB] : [listValue([...value]), LIST(VARCHAR)];
  });
  return bound.length === 0 ? [] : [bound.map(([value]) => value), bound.map(([, type]) => type)];
}

export async function* rowsOf<R>(result: DuckDBResult): AsyncGenerator<R[]> {
  for await (const rows of result.yieldRowObjectJs()) {
    for (const row of rows) {
      for (const name in row) if (typeof row[name] === "bigint") row[name] = Number(row[name]);
    }
    yield rows as R[];
  }
}

export async function queryRows<R>(
  connection: DuckDBConnection,
  sql: string,
  parameters: readonly SqlValue[] = [],
): Promise<R[]> {
  const chunks: R[][] = [];
  for await (const rows of rowsOf<R>(await connection.run(sql, ...bindings(parameters)))) chunks.push(rows);
  return chunks.flat();
}
