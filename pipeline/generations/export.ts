import { statSync } from "node:fs";
import { writeOutput } from "../../project/output-file.ts";
import type { Project } from "../../project/root.ts";
import { withWritableDatabase } from "../../project/writable-database.ts";
import type { Manifest } from "../../schema/generation.ts";
import { defineViews } from "../../schema/segments.ts";
import { sqlName, sqlString } from "../../schema/sql-text.ts";
import { TABLES, VIEWS } from "../../schema/tables/index.ts";
import { withGenerations, type Query } from "./attach.ts";

/** DuckDB stores a view as a syntax tree, and its releases disagree on the tree of a `WITH` clause. */
const isPortable = (sql: string): boolean => !/\bWITH\b/.test(sql);

async function copyTables(manifest: Manifest, query: Query): Promise<void> {
  const copy = (name: string): Promise<unknown> =>
    query(`CREATE TABLE ${sqlName(name)} AS SELECT * FROM graph.${sqlName(name)}`);
  await query("USE output; BEGIN");
  for (const { name } of TABLES) await copy(name);
  for (const view of VIEWS) await (isPortable(view.sql) ? query(defineViews([view])) : copy(view.name));
  const { generation, generated_at, project, commit, profile, status, version } = manifest;
  const about = sqlString(JSON.stringify({ generation, generated_at, project, commit, profile, status, version }));
  await query(`CREATE TABLE generation AS SELECT key, value ->> '$' AS value FROM json_each(${about})`);
  await query("COMMIT; USE memory; DETACH output");
}

/** A database to which the user has added a table or a view is theirs. */
async function isExport(stateDir: string, file: string): Promise<boolean> {
  const select = "SELECT table_name AS name FROM information_schema.tables WHERE table_catalog = 'earlier'";
  const attach = `ATTACH ${sqlString(file)} AS earlier (TYPE duckdb, READ_ONLY)`;
  const found = await withGenerations(stateDir, {}, (query) => query<{ name: string }>(select), attach).catch(() => []);
  const names = found.map(({ name }) => name);
  const known = ["generation", ...[...TABLES, ...VIEWS].map(({ name }) => name)];
  return names.includes("generation") && names.includes("symbols") && names.every((name) => known.includes(name));
}

/** Writes the generation as one DuckDB file that needs nothing else. Returns its size. */
export async function exportGeneration(project: Project, manifest: Manifest, output: string): Promise<number> {
  const copyTo = (file: string): Promise<void> => {
    const attach = `ATTACH ${sqlString(file)} AS output (TYPE duckdb)`;
    return withGenerations(project.stateDir, { graph: manifest }, (query) => copyTables(manifest, query), attach);
  };
  await writeOutput(project, output, {
    write: (draft) => withWritableDatabase(draft, copyTo),
    isEarlier: (existing) => isExport(project.stateDir, existing),
  });
  return statSync(output).size;
}
