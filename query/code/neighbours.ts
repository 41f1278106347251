import { groupBy } from "../../schema/group.ts";
import type { SymbolRow } from "../../schema/tables/code.ts";
import type { CrossRef } from "../core/cross-refs.ts";
import { holdersOf } from "../core/cross-refs.ts";
import type { Graph } from "../core/graph.ts";
import { idsIn, testsLast } from "../core/items.ts";
import { brief, symbolsById, topOfFile } from "../core/symbols.ts";
import type { Placed } from "../core/workspace.ts";
import { inEachRepository, isAtHome, keyOf, placedIn } from "../core/workspace.ts";
import type { CallNode, Step } from "./call-steps.ts";
import { symbolMap } from "./call-steps.ts";
import { walkCalls } from "./call-walk.ts";
import { bearersOf, callNamesOf, callsTo, possibleCallsTo, type PossibleCall, type Site } from "./lookups.ts";
import type { Direction } from "./stand-ins.ts";
import { unboundAbroad } from "./unbound-abroad.ts";

/** A caller or callee, as answers cite it. */
export interface Neighbour extends CallNode {
  depth?: number;
  /** The route, event, base method or foreign declaration through which the call is made. */
  via?: string;
  /** The call rests on types that were inferred from use, and on no declaration. */
  inferred?: true;
  /** Beyond depth 1, the keys of the nearer nodes that lead to it. */
  through?: string[];
  /** Why it is only a possible caller. */
  reason?: PossibleCall["reason"];
  /** How many symbols have the name that a possible caller calls. The fewer, the likelier it is to mean this one. */
  namesakes?: number;
  /** A site has a `path` and a `repository` where those are not the neighbour's own. */
  sites: { repository?: string; path?: string; line: number; col?: number; text?: string }[];
  /** The number of sites, where not all are listed. */
  site_count?: number;
}

export const CALLABLE_KINDS = ["function", "method", "constructor", "class", "struct", "macro"] as const;

const MOST_SITES = 10;
const MOST_WAYS = 400;

/** A much-used symbol has thousands of neighbours, and spreading objects took most of the time that they cost. */
function neighbour(node: CallNode, allSites: readonly (Site & Placed)[], more: Partial<Neighbour>): Neighbour {
  const sites = allSites
    .toSorted((a, b) => a.line - b.line)
    .slice(0, MOST_SITES)
    .map(({ repository = node.repository, path, line, col }) =>
      repository !== node.repository
        ? { repository, path, line, col }
        : path === node.path
          ? { line, col }
          : { path, line, col },
    );
  const counted = allSites.length > sites.length ? { sites, site_count: allSites.length } : { sites };
  return Object.assign(brief(node), more, counted);
}

/** Nearest first; then certain calls before dispatched ones, and tests last. */
function merge(steps: readonly Step[]): Neighbour[] {
  const ordered = steps.toSorted(
    (a, b) => a.depth - b.depth || Number(Boolean(a.via)) - Number(Boolean(b.via)) || testsLast(a.node, b.node),
  );
  return [...groupBy(ordered, ({ node }) => `${keyOf(node)} ${node.path}`).values()].map((ways) => {
    const { node, depth, via } = ways[0]!;
    const nearest = ways.filter((way) => way.depth === depth);
    const more: Partial<Neighbour> = via ? { depth, via } : { depth };
    if (nearest.every((way) => way.isInferred)) more.inferred = true;
    if (depth > 1) more.through = nearest.slice(0, MOST_SITES).map((way) => way.from);
    return neighbour(node, nearest.length > 1 ? nearest.flatMap((way) => way.sites) : nearest[0]!.sites, more);
  });
}

export async function neighboursOf(
  graph: Graph,
  roots: readonly SymbolRow[],
  direction: Direction,
  depth: number,
  mostNodes?: number,
): Promise<{ neighbours: Neighbour[]; truncated: boolean }> {
  const { steps, truncated } = await walkCalls(graph, roots, direction, depth, undefined, mostNodes);
  return { neighbours: merge(steps), truncated };
}

/** Those that are symbols and no tests: the ways by which a caller that the graph lacks could come. */
export async function programAmong(
  graph: Graph,
  dependents: readonly (Placed & { readonly id: string })[],
): Promise<SymbolRow[]> {
  return (await graph.lookup(symbolsById, idsIn(dependents.filter((each) => isAtHome(graph, each))))).filter(
    ({ is_test }) => !is_test,
  );
}

/** All callers, however far, by way of which an unseen test could come. Only an answer of "no test" is worth the walk. */
export const waysTo = async (graph: Graph, symbols: readonly SymbolRow[]): Promise<SymbolRow[]> =>
  programAmong(graph, (await neighboursOf(graph, symbols, "callers", Infinity, MOST_WAYS)).neighbours);

/** The code that holds the sites, tests last. */
export async function neighboursAt(
  graph: Graph,
  sites: readonly Site[],
  more: Partial<Neighbour> = {},
): Promise<Neighbour[]> {
  const sources = sites.map((site) => site.source_id);
  const symbols = await symbolMap(graph, sources);
  return [...groupBy(sites, (site) => `${site.source_id} ${site.path}`).values()]
    .map((group) => ({ node: symbols.get(group[0]!.source_id) ?? topOfFile(group[0]!), group }))
    .sort((a, b) => testsLast(a.node, b.node))
    .map(({ node, group }) => neighbour(node, group, more));
}

/** The same for the uses by other repositories. */
export async function neighboursAbroad(graph: Graph, uses: readonly CrossRef[]): Promise<Neighbour[]> {
  const holderOf = await holdersOf(graph, uses);
  const groups = groupBy(uses, (use) => `${use.repository} ${use.source_id} ${use.path}`);
  return [...groups.values()].map((group) => neighbour(holderOf(group[0]!), group, {}));
}

const LIKELIEST_FIRST: readonly PossibleCall["reason"][] = [
  "request that may match",
  "used as a value",
  "unresolved call",
  "inferred as another",
];

/** The symbols' rows of `possible_callers`, by the code that holds them; the likeliest first. */
export async function possibleCallersOf(graph: Graph, symbols: readonly SymbolRow[]): Promise<Neighbour[]> {
  const ids = idsIn(symbols);
  const names = (await graph.lookup(callNamesOf, ids)).map(({ name }) => name);
  const [possible, known] = await Promise.all([
    graph.lookup(possibleCallsTo, [...ids, ...names]),
    graph.lookup(callsTo, ids),
  ]);
  const placeOf = ({ path, line, col }: Site): string => `${path} ${line} ${col}`;
  const inferred = new Set(known.filter((site) => site.is_inferred).map(placeOf));
  const sites = possible.filter((site) => site.reason !== "inferred as another" || !inferred.has(placeOf(site)));
  const called = sites.filter(({ reason }) => reason !== "used as a value").map(({ dependency }) => dependency);
  const bearers = groupBy(await graph.lookup(bearersOf, called), ({ name }) => name);
  const namesakesAt = ({ dependency }: PossibleCall): number | undefined => bearers.get(dependency)?.length;
  const rankOf = (site: PossibleCall): number =>
    LIKELIEST_FIRST.indexOf(site.reason) + 1 - 1 / (namesakesAt(site) ?? 1);
  const ranks = [...groupBy(sites, rankOf)].sort(([a], [b]) => a - b).map(([, alike]) => alike);
  const lists = ranks.map((alike) =>
    neighboursAt(graph, alike, { reason: alike[0]!.reason, namesakes: namesakesAt(alike[0]!) }),
  );
  const unbound = (await unboundAbroad(graph, symbols)).filter(({ kind }) => kind !== "import");
  const abroad = inEachRepository(graph, unbound, async (there, own) =>
    (await neighboursAt(there, own, { reason: "unresolved call" })).map((each) => placedIn(there, each)),
  );
  return (await Promise.all([...lists, abroad])).flat();
}

/** How a neighbour is reached, where that is not by a plain, proven call. */
export const wayOf = ({ via, inferred }: Pick<Neighbour, "via" | "inferred">): string | undefined =>
  [via && `via ${via}`, inferred && "inferred"].filter(Boolean).join(", ") || undefined;
