/**
 * The database as one stage sees it: a schema of its own, with a view for each table that it has named and for no other.
 * Reading any other is DuckDB's own error, where it would else be a race with that table's writer. A view takes about a
 * millisecond to define, which a small refresh feels, so each is defined only once a statement mentions its name.
 */
import type { DuckDBConnection } from "@duckdb/node-api";
import { execute } from "../schema/database.ts";
import { defineViews, selectCorrected, type Definition } from "../schema/segments.ts";
import { tablesAmong, type Input, type SqlValue, type StageContext } from "../stages/stage.ts";
import type { Draft } from "../storage/draft.ts";
import { bindings, queryRows, rowsOf } from "./stage-sql.ts";

export interface StageDatabase extends Pick<StageContext, "query" | "stream"> {
  close(): Promise<void>;
}

let schemasMade = 0;

/**
 * The edits of the `visible` tables must have been written. Only `inputs` correct a table: a stage that saw its own
 * earlier corrections applied would find nothing left to correct.
 */
export function openStageDatabase(
  draft: Draft,
  visible: readonly Input[],
  inputs: readonly Input[],
): StageDatabase {
  const schema = `memory.stage_${schemasMade++}`;
  const tables = tablesAmong(visible).filter(({ name }) => name in draft.tables);
  const corrections = tables.filter((table) => inputs.includes(table));
  const undefinedViews = new Map<string, () => string>();
  for (const table of tables) undefinedViews.set(table.name, () => selectCorrected(table, corrections, draft.tables));
  for (const view of visible) if ("sql" in view) undefinedViews.set(view.name, () => view.sql);

  /** The views that are mentioned and not yet defined, each after those that it reads. */
  const definitionsFor = (sql: string): Definition[] =>
    [...undefinedViews].flatMap(([name, selectOf]) => {
      if (!new RegExp(`(?<![.\\w])${name}\\b`).test(sql) || !undefinedViews.delete(name)) return [];
      const select = selectOf();
      return [...definitionsFor(select), { name, sql: select }];
    });

  let defined: Promise<unknown> | undefined;
  function prepare(sql: string): Promise<unknown> {
    const views = definitionsFor(sql);
    if (defined && views.length === 0) return defined;
    const statements = `CREATE SCHEMA IF NOT EXISTS ${schema}; USE ${schema}; ${defineViews(views)}`;
    return (defined = Promise.resolve(defined).then(() => execute(draft.instance, statements)));
  }

  async function connect(): Promise<DuckDBConnection> {
    const connection = await draft.instance.connect();
    await connection.run(`USE ${schema}`);
    return connection;
  }

  let shared: Promise<DuckDBConnection> | undefined;
  return {
    async query(sql, parameters) {
      await prepare(sql);
      return queryRows(await (shared ??= connect()), sql, parameters);
    },
    async *stream<R>(sql: string, parameters: readonly SqlValue[] = []) {
      await prepare(sql);
      // Any other statement on its connection would end the stream.
      const own = await connect();
      try {
        yield* rowsOf<R>(await own.stream(sql, ...bindings(parameters)));
      } finally {
        own.closeSync();
      }
    },
    close: async () => (await shared)?.closeSync(),
  };
}
