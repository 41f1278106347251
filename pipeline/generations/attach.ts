import { confine, migrationOf, openInMemory, READER_SETTINGS } from "../../schema/database.ts";
import { FORMAT_VERSION, checkStoredFiles, databasePath, type Manifest } from "../../schema/generation.ts";
import { sqlString } from "../../schema/sql-text.ts";
import { queryRows } from "../stage-sql.ts";

export type Query = <R>(sql: string) => Promise<R[]>;

/**
 * Runs `read` on a database in which each generation is attached, read-only, under its name here.
 * `attachOther` is a statement that attaches one more. A generation's views can reach no other file.
 */
export async function withGenerations<T>(
  stateDir: string,
  generations: Readonly<Record<string, Manifest>>,
  read: (query: Query) => Promise<T>,
  attachOther?: string,
): Promise<T> {
  const instance = await openInMemory(stateDir, READER_SETTINGS);
  const connection = await instance.connect();
  try {
    for (const [name, manifest] of Object.entries(generations)) {
      checkStoredFiles(stateDir, manifest);
      const file = databasePath(stateDir, manifest);
      await connection.run(
        manifest.format < FORMAT_VERSION
          ? `ATTACH ':memory:' AS ${name}; USE ${name}; ${await migrationOf(manifest)} USE memory`
          : `ATTACH ${sqlString(file)} AS ${name} (READ_ONLY)`,
      );
    }
    if (attachOther) await connection.run(attachOther);
    await connection.run(confine(stateDir, Object.values(generations)));
    return await read((sql) => queryRows(connection, sql));
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}
