import { posix } from "node:path";
import { groupBy } from "../../schema/group.ts";
import type { SymbolRow } from "../../schema/tables/code.ts";
import type { Graph } from "../core/graph.ts";
import { sql } from "../core/sql.ts";

export interface TestFile {
  readonly path: string;
  /** Of its language. */
  readonly family: string;
  /** Null where the file shows none. */
  readonly framework: string | null;
  /** The qualified names of its cases. */
  readonly cases: readonly string[];
}

export interface Suite {
  /** Every file that holds a test case. */
  readonly files: ReadonlyMap<string, TestFile>;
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
  const files = await graph.rows<TestFile>(sql`
    SELECT path, any_value(family) AS family, min(test_framework) AS framework,
           list(qualified_name ORDER BY line, id) AS cases
    FROM (${WITH_ROLES}) WHERE test_role = 'case' GROUP BY path ORDER BY path`);
  return { files: new Map(files.map((file) => [file.path, file])) };
}

/** The suite with the test files among these symbols as they are now. */
export function withParsed({ files }: Suite, parsed: readonly SymbolRow[]): Suite {
  const cases = parsed.filter(({ test_role }) => test_role === "case");
  const fresh = [...groupBy(cases, ({ path }) => path)].map(([path, own]): [string, TestFile] => {
    const framework = own.flatMap(({ test_framework }) => test_framework ?? []).sort()[0] ?? null;
    return [path, { path, family: own[0]!.family, framework, cases: own.map(({ qualified_name }) => qualified_name) }];
  });
  return { files: new Map([...files, ...fresh]) };
}

/** The folders that hold a path, nearest first, down to `.`. */
export function foldersAround(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === path ? [] : [folder, ...foldersAround(folder)];
}

export const isBelow = (path: string, folder: string): boolean => folder === "." || path.startsWith(`${folder}/`);
