import { hash, timingSafeEqual } from "node:crypto";
import { isIPv6 } from "node:net";
import { hostHeaderValidationResponse, localhostAllowedHostnames } from "@modelcontextprotocol/server";
import { BrainError } from "../schema/errors.ts";
import { isLoopback } from "./loopback.ts";
import type { Token } from "./token.ts";

export interface Access {
  readonly host: string;
  readonly allowRemote: boolean;
  readonly allowedHosts: readonly string[];
  readonly allowedOrigins: readonly string[];
  /** Undefined with `--no-auth`. */
  readonly token: Token | undefined;
}

export const refusal = (status: number, message: string, headers: Record<string, string> = {}): Response =>
  Response.json({ jsonrpc: "2.0", error: { code: -32000, message }, id: null }, { status, headers });

export const asUrlHost = (host: string): string => (isIPv6(host) ? `[${host}]` : host);

/** Accepts `name`, `name:port`, `name:*` and a URL. */
function parseAllowed(flag: string, value: string): URL {
  const text = asUrlHost(value.replace(/:\*$/, ""));
  const url = URL.parse(text.includes("://") ? text : `http://${text}`);
  if (!url || url.hostname === "" || url.hostname.includes("*")) {
    throw new BrainError("INVALID_ARGUMENT", `${flag} ${value} names no single host; give one such as example.com.`);
  }
  return url;
}

/** A whole origin must match whole; a bare name, or one that ends in `:*`, matches on any port. */
function originTest(allowed: string): (origin: URL) => boolean {
  const url = parseAllowed("--allowed-origin", allowed);
  const scheme = allowed.includes("://");
  const anyPort = allowed.endsWith(":*") || (!scheme && url.port === "");
  return (origin) =>
    origin.hostname === url.hostname &&
    (!scheme || origin.protocol === url.protocol) &&
    (anyPort || origin.port === url.port);
}

function requireConsent({ host, allowRemote, allowedHosts, token }: Access): void {
  if (isLoopback(host)) return;
  if (!token) {
    throw new BrainError(
      "INVALID_ARGUMENT",
      `--no-auth works only on the loopback, and --host ${host} is not that; leave out one of the two.`,
    );
  }
  if (allowRemote && allowedHosts.length > 0) return;
  throw new BrainError(
    "INVALID_ARGUMENT",
    `--host ${host} would offer the code to other machines; if you mean to, add --insecure-allow-remote and an --allowed-host.`,
  );
}

const whereIs = ({ file, variable }: Token): string =>
  file ? `It is kept in ${file}, and \`brain mcp token\` prints it.` : `It is the server's ${variable}.`;

export interface Guards {
  /** Refuses what a web page could send by rebinding its name to this machine, or from another origin, unless that is allowed. */
  checkSender(request: Request): Response | undefined;
  checkToken(request: Request): Response | undefined;
}

export function guardsFor(access: Access): Guards {
  requireConsent(access);
  const local = [...localhostAllowedHostnames(), ...(isLoopback(access.host) ? [asUrlHost(access.host)] : [])];
  const hosts = [...local, ...access.allowedHosts.map((host) => parseAllowed("--allowed-host", host).hostname)];
  const origins = access.allowedOrigins.map(originTest);
  const digest = (text: string): Buffer => hash("sha256", text, "buffer");
  return {
    checkSender(request) {
      const origin = request.headers.get("origin");
      const url = origin === null ? null : URL.parse(origin);
      const isAllowed = url && (url.host === request.headers.get("host") || origins.some((allows) => allows(url)));
      if (origin !== null && !isAllowed) {
        return refusal(403, `The origin ${origin} is not allowed; start the server with --allowed-origin.`);
      }
      return hostHeaderValidationResponse(request, hosts);
    },
    checkToken(request) {
      const given = /^Bearer +(.+)$/i.exec(request.headers.get("authorization") ?? "")?.[1] ?? "";
      if (!access.token || timingSafeEqual(digest(given), digest(access.token.value))) return undefined;
      return refusal(401, `Send the bearer token in the Authorization header. ${whereIs(access.token)}`, {
        "WWW-Authenticate": "Bearer",
      });
    },
  };
}
