/** What the mini profile keeps of each table, as SELECTs over the tables that `markKept` makes. */
import type { Table } from "../../schema/table.ts";
import { fileModules, files, imports, relations, type FileRow } from "../../schema/tables/code.ts";
import { statedConventions } from "../../schema/tables/conventions.ts";
import { linkFailures } from "../../schema/tables/corrections.ts";
import { concepts, docMentions, documents, sections } from "../../schema/tables/documents.ts";
import { chunks, postings } from "../../schema/tables/search.ts";
import { inTestFolder } from "../../languages/common/language.ts";
import type { Choice, Settings } from "./symbols.ts";
import type { Query } from "./unfiltered.ts";

export async function markKept(query: Query, { symbols, modules }: Choice, settings: Settings): Promise<void> {
  await query("CREATE OR REPLACE TABLE kept_symbols AS FROM unfiltered.symbols WHERE id IN (SELECT unnest($1))", [
    symbols.map(({ id }) => id),
  ]);
  // Code that could not be read may have been public, and the graph must say that it is missing.
  const others = await query<Pick<FileRow, "path" | "is_test">>(
    `SELECT path, is_test FROM unfiltered.files
     WHERE kind IN ('document', 'manifest') OR status IN ('skipped', 'failed')
        OR path IN (SELECT path FROM unfiltered.link_failures)`,
  );
  const shipped = others.filter(({ path, is_test }) => settings.include_tests || !(is_test || inTestFolder(path)));
  await query(
    `CREATE OR REPLACE TABLE kept_files AS
     SELECT *, path IN (SELECT unnest($1)) AS is_public FROM unfiltered.files
     WHERE is_public OR path IN (SELECT unnest($2)) OR path IN (SELECT path FROM kept_symbols)`,
    [modules, shipped.map(({ path }) => path)],
  );
}

const OWN_IMPORTS = `
  SELECT * FROM unfiltered.imports i
  SEMI JOIN kept_files USING (path)
  ANTI JOIN (
    FROM unfiltered.symbols
    WHERE kind IN ('function', 'method', 'constructor') OR (is_test AND id NOT IN (SELECT id FROM kept_symbols))
  ) scope ON scope.path = i.path AND i.line BETWEEN scope.start_line AND scope.end_line`;

/**
 * An import keeps its name only if that is a kept symbol's. Of the others there remains that a module depends on
 * another kept one, or on a package. What a function or a test imports for itself does not count.
 */
const IMPORTS = String.raw`
  WITH own AS (${OWN_IMPORTS}),
  dropped AS (SELECT path, list(name) AS names FROM unfiltered.symbols ANTI JOIN kept_symbols USING (id) GROUP BY path)
  SELECT DISTINCT i.path, i.line,
         if(target.path = i.target_path AND NOT list_has_any(regexp_extract_all(i.specifier, '\w+'), coalesce(dropped.names, [])),
            i.specifier, coalesce(module.name, target.path)) AS specifier,
         if(symbol.id IS NOT NULL OR i.name = '*', i.name, NULL) AS name,
         if(i.is_reexport AND importer.is_public AND symbol.id IS NOT NULL, i.alias, NULL) AS alias,
         i.is_reexport AND (symbol.id IS NOT NULL OR i.name IS NULL OR i.name = '*') AS is_reexport,
         i.is_type_only, i.is_deferred,
         target.path AS target_path, coalesce(symbol.id, target.module_id) AS target_id, i.feature
  FROM own i
  JOIN kept_files importer ON importer.path = i.path
  LEFT JOIN kept_symbols symbol ON symbol.id = i.target_id
  JOIN kept_files target
    ON target.path = if(i.target_path IN (SELECT path FROM kept_files), i.target_path, symbol.path)
  LEFT JOIN unfiltered.file_modules module ON module.file = target.path AND module.id = target.module_id
  LEFT JOIN dropped ON dropped.path = target.path
  WHERE symbol.id IS NOT NULL OR target.path <> i.path
  UNION ALL
  SELECT DISTINCT i.path, i.line, i.specifier, NULL, NULL, false, i.is_type_only, i.is_deferred, NULL, NULL, i.feature
  FROM own i
  SEMI JOIN (FROM unfiltered.refs WHERE resolution = 'external') r
    ON r.path = i.path AND r.line = i.line AND r.name IN (i.name, i.specifier)
  WHERE i.target_path IS NULL`;

/** The tables that are small enough to be written whole by every run. */
export const wholeTables = (settings: Settings): ReadonlyMap<Table, string> =>
  new Map<Table, string>([
    [files, "FROM kept_files"],
    [linkFailures, "FROM unfiltered.link_failures SEMI JOIN kept_files USING (path)"],
    [fileModules, "FROM unfiltered.file_modules WHERE file IN (SELECT path FROM kept_files)"],
    [
      relations,
      `FROM unfiltered.relations
       WHERE source_id IN (SELECT id FROM kept_symbols) AND target_id IN (SELECT id FROM kept_symbols)
         AND path IN (SELECT path FROM kept_files)`,
    ],
    ...(settings.include_module_dependencies ? [[imports, IMPORTS] as const] : []),
  ]);

const OF_DOCUMENT = "path IN (SELECT path FROM kept_files WHERE kind = 'document')";
/** A tool's configuration may have no row in `files`. */
const NOT_OF_CODE = `
  path NOT IN (SELECT path FROM unfiltered.files ANTI JOIN (FROM kept_files WHERE kind <> 'code') USING (path))`;

/** The rows of parsing that pass as they are, by a condition for each table. */
export const PASSING: ReadonlyMap<Table, string> = new Map<Table, string>([
  ...[documents, sections, concepts, docMentions, chunks, postings].map((table) => [table, OF_DOCUMENT] as const),
  [statedConventions, NOT_OF_CODE],
]);
