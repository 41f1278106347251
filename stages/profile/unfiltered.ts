/**
 * The rows from which the public API is chosen. An edit to one file can make the symbols of another public, so all are
 * kept from one run to the next: in the cache, beside the facts, and never in a segment.
 */
import { randomUUID } from "node:crypto";
import { sqlName, sqlString } from "../../schema/sql-text.ts";
import type { Table } from "../../schema/table.ts";
import { fileModules, files, imports, refs, relations, symbols } from "../../schema/tables/code.ts";
import type { Edits } from "../../storage/draft.ts";
import { selectRowFiles } from "../../storage/row-files.ts";
import { typedColumns } from "../../schema/segments.ts";
import type { StageContext } from "../stage.ts";
import { apiLinks } from "../../schema/tables/api-links.ts";

export type Query = StageContext["query"];

const UNFILTERED_TABLES: readonly Table[] = [files, symbols, fileModules, imports, refs, relations, apiLinks];

/** Only imports, and names that could stand in a signature, are ever asked for. */
const WANTED_REFS = "resolution = 'scope' OR kind = 'import'";

/** Attaches the rows as `unfiltered`. Throws unless they are those that the stamp, if there is one, was given for. */
export async function attachUnfiltered(query: Query, file: string, stamp: unknown): Promise<void> {
  await query(`ATTACH ${sqlString(file)} AS unfiltered`);
  if (stamp !== undefined) {
    const [stored] = await query<{ stamp: string }>("FROM unfiltered.stamp");
    if (stored?.stamp !== stamp) throw new Error("the unfiltered rows are not those of the published generation");
    return;
  }
  const create = (table: Table): string =>
    `CREATE TABLE unfiltered.${sqlName(table.name)} AS SELECT ${typedColumns(table, () => "NULL")} WHERE false;`;
  await query(`BEGIN; ${UNFILTERED_TABLES.map(create).join("\n")} COMMIT`);
}

/** Applies what parse and link found, and returns the new stamp. */
export async function updateUnfiltered(query: Query, { removed, rowFiles = [] }: Edits): Promise<string> {
  const stamp = randomUUID();
  await query("BEGIN");
  for (const table of UNFILTERED_TABLES) {
    const name = `unfiltered.${sqlName(table.name)}`;
    const owners = removed?.get(table) ?? [];
    if (owners.length > 0)
      await query(`DELETE FROM ${name} WHERE ${sqlName(table.owner)} IN (SELECT unnest($1))`, [owners]);
    const added = rowFiles.filter((file) => file.table === table.name);
    if (added.length > 0)
      await query(`INSERT INTO ${name} ${selectRowFiles(table, added)} WHERE ${table === refs ? WANTED_REFS : "true"}`);
  }
  await query(`CREATE OR REPLACE TABLE unfiltered.stamp AS SELECT ${sqlString(stamp)} AS stamp; COMMIT`);
  return stamp;
}
