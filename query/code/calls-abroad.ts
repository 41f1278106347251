/** One step of a walk along calls, in a workspace: within a repository, and over to the others. */
import { groupBy } from "../../schema/group.ts";
import type { Graph } from "../core/graph.ts";
import { CALL_KINDS, crossRefsFrom, crossRefsTo, holdersOf } from "../core/cross-refs.ts";
import { distinct, idsIn } from "../core/items.ts";
import { MOST_ASKED, inEachRepository, keyOf, placedIn } from "../core/workspace.ts";
import type { Step } from "./call-steps.ts";
import { stepFrom, symbolMap } from "./call-steps.ts";
import { constructionsOf, type Call } from "./lookups.ts";
import { runBy, standIns, withConstructors, type Direction, type Origin, type StandIn } from "./stand-ins.ts";

/** The calls and requests of other repositories that name a stand-in. */
async function callersByName(graph: Graph, standing: readonly StandIn[], depth: number): Promise<Step[]> {
  const byId = groupBy(standing, ({ id }) => id);
  const uses = await crossRefsTo(graph, [...byId.keys()]);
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
  return [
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
}

/** The constructions of other repositories' types that have no constructor, and so inherit an origin. */
async function constructionsAbroad(graph: Graph, origins: readonly Origin[], depth: number): Promise<Step[]> {
  const constructors = origins.filter(({ kind }) => kind === "constructor");
  const owners = (await graph.lookup(constructionsOf, idsIn(constructors))).map(({ id, dependent }) => ({
    origin: id,
    id: dependent,
  }));
  const byType = groupBy(owners, ({ id }) => id);
  const heirs = (await crossRefsTo(graph, [...byType.keys()])).filter(({ kind }) => kind === "extends");
  const asked = distinct(heirs.map(({ repository }) => repository)).slice(0, MOST_ASKED);
  return inEachRepository(
    graph,
    heirs.filter(({ repository }) => asked.includes(repository)),
    async (there, own) => {
      const bases = groupBy(own, ({ source_id }) => source_id);
      for (const { dependent } of await there.lookup(constructionsOf, bases.keys())) bases.delete(dependent);
      const types = [...(await symbolMap(there, bases.keys())).values()];
      return (await stepFrom(there, types, "callers", depth)).flatMap((step) =>
        bases
          .get(step.from)!
          .flatMap(({ target_id }) => byType.get(target_id)!)
          .map(({ origin }) => ({ ...placedStep(there, step), from: keyOf(placedIn(graph, { id: origin })) })),
      );
    },
  );
}

/** Code may also call another repository's method that an origin overrides: that repository's code, or this one's. */
async function callersAbroad(graph: Graph, origins: readonly Origin[], depth: number): Promise<Step[]> {
  const standing = await standIns(graph, await withConstructors(graph, origins, "callers"), "callers");
  const byId = groupBy(standing, ({ id }) => id);
  const [direct, bases] = await Promise.all([
    callersByName(graph, standing, depth),
    crossRefsFrom(graph, [...byId.keys()]),
  ]);
  const overridden = bases
    .filter(({ kind }) => kind === "overrides")
    .map((row) => ({ repository: row.target_repository, row }));
  const dispatched = await inEachRepository(graph, overridden, async (there, own) => {
    const methods = await symbolMap(
      there,
      own.map(({ row }) => row.target_id),
    );
    const steps = (await stepFrom(there, [...methods.values()], "callers", depth)).map((step) =>
      placedStep(there, step),
    );
    const fromHome = (
      await callersByName(
        there,
        await standIns(there, await withConstructors(there, [...methods.values()]), "callers"),
        depth,
      )
    ).filter(({ node }) => node.repository === graph.repository);
    const byKey = new Map(Array.from(methods.values(), (method) => [keyOf(placedIn(there, method)), method]));
    return [...steps, ...fromHome]
      .filter(({ sites }) => sites.some((site) => (site as Call).dispatches))
      .flatMap((step) =>
        own
          .filter(({ row }) => row.target_id === byKey.get(step.from)!.id)
          .flatMap(({ row }) => byId.get(row.source_id)!)
          .map(({ origin }) => ({
            ...step,
            from: keyOf(placedIn(graph, { id: origin })),
            via: byKey.get(step.from)!.qualified_name,
          })),
      );
  });
  return [...direct, ...dispatched, ...(await constructionsAbroad(graph, origins, depth))];
}

/** The overrides that calls may run in their callees' place, where a call or an override lies in another repository. */
async function overridesAbroad(graph: Graph, steps: readonly Step[]): Promise<Step[]> {
  const open = steps.flatMap((step) => {
    const sites = step.sites.filter((site) => (site as Call).dispatches);
    return step.node.kind === "method" && sites.length > 0 ? { repository: step.node.repository, ...step, sites } : [];
  });
  const found = await inEachRepository(graph, open, async (there, own) => {
    const isHome = there.repository === graph.repository;
    const ids = own.map(({ node }) => node.id);
    // At home, the steps already lead to this repository's overrides.
    const run = isHome ? ids.map((id) => ({ origin: id, id })) : await runBy(there, ids);
    const symbols = await symbolMap(there, idsIn(run));
    // A library's object is never of a class of some third repository that uses the library too.
    const rows = (await crossRefsTo(there, idsIn(run))).filter(
      ({ kind, repository }) => kind === "overrides" && (isHome || repository === graph.repository),
    );
    const [holderOf, heirs] = [await holdersOf(there, rows), groupBy(rows, ({ target_id }) => target_id)];
    const byOrigin = groupBy(run, ({ origin }) => origin);
    return own.flatMap(({ repository: _, ...step }) =>
      byOrigin
        .get(step.node.id)!
        .flatMap(({ origin, id }) => [
          ...(id === origin || !symbols.has(id) ? [] : [placedIn(there, symbols.get(id)!)]),
          ...(heirs.get(id) ?? []).map(holderOf),
        ])
        .map((node): Step => ({ ...step, node, via: step.via ?? step.node.qualified_name })),
    );
  });
  const endsOf = ({ from, node }: Step): string => `${from} ${keyOf(node)}`;
  const known = new Set(steps.map(endsOf));
  return found.filter((step) => !known.has(endsOf(step)) && known.add(endsOf(step)));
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
  const steps = [...own.map((step) => placedStep(graph, step)), ...abroad];
  return direction === "callees" ? [...steps, ...(await overridesAbroad(graph, steps))] : steps;
}
