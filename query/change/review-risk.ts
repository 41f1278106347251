import type { Graph } from "../core/graph.ts";
import { counted } from "../core/text.ts";
import type { Dependents } from "./dependents.ts";
import type { Review } from "./review-report.ts";
import { blindSpots, reachFinding, riskOf, type Risk } from "./risk.ts";
import type { SymbolChange } from "./symbol-diff.ts";

interface Found extends Pick<Review, "files" | "api_changes" | "untested" | "broken_references"> {
  /** The changes to symbols that were there before, tests aside. */
  readonly existing: readonly SymbolChange[];
  readonly dependents: Dependents;
  /** The files that could not be compared, and those that the graph has in another version. */
  readonly unread: readonly string[];
  readonly outdated: readonly string[];
}

export async function riskOfReview(graph: Graph, found: Found): Promise<Risk> {
  const { files, existing, dependents, api_changes, untested, broken_references, unread, outdated } = found;
  const breaking = api_changes.filter(({ change }) => change !== "added").length;
  const findings = [
    existing.length > 0 && (await reachFinding(graph, dependents)),
    breaking > 0 && { points: 2, reason: `Public API: ${counted(breaking, "symbol")} removed or changed.` },
    untested.length > 0 && { points: 2, reason: `No test reaches ${counted(untested.length, "changed function")}.` },
    broken_references.length > 0 && {
      points: broken_references.some(({ is_certain }) => is_certain) ? 4 : 2,
      reason: `Names that are gone are still used in ${counted(broken_references.length, "place")}.`,
    },
  ];
  const unseen = [
    ...(files.length > 0 ? blindSpots(graph, dependents) : []),
    unread.length > 0 && `${counted(unread.length, "file")} could not be compared symbol by symbol.`,
    outdated.length > 0 &&
      `The graph is older than ${counted(outdated.length, "changed file")}, so it lacks their new calls; \`brain pipeline run --changed\` adds them.`,
  ].filter((spot) => spot !== false);
  return riskOf(findings, unseen);
}
