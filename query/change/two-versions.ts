/** Gathers what it takes to link the changed files in memory, as they were and as they are. */
import type { Graph } from "../core/graph.ts";
import type { TwoVersions } from "../core/host.ts";
import { distinct } from "../core/items.ts";
import { isOneOf, sql, stringSet } from "../core/sql.ts";
import type { Version, VersionPair } from "./symbol-diff.ts";

const IMPORT_DEPTH = 3;
const MOST_CONTEXT_FILES = 600;

interface More {
  /** Files that did not change, and are to be linked too. */
  readonly linked?: readonly string[];
  /** Files that the changed ones may have begun to use. */
  readonly seen?: readonly string[];
}

const textsOf = (versions: readonly (Version | undefined)[]): Map<string, string> =>
  new Map(versions.flatMap((version) => (version ? [[version.path, version.text]] : [])));

/** The files, the nearest first, that linking some files may read: what they import, their packages, and all manifests. */
function contextOf(graph: Graph, paths: readonly string[], seen: readonly string[]): Promise<TwoVersions["others"]> {
  const folders = distinct(paths.map((path) => path.replace(/[^/]*$/, "")));
  return graph.rows(sql`
    WITH RECURSIVE near(path, depth) AS (
      SELECT path, if(${isOneOf("path", paths)}, 0, 1) FROM files
      WHERE kind = 'code' AND ${isOneOf("regexp_replace(path, '[^/]*$', '')", folders)}
      UNION SELECT value, 1 FROM (${stringSet(seen)})
      UNION SELECT min(file), ${IMPORT_DEPTH} FROM wiring GROUP BY framework
      UNION SELECT target_path, depth + 1 FROM near JOIN imports USING (path) WHERE depth < ${IMPORT_DEPTH}
    )
    SELECT path, text, kind FROM contents JOIN files USING (path)
    WHERE kind = 'manifest' OR role IN ('package', 'library')
       OR path IN (SELECT path FROM near GROUP BY path ORDER BY min(depth), path LIMIT ${MOST_CONTEXT_FILES + paths.length})`);
}

export async function twoVersions(
  graph: Graph,
  pairs: readonly VersionPair[],
  { linked = [], seen = [] }: More,
): Promise<TwoVersions> {
  const [before, after] = [textsOf(pairs.map((pair) => pair.before)), textsOf(pairs.map((pair) => pair.after))];
  const paths = distinct([...before.keys(), ...after.keys(), ...linked]);
  const others = (await contextOf(graph, paths, seen)).filter(({ path }) => !before.has(path) && !after.has(path));
  return { change: pairs, paths, others, before, after, extensions: graph.manifest.extensions };
}
