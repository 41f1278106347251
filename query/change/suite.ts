import { posix } from "node:path";
import { groupBy } from "../../schema/group.ts";
import type { SymbolRow } from "../../schema/tables/code.ts";
import type { Graph } from "../core/graph.ts";
import { sql } from "../core/sql.ts";

export interface TestFile {
  readonly path: string;
  /** Null where neither the file nor any other of its kind shows one. */
  readonly framework: string | null;
  /** The qualified names of its cases. */
  readonly cases: readonly string[];
}

export interface Suite {
  /** Every file that holds a test case. */
  readonly files: ReadonlyMap<string, TestFile>;
  readonly manifests: ReadonlySet<string>;
}

/**
 * The symbols with their roles. In a file without cases, a suite gets them from a shared function or a base class,
 * and stands in for them.
 */
export const WITH_ROLES = sql`
  SELECT * REPLACE (if(borrows_cases, 'case', test_role) AS test_role)
  FROM (
    SELECT *, test_role = 'suite'
              AND path NOT IN (SELECT path FROM symbols WHERE test_role = 'case')
              AND (NOT starts_with(id, 'cls_') OR id IN (SELECT source_id FROM relations)) AS borrows_cases
    FROM symbols
  )`;

/** Pass it to `graph.memo`. */
export async function loadSuite(graph: Graph): Promise<Suite> {
  const [files, manifests] = await Promise.all([
    graph.rows<TestFile>(sql`
      WITH shown AS (
        SELECT path, any_value(language) AS language, min(test_framework) AS framework,
               list(qualified_name ORDER BY line, id) AS cases
        FROM (${WITH_ROLES}) WHERE test_role = 'case' GROUP BY path
      ), usual AS (
        SELECT language, framework FROM shown WHERE framework IS NOT NULL GROUP BY language, framework
        QUALIFY row_number() OVER (PARTITION BY language ORDER BY count(*) DESC, framework) = 1
      )
      SELECT path, coalesce(shown.framework, usual.framework) AS framework, cases
      FROM shown LEFT JOIN usual USING (language)
      ORDER BY path`),
    graph.column<string>(sql`SELECT path FROM files WHERE kind = 'manifest'`),
  ]);
  return { files: new Map(files.map((file) => [file.path, file])), manifests: new Set(manifests) };
}

/** The suite with the test files among these symbols as they are now. */
export function withParsed({ files, manifests }: Suite, parsed: readonly SymbolRow[]): Suite {
  const cases = parsed.filter(({ test_role }) => test_role === "case");
  const fresh = [...groupBy(cases, ({ path }) => path)].map(([path, own]): [string, TestFile] => {
    const alike = [...files.values()].find((file) => posix.extname(file.path) === posix.extname(path));
    const framework = own[0]!.test_framework ?? (files.get(path) ?? alike)?.framework ?? null;
    return [path, { path, framework, cases: own.map(({ qualified_name }) => qualified_name) }];
  });
  return { files: new Map([...files, ...fresh]), manifests };
}

/** The folders that hold a path, nearest first, down to `.`. */
export function foldersAround(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === path ? [] : [folder, ...foldersAround(folder)];
}

export const isBelow = (path: string, folder: string): boolean => folder === "." || path.startsWith(`${folder}/`);
