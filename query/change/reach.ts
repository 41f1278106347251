/**
 * Walks from changed code back to all that may run it, along the likeliest ways.
 *
 * A base method can be reached in two ways, which lead on differently. If its body depends on the change, so does every
 * call of it. If only an override does, `super.save()` is not affected. So each node has two *places* in a walk: its
 * own index, and, as a mere stand-in for its overrides, that index plus the number of nodes.
 */
import type { Link } from "../../schema/tables/dependencies.ts";
import { dispatches, isCertain, joinsTwins, linkOf, type Dependencies, type Node } from "./dependencies.ts";

const UNREACHED = 2 ** 31 - 1;

export interface Reach {
  readonly dependencies: Dependencies;
  /** Whether a node passed the walk's `until`. */
  readonly hasStopped: boolean;
  readonly cost: Int32Array;
  /** For each reached place, the next one on its way to an origin, or -1 at an origin; and the label of that edge. */
  readonly next: Int32Array;
  readonly label: Uint8Array;
}

export interface Bounds {
  /** Whether loading a file counts as running it. */
  readonly followImports?: boolean;
  /** Whether it takes no step that is a guess. */
  readonly isCertain?: boolean;
  /** Ends the walk at the first node that passes. */
  readonly until?: (node: number) => boolean;
}

/** Dijkstra's algorithm, with a bucket for each cost. Ids that the graph lacks are passed over. */
export function reachFrom(dependencies: Dependencies, origins: Iterable<string>, bounds: Bounds = {}): Reach {
  const { nodes, firstEdge, dependent } = dependencies;
  const cost = new Int32Array(2 * nodes.length).fill(UNREACHED);
  const next = new Int32Array(2 * nodes.length).fill(-1);
  const label = new Uint8Array(2 * nodes.length);
  const reach = { dependencies, hasStopped: false, cost, next, label };

  const buckets = [[...new Set(origins)].flatMap((id) => nodes.indexesOf("id", id))];
  for (const origin of buckets[0]!) cost[origin] = 0;
  for (let reached = 0; reached < buckets.length; reached++) {
    for (const place of buckets[reached] ?? []) {
      if (cost[place] !== reached) continue;
      const node = place % nodes.length;
      if (bounds.until?.(node)) return { ...reach, hasStopped: true };
      for (let edge = firstEdge[node]!; edge < firstEdge[node + 1]!; edge++) {
        const own = dependencies.label[edge]!;
        const link = linkOf(own);
        const from = dependent[edge]! + (link === "dispatch" ? nodes.length : 0);
        const total = reached + dependencies.cost[edge]!;
        if (total >= cost[from]! || (link === "import" && !bounds.followImports)) continue;
        if ((place !== node && !dispatches(own)) || (bounds.isCertain && !isCertain(own))) continue;
        cost[from] = total;
        next[from] = place;
        label[from] = own;
        (buckets[total] ??= []).push(from);
      }
    }
  }
  return reach;
}

/** The nodes that depend on any of these by one of the links. */
export function dependentsBy(
  { nodes, firstEdge, dependent, label }: Dependencies,
  ids: Iterable<string>,
  links: readonly Link[],
): Node[] {
  const found = new Set<number>();
  for (const node of [...ids].flatMap((id) => nodes.indexesOf("id", id))) {
    for (let edge = firstEdge[node]!; edge < firstEdge[node + 1]!; edge++) {
      if (links.includes(linkOf(label[edge]!))) found.add(dependent[edge]!);
    }
  }
  return [...found].map((node) => nodes.at(node));
}

export const isReached = ({ cost }: Reach, node: number): boolean => cost[node] !== UNREACHED;

export interface Way {
  /** `direct`: it uses an origin itself. `possible`: a step is a guess. `import`: it only loads the code. */
  readonly relation: "direct" | "indirect" | "possible" | "import";
  /** The steps from the node to the origin. */
  readonly depth: number;
  /** As in `test_login → client → App.run`, with `⇢` for a guess. */
  readonly chain: string;
}

/** Whether the node is an origin or names one itself, be it through a prototype or a constructor. */
export function isDirect({ next, label }: Reach, start: number): boolean {
  for (let node = next[start]!; node >= 0 && next[node]! >= 0; node = next[node]!) {
    if (!joinsTwins(linkOf(label[node]!))) return false;
  }
  return true;
}

/** Whether a step of a node's way to an origin is a guess. */
export function restsOnGuess({ next, label }: Reach, start: number): boolean {
  for (let place = start; next[place]! >= 0; place = next[place]!) if (!isCertain(label[place]!)) return true;
  return false;
}

const MOST_CHAIN_NAMES = 7;

export function wayOf(reach: Reach, start: number): Way & { origin: Node } {
  const { nodes } = reach.dependencies;
  const steps: string[] = [];
  const labels: number[] = [];
  let [place, isGuess] = [start, false];
  for (; reach.next[place]! >= 0; place = reach.next[place]!) {
    const [label, onward] = [reach.label[place]!, nodes.at(reach.next[place]! % nodes.length)];
    labels.push(label);
    if (joinsTwins(linkOf(label))) steps.pop();
    isGuess ||= !isCertain(label);
    if (onward.kind === "name") continue;
    steps.push(`${isGuess ? "⇢" : "→"} ${onward.qualified_name}`);
    isGuess = false;
  }
  const distant = labels.map(linkOf).includes("import") ? "import" : labels.every(isCertain) ? "indirect" : "possible";
  const gap = steps.slice(3, -3).some((step) => step.startsWith("⇢")) ? "⇢ …" : "→ …";
  const shown = steps.length > MOST_CHAIN_NAMES ? [...steps.slice(0, 3), gap, ...steps.slice(-3)] : steps;
  return {
    relation: isDirect(reach, start) ? "direct" : distant,
    origin: nodes.at(place % nodes.length),
    depth: steps.length,
    chain: [nodes.valueAt(start % nodes.length, "name"), ...shown].join(" "),
  };
}
