/** The rules `forbid` and `layers`: some files may not depend on some others, directly or by way of third ones. */
import type { Rule } from "../../project/config.ts";
import { groupBy } from "../../schema/group.ts";
import { exceptionsOf, filesMatching, matchesNoFile, packageTest } from "./patterns.ts";
import { PACKAGE, type Files, type Step } from "./steps.ts";
import { violationOf, type Violation } from "./violation.ts";

/** One thing that some files may not reach. */
interface Ban {
  readonly pattern: string;
  readonly sources: ReadonlySet<string>;
  readonly isEnd: (step: Step) => boolean;
  /** Ends the sentence that says what a file depends on. */
  readonly why: string;
}

interface Bans {
  readonly bans: Ban[];
  /** The files that the rule names. A chain passes through none of them, since each answers for itself. */
  readonly named: ReadonlySet<string>;
}

const union = (sets: readonly ReadonlySet<string>[]): Set<string> => new Set(sets.flatMap((set) => [...set]));

function forbiddenBy(rule: Rule, { from, to }: NonNullable<Rule["forbid"]>, files: Files): Bans {
  const sources = union(from.map((pattern) => filesMatching(rule, pattern, files)));
  const ends = to.map((pattern) => (pattern.startsWith(PACKAGE) ? undefined : filesMatching(rule, pattern, files)));
  const bans = to.map((pattern, index): Ban => {
    const own = ends[index];
    // With `from: src/domain` and `to: src`, the domain may still use itself.
    if (own && [...own].every((path) => sources.has(path)))
      return { pattern, sources, isEnd: ({ to }) => own.has(to), why: "" };
    const isEnd = own ? ({ to }: Step): boolean => own.has(to) && !sources.has(to) : packageTest(pattern, files);
    return { pattern, sources, isEnd, why: "" };
  });
  return { bans, named: union([sources, ...ends.filter((own) => own !== undefined)]) };
}

/** A file belongs to the first layer that matches it. */
function forbiddenByLayers(rule: Rule, layers: readonly string[][], files: Files): Bans {
  const named = new Set<string>();
  const members = layers.map((patterns) => {
    const all = union(patterns.map((pattern) => filesMatching(rule, pattern, files)));
    const own = new Set([...all].filter((path) => !named.has(path) && named.add(path)));
    if (own.size === 0) throw matchesNoFile(rule, patterns.join(", "), " that no earlier layer has");
    return own;
  });
  const bans = layers.slice(0, -1).map((patterns, index): Ban => ({
    pattern: patterns.join(", "),
    sources: union(members.slice(index + 1)),
    isEnd: ({ to }) => members[index]!.has(to),
    why: ", in a higher layer",
  }));
  return { bans, named };
}

/** For each file that may be passed through, its first step on a shortest way to an end. */
function waysTo(isEnd: Ban["isEnd"], passable: readonly Step[]): Map<string, Step> {
  const arriving = groupBy(passable, ({ to }) => to);
  const next = new Map<string, Step>();
  for (const step of passable) if (!next.has(step.path) && isEnd(step)) next.set(step.path, step);
  // A map's iterator also visits what is added meanwhile.
  for (const path of next.keys())
    for (const step of arriving.get(path) ?? []) if (!next.has(step.path)) next.set(step.path, step);
  return next;
}

function breaches(rule: Rule, ban: Ban, steps: readonly Step[], passable: readonly Step[]): Violation[] {
  const { pattern, sources, isEnd, why } = ban;
  const next = waysTo(isEnd, passable);
  const wayFrom = (step: Step): Step[] => {
    const way = [step];
    while (!isEnd(way.at(-1)!)) way.push(next.get(way.at(-1)!.to)!);
    return way;
  };
  const own = steps.filter(({ path }) => sources.has(path));
  return [...groupBy(own, ({ path }) => path).values()].flatMap((leaving) => {
    const ends = leaving.filter(isEnd);
    const direct = ends.filter(({ through }) => !ends.some(({ to }) => to === through));
    const [way] = leaving
      .filter(({ to, line }) => next.has(to) && !ends.some((end) => end.line === line))
      .map(wayFrom)
      .sort((a, b) => a.length - b.length);
    return [
      ...direct.map((step) => violationOf(rule, [step], step.target, `Depends on ${step.target}${why}.`)),
      ...(way
        ? [violationOf(rule, way, pattern, `Depends on ${way.at(-1)!.target}${why}, through ${way[0]!.target}.`)]
        : []),
    ];
  });
}

export function forbiddenDependencies(rule: Rule, steps: readonly Step[], files: Files): Violation[] {
  const { bans, named } = rule.forbid
    ? forbiddenBy(rule, rule.forbid, files)
    : forbiddenByLayers(rule, rule.layers!, files);
  const isExcepted = exceptionsOf(rule);
  const passable = rule.direct
    ? []
    : steps.filter(({ path, isOffered }) => !isOffered && !named.has(path) && !isExcepted(path));
  return bans.flatMap((ban) => breaches(rule, ban, steps, passable));
}
