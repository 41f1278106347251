import type { InferredOptionTypes } from "yargs";
import type { HttpOptions } from "../mcp/http.ts";
import { usageError } from "./failure.ts";

export const DEFAULT_PORT = 8000;

export const SERVER_OPTIONS = {
  tools: { choices: ["all", "core"], default: "all", describe: "core: a short list for daily work" },
  transport: { choices: ["stdio", "streamable-http"], default: "stdio", describe: "How hosts connect" },
  host: { type: "string", describe: "HTTP: the address to listen on. Default: 127.0.0.1" },
  port: { type: "number", describe: `HTTP: the port, or 0 for any free one. Default: ${DEFAULT_PORT}` },
  stateless: { type: "boolean", describe: "HTTP: keep no sessions" },
  "json-response": { type: "boolean", describe: "HTTP: answer with JSON, not an event stream" },
  "allowed-host": { type: "string", array: true, describe: "HTTP: also accept this Host header; repeatable" },
  "allowed-origin": { type: "string", array: true, describe: "HTTP: accept web pages of this Origin; repeatable" },
  "insecure-allow-remote": { type: "boolean", describe: "HTTP: allow a --host other than loopback" },
  auth: { type: "boolean", describe: "HTTP: require a token, as by default; --no-auth: only on the loopback" },
} as const;

type ServerFlags = InferredOptionTypes<typeof SERVER_OPTIONS>;

export type HttpFlags = HttpOptions & { readonly needsToken: boolean };

/** A server on this machine alone, behind the token. */
export function loopbackOptions(port: number, command: string): HttpFlags {
  if (!Number.isInteger(port) || port < 0 || port > 65535) throw usageError("--port takes 0 to 65535", command);
  const closed = { allowRemote: false, allowedHosts: [], allowedOrigins: [], needsToken: true };
  return { host: "127.0.0.1", port, stateless: false, jsonResponse: false, ...closed };
}

/** Undefined for stdio. */
export function httpOptionsOf(flags: ServerFlags): HttpFlags | undefined {
  if (flags.transport === "stdio") {
    const misplaced = Object.entries(SERVER_OPTIONS).find(
      ([name, { describe }]) => describe.startsWith("HTTP") && flags[name as keyof ServerFlags] !== undefined,
    );
    if (misplaced) {
      const negation = flags[misplaced[0] as keyof ServerFlags] === false ? "no-" : "";
      throw usageError(`--${negation}${misplaced[0]} needs --transport streamable-http`, "serve");
    }
    return undefined;
  }
  return {
    ...loopbackOptions(flags.port ?? DEFAULT_PORT, "serve"),
    host: (flags.host || "127.0.0.1").replace(/^\[(.*)\]$/, "$1"),
    stateless: flags.stateless ?? false,
    jsonResponse: flags["json-response"] ?? false,
    allowRemote: flags["insecure-allow-remote"] ?? false,
    allowedHosts: flags["allowed-host"] ?? [],
    allowedOrigins: flags["allowed-origin"] ?? [],
    needsToken: flags.auth ?? true,
  };
}
