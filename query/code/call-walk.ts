import { groupBy } from "../../schema/group.ts";
import type { Graph } from "../core/graph.ts";
import { idsIn } from "../core/items.ts";
import { citedSymbolsById, type BriefSymbol, type CitedSymbol } from "../core/symbols.ts";
import { callsFrom, callsTo, type Call, type Site } from "./lookups.ts";
import { runBy, standIns, withConstructors, type Direction, type Origin, type StandIn } from "./stand-ins.ts";

/** One end of a call: a symbol, or the code at the top of a file, whose kind is `module`. */
export type CallNode = BriefSymbol<string> & { is_test?: boolean };

export interface Step {
  /** The id of the node that the walk came from. */
  readonly from: string;
  readonly node: CallNode;
  readonly depth: number;
  readonly sites: readonly Site[];
  /** The route, event, base method or foreign declaration that the sites name, if none names the called symbol itself. */
  readonly via: string | undefined;
  /** Whether every site rests on types that were inferred from use. */
  readonly isInferred: boolean;
}

/** A site, and a symbol that it may run. */
interface Arc {
  readonly from: string;
  readonly site: Call;
  readonly callee: string;
  readonly isDynamic: boolean;
}

/** A walk stops at the depth at which it has found more nodes than this. */
const MOST_NODES = 5000;

async function arcsOf(graph: Graph, origins: readonly Origin[], direction: Direction): Promise<Arc[]> {
  const standing = await standIns(graph, await withConstructors(graph, origins, direction), direction);
  const byId = groupBy(standing, (standIn) => standIn.id);
  const along = (site: Call, { isDynamic }: StandIn, from: string, callee: string): Arc[] =>
    site.dispatches || !isDynamic ? [{ from, site, callee, isDynamic }] : [];

  if (direction === "callers") {
    return (await graph.lookup(callsTo, byId.keys())).flatMap((site) =>
      byId.get(site.dependency)!.flatMap((standIn) => along(site, standIn, standIn.origin, standIn.origin)),
    );
  }
  const sites = await graph.lookup(callsFrom, byId.keys());
  const named = sites.map((site) => site.dependency);
  const onward = groupBy(await runBy(graph, named), (standIn) => standIn.origin);
  return sites.flatMap((site) =>
    byId
      .get(site.source_id)!
      .flatMap(({ origin }) =>
        onward.get(site.dependency)!.flatMap((standIn) => along(site, standIn, origin, standIn.id)),
      ),
  );
}

export const topOfFile = ({ source_id, path, line }: Site): CallNode => ({
  id: source_id,
  name: path,
  qualified_name: path,
  kind: "module",
  path,
  line,
  signature: "",
});

export async function symbolMap(graph: Graph, ids: Iterable<string>): Promise<Map<string, CitedSymbol>> {
  return new Map((await graph.lookup(citedSymbolsById, ids)).map((symbol) => [symbol.id, symbol]));
}

async function stepFrom(
  graph: Graph,
  origins: readonly Origin[],
  direction: Direction,
  depth: number,
): Promise<Step[]> {
  const all = await arcsOf(graph, origins, direction);
  const ends = all.flatMap(({ site, callee }) => [site.source_id, site.dependency, callee]);
  const symbols = await symbolMap(graph, ends);
  const isBeside = ({ site, callee }: Arc): boolean => site.dependency !== callee;
  const arcs = all.filter(
    (arc) => direction === "callers" || !(isBeside(arc) && symbols.get(arc.callee)?.is_declaration),
  );
  // The top of each file of a package has the package's id.
  const farEnd = ({ site, callee }: Arc): string =>
    direction === "callers" ? `${site.source_id} ${site.path}` : callee;
  return [...groupBy(arcs, (arc) => `${arc.from} ${farEnd(arc)}`).values()].flatMap((group): Step[] => {
    const { from, site, callee } = group[0]!;
    const node = direction === "callers" ? (symbols.get(site.source_id) ?? topOfFile(site)) : symbols.get(callee);
    const named = symbols.get(site.dependency);
    const isIndirect = (arc: Arc): boolean => arc.isDynamic || named?.family !== symbols.get(arc.callee)?.family;
    const ways = group.map((arc) => arc.site.via ?? (isIndirect(arc) ? named?.qualified_name : undefined));
    const via = ways.every(Boolean) ? ways[0] : undefined;
    const sites = [...new Set(group.map((arc) => arc.site))];
    return node ? [{ from, node, depth, via, sites, isInferred: sites.every((each) => each.is_inferred) }] : [];
  });
}

export interface CallWalk {
  /** Nearest first. A node that is reached in several ways has a step for each. */
  readonly steps: Step[];
  /** Whether the walk stopped short of the depth because it had found too much. */
  readonly truncated: boolean;
}

/** Follows calls breadth first, through overrides, prototypes, foreign declarations and constructors. */
export async function walkCalls(
  graph: Graph,
  roots: readonly Origin[],
  direction: Direction,
  depth: number,
  isGoal?: (node: CallNode) => boolean,
  mostNodes = MOST_NODES,
): Promise<CallWalk> {
  const seen = new Set(idsIn(roots));
  const levels: Step[][] = [];
  let frontier = roots;
  while (levels.length < depth && frontier.length > 0) {
    if (seen.size > mostNodes && !isGoal) return { steps: levels.flat(), truncated: true };
    const level = await stepFrom(graph, frontier, direction, levels.length + 1);
    levels.push(level);
    if (isGoal && level.some((step) => isGoal(step.node))) break;
    frontier = level.map((step) => step.node).filter(({ id }) => !seen.has(id) && seen.add(id));
  }
  return { steps: levels.flat(), truncated: false };
}
