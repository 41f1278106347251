/** The code around a target, each list with what matters most first. */
import type { SymbolRow } from "../../schema/tables/code.ts";
import type { Direction } from "../code/stand-ins.ts";
import { membersOf } from "../code/members.ts";
import { neighboursOf, type Neighbour } from "../code/neighbours.ts";
import { withSiteText } from "../code/show-neighbours.ts";
import type { Graph } from "../core/graph.ts";
import { idsIn } from "../core/items.ts";
import { sql, stringSet, type Sql } from "../core/sql.ts";
import { briefColumns, symbolsByPath, type BriefSymbol } from "../core/symbols.ts";
import { pathsOf, type Target } from "../core/target.ts";

const MOST_SITES = 2;

/** For each symbol, the number of places outside tests that use it. */
const USAGE = sql`
  SELECT target_id AS id, count(DISTINCT source_id) AS users
  FROM refs WHERE path NOT IN (SELECT path FROM files WHERE is_test)
  GROUP BY target_id`;

/** Nearer first, tests last, and otherwise the most used first. */
async function byUsage<Item extends { id: string; depth?: number }>(graph: Graph, items: Item[]): Promise<Item[]> {
  if (items.length < 2) return items;
  const ids = stringSet(idsIn(items));
  const rows = await graph.rows<{ id: string; score: number }>(sql`
    SELECT id, if(is_test, -1, coalesce(users, 0)) AS score
    FROM symbols LEFT JOIN (SELECT * FROM (${USAGE}) WHERE id IN (${ids})) USING (id)
    WHERE id IN (${ids})`);
  const scores = new Map(rows.map(({ id, score }) => [id, score]));
  const scoreOf = ({ id }: Item): number => scores.get(id) ?? 0;
  return items.toSorted((a, b) => (a.depth ?? 0) - (b.depth ?? 0) || scoreOf(b) - scoreOf(a));
}

/** A type's members, or what a file or module defines at its top. */
export async function partsOf(graph: Graph, target: Target): Promise<SymbolRow[]> {
  const parts =
    target.type === "symbol"
      ? await membersOf(graph, target.symbol)
      : (await graph.lookup(symbolsByPath, await pathsOf(graph, target))).filter(({ parent_id }) => parent_id === null);
  const tierOf = ({ is_exported, kind }: SymbolRow): number => (is_exported ? 0 : 2) + Number(kind === "field");
  return (await byUsage(graph, parts)).sort((a, b) => tierOf(a) - tierOf(b));
}

/** The symbols outside the files that use them, or that they use; those with the most references first. */
function across(graph: Graph, paths: Sql, direction: Direction): Promise<BriefSymbol[]> {
  const references =
    direction === "callers"
      ? sql`SELECT source_id AS id FROM refs WHERE target_id IN (SELECT id FROM symbols WHERE path IN (${paths}))`
      : sql`SELECT target_id AS id FROM refs WHERE path IN (${paths}) AND kind <> 'import'`;
  return graph.rows(sql`
    SELECT ${briefColumns("s")}
    FROM symbols s JOIN (SELECT id, count(*) AS uses FROM (${references}) GROUP BY id) USING (id)
    WHERE path NOT IN (${paths})
    ORDER BY is_test, uses DESC, path, line`);
}

/** A caller comes with the lines of its first calls. Those of a callee are in the target's own code. */
export async function callsAround(
  graph: Graph,
  target: Target,
  direction: Direction,
  depth: number,
): Promise<(BriefSymbol | Neighbour)[]> {
  if (target.type !== "symbol") return across(graph, stringSet(await pathsOf(graph, target)), direction);
  const { neighbours } = await neighboursOf(graph, [target.symbol], direction, depth);
  const sorted = await byUsage(graph, neighbours);
  if (direction === "callees") return sorted.map(({ sites, site_count, through, ...callee }) => callee as BriefSymbol);
  const callers = sorted.map(({ through, ...caller }) => ({
    ...caller,
    sites: caller.sites.slice(0, MOST_SITES),
    ...(caller.sites.length > MOST_SITES && { site_count: caller.site_count ?? caller.sites.length }),
  }));
  return (await withSiteText(graph, { callers })).callers;
}

/** What a symbol extends, implements or overrides, then the types and values that it names. */
export const usedBy = (graph: Graph, { id, path, start_line, end_line }: SymbolRow): Promise<BriefSymbol[]> =>
  graph.rows(sql`
    SELECT ${briefColumns("s")}
    FROM symbols s JOIN (
      SELECT id, sum(weight) AS weight FROM (
        SELECT target_id AS id, 1000 AS weight FROM relations WHERE path = ${path} AND source_id = ${id}
        UNION ALL
        SELECT target_id, if(kind = 'type', 3, 1) FROM refs
        WHERE path = ${path} AND line BETWEEN ${start_line} AND ${end_line} AND kind IN ('type', 'value', 'callback')
      ) GROUP BY id
    ) USING (id)
    WHERE NOT (path = ${path} AND line BETWEEN ${start_line} AND ${end_line})
    ORDER BY weight DESC, path, line`);
