import type { Graph } from "../core/graph.ts";
import type { Host } from "../core/host.ts";
import { counted } from "../core/text.ts";
import type { Question } from "../unseen/blind-spots.ts";
import type { Mention } from "../unseen/mentions.ts";
import type { Dependents } from "./dependents.ts";
import type { Review } from "./review-report.ts";
import { blindSpotsOfRisk, foreignFinding, reachFinding, riskOf, type Risk } from "./risk.ts";
import type { SymbolChange } from "./symbol-diff.ts";

interface Found extends Pick<
  Review,
  "files" | "api_changes" | "untested" | "broken_references" | "misfit_calls" | "violations"
> {
  /** The changes to symbols that were there before, tests aside. */
  readonly existing: readonly SymbolChange[];
  readonly dependents: Dependents;
  /** The mentions of names that are gone. */
  readonly leftInText: readonly Mention[];
  readonly question: Question;
  /** Why the rules could not be checked. */
  readonly problem: string | undefined;
}

function spellApi(changes: Review["api_changes"]): string {
  const routes = changes.filter(({ is_route }) => is_route).length;
  const parts = [
    routes > 0 && counted(routes, "route"),
    routes < changes.length && counted(changes.length - routes, "symbol"),
  ];
  return parts.filter(Boolean).join(" and ");
}

export async function riskOfReview(graph: Graph, host: Host, found: Found): Promise<Risk> {
  const { files, existing, dependents, api_changes, untested, broken_references, leftInText, question } = found;
  const { misfit_calls, violations, problem } = found;
  const breaking = api_changes.filter(({ change }) => change !== "added");
  const mentioned = leftInText.filter(({ is_likely }) => is_likely).length;
  // That nothing differs is git's word, and needs no graph.
  const isUnchanged = files.length === 0 && question.unseen?.length === 0;
  const blindSpots = isUnchanged ? [] : await blindSpotsOfRisk(graph, host, question, dependents);
  const findings = [
    existing.length > 0 && (await reachFinding(graph, dependents)),
    foreignFinding(graph, dependents),
    breaking.length > 0 && { points: 2, reason: `Public API: ${spellApi(breaking)} removed or changed.` },
    untested.length > 0 && {
      points: 2,
      reason: `No test ${blindSpots.length > 0 ? "is known to reach" : "reaches"} ${counted(untested.length, "changed function")}.`,
    },
    broken_references.length > 0 && {
      points: broken_references.some(({ is_certain }) => is_certain) ? 4 : 2,
      reason: `Names that are gone are still used in ${counted(broken_references.length, "place")}.`,
    },
    misfit_calls.length > 0 && {
      points: misfit_calls.some(({ is_certain }) => is_certain) ? 4 : 2,
      reason: `A changed signature no longer fits ${counted(misfit_calls.length, "call")}.`,
    },
    violations.length > 0 && { points: 4, reason: `Rules: ${counted(violations.length, "new violation")}.` },
    mentioned > 0 && {
      points: 2,
      reason: `Names that are gone are still mentioned in ${counted(mentioned, "line")} of text files or strings.`,
    },
  ];
  return riskOf(findings, problem ? [problem, ...blindSpots] : blindSpots);
}
