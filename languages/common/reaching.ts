/**
 * Which assignments to a local may still hold where it is called. In
 *
 *     step := open;  step();  if failed { step = retry };  step()
 *
 * the first call is reached by `open` alone, and the second by both. The statements of the function are followed in the
 * order in which they run, with the set of assignments that may be the latest. Where that order cannot be read from the
 * tree, as with `goto`, or other code may write the variable, there is no answer.
 */
import type { Node, Tree } from "../syntax/tree.ts";

/** The types of node by which a grammar spells the flow of control. Every `if` has the same two fields. */
export interface ControlFlow {
  readonly functions: RegExp;
  readonly loops: RegExp;
  /** What `break` leaves, beside loops. */
  readonly switches?: RegExp;
  readonly cases: RegExp;
  readonly casesFallThrough?: boolean;
  /** What makes the order unknown. */
  readonly jumps: RegExp;
  /** Whether a variable that is named directly in this node may be written by way of it. */
  lends(tree: Tree, parent: Node): boolean;
}

/** A bit for each assignment. The lowest stands for a value that is not known, as a parameter's is, and none for dead code. */
type Latest = number;

export const GIVEN: Latest = 1;
export const MOST_ASSIGNMENTS = 30;

export const bitOf = (assignment: number): Latest => 2 << assignment;

/** For each call, the assignments that reach it. All the nodes lie in `fn`. */
export function reachingAssignments(
  tree: Tree,
  flow: ControlFlow,
  fn: Node,
  name: string,
  assignments: readonly Node[],
  calls: readonly Node[],
): Map<Node, Latest> | undefined {
  const reached = new Map(calls.map((call) => [call, 0]));
  const assignsIn = (node: Node): boolean => assignments.some((each) => each >= node && each < tree.after(node));
  const mayChange = assignments.length > 1;
  let isKnown = true;
  let [broken, continued] = [0, 0];

  function inOrder(node: Node, entry: Latest): Latest {
    let latest = entry;
    let [beforeCases, afterCases, isExhaustive] = [-1, 0, !flow.switches];
    for (const child of tree.children(node)) {
      if (/^(consequence|alternative)$/.test(tree.fieldName(child))) continue;
      if (!flow.cases.test(tree.type(child))) {
        latest = run(child, latest);
        continue;
      }
      if (beforeCases < 0) beforeCases = latest;
      isExhaustive ||= tree.has(child, "default");
      afterCases = flow.casesFallThrough ? run(child, beforeCases | afterCases) : afterCases | run(child, beforeCases);
    }
    if (beforeCases >= 0) return afterCases | (isExhaustive ? 0 : beforeCases);
    return run(tree.field(node, "consequence"), latest) | run(tree.field(node, "alternative"), latest);
  }

  function loop(node: Node, entry: Latest): Latest {
    const outer = continued;
    // The parts of a head do not run in the order in which they are written.
    isKnown &&= !tree.children(node).some((child) => tree.fieldName(child) !== "body" && assignsIn(child));
    let [head, earlier] = [entry, -1];
    while (head !== earlier) {
      [earlier, continued] = [head, 0];
      head |= inOrder(node, head) | continued;
    }
    continued = outer;
    return head;
  }

  function breakable(walk: () => Latest): Latest {
    const outer = broken;
    broken = 0;
    const latest = walk() | broken;
    broken = outer;
    return latest;
  }

  function run(node: Node | undefined, entry: Latest): Latest {
    if (node === undefined || !isKnown) return entry;
    const type = tree.type(node);
    const isLent = type === "identifier" && tree.text(node) === name && flow.lends(tree, tree.parent(node)!);
    if (isLent || (mayChange && flow.jumps.test(type))) isKnown = false;
    if (reached.has(node)) reached.set(node, reached.get(node)! | entry);
    if (flow.functions.test(type)) {
      isKnown &&= !assignsIn(node);
      // A closure may run at any time, which matters only if the variable changes.
      inOrder(node, mayChange ? GIVEN : entry);
      return entry;
    }
    if (flow.loops.test(type)) return breakable(() => loop(node, entry));
    if (flow.switches?.test(type)) return breakable(() => inOrder(node, entry));
    const latest = inOrder(node, entry);
    if (type.startsWith("break_")) broken |= latest;
    if (type.startsWith("continue_")) continued |= latest;
    if (latest === 0 || /^(break|continue|return|throw)_/.test(type)) return 0;
    return assignments.includes(node) ? bitOf(assignments.indexOf(node)) : latest;
  }

  inOrder(fn, GIVEN);
  return isKnown ? reached : undefined;
}
