/** Gives a stage its context, and applies what it wrote; or keeps its earlier rows, if it is skipped. */
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { DuckDBConnection } from "@duckdb/node-api";
import { BrainError, messageOf } from "../schema/errors.ts";
import { cacheFolder } from "../project/cache-folder.ts";
import { hasStage, type StageResult } from "../schema/generation.ts";
import type { Table } from "../schema/table.ts";
import { PARSE_TABLES } from "../stages/parse/stage.ts";
import type { Edits } from "../storage/draft.ts";
import { storeFile } from "../storage/durable.ts";
import { RowWriter } from "../storage/row-files.ts";
import { typedColumns } from "../schema/segments.ts";
import { selectChanges, type RowSource } from "../storage/table-sql.ts";
import type { SqlValue, Stage, StageContext } from "../stages/stage.ts";
import type { Build } from "./build.ts";
import { isDiskFailure } from "./failure.ts";
import { bindings, queryRows, rowsOf } from "./stage-sql.ts";
import { isAskedFor } from "./survey.ts";

const MOST_PENDING = 1000;

type Start = Pick<StageContext, "previous" | "changed">;

/** A table that parse fills too is kept up by parse. */
const ownTables = (stage: Stage): Table[] =>
  stage.outputs.filter((table) => !Object.values(PARSE_TABLES).some((tables) => tables.includes(table)));

const removing = (tables: readonly Table[], owners: readonly string[] | "all"): Edits => ({
  removed: new Map(tables.map((table) => [table, owners])),
});

function startOf({ name }: Stage, { previous: generation, changed }: Build): Start {
  const previous = generation && hasStage(generation, name) ? generation.stages[name] : undefined;
  const earlier = previous?.status === "carried" ? previous.pending : previous && [];
  return { previous, changed: earlier && [...new Set([...earlier, ...changed])] };
}

export async function runStage(stage: Stage, build: Build): Promise<StageResult> {
  const { draft, progress } = build;
  const start = startOf(stage, build);
  if (!start.previous) await draft.apply(removing(ownTables(stage), "all"));
  if (!isAskedFor(stage, build.project, build.options)) {
    if (!start.previous) return { status: "skipped", detail: build.previous?.stages[stage.name]?.detail };
    const ownedByFiles = ownTables(stage).filter(({ owner }) => owner === "path");
    await draft.apply(removing(ownedByFiles, build.changed));
    const pending = start.changed && start.changed.length <= MOST_PENDING ? start.changed : undefined;
    const kept = stage.whenCarried ? await execute({ ...stage, ...stage.whenCarried }, build, start) : start.previous;
    return { ...kept, status: "carried", counts: undefined, pending };
  }
  const attempt = async (): Promise<StageResult> => {
    try {
      return await execute(stage, build, start);
    } catch (error) {
      if (error instanceof BrainError || isDiskFailure(error) || build.signal.aborted) throw error;
      await draft.apply(removing(ownTables(stage), "all"));
      return { status: "failed", detail: messageOf(error) };
    }
  };
  await draft.written(stage.inputs(build.options.config));
  return progress.measure(stage.name, attempt, (result) => result);
}

async function execute(stage: Stage, build: Build, start: Start): Promise<StageResult> {
  const { project, options, draft, progress } = build;
  const cacheDir = join(cacheFolder(project.stateDir), stage.name);
  const scratchDir = join(build.scratchDir, stage.name);
  for (const folder of [cacheDir, scratchDir]) mkdirSync(folder, { recursive: true });
  const rows = new RowWriter(join(build.scratchDir, stage.name));
  const removed = new Map<Table, readonly string[] | "all">();
  const selects: (RowSource & { table: Table })[] = [];
  const inputs = stage.inputs(options.config);
  let connection: Promise<DuckDBConnection> | undefined;
  const connect = (): Promise<DuckDBConnection> => (connection ??= draft.connect(inputs));
  let inserts = 0;

  const context: StageContext = {
    ...project,
    ...start,
    isRefresh: build.previous !== undefined,
    cacheDir,
    scratchDir,
    config: options.config,
    repository: build.survey.repository,
    workers: options.workers,
    signal: build.signal,
    rows,
    query: async (sql, parameters) => queryRows(await connect(), sql, parameters),
    changesOf: (table) =>
      selectChanges(table, build.previous?.tables[table.name] ?? { replaced: [] }, draft.tables[table.name]!),
    async *stream<R>(sql: string, parameters: readonly SqlValue[] = []) {
      // Any other statement on its connection would end the stream.
      const own = await draft.connect(inputs);
      try {
        yield* rowsOf<R>(await own.stream(sql, ...bindings(parameters)));
      } finally {
        own.closeSync();
      }
    },
    async insert(table, sql, parameters) {
      const name = `memory.main.${stage.name}_${inserts++}`;
      const statement = `CREATE OR REPLACE TABLE ${name} AS SELECT ${typedColumns(table)} FROM (${sql})`;
      const [created] = await context.query<{ Count: number }>(statement, parameters);
      selects.push({ table, sql: `SELECT * FROM ${name}`, rows: created!.Count });
    },
    remove(table, owners) {
      const earlier = removed.get(table) ?? [];
      removed.set(table, earlier === "all" || owners === "all" ? "all" : [...earlier, ...owners]);
    },
    store: (file) => storeFile(project.stateDir, file),
    progress: (done, total) => progress.advance(stage.name, done, total),
    warn: (message) => progress.note(message),
  };
  try {
    const result = await stage.run(context);
    await draft.apply({ removed, rowFiles: rows.finish(), selects });
    return result;
  } finally {
    (await connection)?.closeSync();
  }
}
