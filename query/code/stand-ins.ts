/**
 * A call need not name the code that it runs. `store.save()` names `Store.save` and may run `DiskStore.save`, and
 * `Cart()` names a class or its constructor. A *stand-in* is a symbol that stands for another in this way.
 */
import { groupBy } from "../../schema/group.ts";
import type { Link } from "../../schema/tables/dependencies.ts";
import type { Graph } from "../core/graph.ts";
import { isTypeId } from "../core/symbols.ts";
import { constructionsOf, standInsOf } from "./lookups.ts";

export type Direction = "callers" | "callees";

export interface Origin {
  readonly id: string;
  readonly kind: string;
}

export interface StandIn {
  readonly origin: string;
  readonly id: string;
  /** Whether the way includes an override, so that only a call that dispatches takes it. */
  readonly isDynamic: boolean;
}

const standInFor = (origin: string, id = origin): StandIn => ({ origin, id, isDynamic: false });

/** The stand-ins, and all that continue them along the links, towards the given end of each. */
async function extend(
  graph: Graph,
  start: readonly StandIn[],
  towards: "dependent" | "dependency",
  links: readonly Link[],
): Promise<StandIn[]> {
  const found: StandIn[] = [];
  const seen = new Set<string>();
  const isNew = ({ origin, id }: StandIn): boolean => !seen.has(`${origin} ${id}`) && !!seen.add(`${origin} ${id}`);
  for (let frontier = start.filter(isNew); frontier.length > 0;) {
    for (const standIn of frontier) found.push(standIn);
    const ids = frontier.map(({ id }) => id).filter((id) => !isTypeId(id));
    const steps = groupBy(await graph.lookup(standInsOf, ids), (step) => step.id);
    frontier = frontier
      .flatMap(({ origin, id, isDynamic }) =>
        (steps.get(id) ?? [])
          .filter((step) => links.includes(step.link) && step[towards] !== id)
          .map((step) => ({ origin, id: step[towards], isDynamic: isDynamic || step.link === "dispatch" })),
      )
      .filter(isNew);
  }
  return found;
}

/** Each origin, the constructors of a type, and by the `inherited` link a constructor's heirs or a type's constructor. */
export async function withConstructors(
  graph: Graph,
  origins: readonly Origin[],
  inherited?: Direction,
): Promise<StandIn[]> {
  const ids = origins.filter(({ id, kind }) => isTypeId(id) || kind === "constructor").map(({ id }) => id);
  const found = (await graph.lookup(constructionsOf, ids)).flatMap(({ id, dependent, dependency, link }) => {
    if (id === dependent) return link === "constructor" || inherited === "callees" ? standInFor(id, dependency) : [];
    return link === "inherited" && inherited === "callers" ? standInFor(id, dependent) : [];
  });
  return [...origins.map(({ id }) => standInFor(id)), ...found];
}

/**
 * Goes on to the symbols whose callers, or whose callees, count as the origin's own. It goes to the definitions first
 * and only then back, because a prototype stands for its definitions, but two of those do not stand for each other.
 */
export async function standIns(graph: Graph, start: readonly StandIn[], direction: Direction): Promise<StandIn[]> {
  const defined = await extend(graph, start, "dependency", ["declaration"]);
  return extend(graph, defined, "dependent", direction === "callers" ? ["declaration", "dispatch"] : ["declaration"]);
}

/** Each symbol, and the overrides and definitions that a call of it may run. */
export function runBy(graph: Graph, ids: readonly string[]): Promise<StandIn[]> {
  const start = ids.map((id) => standInFor(id));
  return extend(graph, start, "dependency", ["declaration", "dispatch"]);
}
