/** The rows that a repository's graph gives to the catalogue. */
import { join } from "node:path";
import type { Writer } from "../pipeline/lock.ts";
import { execute } from "../schema/database.ts";
import type { Manifest, Repository } from "../schema/generation.ts";
import { selectCorrected, typedColumns } from "../schema/segments.ts";
import { literalGlob, sqlName, sqlString } from "../schema/sql-text.ts";
import type { Table } from "../schema/table.ts";
import { fileModules, files } from "../schema/tables/code.ts";
import { TABLES } from "../schema/tables/index.ts";
import { postings } from "../schema/tables/search.ts";
import { EXCERPTS, leadingPostings } from "../schema/tables/workspace.ts";
import type { Edit } from "../storage/draft.ts";
import type { RowSource } from "../storage/table-sql.ts";

export type Indexed = Repository & { readonly graph: Manifest };

/** An answer shows no more of a signature or of documentation. */
const MOST_CHARACTERS = 241;
const MOST_LEADING_FILES = 4;

/** A table of a pinned generation, as a subquery for the workspace's writer. */
export const pinnedTable = (table: Table, graph: Manifest): string =>
  `(${selectCorrected(table, TABLES, graph.tables)})`;

function excerptRows(excerpt: Table, { name, graph }: Indexed): string {
  const table = TABLES.find((each) => each.name === excerpt.name) ?? fileModules;
  const valueOf = (column: string): string => {
    if (column === "repository") return sqlString(name);
    return column === "signature" || column === "doc" ? `left(${column}, ${MOST_CHARACTERS})` : sqlName(column);
  };
  const select = table === fileModules ? "SELECT DISTINCT" : "SELECT";
  return `${select} ${typedColumns(excerpt, valueOf)} FROM ${pinnedTable(table, graph)}`;
}

function postingRows({ name, graph }: Indexed): string {
  return `
    SELECT ${typedColumns(leadingPostings)} FROM (
      SELECT term, ${sqlString(name)} AS repository, count(*) AS holders, is_test,
             unnest(max(struct_pack(count, file), ${MOST_LEADING_FILES}), recursive := true)
      FROM (
        SELECT term, count, p.is_test OR f.is_test AS is_test, hash(path) % (2 ** 24) AS file
        FROM ${pinnedTable(postings, graph)} p JOIN ${pinnedTable(files, graph)} f USING (path))
      GROUP BY term, is_test)`;
}

/** One repository at a time: in a union of them all, DuckDB would hold the groups of each until the end. */
async function staged(
  { instance, scratchDir }: Writer,
  table: Table,
  selects: readonly string[],
): Promise<RowSource[]> {
  const files = selects.map((_, at) => join(scratchDir, `${table.name}-${at}.parquet`));
  let rows = 0;
  for (const [at, select] of selects.entries())
    rows += await execute(instance, `COPY (${select}) TO ${sqlString(files[at]!)} (FORMAT parquet)`);
  const sql = `SELECT * FROM read_parquet([${files.map(literalGlob).map(sqlString).join(", ")}], hive_partitioning = false)`;
  return files.length > 0 ? [{ sql, rows, files }] : [];
}

/** `removed` names the repositories whose earlier rows go. */
export async function catalogueEdits(
  writer: Writer,
  changed: readonly Indexed[],
  removed: readonly string[],
): Promise<Map<Table, Edit>> {
  const edits = new Map<Table, Edit>();
  for (const table of [...EXCERPTS, leadingPostings]) {
    const selects = changed.map((each) => (table === leadingPostings ? postingRows(each) : excerptRows(table, each)));
    edits.set(table, { removed, added: await staged(writer, table, selects) });
  }
  return edits;
}
