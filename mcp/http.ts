import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, isLegacyRequest } from "@modelcontextprotocol/server";
import { BrainError, messageOf } from "../schema/errors.ts";
import { asUrlHost, guardsFor, refusal, type Access } from "./http-guards.ts";
import { Sessions, type SessionOptions } from "./http-sessions.ts";
import type { Servers } from "./server.ts";
import type { Listening } from "./stdio.ts";
import type { Token } from "./token.ts";

const MOST_BODY_BYTES = 2 ** 20;

export interface HttpOptions extends Omit<Access, "token">, SessionOptions {
  readonly port: number;
}

/** Answers a request for anything but MCP, or leaves it. `refusal` gives the answer to one that lacks the token. */
export type OtherPaths = (request: Request, refusal: () => Response | undefined) => Promise<Response | undefined>;

/** What a browser needs to hear before it lets a page of an allowed origin use the server. */
function allowOrigin(request: Request, response: Response): Response {
  const origin = request.headers.get("origin");
  if (origin === null) return response;
  response.headers.set("Access-Control-Allow-Origin", origin);
  response.headers.set("Access-Control-Allow-Methods", "GET, POST, DELETE");
  response.headers.set("Access-Control-Allow-Headers", request.headers.get("access-control-request-headers") ?? "");
  response.headers.set("Access-Control-Expose-Headers", "Mcp-Session-Id");
  response.headers.append("Vary", "Origin");
  return response;
}

/** One graph of a server, and all that its token opens. */
export interface Site {
  /** Where a server has several, each is also at `/<name>/mcp`. */
  readonly name: string | undefined;
  readonly token: Token | undefined;
  readonly servers: Servers;
  readonly others: OtherPaths;
  /** Whether a request without the token is for these other paths. */
  readonly claims: (request: Request) => boolean;
}

/** Sites share nothing but the port: each has its own sessions, so a session's id is no use with another's token. */
export async function listenOnHttp(sites: readonly Site[], options: HttpOptions): Promise<Listening & { url: string }> {
  const opened = sites.map((site) => ({
    ...site,
    ...guardsFor({ ...options, token: site.token }),
    sessions: new Sessions(site.servers, options),
    modern: createMcpHandler(site.servers.create, { legacy: "reject" }),
  }));
  const { checkSender } = opened[0]!;

  async function route(request: Request): Promise<Response> {
    const path = new URL(request.url).pathname.replace(/\/$/, "");
    if (path === "/healthz") return Response.json({ status: "ok" });
    const named = opened.find(({ name }) => name !== undefined && path === `/${encodeURIComponent(name)}/mcp`);
    const { checkToken, others, sessions, modern } =
      named ?? opened.find((site) => site.claims(request) || !site.checkToken(request)) ?? opened[0]!;
    if (!named && path !== "/mcp") {
      const page = await others(request, () => checkToken(request));
      return page ?? refusal(404, "The server's paths are /mcp, /healthz, and / for the web view.");
    }
    if (request.method === "OPTIONS") return new Response(null, { status: 204 });
    return checkToken(request) ?? ((await isLegacyRequest(request)) ? sessions.handle(request) : modern.fetch(request));
  }

  const fetch = async (request: Request): Promise<Response> =>
    checkSender(request) ?? allowOrigin(request, await route(request));
  const server = createServer(toNodeHandler({ fetch }, { maxRequestBodySize: MOST_BODY_BYTES }));
  const host = asUrlHost(options.host);
  await once(server.listen(options.port, options.host), "listening").catch((error: unknown) => {
    const next = "choose another --port or --host";
    throw new BrainError("QUERY_FAILED", `Cannot listen on ${host}:${options.port} (${messageOf(error)}); ${next}.`);
  });
  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}/mcp`,
    async close() {
      server.close();
      await Promise.all(opened.flatMap(({ sessions, modern }) => [sessions.close(), modern.close()]));
      server.closeAllConnections();
    },
  };
}
