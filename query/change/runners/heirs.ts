import type { Graph } from "../../core/graph.ts";
import { pathsIn } from "../../core/items.ts";
import { sql, stringSet } from "../../core/sql.ts";
import type { TestFile } from "../suite.ts";

export interface Heir {
  /** The file that declares the tests. */
  readonly origin: string;
  readonly path: string;
  readonly qualified_name: string;
  readonly kind: string;
  readonly signature: string;
}

/** The classes that declare the tests of these files, and those that inherit them. A base may run none by itself. */
export const heirsOf = (graph: Graph, files: readonly TestFile[]): Promise<Heir[]> =>
  graph.rows(sql`
    WITH RECURSIVE heirs(origin, id) AS (
      SELECT DISTINCT path, parent_id FROM symbols WHERE test_role = 'case' AND path IN (${stringSet(pathsIn(files))})
      UNION
      SELECT origin, source_id FROM heirs JOIN relations ON target_id = id AND kind IN ('extends', 'implements')
    )
    SELECT origin, path, qualified_name, kind, signature FROM heirs JOIN symbols USING (id) ORDER BY ALL`);
