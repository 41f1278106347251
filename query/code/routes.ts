import { z } from "zod";
import { groupBy } from "../../schema/group.ts";
import type { RequestRow, RouteRow } from "../../schema/tables/frameworks.ts";
import { holdersOf, requestsFor } from "../core/cross-refs.ts";
import { defineQuery } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import { idsIn } from "../core/items.ts";
import { allRoutes, routesMeant, titleOf } from "../core/routes.ts";
import { shortText } from "../core/shared-inputs.ts";
import { isOneOf, sql } from "../core/sql.ts";
import { place } from "../core/symbols.ts";
import { counted } from "../core/text.ts";
import type { Placed } from "../core/workspace.ts";
import { placedIn } from "../core/workspace.ts";
import { withBlindSpots } from "../unseen/blind-spots.ts";
import { symbolMap } from "./call-steps.ts";

/** `calls` lists them all. */
const MOST_SENDERS = 5;

interface Sender extends Placed {
  within: string | null;
  path: string;
  line: number;
  /** Too little of its URL is known to be sure. */
  possible?: true;
}

interface ListedRoute extends Placed, Pick<RouteRow, "kind" | "method" | "url" | "framework" | "path" | "line"> {
  /** Null if the project has none. Without a name if it is written where the route is. */
  handler: { id?: string; qualified_name?: string; path: string; line: number } | null;
  middleware: string[];
  requests: Sender[];
  request_count: number;
  tests: Sender[];
  test_count: number;
}

type Sent = Pick<RequestRow, "route_id" | "path" | "line" | "is_certain"> &
  Placed & { within: string | null; is_test: boolean };

const sentTo = (graph: Graph, ids: readonly string[]): Promise<Sent[]> =>
  graph.rows<Sent>(sql`
    SELECT route_id, r.path, min(r.line) AS line, bool_or(is_certain) AS is_certain, s.qualified_name AS within,
           coalesce(s.is_test, f.is_test) AS is_test
    FROM requests r JOIN files f USING (path) LEFT JOIN symbols s ON s.id = r.source_id
    WHERE ${isOneOf("route_id", ids)}
    GROUP BY ALL ORDER BY is_certain DESC, r.path, line`);

async function sentFromAbroad(graph: Graph, routes: readonly RouteRow[]): Promise<Sent[]> {
  const requests = await requestsFor(graph, idsIn(routes));
  const holderOf = await holdersOf(graph, requests);
  return requests.map((request) => {
    const { kind, qualified_name, is_test } = holderOf(request);
    return { ...request, is_certain: true, within: kind === "module" ? null : qualified_name, is_test };
  });
}

const sender = ({ repository, within, path, line, is_certain }: Sent): Sender => ({
  ...placedIn({ repository }, { within, path, line }),
  ...(!is_certain && { possible: true }),
});

async function describe(graph: Graph, routes: readonly RouteRow[]): Promise<ListedRoute[]> {
  const ids = idsIn(routes);
  const [sent, around, handlers] = await Promise.all([
    Promise.all([sentTo(graph, ids), sentFromAbroad(graph, routes)]).then((both) =>
      groupBy(both.flat(), ({ route_id }) => route_id),
    ),
    graph
      .rows<{ route_id: string; name: string }>(
        sql`SELECT route_id, qualified_name AS name FROM route_middleware JOIN symbols s ON s.id = symbol_id
            WHERE ${isOneOf("route_id", ids)} ORDER BY name`,
      )
      .then((rows) => groupBy(rows, ({ route_id }) => route_id)),
    symbolMap(
      graph,
      routes.flatMap(({ handler_id }) => handler_id ?? []),
    ),
  ]);
  return routes.map(({ id, kind, method, url, handler_id, framework, path, line, first_line }) => {
    const named = first_line === null ? handlers.get(handler_id ?? "") : undefined;
    const cited = named && { id: named.id, qualified_name: named.qualified_name, path: named.path, line: named.line };
    const [tests, requests] = [true, false].map(
      (ofTests) => sent.get(id)?.filter((each) => each.is_test === ofTests) ?? [],
    );
    return {
      ...{ kind, method, url, framework, path, line, handler: cited ?? (handler_id ? { path, line } : null) },
      middleware: around.get(id)?.map(({ name }) => name) ?? [],
      ...{ requests: requests!.slice(0, MOST_SENDERS).map(sender), request_count: requests!.length },
      ...{ tests: tests!.slice(0, MOST_SENDERS).map(sender), test_count: tests!.length },
    };
  });
}

/** Those that hold the pattern, in which `*` is anything; or else those that a request of it would reach. */
async function matching(graph: Graph, pattern: string): Promise<RouteRow[]> {
  const parts = pattern.toLowerCase().split("*");
  const holds = (text: string): boolean =>
    parts.reduce((at, part) => (at >= 0 && text.includes(part, at) ? text.indexOf(part, at) + part.length : -1), 0) >=
    0;
  const found = (await graph.memo(allRoutes)).filter((route) => holds(titleOf(route).toLowerCase()));
  return found.length > 0 ? found : routesMeant(graph, pattern);
}

const UNKNOWN_REQUESTS = sql`
  SELECT count(DISTINCT (path, line))::INTEGER FROM requests WHERE route_id IS NULL AND NOT is_certain`;

async function noteOn(graph: Graph, found: number): Promise<string | undefined> {
  const total = (await graph.memo(allRoutes)).length;
  if (total === 0) return "No route is known. They are read only for the frameworks that docs/frameworks.md lists.";
  if (found === 0) return `None of the ${total} known routes matches.`;
  const [unknown = 0] = await graph.column<number>(UNKNOWN_REQUESTS);
  return unknown > 0
    ? `The URL of ${counted(unknown, "request")} is not known, so any route may have more.`
    : undefined;
}

const senderRows = (senders: readonly Sender[]): Record<string, unknown>[] =>
  senders.map(({ within, possible, ...at }) => ({ within, at: place(at), match: possible && "possible" }));

export const routes = defineQuery({
  command: "routes",
  tool: "list_routes",
  description:
    "Lists HTTP and gRPC routes with their whole URLs, their handlers, and the requests and tests that reach them. " +
    "Use to find the code behind a URL.",
  input: z.object({ pattern: shortText.default("").describe("A part of `METHOD /url`, where * is anything.") }),
  needs: ["bodies"],
  lists: ["results"],
  detail: ["tests", "requests", "middleware"],
  run: async (graph, { pattern }, host) => {
    const results = await describe(graph, await matching(graph, pattern));
    const unseen = await withBlindSpots(graph, host, { isOpenEnded: results.length > 0 });
    return { results, note: await noteOn(graph, results.length), ...unseen };
  },
  show: ({ results, note }) => {
    const only = results.length === 1 ? results[0] : undefined;
    return [
      {
        rows: results.map(({ method, url, handler, request_count, test_count, ...route }) => ({
          ...{ method, url, handler: handler ? (handler.qualified_name ?? "(no name)") : "(none here)" },
          ...{
            at: place({ ...route, ...handler }),
            requests: request_count || undefined,
            tests: test_count || undefined,
          },
        })),
      },
      only?.middleware?.length ? `Middleware: ${only.middleware.join(", ")}` : undefined,
      { title: "Requests", rows: senderRows(only?.requests ?? []) },
      { title: "Tests", rows: senderRows(only?.tests ?? []) },
      note,
    ];
  },
});
