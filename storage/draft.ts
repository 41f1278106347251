import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { DuckDBInstance } from "@duckdb/node-api";
import { checksumOf } from "../project/checksum.ts";
import { PRIVATE_FOLDER } from "../project/state-folder.ts";
import { execute } from "../schema/database.ts";
import { messageOf } from "../schema/errors.ts";
import { DATABASE_FILE, generationFolder, segmentsFolder, segmentsOf, storedPath } from "../schema/generation.ts";
import type { Manifest, Segment, TableSegments } from "../schema/generation.ts";
import { defineViews, selectCorrected, selectSegment, type Definition } from "../schema/segments.ts";
import { sqlString } from "../schema/sql-text.ts";
import type { Table } from "../schema/table.ts";
import { TABLES, VIEWS } from "../schema/tables/index.ts";
import { Damage } from "./damage.ts";
import { storeFile } from "./durable.ts";
import { copyToSegment, type RowSource } from "./table-sql.ts";

/** What a stage does to a table. Earlier rows are removed first. */
export interface Edit {
  readonly removed: readonly string[] | "all";
  readonly added: readonly RowSource[];
}

/** What a generation holds: a repository's graph, or a workspace's catalogue. */
export interface Schema {
  readonly tables: readonly Table[];
  readonly views: readonly Definition[];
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

/** The generation being built: its segments so far, and the database that will hold the views over them. */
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
  readonly #removed = new Map<Table, readonly string[]>();
  /** Where the database lies until it is sealed. */
  readonly #database: string;
  /** The latest statement on that database. */
  #ready: Promise<unknown>;
  #segmentsWritten = 0;

  /** With a `previous` generation, the draft starts as a copy of it. */
  constructor(
    readonly instance: DuckDBInstance,
    private readonly stateDir: string,
    readonly scratchDir: string,
    previous: Manifest | undefined,
    private readonly profile: Manifest["profile"],
    databaseDir: string = scratchDir,
    private readonly schema: Schema = { tables: TABLES, views: VIEWS },
  ) {
    this.folder = join(scratchDir, "generation");
    this.tables = Object.fromEntries(schema.tables.map(({ name }) => [name, previous?.tables[name] ?? EMPTY]));
    mkdirSync(this.folder);
    mkdirSync(segmentsFolder(stateDir), { recursive: true, mode: PRIVATE_FOLDER });
    const database = (this.#database = join(databaseDir, DATABASE_FILE));
    const earlier = previous && join(generationFolder(stateDir, previous.generation), DATABASE_FILE);
    // Nobody reads the file before it is sealed and synced, so it needs no log.
    const attach = `ATTACH ${sqlString(database)} AS graph (BLOCK_SIZE 16384, RECOVERY_MODE no_wal_writes);`;
    const views = previous ? [] : [...schema.tables.map((table) => this.#viewOf(table)), ...schema.views];
    const connecting = instance.connect();
    this.#ready = connecting.then(async (connection) => {
      try {
        if (earlier) copyFileSync(earlier, database);
        await connection.run(`${attach} USE graph; ${defineViews(views)}`);
      } catch (error) {
        throw earlier ? new Damage(`${earlier} cannot be opened (${messageOf(error)})`) : error;
      } finally {
        connection.closeSync();
      }
    });
    this.isOpening = connecting.catch(() => undefined);
    // The failure is reported when the draft is sealed.
    this.#ready.catch(() => undefined);
  }

  /**
   * Begins to write the edits. A failure is reported to whoever needs their tables.
   * `inTurn` writes one table after another, in less memory.
   */
  begin(edits: ReadonlyMap<Table, Edit>, { inTurn = false } = {}): void {
    const begun: Table[] = [];
    for (const table of this.schema.tables.filter((each) => edits.has(each))) {
      const { removed, added } = edits.get(table)!;
      if (removed !== "all") this.#removed.set(table, removed);
      const earlier = this.written(inTurn ? [...begun, table] : [table]);
      // A table that starts afresh loses nothing by an earlier failure.
      const edit = (removed === "all" ? earlier.catch(() => undefined) : earlier).then(async () => {
        await this.#edit(table, removed, added);
        for (const file of added.flatMap(({ files = [] }) => files)) rmSync(file);
      });
      edit.catch(() => undefined);
      this.#edits.set(table, edit);
      begun.push(table);
    }
    // Done while the next stages run, this does not hold up the publication.
    this.written(begun)
      .then(() => this.#updateViews())
      .catch(() => undefined);
  }

  /** The owners whose rows the table's latest edit removes, if it names them. */
  removedFrom(table: Table): readonly string[] {
    return this.#removed.get(table) ?? [];
  }

  /** Waits for the edits of these tables that have begun. */
  async written(tables: readonly Table[] = this.schema.tables): Promise<void> {
    await Promise.all(tables.map((table) => this.#edits.get(table)));
  }

  /** Completes and closes the database file. */
  async seal(): Promise<void> {
    await this.written();
    await this.#updateViews();
    await execute(this.instance, "CHECKPOINT graph; DETACH graph");
    copyFileSync(this.#database, join(this.folder, DATABASE_FILE));
  }

  async discard(): Promise<void> {
    await Promise.allSettled(this.#edits.values());
    await Promise.allSettled([this.#updateViews()]);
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
    if (shouldFold({ base, delta, replaced }, newRows)) {
      if (base) parts.push(await this.#carryOver(table, base, replaced));
      this.tables[table.name] = { base: await this.#writeSegment(table, parts), replaced: [] };
    } else {
      this.tables[table.name] = { base, delta: await this.#writeSegment(table, parts), replaced };
    }
    this.#outdated.add(table);
    for (const correction of table.corrects ?? []) this.#outdated.add(correction.table);
  }

  /** Rows that are copied get a new checksum, which must not vouch for damage. */
  async #carryOver(table: Table, segment: Segment, without: readonly string[]): Promise<RowSource> {
    const path = storedPath(this.stateDir, segment);
    if ((await checksumOf(path)) !== segment.sha256) throw new Damage(`${path} fails its checksum`);
    return { sql: selectSegment(table, segment, without), rows: segment.rows };
  }

  async #writeSegment(table: Table, parts: readonly RowSource[]): Promise<Segment | undefined> {
    if (parts.length === 0) return undefined;
    const file = join(this.scratchDir, `${this.#segmentsWritten++}.${table.name}.parquet`);
    const rows = await execute(this.instance, copyToSegment(table, parts, file, this.profile));
    return rows === 0 ? undefined : { ...(await storeFile(this.stateDir, file)), rows };
  }

  #viewOf(table: Table): Definition {
    return { name: table.name, sql: selectCorrected(table, this.schema.tables, this.tables) };
  }

  #updateViews(): Promise<unknown> {
    const views = Array.from(this.#outdated, (table) => this.#viewOf(table));
    this.#outdated.clear();
    if (views.length > 0)
      this.#ready = this.#ready.then(() => execute(this.instance, `USE graph; ${defineViews(views)}`));
    return this.#ready;
  }
}
