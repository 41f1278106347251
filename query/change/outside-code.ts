/** Which tests a change to something other than code can affect: a manifest, a runner's settings, or a data file. */
import { posix } from "node:path";
import { TEST_DATA_FOLDER } from "../../schema/folders.ts";
import type { Graph } from "../core/graph.ts";
import { knownAs, languageOfPath, languagesIn, type Languages } from "../core/languages.ts";
import { jsonRows, sql } from "../core/sql.ts";
import { foldersAround, isBelow, type Suite } from "./suite.ts";

const governedLanguages = (languages: Languages, path: string): Languages =>
  languages.filter(({ settings }) => new RegExp(settings).test(posix.basename(path)));

export const isSettings = (languages: Languages, path: string): boolean =>
  governedLanguages(languages, path).length > 0;

/** The code that a file of settings governs, or undefined if it is no such file. */
export function governedBy(languages: Languages, path: string, codePaths: readonly string[]): string[] | undefined {
  const governed = governedLanguages(languages, path);
  if (governed.length === 0) return undefined;
  return codePaths.filter((other) => isBelow(other, posix.dirname(path)) && languageOfPath(governed, other));
}

/** The code that names a data file. Test data that nothing names is read by listing its folder, by the nearest tests. */
export async function readersOf(graph: Graph, path: string, suite: Suite): Promise<string[]> {
  const name = posix.basename(path).replace(/\.snap$/, "");
  const isTestData = TEST_DATA_FOLDER.test(path);
  const naming = await graph.column<string>(sql`
    SELECT path FROM contents
    WHERE path IN (SELECT path FROM files WHERE kind = 'code') AND (contains(text, ${name}) OR parse_filename(path) = ${name})`);
  if (naming.length > 0 || !isTestData) return naming;
  const below = (folder: string): string[] => [...suite.files.keys()].filter((test) => isBelow(test, folder));
  const nearest = foldersAround(path).find((folder) => below(folder).length > 0);
  return nearest ? below(nearest) : [];
}

/** A use of something that is gone. */
export interface Use {
  /** A qualified name, or a file's path. */
  symbol: string;
  path: string;
  line: number;
  /** What the line held, if it is still a use. */
  written: string;
  /** False where only the name matches, as in a graph from after the deletion. */
  is_certain: boolean;
}

/** The imports of code files that no longer exist. Once the graph lacks a file, only its name is left to go by. */
export async function importsOfGone(graph: Graph, paths: readonly string[]): Promise<Use[]> {
  if (paths.length === 0) return [];
  const languages = await languagesIn(graph);
  const gone = paths.map((path) => ({ gone: path, stem: posix.basename(knownAs(languages, path)) }));
  return graph.rows<Use>(sql`
    WITH gone AS (${jsonRows(gone, { gone: "VARCHAR", stem: "VARCHAR" })})
    SELECT gone AS symbol, path, line, specifier AS written, true AS is_certain FROM imports JOIN gone ON target_path = gone
    UNION
    SELECT gone, path, line, specifier, false
    FROM (
      SELECT path, line, specifier, unnest(regexp_split_to_array(specifier, '[./:]+')) AS stem FROM imports WHERE target_path IS NULL
      UNION ALL
      SELECT path, line, name, name FROM imports
      WHERE parse_filename(target_path, true) <> name AND starts_with(coalesce(target_id, 'mod_'), 'mod_')
    ) JOIN gone USING (stem)
    WHERE gone NOT IN (SELECT path FROM files)
    ORDER BY path, line, symbol`);
}
