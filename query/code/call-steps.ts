/** One step of a walk along calls, within one graph. */
import { groupBy } from "../../schema/group.ts";
import type { Graph } from "../core/graph.ts";
import { citedSymbolsById, topOfFile, type BriefSymbol, type CitedSymbol } from "../core/symbols.ts";
import type { Placed } from "../core/workspace.ts";
import { callsFrom, callsTo, type Call, type Site } from "./lookups.ts";
import { runBy, standIns, withConstructors, type Direction, type Origin, type StandIn } from "./stand-ins.ts";

/** One end of a call: a symbol, or the code at the top of a file, whose kind is `module`. */
export type CallNode = BriefSymbol<string> & { is_test?: boolean };

export interface Step {
  /** The key of the node that the walk came from. */
  readonly from: string;
  readonly node: CallNode;
  readonly depth: number;
  readonly sites: readonly (Site & Placed)[];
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

export async function symbolMap(graph: Graph, ids: Iterable<string>): Promise<Map<string, CitedSymbol>> {
  return new Map((await graph.lookup(citedSymbolsById, ids)).map((symbol) => [symbol.id, symbol]));
}

export async function stepFrom(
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
