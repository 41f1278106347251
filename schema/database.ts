import { resolve } from "node:path";
import type * as DuckDB from "@duckdb/node-api";
import { messageOf } from "./errors.ts";
import {
  FORMAT_VERSION,
  checkStoredFiles,
  damaged,
  databasePath,
  storedFiles,
  storedPath,
  type Manifest,
} from "./generation.ts";
import { defineViews } from "./segments.ts";
import { literalGlob, sqlString } from "./sql-text.ts";

/** Loads DuckDB on first use. */
// eslint-disable-next-line @typescript-eslint/no-require-imports -- the one lazy import that is synchronous and bundled
export const loadDuckDB = (): typeof DuckDB => require("@duckdb/node-api") as typeof DuckDB;

/** Settings of every database: no extension is ever downloaded, and nothing spills to disk unless it is asked to. */
const BASE_SETTINGS: Readonly<Record<string, string>> = {
  autoinstall_known_extensions: "false",
  autoload_known_extensions: "false",
  temp_directory: "",
};

/**
 * For whatever reads a generation. A join in DuckDB 1.5 hands the keys of one side to the scans of the other, as a
 * filter. In a recursive query on several threads, a scan may then be filtered by the wrong round, and lose rows.
 */
export const READER_SETTINGS = { disabled_optimizers: "join_filter_pushdown" };

/** A generation's views find the segments through this setting, so that the state folder can be moved. */
const locateSegments = (stateDir: string): string =>
  `SET GLOBAL file_search_path = ${sqlString(literalGlob(resolve(stateDir)))}; SET GLOBAL parquet_metadata_cache = true;`;

/** Ends the database's access to all files but the segments of these generations, and the `others`. */
export function confine(stateDir: string, manifests: readonly Manifest[], others: readonly string[] = []): string {
  const segments = manifests.flatMap(storedFiles).map((stored) => storedPath(resolve(stateDir), stored));
  const allowed = new Set([...segments, ...segments.map(literalGlob), ...others]);
  return `
    SET allowed_paths = [${[...allowed].map(sqlString).join(", ")}];
    SET enable_external_access = false;
    SET lock_configuration = true;`;
}

/** Runs statements on a connection of their own. Returns the number of rows that the last one wrote. */
export async function execute(instance: DuckDB.DuckDBInstance, sql: string): Promise<number> {
  const connection = await instance.connect();
  try {
    return (await connection.run(sql)).rowsChanged;
  } finally {
    connection.closeSync();
  }
}

/** An empty database, to which generations of this state folder can be attached. It is not confined yet. */
export async function openInMemory(
  stateDir: string,
  settings: Readonly<Record<string, string>> = {},
): Promise<DuckDB.DuckDBInstance> {
  const instance = await loadDuckDB().DuckDBInstance.create(":memory:", { ...BASE_SETTINGS, ...settings });
  await execute(instance, locateSegments(stateDir));
  return instance;
}

/** The statements that fill an empty database with the views of a generation of an earlier format. */
export async function migrationOf(manifest: Manifest): Promise<string> {
  const { migratedViews } = await import("./migrations.ts");
  return defineViews(migratedViews(manifest));
}

/**
 * Opens a generation with no access to files but its segments, and its settings locked.
 * `COPY … TO` could still overwrite a segment: SQL from users must also be checked to be one SELECT.
 */
export async function openGeneration(
  stateDir: string,
  manifest: Manifest,
  options: { settings?: Readonly<Record<string, string>>; allowedPaths?: readonly string[] } = {},
): Promise<DuckDB.DuckDBInstance> {
  checkStoredFiles(stateDir, manifest);
  const confinement = confine(stateDir, [manifest], options.allowedPaths);
  const settings = { ...READER_SETTINGS, ...options.settings };
  if (manifest.format < FORMAT_VERSION) {
    const migrated = await openInMemory(stateDir, settings);
    await execute(migrated, confinement + (await migrationOf(manifest))).catch((error: unknown) => {
      throw damaged(`Generation ${manifest.generation} cannot be read (${messageOf(error)})`);
    });
    return migrated;
  }
  const file = databasePath(stateDir, manifest);
  const instance = await loadDuckDB()
    .DuckDBInstance.create(file, { ...BASE_SETTINGS, ...settings, access_mode: "READ_ONLY" })
    .catch((error: unknown) => {
      throw damaged(`${file} cannot be opened (${messageOf(error)})`);
    });
  await execute(instance, locateSegments(stateDir) + confinement);
  return instance;
}
