/** Which tests a change to something other than code can affect: a manifest, a runner's settings, or a data file. */
import { posix } from "node:path";
import { TEST_DATA_FOLDER } from "../../schema/folders.ts";
import type { Graph } from "../core/graph.ts";
import { sql, stringSet } from "../core/sql.ts";
import { foldersAbove, isBelow, type Suite } from "./suite.ts";

/** The name of a file of settings, and the names of the code files below it that it governs. */
const SETTINGS: readonly (readonly [settings: RegExp, code: RegExp])[] = [
  [/^(pyproject\.toml|setup\.(cfg|py)|(pytest|tox)\.ini|requirements.*\.txt|(uv|poetry|Pipfile)\.lock)$/, /\.pyi?$/],
  [
    /^(package(-lock)?\.json|[tj]sconfig.*\.json|yarn\.lock|pnpm-.*\.yaml|bun\.lockb?|\.?(vite(st)?|jest|babel)\.?(config|setup|workspace|rc).*)$/,
    /\.[cm]?[jt]sx?$/,
  ],
  [/^(Cargo\.(toml|lock)|build\.rs|rust-toolchain.*)$/, /\.rs$/],
  [/^go\.(mod|sum|work)$/, /\.go$/],
  [/^(pom\.xml|.*\.gradle(\.kts)?|gradle\.properties)$/, /\.java$/],
  [/^(CMakeLists\.txt|Makefile(\.am)?|meson\.build|BUILD(\.bazel)?|configure\.ac)$/, /\.([ch](c|h|pp|xx)?)$/i],
];

const governs = (path: string): RegExp | undefined =>
  SETTINGS.find(([settings]) => settings.test(posix.basename(path)))?.[1];

export const isSettings = (path: string): boolean => governs(path) !== undefined;

/** The code that a file of settings governs, or undefined if it is no such file. */
export function governedBy(path: string, codePaths: readonly string[]): string[] | undefined {
  const code = governs(path);
  return code && codePaths.filter((other) => isBelow(other, posix.dirname(path)) && code.test(other));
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
  return (
    foldersAbove(path)
      .map(below)
      .find((tests) => tests.length > 0) ?? []
  );
}

interface DanglingImport {
  gone: string;
  path: string;
  line: number;
  specifier: string;
  /** Whether the graph is from before the deletion, and so bound the import to the file. */
  is_certain: boolean;
}

/** The imports of code files that no longer exist. Once the graph lacks a file, only its name is left to go by. */
export async function importsOfGone(graph: Graph, paths: readonly string[]): Promise<DanglingImport[]> {
  if (paths.length === 0) return [];
  return graph.rows<DanglingImport>(sql`
    WITH gone AS (
      SELECT value AS gone, regexp_extract(regexp_replace(value, '(/(index|mod|__init__))?\\.\\w+$', ''), '[^/]*$') AS stem
      FROM (${stringSet(paths)})
    )
    SELECT gone, path, line, specifier, true AS is_certain FROM imports JOIN gone ON target_path = gone
    UNION
    SELECT gone, path, line, specifier, false
    FROM (
      SELECT path, line, specifier, unnest(regexp_split_to_array(specifier, '[./:]+')) AS stem FROM imports WHERE target_path IS NULL
      UNION ALL
      SELECT path, line, name, name FROM imports
      WHERE parse_filename(target_path, true) <> name AND starts_with(coalesce(target_id, 'mod_'), 'mod_')
    ) JOIN gone USING (stem)
    WHERE gone NOT IN (SELECT path FROM files)
    ORDER BY path, line, gone`);
}
