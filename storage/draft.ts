import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import { PRIVATE_FOLDER } from "../project/state-folder.ts";
import { execute } from "../schema/database.ts";
import { DATABASE_FILE, generationFolder, segmentsFolder, segmentsOf, storedPath } from "../schema/generation.ts";
import type { Manifest, Segment, TableSegments } from "../schema/generation.ts";
import { defineViews, selectSegment, selectTable, type Definition } from "../schema/segments.ts";
import { sqlString } from "../schema/sql-text.ts";
import type { Table } from "../schema/table.ts";
import { TABLES, VIEWS } from "../schema/tables/index.ts";
import { checksumOf, storeFile } from "./durable.ts";
import { selectRowFiles, type RowFile } from "./row-files.ts";
import { copyToSegment, type RowSource } from "./table-sql.ts";

/** What a stage does to the tables. Earlier rows are removed first. */
export interface Edits {
  readonly removed?: ReadonlyMap<Table, readonly string[] | "all">;
  readonly rowFiles?: readonly RowFile[];
  /** Whether the row files, taken in order, are sorted by path. */
  readonly isInPathOrder?: boolean;
  readonly selects?: readonly (RowSource & { table: Table })[];
}

const EMPTY: TableSegments = { replaced: [] };

/** Every refresh rewrites the delta, and every query filters by the replaced owners. Past these, a new base is due. */
const DELTA_LIMITS = { shareOfBase: 0.2, fewRows: 256, rows: 200_000, bytes: 8 << 20, owners: 1000 };

function shouldFold({ base, delta, replaced }: TableSegments, newRows: number): boolean {
  if (!base) return true;
  const allowed = Math.min(DELTA_LIMITS.rows, Math.max(DELTA_LIMITS.fewRows, base.rows * DELTA_LIMITS.shareOfBase));
  return (
    (delta?.rows ?? 0) + newRows > allowed ||
    (delta?.bytes ?? 0) > DELTA_LIMITS.bytes ||
    replaced.length > DELTA_LIMITS.owners
  );
}

/** The generation being built: its segments so far, and a database of views over them. */
export class Draft {
  readonly tables: Record<string, TableSegments>;
  /** Becomes `generations/<number>`. */
  readonly folder: string;
  /** Once this is settled, DuckDB opens the database by itself, however busy this thread is. */
  readonly isOpening: Promise<unknown>;
  /** Tables whose view does not show their latest segments yet. */
  readonly #outdated = new Set<Table>();
  /** For each table, its latest edit. Edits of one table follow each other, and a failure passes down the line. */
  readonly #edits = new Map<Table, Promise<void>>();
  /** Where the database lies until it is sealed. */
  readonly #database: string;
  #ready: Promise<unknown>;
  #segmentsWritten = 0;

  /** With a `previous` generation, the draft starts as a copy of it. */
  constructor(
    private readonly instance: DuckDBInstance,
    private readonly stateDir: string,
    readonly scratchDir: string,
    private readonly previous: Manifest | undefined,
    private readonly profile: Manifest["profile"],
    databaseDir: string = scratchDir,
  ) {
    this.folder = join(scratchDir, "generation");
    this.tables = Object.fromEntries(TABLES.map(({ name }) => [name, previous?.tables[name] ?? EMPTY]));
    mkdirSync(this.folder);
    mkdirSync(segmentsFolder(stateDir), { recursive: true, mode: PRIVATE_FOLDER });
    const database = (this.#database = join(databaseDir, DATABASE_FILE));
    if (previous) copyFileSync(join(generationFolder(stateDir, previous.generation), DATABASE_FILE), database);
    // Nobody reads the file before it is sealed and synced, so it needs no log.
    const attach = `ATTACH ${sqlString(database)} AS graph (BLOCK_SIZE 16384, RECOVERY_MODE no_wal_writes);`;
    const views = previous ? [] : [...TABLES.map((table) => this.#viewOf(table)), ...VIEWS];
    const connecting = instance.connect();
    this.#ready = connecting.then((connection) =>
      connection.run(`${attach} USE graph; ${defineViews(views)}`).finally(() => connection.closeSync()),
    );
    this.isOpening = connecting.catch(() => undefined);
    // The failure is reported to whoever needs the database next.
    this.#ready.catch(() => undefined);
  }

  /** A connection on which the tables and views have their plain names, and `inputs` show all edits so far. */
  async connect(inputs: readonly Table[] = TABLES): Promise<DuckDBConnection> {
    await this.written(inputs);
    await this.#updateViews();
    const connection = await this.instance.connect();
    await connection.run("USE graph");
    return connection;
  }

  /**
   * Begins to write the edits, and gives their tables. A failure is reported to whoever needs those.
   * `inTurn` writes one table after another, in less memory.
   */
  begin(
    { removed = new Map(), rowFiles = [], isInPathOrder = false, selects = [] }: Edits,
    { inTurn = false } = {},
  ): Table[] {
    const begun: Table[] = [];
    for (const table of TABLES) {
      const files = rowFiles.filter((file) => file.table === table.name);
      const added: RowSource[] = selects.filter((select) => select.table === table);
      if (files.length > 0) {
        const rows = files.reduce((sum, file) => sum + file.rows, 0);
        added.push({ sql: selectRowFiles(table, files), rows, isInPathOrder });
      }
      if (added.length === 0 && !removed.has(table)) continue;
      const owners = removed.get(table) ?? [];
      const earlier = this.written(inTurn ? [...begun, table] : [table]);
      // A table that starts afresh loses nothing by an earlier failure.
      const edit = (owners === "all" ? earlier.catch(() => undefined) : earlier).then(async () => {
        await this.#edit(table, owners, added);
        for (const { path } of files) rmSync(path);
      });
      edit.catch(() => undefined);
      this.#edits.set(table, edit);
      begun.push(table);
    }
    return begun;
  }

  /** Waits for the edits of these tables that have begun. */
  async written(tables: readonly Table[] = TABLES): Promise<void> {
    await Promise.all(tables.map((table) => this.#edits.get(table)));
  }

  apply(edits: Edits): Promise<void> {
    return this.written(this.begin(edits));
  }

  /** Completes and closes the database file. */
  async seal(): Promise<void> {
    await this.written();
    await this.#updateViews();
    await execute(this.instance, "CHECKPOINT graph; DETACH graph");
    copyFileSync(this.#database, join(this.folder, DATABASE_FILE));
  }

  async discard(): Promise<void> {
    await Promise.allSettled([this.#ready, ...this.#edits.values()]);
    await execute(this.instance, "DETACH DATABASE IF EXISTS graph").catch(() => undefined);
  }

  async #edit(table: Table, removed: readonly string[] | "all", added: readonly RowSource[]): Promise<void> {
    const before = this.tables[table.name]!;
    if (added.length === 0 && (removed.length === 0 || segmentsOf(before).length === 0)) return;
    const { base, delta, replaced: earlier } = removed === "all" ? EMPTY : before;
    const owners = removed === "all" ? [] : removed;
    const replaced = [...new Set([...earlier, ...owners])];
    const newRows = added.reduce((sum, { rows }) => sum + rows, 0);
    const parts = [...added];
    if (delta) parts.push(await this.#carryOver(table, delta, owners));
    // A full run leaves no delta, since every refresh would have to write it again.
    if (!this.previous || shouldFold({ base, delta, replaced }, newRows)) {
      if (base) parts.push(await this.#carryOver(table, base, replaced));
      this.tables[table.name] = { base: await this.#writeSegment(table, parts), replaced: [] };
    } else {
      this.tables[table.name] = { base, delta: await this.#writeSegment(table, parts), replaced };
    }
    this.#outdated.add(table);
  }

  /** Rows that are copied get a new checksum, which must not vouch for damage. */
  async #carryOver(table: Table, segment: Segment, without: readonly string[]): Promise<RowSource> {
    const path = storedPath(this.stateDir, segment);
    if ((await checksumOf(path)) !== segment.sha256) throw new Error(`${path} fails its checksum`);
    return { sql: selectSegment(table, segment, without), rows: segment.rows };
  }

  async #writeSegment(table: Table, parts: readonly RowSource[]): Promise<Segment | undefined> {
    if (parts.length === 0) return undefined;
    const file = join(this.scratchDir, `${this.#segmentsWritten++}.${table.name}.parquet`);
    const rows = await execute(this.instance, copyToSegment(table, parts, file, this.profile));
    return rows === 0 ? undefined : { ...(await storeFile(this.stateDir, file)), rows };
  }

  #viewOf(table: Table): Definition {
    return { name: table.name, sql: selectTable(table, this.tables[table.name]!) };
  }

  #updateViews(): Promise<unknown> {
    const views = Array.from(this.#outdated, (table) => this.#viewOf(table));
    this.#outdated.clear();
    if (views.length > 0)
      this.#ready = this.#ready.then(() => execute(this.instance, `USE graph; ${defineViews(views)}`));
    return this.#ready;
  }
}
