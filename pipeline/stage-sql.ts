/** Running a stage's SQL with plain JavaScript values in and out. */
import type { DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import { loadDuckDB } from "../schema/database.ts";
import type { SqlValue } from "../stages/stage.ts";

/** Of several statements, the last takes the parameters and gives the rows. */
export async function queryRows<R>(
  connection: DuckDBConnection,
  sql: string,
  parameters?: readonly SqlValue[],
): Promise<R[]> {
  const { LIST, VARCHAR, listValue } = loadDuckDB();
  const values = parameters?.map((value) => (typeof value === "string" ? value : listValue([...value])));
  const types = parameters?.map((value) => (typeof value === "string" ? VARCHAR : LIST(VARCHAR)));
  const all: R[] = [];
  for await (const rows of (await connection.run(sql, values, types)).yieldRowObjectJs()) {
    for (const row of rows) {
      for (const name in row) if (typeof row[name] === "bigint") row[name] = Number(row[name]);
      all.push(row as R);
    }
  }
  return all;
}

/** On a connection of its own. */
export async function queryOnce<R>(
  instance: DuckDBInstance,
  sql: string,
  parameters?: readonly SqlValue[],
): Promise<R[]> {
  const connection = await instance.connect();
  return queryRows<R>(connection, sql, parameters).finally(() => connection.closeSync());
}
