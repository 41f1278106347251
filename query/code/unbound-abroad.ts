/** The places where other repositories may use a symbol, though no edge says so. */
import type { RefRow, SymbolRow } from "../../schema/tables/code.ts";
import { consumersOf } from "../core/cross-refs.ts";
import type { Graph } from "../core/graph.ts";
import { distinct } from "../core/items.ts";
import { calledName } from "../core/names.ts";
import { isOneOf, sql } from "../core/sql.ts";
import { MOST_ASKED, inEachRepository, placedIn, type Placed } from "../core/workspace.ts";

export type Unbound = Pick<RefRow, "path" | "line" | "col" | "source_id" | "name" | "kind"> & Placed;

const placeOf = ({ path, line, col }: Unbound): string => `${path} ${line} ${col}`;

/** Uses of the names that lead nowhere, in the repositories that require a package of this one. */
export async function unboundAbroad(graph: Graph, symbols: readonly SymbolRow[]): Promise<Unbound[]> {
  const offered = symbols.filter(({ is_test, visibility }) => !is_test && visibility !== "private");
  const [names, families] = [distinct(offered.map(calledName)), distinct(offered.map(({ family }) => family))];
  const consumers = offered.length > 0 ? (await consumersOf(graph)).slice(0, MOST_ASKED) : [];
  return inEachRepository(
    graph,
    consumers.map((repository) => ({ repository })),
    async (there) => {
      const [open, bound] = await Promise.all([
        there.rows<Unbound>(sql`
        SELECT path, line, col, source_id, name, r.kind FROM refs r JOIN files USING (path)
        WHERE ${isOneOf("name", names)} AND resolution = 'unresolved' AND family IN (${families})
        ORDER BY path, line, col`),
        graph.peers!.catalogue.rows<Unbound>(sql`
        SELECT path, line, col FROM cross_refs WHERE repository = ${there.repository} AND ${isOneOf("name", names)}`),
      ]);
      const places = new Set(bound.map(placeOf));
      return open.filter((use) => !places.has(placeOf(use))).map((use) => placedIn(there, use));
    },
  );
}
