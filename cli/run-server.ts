import { setTimeout as delay } from "node:timers/promises";
import { findProject, type Project } from "../project/root.ts";
import type { Freshness, Serving } from "../query/serving/outcome.ts";
import { FollowedGraph } from "../query/serving/followed-graph.ts";
import { serversFor, type Servers } from "../mcp/server.ts";
import { listenOnStdio, type Listening } from "../mcp/stdio.ts";
import { tokenFor } from "../mcp/token.ts";
import { chooseTools } from "../mcp/tools.ts";
import type { Host } from "../query/core/host.ts";
import { readingHost } from "./host.ts";
import { generationOf, type ReaderFlags } from "./open-graph.ts";
import { note } from "./output.ts";
import type { HttpFlags } from "./server-flags.ts";

/** What lets a server change the graph. */
export interface Writer {
  readonly host: Host;
  readonly freshness: Freshness;
  close(): Promise<void>;
}

export interface ServerOptions {
  readonly tools: "all" | "core";
  /** Without these, it serves on stdio. */
  readonly http: HttpFlags | undefined;
  /** Takes the web view's address in place of the usual note. `forBrowser` makes one that may be on a command line. */
  readonly announce?: (address: string, forBrowser: () => string) => Promise<void>;
  /** Without this, it is strictly read-only. */
  readonly startWriter?: (project: Project) => Promise<Writer>;
}

/** Long enough for a host's first requests to be answered before DuckDB is loaded. */
const PRELOAD_DELAY_MS = 50;
const DRAIN_MS = 5000;

async function listen(
  servers: Servers,
  serving: Serving,
  flags: ReaderFlags,
  { http, announce }: ServerOptions,
): Promise<Listening> {
  if (!http) return listenOnStdio(servers);
  const token = http.needsToken ? tokenFor(serving.project) : undefined;
  const [{ listenOnHttp }, { pagesFor }] = await Promise.all([import("../mcp/http.ts"), import("../web/server.ts")]);
  const pages = pagesFor(serving);
  const listening = await listenOnHttp(servers, { ...http, token }, pages.answer);
  const home = new URL("/", listening.url).href;
  const withToken = token ? `${home}#token=${encodeURIComponent(token.value)}` : home;
  const access = !token
    ? "No token is needed: every program on this machine can read the code."
    : token.file
      ? `Bearer token: ${token.value} (kept in ${token.file})`
      : "Clients must send BRAIN_TOKEN as a bearer token.";
  if (announce) await announce(withToken, () => (token ? `${home}#ticket=${pages.ticketFor(token.value)}` : home));
  else note(flags, `Serving MCP at ${listening.url}\n${access}\nThe web view: ${token?.file ? withToken : home}`);
  return listening;
}

const signalled = (): Promise<unknown> =>
  new Promise((resolve) => ["SIGINT", "SIGTERM", "SIGHUP"].forEach((signal) => process.once(signal, resolve)));

/** Serves until stdin closes or a signal comes, answers what has already been asked, and exits. */
export async function runServer(flags: ReaderFlags, options: ServerOptions): Promise<never> {
  // Nothing but protocol may reach stdout, whatever a library logs.
  globalThis.console = new console.Console(process.stderr);
  const project = findProject(flags);
  const graph = new FollowedGraph(project, generationOf(flags));
  const writer = await options.startWriter?.(project);
  try {
    const host = {
      ...(writer?.host ?? readingHost),
      tools: chooseTools(options.tools, Boolean(writer), Boolean(project.workspace)),
    };
    const serving = { project, graph, host, freshness: writer?.freshness };
    const servers = serversFor(serving);
    const stop = signalled();
    const listening = await listen(servers, serving, flags, options);
    setTimeout(() => void graph.preload(), PRELOAD_DELAY_MS);

    await Promise.race([stop, listening.ended ?? stop]);
    await delay(0);
    await Promise.race([servers.drain(), delay(DRAIN_MS)]);
    await delay(0);
    await listening.close();
  } finally {
    graph.close();
    await writer?.close();
  }
  await new Promise((resolve) => process.stdout.write("", resolve));
  process.exit();
}
