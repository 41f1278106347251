/** Gives a stage its context, and gathers what it writes. */
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder } from "../project/cache-folder.ts";
import type { Project } from "../project/root.ts";
import type { Manifest, StageResult } from "../schema/generation.ts";
import { groupBy } from "../schema/group.ts";
import { typedColumns } from "../schema/segments.ts";
import { isAmong, sqlName } from "../schema/sql-text.ts";
import type { Table } from "../schema/table.ts";
import { tablesAmong, type Artifact, type Stage, type StageContext } from "../stages/stage.ts";
import type { Draft, Edit } from "../storage/draft.ts";
import { storeFile } from "../storage/durable.ts";
import { RowWriter, selectRowFiles, type RowFile } from "../storage/row-files.ts";
import { selectChanges, type RowSource } from "../storage/table-sql.ts";
import type { Pool } from "../workers/pool.ts";
import { startProcess } from "../workers/processes.ts";
import { checkRead, checkWrite, earlyContext, seenBy, writtenBy, type Artifacts } from "./early-context.ts";
import type { Flow } from "./flow.ts";
import type { Progress } from "./progress.ts";
import type { RunOptions } from "./run.ts";
import { openStageDatabase } from "./stage-database.ts";
import type { Survey } from "./survey.ts";

export interface Run {
  readonly project: Project;
  readonly options: RunOptions;
  readonly survey: Survey;
  readonly pool: Pool;
  readonly progress: Progress;
}

/** One attempt at a generation. */
export interface Build extends Run {
  readonly flow: Flow;
  /** The generation being refreshed, the artifacts that it left, and the paths added, edited or removed since. */
  readonly previous: Manifest | undefined;
  readonly earlier: Artifacts;
  readonly changed: readonly string[];
  readonly signal: AbortSignal;

  /** What the stages have given so far. */
  readonly draft: Draft;
  readonly artifacts: Artifacts;
  readonly heldBack: Map<Table, Edit>;
  readonly retry: Set<string>;
}

export type Start = Pick<StageContext, "previous" | "changed">;

function madeFolder(parent: string, name: string): string {
  mkdirSync(join(parent, name), { recursive: true });
  return join(parent, name);
}

/** The edits of one stage, as it makes them. */
class Edits {
  readonly byTable = new Map<Table, { removed: string[] | "all"; added: RowSource[] }>();

  constructor(private readonly stage: Stage) {}

  of(table: Table): { removed: string[] | "all"; added: RowSource[] } {
    if (!this.byTable.has(table)) this.byTable.set(checkWrite(this.stage, table), { removed: [], added: [] });
    return this.byTable.get(table)!;
  }

  remove(table: Table, owners: readonly string[] | "all"): void {
    const edit = this.of(table);
    if (owners === "all") edit.removed = "all";
    else if (edit.removed !== "all") for (const owner of owners) edit.removed.push(owner);
  }

  addFiles(rowFiles: readonly RowFile[], isInPathOrder: boolean): void {
    for (const [name, files] of groupBy(rowFiles, ({ table }) => table)) {
      const table = tablesAmong(writtenBy(this.stage)).find((each) => each.name === name) ?? ({ name } as Table);
      const rows = files.reduce((sum, file) => sum + file.rows, 0);
      const { added } = this.of(table);
      added.push({ sql: selectRowFiles(table, files), rows, isInPathOrder, files: files.map(({ path }) => path) });
    }
  }
}

let tablesMade = 0;

export async function withContext(
  stage: Stage,
  build: Build,
  start: Start,
): Promise<{ result: StageResult; edits: Map<Table, Edit> }> {
  const { project, options, draft, flow, progress } = build;
  const { config } = options;
  const edits = new Edits(stage);
  const rows = new RowWriter(join(draft.scratchDir, stage.name));
  const query = openStageDatabase(draft, seenBy(stage, config), stage.inputs(config));
  const advance = (done: number, total?: number): void => progress.advance(stage.name, done, total);

  /** Evaluates a SELECT of rows for the table. */
  async function evaluate(table: Table, sql: string): Promise<RowSource> {
    const name = `memory.main.rows_${tablesMade++}`;
    const statement = `CREATE TABLE ${name} AS SELECT ${typedColumns(table)} FROM (${sql})`;
    const [created] = await query<{ Count: number }>(statement);
    return { sql: `SELECT * FROM ${name}`, rows: created!.Count };
  }

  const context: StageContext = {
    ...earlyContext(stage, project, config, build.artifacts),
    ...start,
    get cacheDir() {
      return madeFolder(cacheFolder(project.stateDir), stage.name);
    },
    get scratchDir() {
      return madeFolder(draft.scratchDir, stage.name);
    },
    workers: options.workers,
    isRefresh: build.previous !== undefined,
    signal: build.signal,

    earlier: <Content>(artifact: Artifact<Content>) =>
      build.earlier.get(checkRead(stage, config, artifact)) as Content | undefined,
    query,
    changesOf(table) {
      const { name } = checkRead(stage, config, table);
      return selectChanges(table, build.previous?.tables[name] ?? { replaced: [] }, draft.tables[name]!);
    },
    unfiltered: (table) => build.heldBack.get(checkWrite(stage, table)) ?? { removed: [], added: [] },
    isAwaited: (table) => flow.wanted.some((other) => other !== stage && seenBy(other, config).includes(table)),

    rows,
    insert: async (table, sql) => void edits.of(table).added.push(await evaluate(table, sql)),
    remove: (table, owners) => edits.remove(table, owners),
    async replace(table, sql) {
      const wanted = await evaluate(table, sql);
      const [stored, owner] = [`FROM ${table.name}`, sqlName(table.owner)];
      const differing = await query<{ owner: string }>(
        `SELECT DISTINCT ${owner} AS owner
         FROM ((${wanted.sql} EXCEPT ALL ${stored}) UNION ALL (${stored} EXCEPT ALL ${wanted.sql}))`,
      );
      const owners = differing.map((row) => row.owner);
      edits.remove(table, owners);
      if (owners.length > 0) await context.insert(table, `${wanted.sql} WHERE ${isAmong(owner, owners)}`);
      return wanted.rows;
    },
    async runJob(job, shared, items) {
      const { outcomes, rowFiles } = await build.pool.run(job, { shared, items, folder: draft.scratchDir }, advance);
      edits.addFiles(rowFiles, true);
      return outcomes;
    },
    startProcess,
    store: (file) => storeFile(project.stateDir, file),
    retry: (path) => void build.retry.add(path),

    progress: advance,
    warn: (message) => progress.note(message),
  };
  const result = await stage.run(context);
  edits.addFiles(rows.finish(), false);
  return { result, edits: edits.byTable };
}
