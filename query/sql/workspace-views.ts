/**
 * A workspace as one database: each table is the union of its repositories', with the column `repository` first.
 *
 * DuckDB reads the footer of every file when a view is made, so only the tables that a query names are put together.
 */
import type { DuckDBInstance } from "@duckdb/node-api";
import { READER_SETTINGS, confine, execute, openInMemory } from "../../schema/database.ts";
import { BrainError } from "../../schema/errors.ts";
import { databasePath, withPinned, type Manifest, type Repository } from "../../schema/generation.ts";
import { defineViews, selectTable, typedColumns, type Definition } from "../../schema/segments.ts";
import { sqlString } from "../../schema/sql-text.ts";
import type { Table, View } from "../../schema/table.ts";
import { TABLES, VIEWS } from "../../schema/tables/index.ts";
import { CROSS_TABLES, repositories as repositoriesView } from "../../schema/tables/workspace.ts";
import type { UserQuery } from "./select.ts";

/** What a repository alone takes for unused, another may use. */
const WITHOUT_USED =
  "ANTI JOIN (SELECT target_repository AS repository, target_id AS id FROM cross_refs) USING (repository, id)";

/** The time to plan a union of these grows faster than its length. Their rows are few, so each repository's are stored first. */
const COMPUTED_APART = ["unused_symbols", "untested_symbols", "import_cycles"];

function unionOf(table: Table | View, indexed: readonly Repository[], isNamed: boolean): Definition {
  const { name } = table;
  const nothing = `SELECT ''::VARCHAR AS repository, ${typedColumns(table, () => "NULL")}`;
  // For SHOW TABLES. A query that computes the name must not be told that there are no rows.
  if (!isNamed) return { name, sql: `${nothing} WHERE error('write the name of the table ${name} into the query')` };
  const sourceOf = (index: number): string =>
    `${COMPUTED_APART.includes(name) ? `computed.r${index}_` : `r${index}.`}${name}`;
  const parts = indexed.map((each, index) => `SELECT ${sqlString(each.name)} AS repository, * FROM ${sourceOf(index)}`);
  const sql = [`${nothing} WHERE false`, ...parts].join(" UNION ALL BY NAME ");
  return { name, sql: name === "unused_symbols" ? `FROM (${sql}) ${WITHOUT_USED}` : sql };
}

function listOf(repositories: readonly Repository[]): Definition {
  const rows = repositories.map(({ graph, ...each }) => ({
    ...each,
    commit: graph?.commit,
    generated_at: graph?.generated_at,
  }));
  const types = Object.fromEntries(
    Object.entries(repositoriesView.columns).map(([name, { sqlType }]) => [name, sqlType]),
  );
  return {
    name: repositoriesView.name,
    sql: `SELECT unnest(from_json(${sqlString(JSON.stringify(rows))}, ${sqlString(JSON.stringify([types]))}), recursive := true)`,
  };
}

export async function openWorkspace(
  { stateDir, manifest, query, repository }: UserQuery,
  options: { settings?: Readonly<Record<string, string>>; allowedPaths?: readonly string[] },
): Promise<DuckDBInstance> {
  const chosen = manifest.repositories!.filter(({ name }) => name === (repository ?? name));
  if (repository !== undefined && chosen.length === 0)
    throw new BrainError(
      "INVALID_ARGUMENT",
      `The workspace has no repository "${repository}"; \`brain workspace status\` lists them.`,
    );
  const words = new Set(query.toLowerCase().match(/\w+/g));
  const tables = [...TABLES, ...VIEWS];
  const indexed = tables.some(({ name }) => words.has(name)) ? chosen.filter(({ graph }) => graph) : [];
  const narrowed = repository === undefined ? "" : `WHERE ${sqlString(repository)} IN (repository, target_repository)`;
  const views = [
    ...CROSS_TABLES.map((table) => ({
      name: table.name,
      sql: `FROM (${selectTable(table, manifest.tables[table.name]!)}) ${narrowed}`,
    })),
    listOf(chosen),
    ...tables.map((table) => unionOf(table, indexed, words.has(table.name))),
  ];
  const attach = indexed.map(
    ({ graph }, index) => `ATTACH ${sqlString(databasePath(stateDir, graph!))} AS r${index} (READ_ONLY);`,
  );
  const instance = await openInMemory(stateDir, { ...READER_SETTINGS, ...options.settings });
  const readable: Manifest[] = withPinned({ ...manifest, repositories: indexed });
  const compute = COMPUTED_APART.filter((name) => words.has(name)).flatMap((name) =>
    indexed.map((_, index) => `CREATE TABLE computed.r${index}_${name} AS FROM r${index}.${name};`),
  );
  const confinement = confine(stateDir, readable, options.allowedPaths);
  await execute(instance, [...attach, confinement, "CREATE SCHEMA computed;", ...compute, defineViews(views)].join(""));
  return instance;
}
