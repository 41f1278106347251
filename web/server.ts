/** Serves the web view: its files, which hold nothing of the project, and the answers, which need a key or the token. */
import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, extname, join, parse } from "node:path";
import { z } from "zod";
import { configFiles } from "../project/config.ts";
import { packageRoot } from "../project/installation.ts";
import type { Project } from "../project/root.ts";
import { BASELINE_FILE } from "../project/state-folder.ts";
import { SCREEN_QUERIES } from "../query/screens/list.ts";
import type { Query } from "../query/core/define.ts";
import { outcomeOf, publishedFields, type Serving } from "../query/serving/outcome.ts";
import { inWorkspace } from "../query/workspace/adapt.ts";
import { Keys } from "./keys.ts";
import { SCREENS, type Status } from "./protocol.ts";

const FOLDER = join(packageRoot, "dist", "web");
const TYPES: Readonly<Record<string, string>> = { ".css": "text/css", ".svg": "image/svg+xml" };

const HEADERS = {
  "Cache-Control": "no-store",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
};

/** The editor writes its own style sheets, and shows by the nonce that they are its own. */
const policyWith = (nonce: string): string =>
  `default-src 'none'; script-src 'self'; style-src 'self' 'nonce-${nonce}'; img-src 'self' data:; connect-src 'self'; ` +
  "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const QUERIES = new Map<string, Query>(Object.entries(SCREEN_QUERIES));
const INPUT = z.record(z.string(), z.unknown());

const json = (body: unknown, status: number = 200): Response => Response.json(body, { status, headers: HEADERS });

function page(): Response {
  const nonce = randomBytes(16).toString("base64");
  const html = readFileSync(join(FOLDER, "index.html"), "utf8").replace("NONCE", nonce);
  const headers = { "Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": policyWith(nonce) };
  return new Response(html, { headers: { ...HEADERS, ...headers } });
}

/** Their names hold a digest of their content. */
function asset(name: string): Response | undefined {
  if (name === "index.html" || !readdirSync(FOLDER).includes(name)) return undefined;
  const headers = {
    "Content-Type": TYPES[extname(name)] ?? "text/javascript",
    "Cache-Control": "max-age=31536000, immutable",
  };
  return new Response(readFileSync(join(FOLDER, name)), { headers: { ...HEADERS, ...headers } });
}

/** Rules and their baseline change answers without a new generation. */
const rulesStamp = (projects: readonly Project[]): string =>
  projects
    .flatMap(configFiles)
    .flatMap((file) => [file, join(dirname(file), BASELINE_FILE)])
    .filter(existsSync)
    .map((file) => statSync(file, { throwIfNoEntry: false })?.ctimeMs)
    .join();

async function statusOf({ project, freshness, graph }: Serving): Promise<Status> {
  const { generation, generated_at, graph_status } = publishedFields(project, graph.pinned);
  const members = project.workspace
    ? await graph.use(async ({ peers }) => peers!.repositories.filter((each) => each.graph)).catch(() => [])
    : undefined;
  return {
    project: project.workspace ? parse(project.workspace).name : basename(project.root),
    repositories: members?.map(({ name }) => name),
    ...{ generation, generated_at, graph_status },
    rules: rulesStamp(members?.flatMap(({ root }) => (root ? [{ ...project, root }] : [])) ?? [project]),
    progress: freshness?.progress(),
  };
}

/** A page asks again for each new generation, so it is better answered from the last one than kept waiting. */
const MOST_WAIT_MS = 300;

function impatient({ freshness, ...serving }: Serving): Serving {
  if (!freshness) return serving;
  return {
    ...serving,
    freshness: { progress: () => freshness.progress(), whenFresh: () => freshness.whenFresh(MOST_WAIT_MS) },
  };
}

async function answer(serving: Serving, query: Query, request: Request): Promise<Response> {
  const input = INPUT.safeParse(await request.json().catch(() => undefined));
  if (!input.success)
    return json({ error: { code: "INVALID_ARGUMENT", message: "Send the inputs as a JSON object." } }, 400);
  return json(await outcomeOf(impatient(serving), query, input.data, { progress: () => undefined }));
}

export interface Pages {
  readonly keys: Keys;
  /** Undefined if the request is not for the web view. `withoutToken` is the answer to one that lacks the token. */
  answer(request: Request, withoutToken: () => Response | undefined): Promise<Response | undefined>;
}

export function pagesFor(serving: Serving): Pages {
  const keys = new Keys();
  return {
    keys,
    async answer(request, withoutToken) {
      const refusal = (): Response | undefined => (keys.opens(request) ? undefined : withoutToken());
      const { pathname } = new URL(request.url);
      const [, folder, name = ""] = pathname.split("/");
      if (request.method === "GET") {
        if (SCREENS.some((screen) => pathname === `/${screen}`)) return page();
        if (folder === "assets") return asset(name);
        return pathname === "/api/status" ? (refusal() ?? json(await statusOf(serving))) : undefined;
      }
      if (request.method !== "POST" || folder !== "api") return undefined;
      if (name === "key") return (keys.redeem(request) ? undefined : refusal()) ?? json({ key: keys.key });
      const query = QUERIES.get(name);
      return refusal() ?? (query && answer(serving, serving.project.workspace ? inWorkspace(query) : query, request));
    },
  };
}
