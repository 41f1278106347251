import type { SymbolRow } from "../../schema/tables/code.ts";
import { membersOf } from "../code/members.ts";
import type { Graph } from "../core/graph.ts";
import { isTypeId, symbolsById, symbolsByPath } from "../core/symbols.ts";
import { pathsOf, type Target } from "../core/target.ts";
import { lineageOf, type Revision } from "../history/lineage.ts";
import { hasCommits } from "../history/subject.ts";
import { codeDeclaredIn } from "../unseen/declared.ts";
import { filesChangedIn, type CoChange } from "./co-change.ts";
import { loadDependencies } from "./dependencies.ts";

/** The code that a target stands for, and its past. */
export interface Origins {
  readonly target: Target;
  readonly paths: string[];
  /** The paths, if the target is those files as wholes. */
  readonly wholeFiles: string[];
  /** A type or namespace with its members, another symbol alone, or all symbols of the files or behind what they declare. */
  readonly symbols: SymbolRow[];
  /** Empty without history. */
  readonly revisions: Revision[];
  /** The other files that those revisions changed. */
  readonly coChanges: CoChange[];
}

async function symbolsOf(graph: Graph, target: Target, paths: readonly string[]): Promise<SymbolRow[]> {
  if (target.type === "file" && target.file.kind !== "code")
    return graph.lookup(symbolsById, await codeDeclaredIn(graph, target.file.path));
  if (target.type !== "symbol") return graph.lookup(symbolsByPath, paths);
  const { symbol } = target;
  return isTypeId(symbol.id) || symbol.kind === "namespace" ? [symbol, ...(await membersOf(graph, symbol))] : [symbol];
}

async function pastOf(
  graph: Graph,
  target: Target,
  paths: readonly string[],
): Promise<Pick<Origins, "revisions" | "coChanges">> {
  if (!hasCommits(graph)) return { revisions: [], coChanges: [] };
  const { revisions } = await lineageOf(graph, target);
  const landings = new Set(revisions.map(({ change }) => change.landed_in));
  return { revisions, coChanges: await filesChangedIn(graph, landings, paths) };
}

export async function originsOf(graph: Graph, target: Target): Promise<Origins> {
  // The walk to the tests comes next, and its edges take longer to load than all else.
  graph.prefetch(loadDependencies);
  const paths = await pathsOf(graph, target);
  const [symbols, past] = await Promise.all([symbolsOf(graph, target, paths), pastOf(graph, target, paths)]);
  return { target, paths, wholeFiles: target.type === "symbol" ? [] : paths, symbols, ...past };
}
