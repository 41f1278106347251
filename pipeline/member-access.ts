/** In some languages a member that is defined outside its class does not say there who may use it. Its declaration does. */
import { isAmong, sqlString } from "../schema/sql-text.ts";
import { relations, symbols } from "../schema/tables/code.ts";
import { languageOf, languages } from "../languages/registry.ts";
import type { Draft } from "../storage/draft.ts";
import { queryOnce } from "./stage-sql.ts";

const CONCERNED = Object.values(languages).filter((language) => language.declaresAccessApart);
const SEPARATOR = `CASE s.language ${CONCERNED.map(({ name, separator }) => `WHEN ${sqlString(name)} THEN ${sqlString(separator)}`).join(" ")} END`;

/**
 * What parsing gave is overwritten here, so a definition outside its class never falls back on it: a refresh would find
 * the last correction in its place. With no declaration, a definition is as open as its class if that is in its file.
 * Otherwise a function is not known to be open to anyone, while a variable may be one of a namespace.
 */
const OUTDATED_SQL = `
  WITH definitions AS (
    SELECT s.id, s.path, s.is_exported AS was_exported, s.visibility AS was_visibility,
           coalesce(parent.kind <> 'namespace' AND NOT parent.is_declaration, false) AS has_class,
           -- The fields of a type without a name have no class either, but no qualifier sets them apart.
           (has_class OR (s.kind = 'field' AND s.qualified_name = concat_ws(${SEPARATOR}, parent.qualified_name, s.name)))
             AND coalesce(s.line BETWEEN parent.start_line AND parent.end_line, true) AS is_inside,
           CASE WHEN has_class THEN parent.is_exported ELSE s.kind = 'field' END AS is_open
    FROM graph.symbols s
    LEFT JOIN graph.symbols parent ON parent.id = s.parent_id
    WHERE s.language IN (${CONCERNED.map(({ name }) => sqlString(name)).join()}) AND s.kind IN ('method', 'constructor', 'field') AND NOT s.is_declaration
  )
  SELECT * FROM (
    SELECT d.id, d.path, was_exported, was_visibility,
           coalesce(bool_or(declared.is_exported), is_open) AS is_exported,
           coalesce(max(declared.visibility), CASE WHEN is_open THEN 'public' ELSE 'private' END) AS visibility
    FROM definitions d
    LEFT JOIN (SELECT * FROM graph.relations WHERE kind = 'declare') link ON link.target_id = d.id
    LEFT JOIN graph.symbols declared ON declared.id = link.source_id
    GROUP BY d.id, d.path, was_exported, was_visibility, is_inside, is_open
    HAVING count(declared.id) > 0 OR NOT is_inside
  ) WHERE is_exported <> was_exported OR visibility <> was_visibility`;

const OUTDATED = "memory.main.outdated_access";

const CORRECTED_COLUMNS = `
  s.* REPLACE (coalesce(o.is_exported, s.is_exported) AS is_exported, coalesce(o.visibility, s.visibility) AS visibility)`;

/** By family, since a header's extension does not tell its language. */
export function mayDefineMembersApart(path: string): boolean {
  const language = languageOf(path);
  return language !== undefined && CONCERNED.some(({ family }) => family === languages[language].family);
}

/** Gives such definitions the access of their declarations, which parsing one file could not know. */
export async function inheritMemberAccess(draft: Draft): Promise<void> {
  const ask = <Row>(sql: string): Promise<Row[]> => queryOnce<Row>(draft, [symbols, relations], sql);
  await ask(`CREATE OR REPLACE TABLE ${OUTDATED} AS ${OUTDATED_SQL}`);
  const paths = (await ask<{ path: string }>(`SELECT DISTINCT path FROM ${OUTDATED}`)).map(({ path }) => path);
  if (paths.length === 0) return;
  const ofFiles = `graph.symbols s LEFT JOIN ${OUTDATED} o USING (id, path) WHERE ${isAmong("path", paths)}`;
  const [counted] = await ask<{ rows: number }>(`SELECT count(*) AS rows FROM ${ofFiles}`);
  await draft.apply({
    removed: new Map([[symbols, paths]]),
    selects: [{ table: symbols, sql: `SELECT ${CORRECTED_COLUMNS} FROM ${ofFiles}`, rows: counted!.rows }],
  });
}
