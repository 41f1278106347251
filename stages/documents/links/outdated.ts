/** Which documents a refresh must link again. It reads the rows that have changed, and for most edits no others. */
import type { Table } from "../../../schema/table.ts";
import { fileModules, files, imports, relations, symbols } from "../../../schema/tables/code.ts";
import { docMentions } from "../../../schema/tables/documents.ts";
import type { StageContext } from "../../stage.ts";
import { IMPORTED_NAME, IN_HIERARCHY, IS_BASE, IS_FOREIGN, IS_FUNCTION, IS_REEXPORT } from "./targets.ts";
import { PARAMETER, WORD, folded, lastWord } from "./targets.ts";

/** `layout`: a file, a module or a base, on which any link may depend. */
type Subject = "layout" | "document" | "name" | "symbol";

const SYMBOL = "id, name, qualified_name, kind, parent_id, module_id, is_exported, is_declaration";

/** What the changes to all that targets.ts reads are about. No line is compared, so an edit in a body gives nothing. */
function changesSql({ changesOf }: StageContext): string {
  const changed = (table: Table, columns: string, filter = "true"): string => `(
    SELECT * EXCLUDE (times) FROM (SELECT ${columns}, times FROM (${changesOf(table)}) WHERE ${filter})
    GROUP BY ALL HAVING sum(times) <> 0)`;
  return `
    SELECT 'layout' AS subject, NULL AS value FROM ${changed(files, "path, kind, is_test, module_id")}
    UNION SELECT 'layout', NULL FROM ${changed(fileModules, Object.keys(fileModules.columns).join())}
    UNION SELECT 'document', path FROM ${changed(docMentions, Object.keys(docMentions.columns).join())}
    UNION SELECT unnest(['symbol', 'name']), unnest([id, name]) FROM ${changed(symbols, SYMBOL, "NOT is_test")}
    UNION SELECT 'name', word FROM ${changed(symbols, `${PARAMETER} AS word`, `${IS_FUNCTION} AND NOT is_test`)}
    UNION SELECT unnest(['symbol', 'name']), unnest([target_id, word])
      FROM ${changed(imports, `path, target_id, ${IMPORTED_NAME} AS word`, `(${IS_REEXPORT}) OR (${IS_FOREIGN})`)}
    UNION SELECT if(${IS_BASE}, 'layout', 'symbol'), unnest([source_id, target_id])
      FROM ${changed(relations, "source_id, target_id, kind", `${IS_BASE} OR kind IN ('overrides', 'declare')`)}`;
}

/** The documents that mention one of the names ($1), or a name of one of the symbols ($2). */
const MENTIONING_SQL = `
  WITH names AS (
    SELECT unnest($1) AS name
    UNION SELECT name FROM symbols WHERE id IN (SELECT unnest($2))
    UNION SELECT coalesce(alias, name) FROM imports WHERE is_reexport AND target_id IN (SELECT unnest($2)))
  SELECT DISTINCT path
  FROM (SELECT path, ${WORD} AS word FROM doc_mentions)
  WHERE word IN (SELECT ${folded(lastWord("name"))} FROM names)`;

export async function outdatedDocuments(context: StageContext): Promise<string[] | "all"> {
  if (!context.previous) return "all";
  const changes = await context.query<{ subject: Subject; value: string | null }>(changesSql(context));
  if (changes.some(({ subject }) => subject === "layout")) return "all";
  const about = (wanted: Subject): string[] =>
    changes.flatMap(({ subject, value }) => (subject === wanted && value !== null ? [value] : []));
  const [documents, names, ids] = [about("document"), about("name"), about("symbol")];
  if (names.length + ids.length === 0) return documents;
  // Members are inherited through types that no document names.
  const types = await context.query(`SELECT id FROM (SELECT unnest($1) AS id) WHERE ${IN_HIERARCHY} LIMIT 1`, [ids]);
  if (types.length > 0) return "all";
  const mentioning = await context.query<{ path: string }>(MENTIONING_SQL, [names, ids]);
  return [...documents, ...mentioning.map(({ path }) => path)];
}
