/** Which tests a change to something other than code can affect: a manifest, a runner's settings, or a data file. */
import { posix } from "node:path";
import { TEST_DATA_FOLDER } from "../../schema/folders.ts";
import { USERS_OF_PROTOS } from "../../schema/tables/frameworks.ts";
import type { Graph } from "../core/graph.ts";
import { knownAs, languageOfPath, languagesIn, type Languages } from "../core/languages.ts";
import { jsonRows, rawSql, sql } from "../core/sql.ts";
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

/** A file of code, or with an `id`, one symbol of it. */
export interface Reader {
  readonly path: string;
  readonly id?: string;
}

/** Captures the name by which code asks for a template: its path in their folder, without an ending. */
const TEMPLATE = /^(?:.*\/)?(?:templates?|views|jsp)\/([^.]+)\.[^/]+$/;

/** Templates extend templates, and settings name scripts. */
const MOST_STEPS = 5;

interface Namer {
  readonly path: string;
  readonly is_code: boolean;
}

/** The files that spell the name of one of some others. A template that none names in full may go without its ending. */
function namersOf(graph: Graph, paths: readonly string[]): Promise<Namer[]> {
  const names = paths.map((path) => ({
    named: path,
    name: posix.basename(path).replace(/\.snap$/, ""),
    stem: TEMPLATE.exec(path)?.[1] ?? null,
  }));
  return graph.rows<Namer>(sql`
    WITH names AS (${jsonRows(names, { named: "VARCHAR", name: "VARCHAR", stem: "VARCHAR" })}), found AS (
      SELECT named, path, kind = 'code' AS is_code, contains(text, name) OR (is_code AND parse_filename(path) = name) AS in_full
      FROM contents JOIN files USING (path), names
      WHERE kind <> 'document' AND path <> named
        AND (in_full OR (contains(text, stem) AND regexp_matches(text, '["''{]/?' || regexp_escape(stem) || '(["''}]| *::)')))
      QUALIFY in_full OR NOT bool_or(in_full) OVER (PARTITION BY named)
    )
    SELECT DISTINCT path, is_code FROM found ORDER BY path`);
}

/** Whether a file is a template that code names, itself or by way of other templates. */
export async function isRendered(graph: Graph, path: string): Promise<boolean> {
  const seen = new Set([path]);
  for (
    let step = 0, paths = [path].filter((own) => TEMPLATE.test(own));
    step < MOST_STEPS && paths.length > 0;
    step++
  ) {
    const namers = await namersOf(graph, paths);
    if (namers.some(({ is_code }) => is_code)) return true;
    paths = namers.map((namer) => namer.path).filter((own) => TEMPLATE.test(own) && !seen.has(own) && seen.add(own));
  }
  return false;
}

/** What a framework loads one of some files or folders for. */
const loadersOf = (graph: Graph, paths: readonly string[]): Promise<Reader[]> =>
  graph.rows<Reader>(sql`
    SELECT DISTINCT file AS path, target_id AS id FROM wiring
    WHERE kind = 'loads' AND path IN (${jsonRows(
      paths.map((path) => ({ path })),
      { path: "VARCHAR" },
    )}) ORDER BY ALL`);

/** The code that implements or calls the services which a file declares. */
export const usersOfServices = (graph: Graph, path: string): Promise<Reader[]> =>
  graph.rows<Reader>(sql`SELECT path FROM (${rawSql(USERS_OF_PROTOS)}) WHERE proto = ${path} ORDER BY path`);

/**
 * The code that names a data file, or for which a framework loads it; also by way of settings and templates that name it.
 * Test data that nothing names is read by listing its folder, by the nearest tests.
 */
export async function readersOf(graph: Graph, path: string, suite: Suite): Promise<Reader[]> {
  const readers = [...(await usersOfServices(graph, path))];
  const seen = new Set([path]);
  for (let step = 0, paths = [path]; step < MOST_STEPS && paths.length > 0; step++) {
    const namers = (await namersOf(graph, paths)).filter((namer) => !seen.has(namer.path));
    for (const namer of namers) seen.add(namer.path);
    readers.push(...namers.filter(({ is_code }) => is_code));
    paths = namers.filter(({ is_code, path }) => !is_code && TEMPLATE.test(path)).map(({ path }) => path);
  }
  readers.push(...(await loadersOf(graph, [...seen])));
  if (readers.length > 0) return readers;
  if (!TEST_DATA_FOLDER.test(path))
    return loadersOf(
      graph,
      foldersAround(path).map((folder) => `${folder}/`),
    );
  const below = (folder: string): string[] => [...suite.files.keys()].filter((test) => isBelow(test, folder));
  const nearest = foldersAround(path).find((folder) => below(folder).length > 0);
  return nearest ? below(nearest).map((test) => ({ path: test })) : [];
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
