/** Which sections a refresh must link again. It reads the rows that have changed, and for most edits no others. */
import type { Table } from "../../../schema/table.ts";
import { fileModules, files, imports, relations, symbols } from "../../../schema/tables/code.ts";
import { memberAccess } from "../../../schema/tables/corrections.ts";
import { docMentions, type MentionRow } from "../../../schema/tables/documents.ts";
import type { StageContext } from "../../stage.ts";
import { REACHING_PATHS_SQL, partsNaming } from "./paths.ts";
import { IMPORTED_NAME, IS_BASE, IS_FOREIGN, IS_FUNCTION, IS_REEXPORT } from "./targets.ts";
import { PARAMETER, WORD, folded, lastWord } from "./targets.ts";

/** `module`: a row of `file_modules`, which seldom changes the module itself. */
type Subject = "document" | "path" | "module" | "name" | "symbol";

interface Change {
  readonly subject: Subject;
  readonly value: string | null;
}

const SYMBOL = "id, name, qualified_name, kind, parent_id, module_id, is_exported, is_declaration";

const changed = ({ changesOf }: StageContext, table: Table, columns: string, filter = "true"): string => `(
  SELECT * EXCLUDE (times) FROM (SELECT ${columns}, times FROM (${changesOf(table)}) WHERE ${filter})
  GROUP BY ALL HAVING sum(times) <> 0)`;

const changedModuleRows = (context: StageContext): string => changed(context, fileModules, "file, id, name, path");

/** What the changes to all that targets.ts reads are about. No line is compared, so an edit in a body gives nothing. */
const changesSql = (context: StageContext): string => `
  SELECT 'path' AS subject, path AS value FROM ${changed(context, files, "path, kind, is_test, module_id")}
  UNION SELECT 'module', NULL FROM ${changedModuleRows(context)}
  UNION SELECT 'document', path FROM ${changed(context, docMentions, Object.keys(docMentions.columns).join())}
  UNION SELECT unnest(['symbol', 'name']), unnest([id, name]) FROM ${changed(context, symbols, SYMBOL, "NOT is_test")}
  UNION SELECT 'symbol', id FROM ${changed(context, memberAccess, "id, is_exported")}
  UNION SELECT 'name', word FROM ${changed(context, symbols, `${PARAMETER} AS word`, `${IS_FUNCTION} AND NOT is_test`)}
  UNION SELECT unnest(['symbol', 'name']), unnest([target_id, word])
    FROM ${changed(context, imports, `path, target_id, ${IMPORTED_NAME} AS word`, `(${IS_REEXPORT}) OR (${IS_FOREIGN})`)}
  UNION SELECT 'symbol', unnest([source_id, if(${IS_BASE}, NULL, target_id)])
    FROM ${changed(context, relations, "source_id, target_id, kind", `${IS_BASE} OR kind IN ('overrides', 'declare')`)}`;

/** A module is as it was if a file that has not changed describes it, and all describe it alike. Its name is part of its members'. */
const moduleChangesSql = (context: StageContext): string => `
  WITH touched AS MATERIALIZED ${changedModuleRows(context)},
  altered AS MATERIALIZED (
    SELECT id, list(DISTINCT name) AS names, list(DISTINCT path) AS paths
    FROM (FROM touched UNION ALL SELECT file, id, name, path FROM file_modules WHERE id IN (SELECT id FROM touched))
    GROUP BY id
    HAVING bool_and(file IN (SELECT file FROM touched)) OR len(names) > 1 OR len(paths) > 1)
  SELECT 'name' AS subject, unnest(names) AS value FROM altered
  UNION SELECT 'path', unnest(paths) FROM altered
  UNION SELECT 'symbol', id FROM symbols WHERE module_id IN (SELECT id FROM altered) AND NOT is_test
  UNION SELECT 'name', coalesce(alias, name) FROM imports JOIN files USING (path)
    WHERE ${IS_REEXPORT} AND module_id IN (SELECT id FROM altered)`;

/** The sections that mention one of the names ($1), or a name of one of the symbols ($2) or of a type that inherits from one. */
const MENTIONING_SQL = `
  WITH RECURSIVE bases AS MATERIALIZED (SELECT source_id, target_id FROM relations WHERE ${IS_BASE}),
  concerned(id) AS (SELECT unnest($2) UNION SELECT source_id FROM bases JOIN concerned ON target_id = id),
  names AS (
    SELECT unnest($1) AS name
    UNION SELECT name FROM symbols WHERE id IN (FROM concerned)
    UNION SELECT coalesce(alias, name) FROM imports WHERE is_reexport AND target_id IN (FROM concerned))
  SELECT DISTINCT path, section_id
  FROM (SELECT path, section_id, ${WORD} AS word FROM doc_mentions)
  WHERE word IN (SELECT ${folded(lastWord("name"))} FROM names)`;

type Section = Pick<MentionRow, "path" | "section_id">;

export interface Outdated {
  /** Those whose own mentions have changed. */
  readonly documents: readonly string[];
  readonly sections: readonly Section[];
}

export async function findOutdated(context: StageContext): Promise<Outdated> {
  const direct = await context.query<Change>(changesSql(context));
  const hasModuleRows = direct.some(({ subject }) => subject === "module");
  const changes = direct.concat(hasModuleRows ? await context.query<Change>(moduleChangesSql(context)) : []);
  const about = (wanted: Subject): string[] =>
    changes.flatMap(({ subject, value }) => (subject === wanted && value !== null ? [value] : []));
  const sectionsOf = async (sql: string, ...lists: string[][]): Promise<Section[]> =>
    lists.some((list) => list.length > 0) ? context.query<Section>(sql, lists) : [];
  const sections = [
    ...(await sectionsOf(MENTIONING_SQL, about("name"), about("symbol"))),
    ...(await sectionsOf(REACHING_PATHS_SQL, about("path").flatMap(partsNaming))),
  ];
  return { documents: about("document"), sections };
}
