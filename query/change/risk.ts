/** Turns facts about a change into a level, by rules simple enough to state in the answer. */
import { programAmong } from "../code/neighbours.ts";
import type { Graph } from "../core/graph.ts";
import type { Host } from "../core/host.ts";
import { distinct, idsIn, pathsIn } from "../core/items.ts";
import { whyUnavailable } from "../core/needs.ts";
import { sql } from "../core/sql.ts";
import { counted, namesOf } from "../core/text.ts";
import { isAtHome, keyOf } from "../core/workspace.ts";
import type { Revision } from "../history/lineage.ts";
import { hasCommits, historyMetadata } from "../history/subject.ts";
import { blindSpotsOf, type Question } from "../unseen/blind-spots.ts";
import { loadDependencies } from "./dependencies.ts";
import type { Dependents } from "./dependents.ts";

const REACH = { wide: 30, some: 8 };
const CHURN = { commits: 6, fixes: 2 };
const POINTS = { high: 4, medium: 2 };
const YEAR_MS = 365 * 24 * 3600 * 1000;

export interface Risk {
  /** `unknown` takes the place of `low` where there is a blind spot, and in a review of `medium` where that may hide `high`. */
  level: "low" | "medium" | "high" | "unknown";
  reasons: string[];
  blind_spots: string[];
}

export interface Finding {
  readonly points: number;
  readonly reason: string;
  /** It makes the risk `medium` at least, and adds nothing toward `high`. */
  readonly wantsLook?: boolean;
}

/** Tests are not counted: they lower a risk. */
export async function reachFinding(
  graph: Graph,
  { callers, overrides, uses, truncated }: Dependents,
): Promise<Finding> {
  const { nodes } = await graph.memo(loadDependencies);
  const all = [...callers, ...overrides, ...uses].filter((each) => isAtHome(graph, each));
  // The code at the top of a file is a node by its path.
  const inProgram = all.filter(({ id, path }) => !(nodes.where("id", id)[0] ?? nodes.where("id", path)[0])?.is_test);
  const [symbols, files] = [idsIn(inProgram).length, pathsIn(inProgram).length];
  if (symbols === 0 && !truncated)
    return {
      points: 0,
      reason: `Reach: ${all.length > 0 ? "only tests are" : "nothing here is"} known to depend on it.`,
    };
  return {
    points: symbols >= REACH.wide ? 3 : symbols >= REACH.some ? 2 : 0,
    reason: `Reach: ${truncated ? "over " : ""}${counted(symbols, "dependent symbol")} in ${counted(files, "file")}, tests aside.`,
  };
}

/** Code in another repository cannot be mended in the same commit. */
export function foreignFinding(graph: Graph, { callers, overrides, uses }: Dependents): Finding | undefined {
  const foreign = [...callers, ...overrides, ...uses].filter((each) => !isAtHome(graph, each));
  const [symbols, names] = [
    distinct(foreign.map(keyOf)).length,
    distinct(foreign.map(({ repository }) => repository!)),
  ];
  if (symbols === 0) return undefined;
  return {
    points: symbols >= REACH.some ? 3 : 2,
    reason: `Other repositories: ${counted(symbols, "dependent symbol")} in ${namesOf(names)}.`,
  };
}

/** Counts the year before the newest stored commit, so that a generation's answer does not change with the date. */
export async function churnFinding(graph: Graph, revisions: readonly Revision[]): Promise<Finding | undefined> {
  const [newest = ""] = await graph.column<string>(sql`SELECT committed_at FROM commits WHERE position = 0`);
  const recent = revisions.filter(
    ({ change }) => !change.is_ignored && Date.parse(newest) - Date.parse(change.committed_at) <= YEAR_MS,
  );
  const fixes = recent.filter(({ change }) => change.is_fix).length;
  if (recent.length < CHURN.commits && fixes < CHURN.fixes) return undefined;
  return {
    points: 1,
    reason: `Churn: ${counted(recent.length, "commit")} in the last year, with ${counted(fixes, "fix")}.`,
  };
}

export function blindSpotsOfChurn(graph: Graph): string[] {
  const noHistory = whyUnavailable(graph.manifest, "history") ?? "The project has no commits.";
  if (!hasCommits(graph)) return [`Churn and files that change together are unknown. ${noHistory}`];
  return historyMetadata(graph).cut_by === "shallow_clone"
    ? ["The clone is shallow, so churn may be higher than it seems."]
    : [];
}

/** To what the graph cannot see, a risk adds what it could not weigh. */
export async function blindSpotsOfRisk(
  graph: Graph,
  host: Host,
  question: Question,
  { callers, overrides, possible_callers, truncated }: Dependents,
): Promise<string[]> {
  const through = await programAmong(graph, [...callers, ...overrides]);
  const unresolved = possible_callers.filter(({ reason }) => reason !== "used as a value");
  return [
    ...(await blindSpotsOf(graph, host, { ...question, through })),
    unresolved.length > 0 &&
      `Calls of the same name in ${counted(unresolved.length, "place")} could not be resolved for certain, and may be callers.`,
    truncated && "There are too many dependents to follow them all.",
  ].filter((spot) => spot !== false);
}

export function riskOf(possible: readonly (Finding | false | undefined)[], blind_spots: string[]): Risk {
  const findings = possible
    .filter((finding) => typeof finding === "object")
    .sort((a, b) => b.points - a.points || Number(b.wantsLook ?? 0) - Number(a.wantsLook ?? 0));
  const points = findings.reduce((sum, finding) => sum + finding.points, 0);
  const least = blind_spots.length > 0 ? "unknown" : "low";
  const level =
    points >= POINTS.high
      ? "high"
      : points >= POINTS.medium || findings.some(({ wantsLook }) => wantsLook)
        ? "medium"
        : least;
  return { level, reasons: findings.map(({ reason }) => reason), blind_spots };
}

export const riskLines = ({ reasons, blind_spots }: Risk): string[] => [
  ...reasons,
  ...blind_spots.map((spot) => `Blind spot: ${spot}`),
];
