/**
 * The tests that depend on a file which a framework loads for them: a list of URLs, a migration, the settings. No step of
 * `dependencies` says so, since such a file imports most of the project, and every test would then depend on all of that.
 */
import type { Graph } from "../core/graph.ts";
import { jsonRows, sql } from "../core/sql.ts";

export interface UnseenLoad {
  /** The file of tests. */
  readonly path: string;
  readonly reason: string;
  /** Whether it asks for a route that the changed file itself declares. */
  readonly is_near: boolean;
}

/** The nearest first. A file that mounts the routers of others may move any route of its framework. */
export const unseenLoads = (graph: Graph, paths: readonly string[]): Promise<UnseenLoad[]> =>
  graph.rows<UnseenLoad>(sql`
    WITH changed AS (
      FROM wiring WHERE file IN (${jsonRows(
        paths.map((path) => ({ path })),
        { path: "VARCHAR" },
      )})
    ), asked AS (
      SELECT q.path, r.path AS file, r.framework FROM requests q JOIN routes r ON r.id = route_id
    ), loads(path, rank, reason) AS (
      SELECT path, 0, 'asks for a route in ' || file FROM asked WHERE file IN (SELECT file FROM changed)
      UNION
      SELECT asked.path, 1, 'may ask for a route under ' || m.file FROM changed m JOIN asked USING (framework)
      WHERE kind = 'mount' AND NOT EXISTS (FROM changed own WHERE own.file = m.file AND own.router = m."inner")
      UNION
      SELECT test.path, 2, 'starts after ' || file
      FROM changed JOIN files f ON f.path = file JOIN files test ON test.family = f.family AND test.is_test
      WHERE changed.kind = 'starts'
    )
    SELECT path, first(reason ORDER BY rank, reason) AS reason, min(rank) = 0 AS is_near
    FROM loads GROUP BY path ORDER BY min(rank), path`);
