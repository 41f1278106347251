/**
 * What a stage is given, and what it gives back. A stage is a function from the inputs that it names to the outputs that
 * it names, and sees nothing else. So nobody has to say when it runs: it starts once its inputs are there.
 */
import type { Config } from "../project/config.ts";
import type { Manifest, StageResult, StoredFile } from "../schema/generation.ts";
import type { Table, View } from "../schema/table.ts";
import type { Edit } from "../storage/draft.ts";
import type { RowSink } from "../storage/row-files.ts";
import type { Job, WorkerProcess } from "./job.ts";

/** What one stage hands to another in memory and not as a table, such as the list of files. Nobody may change it. */
export interface Artifact<Content = unknown> {
  readonly kind: "artifact";
  readonly name: string;
  /** Carries the type of the content; never set. */
  readonly content?: Content;
}

export const defineArtifact = <Content>(name: string): Artifact<Content> => ({ kind: "artifact", name });

export type Output = Table | Artifact;
/** A view can be read only together with the tables under it. */
export type Input = Output | View;

export const tablesAmong = (inputs: readonly Input[]): Table[] => inputs.filter((input) => "owner" in input);

export type SqlValue = string | readonly string[];

/** What there is before the lock is taken and DuckDB is loaded. It is enough to scan, and to tell whether a stage is due. */
export interface EarlyContext {
  readonly root: string;
  readonly stateDir: string;
  readonly config: Config;
  read<Content>(artifact: Artifact<Content>): Content;
  give<Content>(artifact: Artifact<Content>, content: Content): void;
}

export interface StageContext extends EarlyContext {
  /** The stage's own folder in the cache. It outlives the run, but may be deleted or damaged at any time. */
  readonly cacheDir: string;
  /** An empty folder that is deleted after the run. */
  readonly scratchDir: string;
  readonly workers: number;
  /** The stage's result in the generation being refreshed, whose rows its tables start with. Else they start empty. */
  readonly previous: StageResult | undefined;
  /** Whether the run refreshes a generation, even one that lacks this stage. */
  readonly isRefresh: boolean;
  /**
   * The files that were added, edited or removed since the stage last ran, or whose rows in its inputs were replaced.
   * Undefined if it must look at all of them.
   */
  readonly changed: readonly string[] | undefined;
  readonly signal: AbortSignal;

  /** An artifact as the generation being refreshed left it, if it is one that the cache keeps. */
  earlier<Content>(artifact: Artifact<Content>): Content | undefined;
  /**
   * Reads the stage's inputs, and the earlier rows of its outputs, by their plain names. A table is corrected by those of
   * its corrections that are inputs too. Parameters are `$1`, `$2`, …; a list of strings is a VARCHAR[]. Integers come
   * back as numbers, blobs as Uint8Array. Tables that it creates are the stage's own. Each call has a connection of its
   * own, so several may run at once, and no temporary table or transaction outlasts one.
   */
  query<R>(sql: string, parameters?: readonly SqlValue[]): Promise<R[]>;
  /**
   * A SELECT of how a table, without its corrections, differs from the generation being refreshed: lost rows with `times`
   * -1, and gained ones with 1. A row that has stayed may come as both.
   */
  changesOf(table: Table): string;
  /** For a table that the stage filters: the edit that was held back. */
  unfiltered(table: Table): Edit;
  /** Whether another stage of this run reads or filters the table. */
  isAwaited(table: Table): boolean;

  /** New rows. Like all edits, they take effect when the stage returns, and not at all if it throws. */
  readonly rows: RowSink;
  /** Adds the rows of a SELECT whose columns are named as the table's. It is evaluated at once. */
  insert(table: Table, sql: string): Promise<void>;
  /** Drops the earlier rows of these owners, or all earlier rows. Without it, new rows are added to the old. */
  remove(table: Table, owners: readonly string[] | "all"): void;
  /** Makes the rows of a SELECT all that the table has, and counts them. Only the owners whose rows differ are written. */
  replace(table: Table, sql: string): Promise<number>;
  /** Runs the stage's job and adds its rows. Outcomes are in the items' order, but for a batch whose worker died. */
  runJob<Shared, Item, Outcome>(
    job: Job<Shared, Item, Outcome>,
    shared: Shared,
    items: readonly Item[],
  ): Promise<Outcome[]>;
  /** For work that a library cannot do in a thread. `entry` names a script in `workers/`. */
  startProcess<Question, Answer>(entry: string, settings: unknown): WorkerProcess<Question, Answer>;
  /** Moves a file from `scratchDir` into the generation. Return what this gives in the result's `files`. */
  store(file: string): Promise<StoredFile>;
  /** Has the next run that a user starts treat the file as edited, since its failure may not recur. */
  retry(path: string): void;

  progress(done: number, total?: number): void;
  warn(message: string): void;
}

export interface Stage<Context extends EarlyContext = StageContext> {
  readonly name: string;
  inputs(config: Config): readonly Input[];
  /** No other stage may have one of these. If it is skipped, the tables owned by `path` lose the rows of changed files. */
  readonly outputs: readonly Output[];
  /**
   * Other stages' tables of which it decides what is stored. When it runs, their edits are held back and handed to it,
   * and it writes the tables in their place. That way a row which must not be published never reaches a segment.
   */
  readonly filters?: readonly Table[];
  /** The profiles under which it runs. Only a stage that is known to add nothing private may name `mini`. */
  readonly profiles: readonly Manifest["profile"][];
  /**
   * Whether a graph is of use without it. Such a stage is listed even when it is skipped, and if it throws anything but
   * a BrainError it is marked as failed, and the graph as partial. Any other error fails the run.
   */
  readonly isOptional?: boolean;
  /** What it hands to `runJob`. The workers are stopped once no stage with a job is left. */
  readonly job?: Job<never, never, unknown>;
  /** False if the project gives it nothing to do, so that its absence is no reason for a refresh. */
  isWanted?(context: EarlyContext): boolean;
  /** Whether something that the scan does not see has changed since it ran. */
  isOutdated?(previous: StageResult, context: EarlyContext): boolean;
  readonly run: (context: Context) => Promise<StageResult>;
  /** What must be done to its earlier rows even if it is skipped, such as dropping those of files that are now ignored. */
  readonly whenCarried?: Pick<Stage, "isOutdated" | "run">;
}
