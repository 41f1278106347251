/** One step of a walk along calls, in a workspace: within a repository, and over to the others. */
import { groupBy } from "../../schema/group.ts";
import type { Graph } from "../core/graph.ts";
import { CALL_KINDS, crossRefsFrom, crossRefsTo, holdersOf } from "../core/cross-refs.ts";
import { inEachRepository, keyOf, placedIn } from "../core/workspace.ts";
import type { Step } from "./call-steps.ts";
import { stepFrom, symbolMap } from "./call-steps.ts";
import { type Call } from "./lookups.ts";
import { standIns, withConstructors, type Direction, type Origin } from "./stand-ins.ts";

/** The calls and requests of other repositories. Their code may also call a method of theirs that an origin overrides. */
async function callersAbroad(graph: Graph, origins: readonly Origin[], depth: number): Promise<Step[]> {
  const standing = await standIns(graph, await withConstructors(graph, origins, "callers"), "callers");
  const byId = groupBy(standing, ({ id }) => id);
  const [uses, bases] = await Promise.all([
    crossRefsTo(graph, [...byId.keys()]),
    crossRefsFrom(graph, [...byId.keys()]),
  ]);
  const holderOf = await holdersOf(graph, uses);
  const arcs = uses
    .filter(({ kind }) => CALL_KINDS.includes(kind))
    .flatMap((site) =>
      byId
        .get(site.dependency)!
        .filter(({ isDynamic }) => site.dispatches || !isDynamic)
        .map((standIn) => ({ site, ...standIn })),
    );
  const named = await symbolMap(
    graph,
    arcs.filter(({ isDynamic }) => isDynamic).map(({ id }) => id),
  );
  const direct = [
    ...groupBy(arcs, ({ origin, site }) => `${origin} ${site.repository} ${site.source_id} ${site.path}`).values(),
  ].map((group): Step => {
    const { origin, site, id } = group[0]!;
    const via = site.route_id === null ? named.get(id)?.qualified_name : site.name;
    const from = keyOf(placedIn(graph, { id: origin }));
    return {
      from,
      node: holderOf(site),
      depth,
      via,
      sites: [...new Set(group.map((arc) => arc.site))],
      isInferred: false,
    };
  });
  const overridden = bases
    .filter(({ kind }) => kind === "overrides")
    .map((row) => ({ repository: row.target_repository, row }));
  const dispatched = await inEachRepository(graph, overridden, async (there, own) => {
    const methods = await symbolMap(
      there,
      own.map(({ row }) => row.target_id),
    );
    const steps = await stepFrom(there, [...methods.values()], "callers", depth);
    return steps
      .filter(({ sites }) => sites.some((site) => (site as Call).dispatches))
      .flatMap((step) =>
        own
          .filter(({ row }) => row.target_id === step.from)
          .flatMap(({ row }) => byId.get(row.source_id)!)
          .map(({ origin }) => ({
            ...placedStep(there, step),
            from: keyOf(placedIn(graph, { id: origin })),
            via: methods.get(step.from)!.qualified_name,
          })),
      );
  });
  return [...direct, ...dispatched];
}

async function calleesAbroad(graph: Graph, origins: readonly Origin[], depth: number): Promise<Step[]> {
  const byId = groupBy(await withConstructors(graph, origins, "callees"), ({ id }) => id);
  const calls = (await crossRefsFrom(graph, [...byId.keys()])).filter(({ kind }) => CALL_KINDS.includes(kind));
  const ends = calls.map((site) => ({ repository: site.target_repository, site }));
  return inEachRepository(graph, ends, async (there, own) => {
    // A handler without a name goes by its route.
    const symbols = await symbolMap(
      there,
      own.flatMap(({ site }) => [site.target_id, site.route_id ?? []].flat()),
    );
    const groups = groupBy(
      own.map(({ site }) => site),
      (site) => `${site.source_id} ${site.route_id} ${site.target_id}`,
    );
    return [...groups.values()].flatMap((sites) => {
      const { source_id, target_id, route_id, name } = sites[0]!;
      const callee = symbols.get(route_id ?? "") ?? symbols.get(target_id);
      return (callee ? byId.get(source_id)! : []).map(({ origin }): Step => ({
        ...{
          from: keyOf(placedIn(graph, { id: origin })),
          node: placedIn(there, callee!),
          depth,
          sites,
          isInferred: false,
        },
        via: route_id === null ? undefined : name,
      }));
    });
  });
}

const placedStep = (graph: Graph, step: Step): Step => ({
  ...step,
  from: keyOf(placedIn(graph, { id: step.from })),
  node: placedIn(graph, step.node),
  sites: step.sites.map((site) => placedIn(graph, site)),
});

export async function stepInWorkspace(
  graph: Graph,
  origins: readonly Origin[],
  direction: Direction,
  depth: number,
): Promise<Step[]> {
  const [own, abroad] = await Promise.all([
    stepFrom(graph, origins, direction, depth),
    (direction === "callers" ? callersAbroad : calleesAbroad)(graph, origins, depth),
  ]);
  return [...own.map((step) => placedStep(graph, step)), ...abroad];
}
