/** Writes the tables of routes and requests. They are small, so a refresh works them out afresh. */
import { hash } from "node:crypto";
import type { StageResult } from "../../schema/generation.ts";
import { isAmong } from "../../schema/sql-text.ts";
import { requests, routeMiddleware, routes, type ProtoRow, type WiringRow } from "../../schema/tables/frameworks.ts";
import { readRows } from "../read-rows.ts";
import type { StageContext } from "../stage.ts";
import { composeRoutes } from "./compose.ts";
import { joinRpcs } from "./grpc.ts";
import { RouteMatcher } from "./match.ts";
import { MOST_WRAPPERS, throughWrappers } from "./wrappers.ts";

/** The routes that tests declare are not the project's, and the routers that they mount stay where they are. */
export const PARTS = `
  FROM wiring WHERE kind NOT IN ('entry', 'loads', 'starts', 'emit', 'listen')
    AND (kind = 'request' OR (kind = 'rpc' AND target_id IS NULL) OR file NOT IN (SELECT path FROM files WHERE is_test))`;

export const RPCS =
  "FROM protos WHERE kind = 'rpc' AND path NOT IN (SELECT path FROM files WHERE is_test) ORDER BY ALL";

/** DuckDB asks the Bloom filters of a segment only about a single value. Up to so many scans for one beat one for all. */
const MOST_SINGLE_SCANS = 10;

function callersOf(ids: readonly string[]): string {
  const groups = ids.length > MOST_SINGLE_SCANS ? [ids] : ids.map((id) => [id]);
  const scans = groups.map((group) => `FROM refs WHERE ${isAmong("target_id", group)} AND kind <> 'import'`);
  return `
    SELECT DISTINCT source_id AS id FROM (${scans.join(" UNION ALL ")})
    ANTI JOIN (SELECT path, line, col FROM wiring WHERE kind = 'request') asked USING (path, line, col)`;
}

/** The functions that send a request to a URL which they are given, themselves or by a few calls; or enough of them. */
async function findSenders(context: StageContext, asked: readonly WiringRow[]): Promise<Set<string>> {
  const wrappers = asked.flatMap(({ target_id }) => target_id ?? []);
  let latest = asked.flatMap(({ target_id, url, source_id }) => (!target_id && url?.endsWith("{}") ? source_id : []));
  const senders = new Set(latest);
  for (let depth = 0; depth < MOST_WRAPPERS && latest.length > 0; depth++) {
    if (wrappers.every((id) => senders.has(id))) break;
    const callers = await context.query<{ id: string }>(callersOf(latest));
    latest = callers.map(({ id }) => id).filter((id) => !senders.has(id));
    for (const id of latest) senders.add(id);
  }
  return senders;
}

export async function wire(context: StageContext): Promise<StageResult> {
  const parts = await readRows<WiringRow>(context, PARTS);
  const asked = parts.filter(({ kind }) => kind === "request");
  const senders = await findSenders(context, asked);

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
