/**
 * The database as one stage sees it: a schema of its own, with a view for each table that it has named and for no other.
 * Reading any other is DuckDB's own error, where it would else be a race with that table's writer. A view takes about a
 * millisecond to define, which a small refresh feels, so each is defined only once a statement mentions its name.
 */
import { execute } from "../schema/database.ts";
import { defineViews, selectCorrected, type Definition } from "../schema/segments.ts";
import { tablesAmong, type Input, type StageContext } from "../stages/stage.ts";
import type { Draft } from "../storage/draft.ts";
import { queryOnce } from "./stage-sql.ts";

let schemasMade = 0;

/**
 * The edits of the `visible` tables must have been written. Only `inputs` correct a table: a stage that saw its own
 * earlier corrections applied would find nothing left to correct.
 */
export function openStageDatabase(
  draft: Draft,
  visible: readonly Input[],
  inputs: readonly Input[],
): StageContext["query"] {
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

  return async (sql, parameters) => {
    await prepare(sql);
    return queryOnce(draft.instance, `USE ${schema}; ${sql}`, parameters);
  };
}
