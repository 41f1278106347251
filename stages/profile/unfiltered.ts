/**
 * The rows from which the public API is chosen. An edit to one file can make the symbols of another public, so all are
 * kept from one run to the next: in the cache, beside the facts, and never in a segment.
 */
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { withWritableDatabase } from "../../project/writable-database.ts";
import { messageOf } from "../../schema/errors.ts";
import { typedColumns } from "../../schema/segments.ts";
import { isAmong, sqlName, sqlString } from "../../schema/sql-text.ts";
import type { Table } from "../../schema/table.ts";
import { apiLinks } from "../../schema/tables/api-links.ts";
import { fileModules, files, imports, refs, relations, symbols } from "../../schema/tables/code.ts";
import { linkFailures } from "../../schema/tables/corrections.ts";
import { Damage } from "../../storage/damage.ts";
import { factsFolder } from "../../storage/facts/fact-store.ts";
import type { StageContext } from "../stage.ts";

export type Query = StageContext["query"];

const UNFILTERED_TABLES: readonly Table[] = [
  files,
  linkFailures,
  symbols,
  fileModules,
  imports,
  refs,
  relations,
  apiLinks,
];

/** Only imports, and names that could stand in a signature, are ever asked for. */
const WANTED_REFS = "resolution = 'scope' OR kind = 'import'";

/** How DuckDB says that a database file is not as it wrote it. */
const UNREADABLE = /^(IO|Serialization) Error/;

async function createTables(query: Query): Promise<void> {
  const create = (table: Table): string =>
    `CREATE TABLE unfiltered.${sqlName(table.name)} AS SELECT ${typedColumns(table, () => "NULL")} WHERE false;`;
  await query(`BEGIN; ${UNFILTERED_TABLES.map(create).join("\n")} COMMIT`);
}

/** Each update leaves a random stamp in the database and in the generation, which tells whether they belong together. */
async function checkStamp(query: Query, stamp: unknown): Promise<void> {
  const [stored] = await query<{ stamp: string }>("FROM unfiltered.stamp").catch(() => []);
  if (!stored || stored.stamp !== stamp)
    throw new Damage("the unfiltered rows are not those of the published generation");
}

/** Applies what parse and link found, and returns the new stamp. */
async function update({ query, unfiltered }: StageContext): Promise<string> {
  const stamp = randomUUID();
  const statements = UNFILTERED_TABLES.flatMap((table) => {
    const name = `unfiltered.${sqlName(table.name)}`;
    const { removed, added } = unfiltered(table);
    return [
      `DELETE FROM ${name} WHERE ${removed === "all" ? "true" : isAmong(sqlName(table.owner), removed)};`,
      ...added.map(({ sql }) => `INSERT INTO ${name} FROM (${sql}) WHERE ${table === refs ? WANTED_REFS : "true"};`),
    ];
  });
  const stamping = `CREATE OR REPLACE TABLE unfiltered.stamp AS SELECT ${sqlString(stamp)} AS stamp;`;
  await query(`BEGIN; ${statements.join("\n")} ${stamping} COMMIT`);
  return stamp;
}

/** Brings the rows up to date, and has them attached as `unfiltered` during `work`. */
export function withUnfiltered<Result>(
  context: StageContext,
  work: (stamp: string) => Promise<Result>,
): Promise<Result> {
  const { query, previous, stateDir } = context;
  return withWritableDatabase(join(factsFolder(stateDir), "unfiltered.duckdb"), async (file) => {
    try {
      await query(`ATTACH ${sqlString(file)} AS unfiltered`);
      await (previous ? checkStamp(query, previous.metadata?.stamp) : createTables(query));
      return await work(await update(context));
    } catch (error) {
      throw previous && UNREADABLE.test(messageOf(error)) ? new Damage(messageOf(error)) : error;
    } finally {
      await query("DETACH DATABASE IF EXISTS unfiltered");
    }
  });
}
