import type { SymbolRow } from "../../schema/tables/code.ts";
import type { Graph } from "../core/graph.ts";
import type { Host } from "../core/host.ts";
import { idsIn, pathsIn } from "../core/items.ts";
import { languagesIn } from "../core/languages.ts";
import { symbolsById } from "../core/symbols.ts";
import { counted, namesOf } from "../core/text.ts";
import { isAtHome } from "../core/workspace.ts";
import { blindSpotsOf, type Question } from "../unseen/blind-spots.ts";
import type { Mention } from "../unseen/mentions.ts";
import { loadDependencies } from "./dependencies.ts";
import { dependentsOf, type Dependents } from "./dependents.ts";
import { isSettings } from "./outside-code.ts";
import { dependentsBy } from "./reach.ts";
import type { Review } from "./review-report.ts";
import { blindSpotsOfRisk, foreignFinding, reachFinding, riskOf, type Finding, type Risk } from "./risk.ts";
import type { SymbolChange } from "./symbol-diff.ts";
import { sortUnread } from "./unread-changes.ts";
import { pathsTouched, type ChangedFile } from "./working-diff.ts";

const MOST_WEIGHED_GUESSES = 50;

interface Found extends Pick<
  Review,
  "api_changes" | "untested" | "broken_references" | "misfit_calls" | "broken_overrides" | "violations"
> {
  readonly files: readonly ChangedFile[];
  /** The changes to symbols that were there before, tests aside. */
  readonly existing: readonly SymbolChange[];
  readonly dependents: Dependents;
  /** The mentions of names that are gone. */
  readonly leftInText: readonly Mention[];
  /** What is gone, or no longer takes all that it took, tests aside. */
  readonly breakable: readonly SymbolRow[];
  readonly depth: number;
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

/** Code that no test reaches is a great risk only if much depends on that very code. No test runs a program's start. */
async function untestedFinding(graph: Graph, { untested, depth }: Found, isBlind: boolean): Promise<Finding | false> {
  const starts = (await graph.lookup(symbolsById, idsIn(untested))).filter(({ is_entry_point }) => is_entry_point);
  const counting = untested.filter(({ id }) => !starts.some((start) => start.id === id));
  if (counting.length === 0) return false;
  const reach = await reachFinding(
    graph,
    await dependentsOf(graph, await graph.lookup(symbolsById, idsIn(counting)), depth),
  );
  const reason = `No test ${isBlind ? "is known to reach" : "reaches"} ${counted(counting.length, "changed function")}.`;
  return { points: reach.points > 0 ? 2 : 0, wantsLook: true, reason };
}

/** Possible callers matter if they might break, or if the reach would count with them and their own callers in it. */
async function withWeightyGuesses(graph: Graph, { dependents, existing, depth }: Found): Promise<Dependents> {
  const { callers, possible_callers } = dependents;
  const isSame = ({ before, after }: SymbolChange): boolean =>
    before?.id === after?.id && before?.signature === after?.signature;
  if (possible_callers.length === 0 || possible_callers.length > MOST_WEIGHED_GUESSES || !existing.every(isSame))
    return dependents;
  const further =
    depth > 1
      ? await dependentsOf(graph, await graph.lookup(symbolsById, idsIn(possible_callers)), depth - 1)
      : undefined;
  const atMost = await reachFinding(graph, {
    ...dependents,
    callers: [...callers, ...possible_callers, ...(further?.callers ?? [])],
  });
  return atMost.points > 0 || possible_callers.some((caller) => !isAtHome(graph, caller))
    ? dependents
    : { ...dependents, possible_callers: [] };
}

/** No call names a hook such as `__eq__` or a validator, so what counts is the reach of its class. */
async function hookFinding(graph: Graph, { existing, depth }: Found): Promise<Finding | false> {
  const changed = idsIn(existing.map(({ before }) => before!));
  const owners = dependentsBy(await graph.memo(loadDependencies), changed, ["implicit"]);
  if (owners.length === 0) return false;
  const users = await dependentsOf(graph, await graph.lookup(symbolsById, idsIn(owners)), depth);
  const names = namesOf(owners.map(({ qualified_name }) => qualified_name));
  const reason = `The language or a library may run the change wherever these are used: ${names}.`;
  return (await reachFinding(graph, users)).points > 0 && { points: 0, wantsLook: true, reason };
}

/**
 * Whether something broken may lie out of sight: a violation, anything in changed code that was not compared, or a use of
 * what the change took away. Other blind spots hide only more dependents, or the effect of settings, which `medium` covers.
 * The risk of the `known` files is known though they are not read.
 */
async function mayHideHigh(graph: Graph, host: Host, found: Found, known: readonly string[]): Promise<boolean> {
  const { problem, question, breakable, files } = found;
  const { uncompared = [], unseen = [], mentions = [] } = question;
  if (problem || unseen.length > 0) return true;
  const languages = await languagesIn(graph);
  const safe = new Set([...known, ...pathsIn(files.filter(({ status }) => status === "added"))]);
  const unread = uncompared.filter((path) => !safe.has(path) && !isSettings(languages, path));
  if ((await host.withoutHarmless(graph, await host.codeAmong(graph, unread))).length > 0) return true;
  if (breakable.length === 0) return false;
  const names = new Set(breakable.map(({ name }) => name));
  const spots = await blindSpotsOf(graph, host, {
    symbols: breakable,
    mentions: mentions.filter(({ name }) => names.has(name)),
    // The review has read these as they are now.
    known: pathsTouched(files),
  });
  return spots.length > 0;
}

export async function riskOfReview(graph: Graph, host: Host, found: Found): Promise<Risk> {
  const { files, existing, dependents, api_changes, broken_references, leftInText } = found;
  const { misfit_calls, broken_overrides, violations, problem } = found;
  const breaking = api_changes.filter(({ change }) => change !== "added");
  const stillFits = ({ change, is_route, symbol }: Review["api_changes"][number]): boolean =>
    change === "signature" && !is_route && !found.breakable.some(({ qualified_name }) => qualified_name === symbol);
  const mentioned = leftInText.filter(({ is_likely }) => is_likely).length;
  const { dependencies, templates, minified, harmless } = await sortUnread(
    graph,
    files,
    found.question.uncompared ?? [],
  );
  const question = {
    ...found.question,
    uncompared: found.question.uncompared?.filter((path) => !harmless.includes(path)),
  };
  // That nothing differs is git's word, and needs no graph.
  const isUnchanged = files.length === 0 && question.unseen?.length === 0;
  const blindSpots = isUnchanged
    ? []
    : await blindSpotsOfRisk(graph, host, question, await withWeightyGuesses(graph, found));
  const looking = (paths: readonly string[], reason: string): Finding | false =>
    paths.length > 0 && { points: 0, wantsLook: true, reason: `${reason}: ${namesOf(paths)}.` };
  const findings = [
    existing.length > 0 && (await reachFinding(graph, dependents)),
    foreignFinding(graph, dependents),
    await hookFinding(graph, found),
    breaking.length > 0 && {
      points: breaking.every(stillFits) ? 1 : 2,
      wantsLook: true,
      reason: `Public API: ${spellApi(breaking)} removed or changed.`,
    },
    await untestedFinding(graph, found, blindSpots.length > 0),
    looking(dependencies, "Versions of dependencies changed, which only tests can judge"),
    looking(minified, "Minified code changed, which only tests can judge"),
    looking(templates, "Templates changed, whose pages want a look"),
    broken_references.length > 0 && {
      points: broken_references.some(({ is_certain }) => is_certain) ? 4 : 2,
      reason: `Names that are gone are still used in ${counted(broken_references.length, "place")}.`,
    },
    misfit_calls.length > 0 && {
      points: misfit_calls.some(({ is_certain }) => is_certain) ? 4 : 0,
      wantsLook: true,
      reason: `A changed signature no longer fits ${counted(misfit_calls.length, "call")}.`,
    },
    broken_overrides.length > 0 && {
      points: broken_overrides.some(({ is_certain }) => is_certain) ? 4 : 0,
      wantsLook: true,
      reason: `The change leaves ${counted(broken_overrides.length, "override")} behind.`,
    },
    violations.length > 0 && { points: 4, reason: `Rules: ${counted(violations.length, "new violation")}.` },
    mentioned > 0 && {
      points: 2,
      reason: `Names that are gone are still mentioned in ${counted(mentioned, "line")} of text files or strings.`,
    },
  ];
  const risk = riskOf(findings, problem ? [problem, ...blindSpots] : blindSpots);
  const isOpen = risk.level === "medium" && risk.blind_spots.length > 0;
  return isOpen && (await mayHideHigh(graph, host, found, [...harmless, ...minified]))
    ? { ...risk, level: "unknown" }
    : risk;
}
