/** Tells the sites that call a function from those that only pass it on. */
import type { Graph } from "../core/graph.ts";
import { accessorsById, sitesBySource, sitesByTarget, type Site } from "./lookups.ts";

/** Using a property runs its getter or setter, which makes the use a call in all but its spelling. */
async function select(graph: Graph, sites: readonly Site[], wanted: "calls" | "values"): Promise<Site[]> {
  const read = sites.filter((site) => site.kind === "value").map((site) => site.target_id);
  const accessors = new Set((await graph.lookup(accessorsById, read)).map(({ id }) => id));
  const isCall = (site: Site): boolean =>
    site.kind === "value" ? accessors.has(site.target_id) : site.kind !== "callback";
  return sites.filter((site) => isCall(site) === (wanted === "calls"));
}

export const callsTo = async (graph: Graph, ids: Iterable<string>): Promise<Site[]> =>
  select(graph, await graph.lookup(sitesByTarget, ids), "calls");

export const callsFrom = async (graph: Graph, ids: Iterable<string>): Promise<Site[]> =>
  select(graph, await graph.lookup(sitesBySource, ids), "calls");

export const valueUsesOf = async (graph: Graph, id: string): Promise<Site[]> =>
  select(graph, await graph.lookup(sitesByTarget, [id]), "values");
