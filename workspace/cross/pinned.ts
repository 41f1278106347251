/** SQL on a repository's pinned generation. */
import type { DuckDBInstance } from "@duckdb/node-api";
import { queryOnce } from "../../pipeline/stage-sql.ts";
import type { Table } from "../../schema/table.ts";
import { pinnedTable, type Indexed } from "../catalogue.ts";

export type Select = <Row>(tables: readonly Table[], sql: string) => Promise<Row[]>;

/** The statement names the tables as a reader's would. If the first of them is empty, it is taken to give no rows. */
export const selectFrom =
  (instance: DuckDBInstance, { graph }: Indexed): Select =>
  async (tables, sql) => {
    const { base, delta } = graph.tables[tables[0]!.name]!;
    const named = tables.map((table) => `${table.name} AS NOT MATERIALIZED ${pinnedTable(table, graph)}`);
    return base || delta ? queryOnce(instance, `WITH ${named.join(", ")} ${sql}`) : [];
  };
