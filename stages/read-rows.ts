import type { StageContext } from "./stage.ts";

/** In a fixed order. DuckDB's client hands over a row as JSON several times faster than column by column. */
export async function readRows<Row>({ query }: StageContext, sql: string): Promise<Row[]> {
  const rows = await query<{ json: string }>(`SELECT to_json(entry) AS json FROM (${sql}) entry ORDER BY entry`);
  return rows.map(({ json }) => JSON.parse(json) as Row);
}
