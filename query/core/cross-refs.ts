/** The edges between a repository and the others of its workspace. Outside a workspace there are none. */
import { RUN_BY_ROUTES } from "../../schema/tables/dependencies.ts";
import type { CrossRefRow, RepositoryLinkRow } from "../../schema/tables/workspace.ts";
import type { Graph } from "./graph.ts";
import { distinct } from "./items.ts";
import type { Lookup } from "./lookup.ts";
import { rawSql, sql } from "./sql.ts";
import { topOfFile, type CitedSymbol } from "./symbols.ts";
import { keyOf } from "./workspace.ts";

export type CrossRef = CrossRefRow & {
  /** The id here that it leads to. For a request, that is one of the things that the route runs. */
  readonly dependency: string;
};

export const CALL_KINDS: readonly CrossRef["kind"][] = ["call", "macro_call", "ffi_call", "request"];
export const RELATION_KINDS: readonly CrossRef["kind"][] = ["extends", "implements", "overrides"];

const crossRefsBy = (key: keyof CrossRefRow): Lookup<CrossRefRow> => ({
  rows: sql`SELECT * FROM cross_refs`,
  key,
  order: "repository, path, line, col",
});

const [byTarget, byRoute, bySource] = [crossRefsBy("target_id"), crossRefsBy("route_id"), crossRefsBy("source_id")];

interface RunByRoute {
  readonly route_id: string;
  readonly dependency: string;
  readonly link: string;
  readonly part: "itself" | "holder" | "callee";
}

/** Pass it to `graph.memo`. */
export const runByRoutes = (graph: Graph): Promise<RunByRoute[]> => graph.rows(rawSql(RUN_BY_ROUTES));

const allLinks = (catalogue: Graph): Promise<RepositoryLinkRow[]> =>
  catalogue.rows(sql`FROM repository_links ORDER BY ALL`);

export const linksIn = async ({ peers: workspace }: Graph): Promise<RepositoryLinkRow[]> =>
  (await workspace?.catalogue.memo(allLinks)) ?? [];

export const linksTo = async (graph: Graph): Promise<RepositoryLinkRow[]> =>
  (await linksIn(graph)).filter(({ target_repository }) => target_repository === graph.repository);

/** The repositories that require a package of this one. */
export const consumersOf = async (graph: Graph): Promise<string[]> =>
  distinct((await linksTo(graph)).filter(({ kind }) => kind === "package").map(({ repository }) => repository));

export async function requestsFor(graph: Graph, routeIds: readonly string[]): Promise<CrossRefRow[]> {
  const rows = (await graph.peers?.catalogue.lookup(byRoute, routeIds)) ?? [];
  return rows.filter(({ target_repository }) => target_repository === graph.repository);
}

async function requestsTo(graph: Graph, ids: ReadonlySet<string>): Promise<CrossRef[]> {
  if ((await linksTo(graph)).every(({ kind }) => kind === "package")) return [];
  const served = (await graph.memo(runByRoutes)).filter(({ dependency }) => ids.has(dependency));
  const rows = await requestsFor(
    graph,
    served.map(({ route_id }) => route_id),
  );
  return served.flatMap(({ route_id, dependency }) =>
    rows.filter((row) => row.route_id === route_id).map((row) => ({ ...row, dependency })),
  );
}

export async function crossRefsTo(graph: Graph, ids: readonly string[]): Promise<CrossRef[]> {
  if (!graph.peers) return [];
  const [named, requests] = await Promise.all([
    graph.peers.catalogue.lookup(byTarget, ids),
    requestsTo(graph, new Set(ids)),
  ]);
  const uses = named.filter(({ route_id }) => route_id === null).map((row) => ({ ...row, dependency: row.target_id }));
  return [...uses, ...requests].filter(({ target_repository }) => target_repository === graph.repository);
}

export async function crossRefsFrom(graph: Graph, ids: readonly string[]): Promise<CrossRefRow[]> {
  const rows = (await graph.peers?.catalogue.lookup(bySource, ids)) ?? [];
  return rows.filter(({ repository }) => repository === graph.repository);
}

export type ForeignSymbol = Omit<CitedSymbol, "kind" | "family"> & { kind: string; repository: string };

const cataloguedById: Lookup<ForeignSymbol> = {
  rows: sql`SELECT * FROM symbols`,
  key: "id",
  columns: [
    "repository",
    "id",
    "name",
    "qualified_name",
    "kind",
    "path",
    "line",
    "signature",
    "is_test",
    "is_declaration",
  ],
  order: "repository",
};

/** The code that holds each use, from the catalogue, so that no graph is opened for it. */
export async function holdersOf(
  graph: Graph,
  uses: readonly CrossRefRow[],
): Promise<(use: CrossRefRow) => ForeignSymbol> {
  const symbols =
    (await graph.peers?.catalogue.lookup(
      cataloguedById,
      uses.map(({ source_id }) => source_id),
    )) ?? [];
  const byKey = new Map(symbols.map((symbol) => [keyOf(symbol), symbol]));
  return (use) =>
    byKey.get(keyOf({ repository: use.repository, id: use.source_id })) ?? {
      ...topOfFile(use),
      ...{ repository: use.repository, is_test: false, is_declaration: false },
    };
}
