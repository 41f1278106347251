/** Routes as targets, and as answers cite them. */
import { preferring } from "../../schema/group.ts";
import type { SymbolRow } from "../../schema/tables/code.ts";
import type { RouteRow } from "../../schema/tables/frameworks.ts";
import { costOfMatch, segmentsOf } from "../../schema/urls.ts";
import type { Graph } from "./graph.ts";
import { isOneOf, sql } from "./sql.ts";
import { symbolsById } from "./symbols.ts";

const ROUTE = /^(?:([A-Za-z]+) +)?(\/\S*)$/;

export const titleOf = ({ method, url }: Pick<RouteRow, "method" | "url">): string => `${method} ${url}`;

/** Pass it to `graph.memo`. */
export const allRoutes = (graph: Graph): Promise<RouteRow[]> =>
  graph.rows<RouteRow>(sql`FROM routes ORDER BY url, method, path, line, id`);

/** The symbol that answers go on from. A handler without a name goes by its route. */
export const handlerIdOf = ({ id, handler_id, first_line }: RouteRow): string | null =>
  first_line === null ? handler_id : id;

/** A prefix that only a deployment knows may be empty. */
const costOf = (asked: readonly string[], served: readonly string[]): number =>
  Math.min(costOfMatch(asked, served), served[0] === "{}" ? costOfMatch(asked, served.slice(1)) + 0.5 : Infinity);

/** The routes that `POST /users/{id}`, `/users/:id` or `GET /users/7` means. */
export async function routesMeant(graph: Graph, target: string): Promise<RouteRow[]> {
  const [, method, url] = ROUTE.exec(target) ?? [];
  if (url === undefined) return [];
  const asked = segmentsOf(url.replace(/\?.*/, "").replace(/\/:\w+|\/<[^>]*>|\/\{[^}]*\}/g, "/{}"));
  const takes = (route: RouteRow): boolean => !method || [method.toUpperCase(), "ANY"].includes(route.method);
  const scored = (await graph.memo(allRoutes))
    .filter(takes)
    .map((route) => ({ route, cost: costOf(asked, segmentsOf(route.url)) }));
  const least = scored.reduce((best, { cost }) => Math.min(best, cost), Number.MAX_VALUE);
  const routes = scored.filter(({ cost }) => cost === least).map(({ route }) => route);
  return preferring(routes, (route) => route.url === url);
}

export async function handlersMeant(graph: Graph, target: string): Promise<SymbolRow[]> {
  const ids = (await routesMeant(graph, target)).flatMap((route) => handlerIdOf(route) ?? []);
  return ids.length > 0 ? graph.lookup(symbolsById, ids) : [];
}

export interface EntryPoint {
  symbol_id: string;
  reason: string;
  path: string;
  line: number;
}

/** Why any of these symbols is run from outside. */
export const entryPointsAmong = (graph: Graph, ids: readonly string[]): Promise<EntryPoint[]> =>
  graph.rows<EntryPoint>(sql`
    FROM (
      FROM entry_points
      UNION ALL SELECT id, concat_ws(' ', 'handles', method, url), path, line FROM routes WHERE first_line IS NOT NULL
    ) WHERE ${isOneOf("symbol_id", ids)} ORDER BY reason, path, line`);
