/** The mini profile: turns what parse and link found into edits that hold the public API and the documents alone. */
import type { Table } from "../../schema/table.ts";
import { symbols, type SymbolRow } from "../../schema/tables/code.ts";
import { chunks, postings } from "../../schema/tables/search.ts";
import { groupBy } from "../../schema/group.ts";
import { PARSE_TABLES } from "../parse/stage.ts";
import type { Edits } from "../../storage/draft.ts";
import { selectRowFiles, type RowWriter } from "../../storage/row-files.ts";
import { typedColumns } from "../../schema/segments.ts";
import { chooseSymbols, type Settings } from "./symbols.ts";
import { PASSES, markKept, wholeTables } from "./tables.ts";
import { indexSignatures } from "./terms.ts";
import type { Query } from "./unfiltered.ts";

export interface Filtered {
  readonly edits: Edits;
  /** The files whose symbols differ from the published ones, even if the files themselves have not changed. */
  readonly changed: readonly string[];
}

const byPath = (rows: readonly SymbolRow[]): Map<string, SymbolRow[]> => groupBy(rows, ({ path }) => path);

const asText = (rows: readonly SymbolRow[] = []): string => JSON.stringify(rows, Object.keys(symbols.columns));

/** Writes the symbols and search terms of the files that were edited or whose symbols differ, and returns those files. */
async function writeSymbols(
  query: Query,
  kept: readonly SymbolRow[],
  edited: readonly string[],
  rows: RowWriter,
): Promise<string[]> {
  const [before, after] = [byPath(await query<SymbolRow>("FROM symbols ORDER BY path, line, id")), byPath(kept)];
  const paths = new Set([...before.keys(), ...after.keys()]);
  const changed = new Set([
    ...edited,
    ...[...paths].filter((path) => asText(before.get(path)) !== asText(after.get(path))),
  ]);
  for (const [path, own] of after) {
    if (!changed.has(path)) continue;
    const terms = indexSignatures(path, own);
    rows.addAll(symbols, own);
    rows.addAll(chunks, terms.chunks);
    rows.addAll(postings, terms.postings);
  }
  return [...changed];
}

/** A table that is not named here gets no rows. `found` has been applied to the unfiltered rows already. */
export async function filterEdits(query: Query, found: Edits, settings: Settings, rows: RowWriter): Promise<Filtered> {
  const choice = await chooseSymbols(query, settings);
  await markKept(query, choice, settings);
  const removed = new Map<Table, readonly string[] | "all">();
  const selects: { table: Table; sql: string; rows: number }[] = [];
  const insert = async (table: Table, select: string): Promise<void> => {
    const name = `memory.main.profile_${table.name}`;
    const [created] = await query<{ Count: number }>(
      `CREATE OR REPLACE TABLE ${name} AS SELECT ${typedColumns(table)} FROM (${select})`,
    );
    selects.push({ table, sql: `SELECT * FROM ${name}`, rows: created!.Count });
  };

  for (const [table, select] of wholeTables(settings)) {
    removed.set(table, "all");
    await insert(table, select);
  }
  for (const table of PARSE_TABLES.document) {
    removed.set(table, found.removed?.get(table) ?? []);
    const files = found.rowFiles?.filter((file) => file.table === table.name) ?? [];
    if (files.length > 0) await insert(table, `${selectRowFiles(table, files)} WHERE ${PASSES}`);
  }
  const changed = await writeSymbols(query, choice.symbols, [...(removed.get(chunks) ?? [])], rows);
  for (const table of [symbols, chunks, postings]) removed.set(table, changed);
  return { edits: { removed, selects, rowFiles: rows.finish() }, changed };
}
