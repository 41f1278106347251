import { z } from "zod";
import { neighbourRows, withSiteText } from "../code/show-neighbours.ts";
import { defineQuery } from "../core/define.ts";
import { nodeOf } from "../core/diagram.ts";
import type { Graph } from "../core/graph.ts";
import { idsIn } from "../core/items.ts";
import { anyTarget, count, namesakePath } from "../core/shared-inputs.ts";
import { brief, place } from "../core/symbols.ts";
import { describeTarget, resolveTarget } from "../core/target.ts";
import { counted } from "../core/text.ts";
import { isAtHome, keyOf } from "../core/workspace.ts";
import { sectionsAbout } from "../documents/mentioning.ts";
import { hasCommits } from "../history/subject.ts";
import { listMentions, mentionBlock, withMentionText } from "../unseen/mentions.ts";
import { findAllMentions } from "../unseen/named-files.ts";
import { apiTest, isPublic } from "./api-changes.ts";
import { filesChangedWith, type CoChange } from "./co-change.ts";
import { loadDependencies } from "./dependencies.ts";
import { dependentsOf, relativeRow } from "./dependents.ts";
import { importersOf, modulesOf } from "./importers.ts";
import { originsOf, type Origins } from "./origins.ts";
import { dependentsBy } from "./reach.ts";
import {
  blindSpotsOfChurn,
  blindSpotsOfRisk,
  churnFinding,
  foreignFinding,
  reachFinding,
  riskLines,
  riskOf,
  type Finding,
} from "./risk.ts";
import { manyRoutesFinding, routesBlocks, routesThrough, servingFinding } from "./served.ts";
import { findTests, type FoundTests } from "./tests.ts";

/** Code with few callers may still lie on the way of nearly everything, which the number of its tests shows. */
const CENTRAL_TESTS = 100;
/** Through common names, a guess reaches most of a suite. `tests` lists them all. */
const MOST_GUESSED_TESTS = 5;
const CO_CHANGE = { leastCommits: 2, leastShare: 0.2, mostFiles: 8 };

async function publicFinding(graph: Graph, { target, symbols }: Origins): Promise<Finding | undefined> {
  const exposed = target.type === "symbol" ? [target.symbol] : symbols;
  if (!exposed.some(isPublic) || !exposed.some(await graph.memo(apiTest))) return undefined;
  return { points: 1, reason: "Public API: it is exported, so code outside the project may use it." };
}

function testFinding({ tests, total, known }: FoundTests, isBlind: boolean): Finding {
  if (total === 0) return { points: 2, reason: isBlind ? "No test is known to reach it." : "No test reaches it." };
  if (tests.every(({ relation }) => relation === "possible")) {
    return { points: 1, reason: "No test is known to reach it, though some may." };
  }
  const isCentral = known >= CENTRAL_TESTS;
  const more = known < total ? `; ${total - known} more may reach it` : "";
  return {
    points: Number(isCentral),
    reason: `${isCentral ? "Central: reached" : "Reached"} by up to ${counted(known, "test")}${more}.`,
  };
}

/** No call names a hook such as `__eq__` or a validator, so to find no caller of it clears nothing. */
async function blindSpotsOfHook(graph: Graph, { target }: Origins, isCalled: boolean): Promise<string[]> {
  if (target.type !== "symbol" || isCalled) return [];
  return dependentsBy(await graph.memo(loadDependencies), [target.symbol.id], ["implicit"]).map(
    ({ qualified_name }) =>
      `The language or a library may call it wherever ${qualified_name} is used; ask for the impact of that too.`,
  );
}

/** Those of a symbol are its file's: its own commits are mostly too few to show a habit. */
async function companionsOf(graph: Graph, { target, paths, coChanges }: Origins): Promise<CoChange[]> {
  const all = target.type === "symbol" ? await filesChangedWith(graph, paths) : coChanges;
  return all
    .filter(({ commits, share }) => commits >= CO_CHANGE.leastCommits && share >= CO_CHANGE.leastShare)
    .slice(0, CO_CHANGE.mostFiles);
}

export const impact = defineQuery({
  command: "impact",
  tool: "impact_analysis",
  description:
    "Tells what a change to a symbol or a file can break: callers by distance, overrides, subtypes, other uses, routes, " +
    "mentions in text, importers, tests, documents and files that change with it, and a risk with its reasons. Use before editing.",
  input: z.object({
    target: anyTarget,
    depth: count(10).default(3).describe("How many calls away to go."),
    limit: count(100_000).default(30).describe("The most items of each list; giving it lifts the 10 KB budget."),
    path: namesakePath,
  }),
  needs: ["bodies"],
  lists: [
    "callers",
    "possible_callers",
    "overrides",
    "uses",
    "routes",
    "mentions",
    "importers",
    "modules",
    "tests",
    "documents",
    "changes_with",
  ],
  detail: ["signature", "through"],
  run: async (graph, { depth, target: name, path }, host) => {
    const target = await resolveTarget(graph, { target: name, path }, ["symbol", "file", "module"]);
    const origins = await originsOf(graph, target);
    const [dependents, found, sections, changes_with, churn, mentions] = await Promise.all([
      dependentsOf(graph, origins.symbols, depth),
      findTests(graph, origins),
      sectionsAbout(graph, target),
      hasCommits(graph) ? companionsOf(graph, origins) : undefined,
      churnFinding(graph, origins.revisions),
      findAllMentions(graph, origins.symbols, origins.wholeFiles),
    ]);
    const { callers, overrides, uses } = dependents;
    const [blindSpots, reach, importers, routes, exported] = await Promise.all([
      blindSpotsOfRisk(graph, host, { symbols: origins.symbols, paths: origins.wholeFiles, mentions }, dependents),
      reachFinding(graph, dependents),
      importersOf(graph, origins, dependents),
      routesThrough(graph, idsIn(origins.symbols)),
      publicFinding(graph, origins),
    ]);
    const modules = await modulesOf(
      graph,
      [...callers, ...overrides, ...uses, ...importers].filter((each) => isAtHome(graph, each)),
    );
    const ofHook = await blindSpotsOfHook(graph, origins, callers.length + routes.length > 0);
    const spared = new Set(found.tests.filter(({ relation }) => relation === "possible").slice(MOST_GUESSED_TESTS));
    const findings = [
      reach,
      foreignFinding(graph, dependents),
      servingFinding(routes) ?? exported,
      manyRoutesFinding(routes),
      testFinding(found, blindSpots.length > 0),
      churn,
    ];
    return {
      target: describeTarget(target),
      depth,
      risk: riskOf(findings, [...blindSpots, ...ofHook, ...blindSpotsOfChurn(graph)]),
      ...dependents,
      routes,
      ...listMentions(mentions),
      importers,
      modules,
      tests: found.tests
        .filter((test) => !spared.has(test))
        .map((test) => ({ ...brief(test), relation: test.relation })),
      documents: sections.map(({ path, line, heading }) => ({ path, line, heading })),
      changes_with,
    };
  },
  finish: async (graph, page) => withMentionText(graph, await withSiteText(graph, page)),
  show: (answer) => [
    [
      `Risk of changing ${answer.target.qualified_name ?? answer.target.name}: ${answer.risk.level}`,
      ...riskLines(answer.risk),
    ].join("\n  "),
    { title: "Callers", rows: neighbourRows(answer.callers) },
    { title: "Possible callers", rows: neighbourRows(answer.possible_callers) },
    { title: "Overrides and subtypes", rows: answer.overrides.map(relativeRow) },
    { title: "Other uses", rows: neighbourRows(answer.uses) },
    ...routesBlocks(answer.routes),
    mentionBlock(answer),
    { title: "Importers", rows: answer.importers.map((importer) => ({ at: place(importer) })) },
    { title: "Modules", rows: answer.modules.map(({ name, dependents }) => ({ module: name, dependents })) },
    {
      title: "Tests",
      rows: answer.tests.map((test) => ({ test: test.name, relation: test.relation, at: place(test) })),
    },
    { title: "Documents", rows: answer.documents.map((section) => ({ section: section.heading, at: place(section) })) },
    { title: "Files that change with it", rows: answer.changes_with ?? [] },
  ],
  diagram: ({ target, callers, overrides, uses }) => {
    const root = { id: target.id ?? target.path, label: target.name };
    const nodes = new Map(callers.map((caller) => [keyOf(caller), nodeOf(caller)]));
    const edges = [
      ...callers.flatMap((caller) =>
        (caller.through?.flatMap((id) => nodes.get(id) ?? []) ?? [root]).map((to) => ({ from: nodeOf(caller), to })),
      ),
      ...overrides.map((relative) => ({ from: nodeOf(relative), to: root, label: relative.relation })),
      ...uses.map((user) => ({ from: nodeOf(user), to: root, label: "uses" })),
    ];
    return [edges, [root]];
  },
});
