import { setTimeout as delay } from "node:timers/promises";
import type { Project } from "../project/root.ts";
import type { Freshness, Serving } from "../query/serving/outcome.ts";
import { FollowedGraph } from "../query/serving/followed-graph.ts";
import { serversFor, type Servers } from "../mcp/server.ts";
import { listenOnStdio, type Listening } from "../mcp/stdio.ts";
import { chooseTools } from "../mcp/tools.ts";
import type { Host } from "../query/core/host.ts";
import { readingHost } from "./host.ts";
import { hostedBy, type Hosted } from "./hosted.ts";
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
  /** If not, it indexes nothing. It still follows a workspace's store. */
  readonly writes: boolean;
}

type ServerFlags = ReaderFlags & { readonly watch?: boolean };

/** Long enough for a host's first requests to be answered before DuckDB is loaded. */
const PRELOAD_DELAY_MS = 50;
const DRAIN_MS = 5000;

/** One graph that the server serves. */
interface Served extends Hosted {
  readonly serving: Serving;
  readonly servers: Servers;
}

const accessTo = ({ token }: Hosted): string =>
  !token
    ? "No token is needed: every program on this machine can read the code."
    : token.file
      ? `Bearer token: ${token.value} (kept in ${token.file})`
      : `Clients must send ${token.variable} as a bearer token.`;

async function listen(
  served: readonly Served[],
  flags: ReaderFlags,
  { http, announce }: ServerOptions,
): Promise<Listening> {
  if (!http) return listenOnStdio(served[0]!.servers);
  const [{ listenOnHttp }, { pagesFor }] = await Promise.all([import("../mcp/http.ts"), import("../web/server.ts")]);
  const pages = served.map(({ serving }) => pagesFor(serving));
  const listening = await listenOnHttp(
    served.map((each, at) => ({
      ...each,
      others: pages[at]!.answer,
      claims: (request) => pages[at]!.keys.opens(request),
    })),
    http,
  );
  const home = new URL("/", listening.url).href;
  const withKey = (at: number): string => (served[at]!.token ? `${home}#key=${pages[at]!.keys.key}` : home);
  const describe = (each: Hosted, at: number): string => {
    const url = each.name === undefined ? listening.url : `${home}${encodeURIComponent(each.name)}/mcp`;
    return `Serving MCP at ${url}\n${accessTo(each)}\nThe web view: ${each.token?.file ? withKey(at) : home}`;
  };
  const { token } = served[0]!;
  if (!announce) note(flags, served.map(describe).join("\n"));
  else await announce(withKey(0), () => (token ? `${home}#ticket=${pages[0]!.keys.ticket()}` : home));
  return listening;
}

async function keeperOf(project: Project, flags: ServerFlags, { writes }: ServerOptions): Promise<Writer | undefined> {
  const watch = flags.watch ?? true;
  if (!project.workspace)
    return writes ? (await import("./writer.ts")).startWriter(project, { ...flags, watch }) : undefined;
  if (flags.generation !== undefined) return undefined;
  return (await import("./workspace-writer.ts")).keepWorkspace(project, { ...flags, watch }, writes);
}

const signalled = (): Promise<unknown> =>
  new Promise((resolve) => ["SIGINT", "SIGTERM", "SIGHUP"].forEach((signal) => process.once(signal, resolve)));

/** Serves until stdin closes or a signal comes, answers what has already been asked, and exits. */
export async function runServer(flags: ServerFlags, options: ServerOptions): Promise<never> {
  // Nothing but protocol may reach stdout, whatever a library logs.
  globalThis.console = new console.Console(process.stderr);
  const served: Served[] = [];
  const writers: (Writer | undefined)[] = [];
  try {
    for (const hosted of hostedBy(flags, options.http)) {
      const { project } = hosted;
      const graph = new FollowedGraph(project, generationOf(flags));
      const writer = await keeperOf(project, flags, options);
      writers.push(writer);
      const tools = chooseTools(options.tools, options.writes, Boolean(project.workspace));
      const host = { ...(writer?.host ?? readingHost), tools };
      const serving = { project, graph, host, freshness: writer?.freshness };
      served.push({ ...hosted, serving, servers: serversFor(serving) });
    }
    const stop = signalled();
    const listening = await listen(served, flags, options);
    for (const { serving } of served) setTimeout(() => void serving.graph.preload(), PRELOAD_DELAY_MS);

    await Promise.race([stop, listening.ended ?? stop]);
    await delay(0);
    await Promise.race([Promise.all(served.map(({ servers }) => servers.drain())), delay(DRAIN_MS)]);
    await delay(0);
    await listening.close();
  } finally {
    for (const { serving } of served) serving.graph.close();
    await Promise.all(writers.map((writer) => writer?.close()));
  }
  await new Promise((resolve) => process.stdout.write("", resolve));
  process.exit();
}
