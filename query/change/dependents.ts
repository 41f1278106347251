/** The code that depends on some symbols, as impact and review list it. */
import type { SymbolRow } from "../../schema/tables/code.ts";
import type { Link } from "../../schema/tables/dependencies.ts";
import { relationsOf, type Site } from "../code/lookups.ts";
import { neighboursAbroad, neighboursAt, neighboursOf, possibleCallersOf, type Neighbour } from "../code/neighbours.ts";
import { RELATION_KINDS, crossRefsTo, holdersOf } from "../core/cross-refs.ts";
import type { Graph } from "../core/graph.ts";
import { idsIn, pathsIn, testsLast } from "../core/items.ts";
import { isOneOf, sql, stringSet } from "../core/sql.ts";
import { brief, citedSymbolsById, place, type BriefSymbol } from "../core/symbols.ts";
import { isAtHome } from "../core/workspace.ts";
import { loadDependencies } from "./dependencies.ts";
import { dependentsBy } from "./reach.ts";

/** Once the callers are this many, those further away would change no decision. */
const MOST_CALLERS = 400;
const MOST_USING_FILES = 60;

export type Relative = BriefSymbol<string> & { relation: "overrides it" | "is overridden by it" | "subtype" };

export const relativeRow = (relative: Relative): Record<string, string> => ({
  symbol: relative.qualified_name,
  relation: relative.relation,
  at: place(relative),
});

export interface Dependents {
  callers: Neighbour[];
  possible_callers: Neighbour[];
  overrides: Relative[];
  /** Uses as a type, a value or a callback. */
  uses: Neighbour[];
  /** Whether there were too many callers or users to follow them all. */
  truncated: boolean;
}

const USES: readonly Link[] = ["type", "value", "callback"];

/** The walk in memory finds the files, so that only their rows of `refs` are read. */
async function usersOf(graph: Graph, own: ReadonlySet<string>): Promise<{ users: Neighbour[]; isCut: boolean }> {
  const nodes = dependentsBy(await graph.memo(loadDependencies), own, USES).filter(({ id }) => !own.has(id));
  const paths = pathsIn(nodes.sort(testsLast));
  if (paths.length === 0) return { users: [], isCut: false };
  const sites = await graph.rows<Site>(sql`
    SELECT path, line, col, source_id
    FROM refs
    WHERE ${isOneOf("path", paths.slice(0, MOST_USING_FILES))} AND ${isOneOf("target_id", [...own])}
      AND kind IN (${USES}) AND source_id NOT IN (${stringSet(own)})
    QUALIFY row_number() OVER (PARTITION BY source_id, path ORDER BY line, col) = 1
    ORDER BY path, line, col`);
  return { users: await neighboursAt(graph, sites), isCut: paths.length > MOST_USING_FILES };
}

/** All subtypes and overrides, however far down, and the methods that the symbols themselves override. */
async function relativesOf(graph: Graph, own: ReadonlySet<string>): Promise<Relative[]> {
  const found = new Map<string, Relative["relation"]>();
  for (let frontier = [...own]; frontier.length > 0;) {
    const relations = await graph.lookup(relationsOf, frontier);
    frontier = [];
    for (const { id, source_id, target_id, kind } of relations) {
      const other = id === target_id ? source_id : target_id;
      if (!["extends", "implements", "overrides"].includes(kind) || own.has(other) || found.has(other)) continue;
      const isMethod = other.startsWith("fn_");
      if (id === target_id) {
        found.set(other, isMethod ? "overrides it" : "subtype");
        frontier.push(other);
      } else if (isMethod && own.has(id)) found.set(other, "is overridden by it");
    }
  }
  return (await graph.lookup(citedSymbolsById, found.keys()))
    .sort(testsLast)
    .map((symbol) => ({ ...brief(symbol), relation: found.get(symbol.id)! }));
}

async function dependentsAbroad(
  graph: Graph,
  own: ReadonlySet<string>,
): Promise<Pick<Dependents, "overrides" | "uses">> {
  const all = await crossRefsTo(graph, [...own]);
  const relations = all.filter(({ kind }) => RELATION_KINDS.includes(kind));
  const holderOf = await holdersOf(graph, relations);
  return {
    overrides: relations.map((use) => ({
      ...brief(holderOf(use)),
      relation: use.kind === "overrides" ? "overrides it" : "subtype",
    })),
    uses: await neighboursAbroad(
      graph,
      all.filter(({ kind }) => (USES as readonly string[]).includes(kind)),
    ),
  };
}

/** Dependents among the symbols themselves are left out. */
export async function dependentsOf(graph: Graph, symbols: readonly SymbolRow[], depth: number): Promise<Dependents> {
  const own = new Set(idsIn(symbols));
  const [{ users, isCut }, { neighbours, truncated }, possible, overrides, abroad] = await Promise.all([
    usersOf(graph, own),
    neighboursOf(graph, symbols, "callers", depth, MOST_CALLERS + own.size),
    possibleCallersOf(graph, symbols),
    relativesOf(graph, own),
    dependentsAbroad(graph, own),
  ]);
  const others = (all: Neighbour[]): Neighbour[] => all.filter((each) => !own.has(each.id) || !isAtHome(graph, each));
  return {
    callers: others(neighbours),
    possible_callers: others(possible),
    overrides: [...overrides, ...abroad.overrides],
    uses: [...users, ...abroad.uses],
    truncated: truncated || isCut,
  };
}
