/** The places where other repositories may use a symbol, though no edge says so. */
import type { RefRow, SymbolRow } from "../../schema/tables/code.ts";
import { consumersOf, linksTo } from "../core/cross-refs.ts";
import type { Graph } from "../core/graph.ts";
import { distinct } from "../core/items.ts";
import { calledName } from "../core/names.ts";
import { isOneOf, sql } from "../core/sql.ts";
import { MOST_ASKED, inEachRepository, placedIn, type Placed } from "../core/workspace.ts";

export type Unbound = Pick<RefRow, "path" | "line" | "col" | "source_id" | "name" | "kind"> & Placed;

const placeOf = ({ path, line, col }: Unbound): string => `${path} ${line} ${col}`;

/** What `refs.package` may be for this repository's code: a package as manifests name it, or one of its modules. */
async function importedNames(graph: Graph): Promise<Set<string>> {
  const modules = await graph.rows<{ name: string }>(sql`
    SELECT DISTINCT m.name FROM modules m JOIN files f ON f.module_id = m.id WHERE NOT f.is_test`);
  const packages = (await linksTo(graph)).filter(({ kind }) => kind === "package");
  return new Set([...modules, ...packages].map(({ name }) => name));
}

/** In the repositories that require a package of this one: uses of the names that lead nowhere, or only into that package. */
export async function unboundAbroad(graph: Graph, symbols: readonly SymbolRow[]): Promise<Unbound[]> {
  const offered = symbols.filter(({ is_test, visibility }) => !is_test && visibility !== "private");
  const [names, families] = [distinct(offered.map(calledName)), distinct(offered.map(({ family }) => family))];
  const consumers = offered.length > 0 ? (await consumersOf(graph)).slice(0, MOST_ASKED) : [];
  return inEachRepository(
    graph,
    consumers.map((repository) => ({ repository })),
    async (there) => {
      const imported = await graph.memo(importedNames);
      // An import may have renamed what is called.
      const named = await there.rows<Unbound & Pick<RefRow, "package">>(sql`
        SELECT path, line, col, source_id, name, r.kind, package FROM (
          SELECT * REPLACE (if(package IS NULL, name, split_part(external_name, '.', -1)) AS name) FROM refs
          WHERE resolution = 'unresolved' OR package IS NOT NULL
        ) r JOIN files USING (path)
        WHERE ${isOneOf("name", names)} AND family IN (${families})
        ORDER BY path, line, col`);
      const open = named.flatMap(({ package: from, ...use }) => (from === null || imported.has(from) ? use : []));
      if (open.length === 0) return [];
      const bound = await graph.peers!.catalogue.rows<Unbound>(sql`
        SELECT path, line, col FROM cross_refs
        WHERE repository = ${there.repository} AND ${isOneOf("path", distinct(open.map(({ path }) => path)))}
          AND (kind <> 'import' OR NOT starts_with(target_id, 'mod_'))`);
      const places = new Set(bound.map(placeOf));
      return open.filter((use) => !places.has(placeOf(use))).map((use) => placedIn(there, use));
    },
  );
}
