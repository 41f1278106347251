import { groupBy } from "../../schema/group.ts";
import type { Graph } from "../core/graph.ts";
import { constructorsOf, relationsOf, type Relation } from "./lookups.ts";

export type Direction = "callers" | "callees";

/** A symbol through which a call passes on its way to, or from, the `origin`. */
export interface Route {
  readonly origin: string;
  readonly id: string;
  /** Whether the way includes an override, so that the receiver's type at run time decides. */
  readonly isDynamic: boolean;
  /** The relation by which it was reached; none for the origin itself. */
  readonly last?: Relation["kind"];
}

export const isTypeId = (id: string): boolean => id.startsWith("cls_");

const isOverride = (kind: Relation["kind"]): boolean => kind === "overrides" || kind === "implements";

function follow(route: Route, { source_id, target_id, kind }: Relation, direction: Direction): string | undefined {
  const forward = source_id === route.id ? target_id : undefined;
  const backward = target_id === route.id ? source_id : undefined;
  if (isOverride(kind)) return direction === "callers" ? forward : backward;
  // Calls of a foreign declaration are bound to its definition, so that is where its own callers are found too.
  if (kind === "ffi_bind") return direction === "callees" ? forward : (backward ?? (route.last ? undefined : forward));
  // A prototype stands for its definition, but two definitions of one prototype do not stand for each other.
  return kind === "declare" && route.last !== "declare" ? (forward ?? backward) : undefined;
}

/**
 * For callers: each origin, and the methods, prototypes and foreign declarations whose calls may run it.
 * For callees: each origin, and the overrides and definitions that a call of it may run.
 */
export async function routesOf(graph: Graph, origins: Iterable<string>, direction: Direction): Promise<Route[]> {
  const routes = new Map<string, Route>();
  const add = (route: Route): boolean => {
    const key = `${route.origin} ${route.id}`;
    return !routes.has(key) && Boolean(routes.set(key, route));
  };
  let frontier = [...origins].map((id): Route => ({ origin: id, id, isDynamic: false })).filter(add);
  while (frontier.length > 0) {
    // What a type implements says nothing about calls; its methods have relations of their own.
    const ids = frontier.map((route) => route.id).filter((id) => !isTypeId(id));
    const relations = groupBy(await graph.lookup(relationsOf, ids), (relation) => relation.id);
    frontier = frontier
      .flatMap((route) =>
        (relations.get(route.id) ?? []).flatMap((relation): Route[] => {
          const id = follow(route, relation, direction);
          const isDynamic = route.isDynamic || isOverride(relation.kind);
          return id ? [{ origin: route.origin, id, isDynamic, last: relation.kind }] : [];
        }),
      )
      .filter(add);
  }
  return [...routes.values()];
}

/** A symbol whose calls count as those of its `owner`. */
export interface Member {
  readonly id: string;
  readonly owner: string;
}

/** Each symbol, and each constructor of those that are types. */
export async function withConstructors(graph: Graph, ids: readonly string[]): Promise<Member[]> {
  const constructors = await graph.lookup(constructorsOf, ids.filter(isTypeId));
  return [
    ...ids.map((id) => ({ id, owner: id })),
    ...constructors.map(({ id, parent_id }) => ({ id, owner: parent_id })),
  ];
}
