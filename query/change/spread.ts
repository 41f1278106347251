/** Follows a change from its repository into the others of the workspace, and on through theirs. */
import { isOneOf, sql } from "../core/sql.ts";
import { RELATION_KINDS, crossRefsTo, runByRoutes, type CrossRef } from "../core/cross-refs.ts";
import type { Graph } from "../core/graph.ts";
import { MOST_ASKED, inEachRepository, inRepository, keyOf } from "../core/workspace.ts";
import { loadDependencies } from "./dependencies.ts";
import { isReached, reachFrom, wayOf, type Reach, type Way } from "./reach.ts";

/** For each node of a repository that uses what the change reaches in another: the way from that on to the change. */
export type Entries = ReadonlyMap<string, Way>;

/** Pass it to `graph.memo`. */
async function usesByOthers(graph: Graph): Promise<CrossRef[]> {
  const named = await graph.peers!.catalogue.column<string>(sql`
    SELECT DISTINCT target_id FROM cross_refs WHERE ${isOneOf("target_repository", [graph.repository!])}`);
  return crossRefsTo(graph, [...named, ...(await graph.memo(runByRoutes)).map(({ dependency }) => dependency)]);
}

/** The way from a use on to the change, if there is one. A call that dispatches also gets there by an override. */
function wayFrom(reach: Reach, use: CrossRef, beyond: Entries | undefined): Way | undefined {
  const { nodes } = reach.dependencies;
  const [node] = nodes.indexesOf("id", use.dependency);
  const places =
    node === undefined
      ? []
      : use.dispatches && !RELATION_KINDS.includes(use.kind)
        ? [node, node + nodes.length]
        : [node];
  const place = places.find((each) => isReached(reach, each));
  if (place === undefined) return undefined;
  const way = onward(wayOf(reach, place), beyond);
  const relation =
    use.kind === "import" ? "import" : way.depth > 0 && way.relation === "direct" ? "indirect" : way.relation;
  return { relation, depth: way.depth + 1, chain: keyOf({ repository: use.target_repository, id: way.chain }) };
}

/** A way to one of a repository's entries, continued to the change. */
export function onward(
  { origin, relation, depth, chain }: ReturnType<typeof wayOf>,
  entries: Entries | undefined,
): Way {
  const rest = entries?.get(origin.id);
  if (!rest) return { relation, depth, chain };
  const relations = [depth > 0 && relation === "direct" ? "indirect" : relation, rest.relation];
  const weakest = (["import", "possible", "indirect"] as const).find((each) => relations.includes(each)) ?? "direct";
  return { relation: weakest, depth: depth + rest.depth, chain: `${chain} → ${rest.chain}` };
}

async function entriesAbroad(
  home: Graph,
  reach: Reach,
  followImports: boolean,
): Promise<Map<string, Map<string, Way>>> {
  const entries = new Map<string, Map<string, Way>>();
  // A repository that gains an entry comes up again, since a set's loop visits what is added to it.
  const due = new Set([home.repository!]);
  for (const repository of due) {
    due.delete(repository);
    await inRepository(home, { repository }, async (graph) => {
      const uses = (await graph.memo(usesByOthers)).filter(
        (use) => use.repository !== home.repository && (followImports || use.kind !== "import"),
      );
      if (uses.length === 0) return;
      const own = entries.get(repository);
      const reached = own ? reachFrom(await graph.memo(loadDependencies), own.keys(), { followImports }) : reach;
      for (const use of uses) {
        const node = use.source_id.startsWith("mod_") ? use.path : use.source_id;
        const theirs = entries.get(use.repository) ?? new Map<string, Way>();
        const way = theirs.has(node) ? undefined : wayFrom(reached, use, own);
        if (!way || (theirs.size === 0 && entries.size >= MOST_ASKED)) continue;
        entries.set(use.repository, theirs.set(node, way));
        due.add(use.repository);
      }
    });
  }
  return entries;
}

/** Runs `work` in each other repository that a walk at home leads on to. */
export async function whereItSpreads<Result>(
  graph: Graph,
  reach: Reach,
  followImports: boolean,
  work: (graph: Graph, entries: Entries) => Promise<Result>,
): Promise<Result[]> {
  if (!graph.peers) return [];
  const entries = await entriesAbroad(graph, reach, followImports);
  const places = [...entries.keys()].map((repository) => ({ repository }));
  return inEachRepository(graph, places, async (there) => [await work(there, entries.get(there.repository!)!)]);
}
