/** What a stage is given, and what it gives back. A stage is a function from tables to tables. */
import type { Config } from "../project/config.ts";
import type { Repository } from "../project/git.ts";
import type { StageName, StageResult, StoredFile } from "../schema/generation.ts";
import type { Table } from "../schema/table.ts";
import type { RowSink } from "../storage/row-files.ts";

export type SqlValue = string | number | boolean | null | Uint8Array | readonly string[];

export interface StageContext {
  readonly root: string;
  readonly stateDir: string;
  /** The stage's own folder in the cache. It outlives the run, but may be deleted or damaged at any time. */
  readonly cacheDir: string;
  /** An empty folder that is deleted after the run. */
  readonly scratchDir: string;
  readonly config: Config;
  /** As it was at the time of the scan. */
  readonly repository: Repository | undefined;
  readonly workers: number;
  /** The stage's result in the generation being refreshed, whose rows its tables start with. Else they start empty. */
  readonly previous: StageResult | undefined;
  /** Whether the run refreshes a generation, even one that lacks this stage. */
  readonly isRefresh: boolean;
  /** The files added, edited or removed since the stage last ran; undefined if it must look at all of them. */
  readonly changed: readonly string[] | undefined;
  readonly signal: AbortSignal;

  /**
   * Reads the tables and views, by their plain names, as the stages so far have left them. Parameters are `$1`,
   * `$2`, …; a list of strings is a VARCHAR[]. Integers come back as numbers, blobs as Uint8Array.
   * Temporary tables last until the stage ends.
   */
  query<R>(sql: string, parameters?: readonly SqlValue[]): Promise<R[]>;
  /**
   * A SELECT of how a table differs from the generation being refreshed: lost rows with `times` -1, and gained ones
   * with 1. A row that has stayed may come as both.
   */
  changesOf(table: Table): string;
  /** As `query`, a few thousand rows at a time. Temporary tables are not visible to it. */
  stream<R>(sql: string, parameters?: readonly SqlValue[]): AsyncIterable<R[]>;

  /** New rows. Like `insert` and `remove`, they take effect when the stage returns, and not at all if it throws. */
  readonly rows: RowSink;
  /** Adds the rows of a SELECT whose columns are named as the table's. It is evaluated at once. */
  insert(table: Table, sql: string, parameters?: readonly SqlValue[]): Promise<void>;
  /** Drops the earlier rows of these owners, or all earlier rows. Without it, new rows are added to the old. */
  remove(table: Table, owners: readonly string[] | "all"): void;
  /** Moves a file from `scratchDir` into the generation. Return what this gives in the result's `files`. */
  store(file: string): Promise<StoredFile>;

  progress(done: number, total?: number): void;
  warn(message: string): void;
}

/**
 * A stage besides scan, parse and link. If it throws a BrainError, the run fails and publishes nothing.
 * Any other error marks the stage as failed, and the graph as partial.
 */
export interface Stage {
  readonly name: StageName;
  /** The tables that it reads, directly or through views. It starts once they are written. */
  inputs(config: Config): readonly Table[];
  /** The tables that it writes. If it is skipped, those owned by `path` lose the rows of changed files. */
  readonly outputs: readonly Table[];
  /** False if the project gives it nothing to do, so that its absence is no reason for a refresh. */
  isWanted?(project: Pick<StageContext, "root" | "config">): boolean;
  /** Whether something that the scan does not see has changed since it ran. */
  isOutdated?(previous: StageResult, project: Pick<StageContext, "root" | "config" | "repository">): boolean;
  run(context: StageContext): Promise<StageResult>;
  /** What must be done to its earlier rows even if it is skipped, such as dropping those of files that are now ignored. */
  readonly whenCarried?: Pick<Stage, "isOutdated" | "run">;
}
