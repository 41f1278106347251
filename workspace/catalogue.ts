/** The rows that a repository's graph gives to the catalogue. */
import { segmentsOf, type Manifest, type Repository } from "../schema/generation.ts";
import { selectCorrected, typedColumns } from "../schema/segments.ts";
import { sqlName, sqlString } from "../schema/sql-text.ts";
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

const rowsIn = (table: Table, graph: Manifest): number =>
  segmentsOf(graph.tables[table.name]!).reduce((sum, { rows }) => sum + rows, 0);

function excerptRows(excerpt: Table, { name, graph }: Indexed): RowSource {
  const table = TABLES.find((each) => each.name === excerpt.name) ?? fileModules;
  const valueOf = (column: string): string => {
    if (column === "repository") return sqlString(name);
    return column === "signature" || column === "doc" ? `left(${column}, ${MOST_CHARACTERS})` : sqlName(column);
  };
  const select = table === fileModules ? "SELECT DISTINCT" : "SELECT";
  return {
    sql: `${select} ${typedColumns(excerpt, valueOf)} FROM ${pinnedTable(table, graph)}`,
    rows: rowsIn(table, graph),
  };
}

function postingRows({ name, graph }: Indexed): RowSource {
  const sql = `
    SELECT ${typedColumns(leadingPostings)} FROM (
      SELECT term, ${sqlString(name)} AS repository, count(*) AS holders, is_test,
             unnest(max(struct_pack(count, file), ${MOST_LEADING_FILES}), recursive := true)
      FROM (
        SELECT term, count, p.is_test OR f.is_test AS is_test, hash(path) % (2 ** 24) AS file
        FROM ${pinnedTable(postings, graph)} p JOIN ${pinnedTable(files, graph)} f USING (path))
      GROUP BY term, is_test)`;
  return { sql, rows: rowsIn(postings, graph) };
}

/** `removed` names the repositories whose earlier rows go. */
export const catalogueEdits = (changed: readonly Indexed[], removed: readonly string[]): Map<Table, Edit> =>
  new Map([
    ...EXCERPTS.map((table): [Table, Edit] => [
      table,
      { removed, added: changed.map((each) => excerptRows(table, each)) },
    ]),
    [leadingPostings, { removed, added: changed.map(postingRows) }],
  ]);
