import type { Graph } from "../core/graph.ts";
import { MOST_ASKED, inEachRepository, keyOf, placedIn, type Placed } from "../core/workspace.ts";
import type { CallNode, Step } from "./call-steps.ts";
import { stepFrom } from "./call-steps.ts";
import { stepInWorkspace } from "./calls-abroad.ts";
import { type Direction, type Origin } from "./stand-ins.ts";

/** A walk stops at the depth at which it has found more nodes than this. */
const MOST_NODES = 5000;

export interface CallWalk {
  /** Nearest first. A node that is reached in several ways has a step for each. */
  readonly steps: Step[];
  /** Whether the walk stopped short of the depth because it had found too much. */
  readonly truncated: boolean;
}

/** Follows calls breadth first, through overrides, prototypes, foreign declarations and constructors, and into other repositories. */
export async function walkCalls(
  graph: Graph,
  roots: readonly Origin[],
  direction: Direction,
  depth: number,
  isGoal?: (node: CallNode) => boolean,
  mostNodes = MOST_NODES,
): Promise<CallWalk> {
  const seen = new Set(roots.map((root) => keyOf(placedIn(graph, root))));
  const levels: Step[][] = [];
  const asked = new Set([graph.repository]);
  const mayAsk = ({ repository }: Placed): boolean =>
    asked.has(repository) || (asked.size <= MOST_ASKED && !!asked.add(repository));
  let frontier: readonly (Origin & Placed)[] = roots.map((root) => placedIn(graph, root));
  let truncated = false;
  while (levels.length < depth && frontier.length > 0) {
    if (seen.size > mostNodes && !isGoal) return { steps: levels.flat(), truncated: true };
    const near = frontier.filter(mayAsk);
    truncated ||= near.length < frontier.length;
    const step = graph.peers ? stepInWorkspace : stepFrom;
    const level = await inEachRepository(graph, near, (there, own) => step(there, own, direction, levels.length + 1));
    levels.push(level);
    if (isGoal && level.some((step) => isGoal(step.node))) break;
    frontier = level.map((step) => step.node).filter((node) => !seen.has(keyOf(node)) && seen.add(keyOf(node)));
  }
  return { steps: levels.flat(), truncated };
}
