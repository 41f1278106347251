/** Writes the tables of routes and requests. They are small, so a refresh works them out afresh. */
import { hash } from "node:crypto";
import type { StageResult } from "../../schema/generation.ts";
import { requests, routeMiddleware, routes, type ProtoRow, type WiringRow } from "../../schema/tables/frameworks.ts";
import type { StageContext } from "../stage.ts";
import { composeRoutes } from "./compose.ts";
import { joinRpcs } from "./grpc.ts";
import { RouteMatcher } from "./match.ts";
import { MOST_WRAPPERS, throughWrappers } from "./wrappers.ts";

/** The routes that tests declare are not the project's, and the routers that they mount stay where they are. */
export const PARTS = `
  FROM wiring WHERE kind = 'request' OR (kind = 'rpc' AND target_id IS NULL)
    OR file NOT IN (SELECT path FROM files WHERE is_test) ORDER BY ALL`;

export const RPCS =
  "FROM protos WHERE kind = 'rpc' AND path NOT IN (SELECT path FROM files WHERE is_test) ORDER BY ALL";

/** The functions that send a request to a URL which they are given, themselves or by a few calls. */
const SENDERS = `
  WITH RECURSIVE senders(id, depth) AS (
    SELECT source_id, 0 FROM wiring WHERE kind = 'request' AND target_id IS NULL AND ends_with(url, '{}')
    UNION SELECT source_id, depth + 1 FROM senders JOIN refs ON target_id = id
    ANTI JOIN (SELECT path, line, col FROM wiring WHERE kind = 'request') asked USING (path, line, col)
    WHERE depth < ${MOST_WRAPPERS} AND kind <> 'import'
  )
  SELECT DISTINCT id FROM senders`;

export async function wire(context: StageContext): Promise<StageResult> {
  const parts = await context.query<WiringRow>(PARTS);
  const asked = parts.filter(({ kind }) => kind === "request");
  const found = asked.some(({ target_id }) => target_id) ? await context.query<{ id: string }>(SENDERS) : [];
  const senders = new Set(found.map(({ id }) => id));

  const whole = composeRoutes(parts.filter(({ kind }) => kind !== "request"));
  const matcher = new RouteMatcher(whole);
  const sent = throughWrappers(asked, senders).flatMap((each) => matcher.rowsOf(each));
  const grpc = joinRpcs(await context.query<ProtoRow>(RPCS), parts);
  const distinct = [...new Map([...sent, ...grpc.requests].map((row) => [JSON.stringify(row), row])).values()];

  const digest = hash("sha1", JSON.stringify([whole, grpc.routes, distinct]));
  if (context.previous?.metadata?.digest !== digest) {
    for (const table of [routes, routeMiddleware, requests]) context.remove(table, "all");
    for (const { row, middleware } of whole) {
      context.rows.add(routes, row);
      for (const symbol_id of middleware)
        context.rows.add(routeMiddleware, { path: row.path, route_id: row.id, symbol_id });
    }
    context.rows.addAll(routes, grpc.routes);
    context.rows.addAll(requests, distinct);
  }
  return {
    status: "complete",
    counts: { routes: whole.length + grpc.routes.length, requests: distinct.length },
    metadata: { digest },
  };
}
