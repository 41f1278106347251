/** The routes whose answers a change can alter. */
import type { RouteRow } from "../../schema/tables/frameworks.ts";
import { runByRoutes } from "../core/cross-refs.ts";
import type { Block } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import { allRoutes, titleOf } from "../core/routes.ts";
import { place } from "../core/symbols.ts";
import { counted, namesOf } from "../core/text.ts";
import { loadDependencies } from "./dependencies.ts";
import { isReached, reachFrom } from "./reach.ts";
import type { Finding } from "./risk.ts";

export interface ServedRoute extends Pick<RouteRow, "method" | "url" | "path" | "line"> {
  /**
   * Whether the changed code is the route's handler or its middleware, or is run by one of them. Of such code without a
   * name, the calls are known; whatever else the function or file around it runs is something that the route `may run`.
   */
  relation: "handler" | "middleware" | "runs it" | "may run it";
}

/** The nearest first. */
export async function routesThrough(graph: Graph, ids: readonly string[]): Promise<ServedRoute[]> {
  const routes = await graph.memo(allRoutes);
  if (routes.length === 0) return [];
  const [dependencies, steps] = await Promise.all([graph.memo(loadDependencies), graph.memo(runByRoutes)]);
  const reach = reachFrom(dependencies, ids, { isCertain: true });
  const nearest = new Map<string, { cost: number; relation: ServedRoute["relation"] }>();
  for (const { route_id, dependency, link, part } of steps) {
    const [node] = dependencies.nodes.indexesOf("id", dependency);
    if (node === undefined || !isReached(reach, node)) continue;
    const isHandler = link === "request";
    const isGuess = dependencies.nodes.valueAt(node, "kind") === "file" || (part === "holder" && reach.cost[node]! > 0);
    const cost = isGuess
      ? Number.MAX_SAFE_INTEGER
      : 2 * (reach.cost[node]! + Number(part === "callee")) + Number(!isHandler);
    const relation = isGuess ? "may run it" : cost > 1 ? "runs it" : isHandler ? "handler" : "middleware";
    if (cost < (nearest.get(route_id)?.cost ?? Infinity)) nearest.set(route_id, { cost, relation });
  }
  return routes
    .filter(({ id }) => nearest.has(id))
    .sort((a, b) => nearest.get(a.id)!.cost - nearest.get(b.id)!.cost)
    .map(({ id, method, url, path, line }) => ({ method, url, path, line, relation: nearest.get(id)!.relation }));
}

export function routesBlocks(routes: readonly ServedRoute[]): Block[] {
  const known = routes.filter(({ relation }) => relation !== "may run it");
  const guessed = routes.length - known.length;
  return [
    {
      title: "Routes",
      rows: known.map((route) => ({ route: titleOf(route), relation: route.relation, at: place(route) })),
    },
    guessed > 0 ? `${counted(guessed, "route")} may run it, through code that has no name.` : undefined,
  ];
}

/** The clients of a route may be anywhere, so the code that serves it is public, whatever it exports. */
export function servingFinding(routes: readonly ServedRoute[]): Finding | undefined {
  const titles = [
    ...new Set(routes.filter(({ relation }) => relation === "handler" || relation === "middleware").map(titleOf)),
  ];
  if (titles.length === 0) return undefined;
  return { points: 2, reason: `Public API: it serves ${counted(titles.length, "route")} (${namesOf(titles)}).` };
}

const MANY_ROUTES = 8;

/** A check of credentials has one caller, and yet every request passes through it. */
export function manyRoutesFinding(routes: readonly ServedRoute[]): Finding | undefined {
  const count = routes.filter(({ relation }) => relation === "runs it").length;
  return count >= MANY_ROUTES ? { points: 0, wantsLook: true, reason: `Routes: ${count} of them run it.` } : undefined;
}
