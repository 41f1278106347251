import { z } from "zod";
import { groupBy, memoise } from "../../schema/group.ts";
import type { SymbolRow } from "../../schema/tables/code.ts";
import { selectMentioned } from "../../schema/tables/mentions.ts";
import { isValueKind } from "../../schema/vocabulary.ts";
import { withSiteText } from "../code/show-neighbours.ts";
import { defineQuery } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import { languagesIn } from "../core/languages.ts";
import type { Host } from "../core/host.ts";
import { distinct, idsIn, pathsIn } from "../core/items.ts";
import { count, shortText } from "../core/shared-inputs.ts";
import { hasData } from "../core/needs.ts";
import { rawSql, sql, stringSet } from "../core/sql.ts";
import { brief, symbolsById } from "../core/symbols.ts";
import { isAtHome } from "../core/workspace.ts";
import { sectionsMentioning } from "../documents/mentioning.ts";
import { revisionsOfFiles } from "../history/lineage.ts";
import { authorsOf, ownerRulesOf } from "../history/owner.ts";
import { findMentions, listMentions, withMentionText, type Weighed } from "../unseen/mentions.ts";
import { addedViolations } from "./added-violations.ts";
import { apiChangesAmong, apiTest, isPublic } from "./api-changes.ts";
import type { ShapesOf } from "./changed-callees.ts";
import { outdatedAmong, parseChanges, uncomparedAmong } from "./changed-code.ts";
import { loadDependencies } from "./dependencies.ts";
import { dependentsOf } from "./dependents.ts";
import { leftoversAbroad, leftoversOf, mentionsLeft } from "./leftovers.ts";
import { lostImports } from "./lost-imports.ts";
import { misfitsOf } from "./misfits.ts";
import { withoutNamesakes } from "./namesakes.ts";
import { isSettings } from "./outside-code.ts";
import { brokenOverridesOf } from "./overrides.ts";
import { reachFrom } from "./reach.ts";
import { reviewBlocks, reviewMarkdown, type Review } from "./review-report.ts";
import { riskOfReview } from "./review-risk.ts";
import { routeChangesOf } from "./route-changes.ts";
import { selectTests, type Selection } from "./selection.ts";
import { diffSymbols, latest, type SymbolChange, type VersionPair } from "./symbol-diff.ts";
import { unboundFrom } from "./unbound.ts";
import { unparsedAmong } from "./unparsed-symbols.ts";
import { pathsTouched, workingDiff } from "./working-diff.ts";

const MOST_REVIEWERS = 3;
/** `impact` lists them all. */
const MOST_CALLERS = 50;
const MOST_FOLLOWED_ABROAD = 20;

const FUNCTION_KINDS: readonly SymbolRow["kind"][] = ["function", "method", "constructor"];

const idsOf = ({ before, after }: SymbolChange): string[] => [before, after].flatMap((symbol) => symbol?.id ?? []);

/**
 * The old symbols whose names their files no longer have, not even for an alias or another overload. A class that
 * loses its constructor can still be called, so those calls are misfits if anything. A field that was there beside a
 * method of its name does not stand for it.
 */
function goneAmong(changes: readonly SymbolChange[], present: readonly SymbolRow[]): SymbolRow[] {
  const keyOf = ({ path, qualified_name }: SymbolRow): string => `${path} ${qualified_name}`;
  const namesakes = groupBy(present, keyOf);
  const added = new Set(changes.map(({ before, after }) => (before?.id === after?.id ? undefined : after?.id)));
  const standsFor = (old: SymbolRow, { id, kind }: SymbolRow): boolean =>
    old.kind !== "method" || kind !== "field" || added.has(id);
  const ids = new Set<string | null>(idsIn(present));
  const isKept = (symbol: SymbolRow): boolean =>
    namesakes.get(keyOf(symbol))?.some((each) => standsFor(symbol, each)) ||
    (symbol.kind === "constructor" && ids.has(symbol.parent_id));
  return changes.flatMap(({ before, after }) =>
    before && before.name !== after?.name && !isKept(before) ? [before] : [],
  );
}

/** Pass it to `graph.memo`. */
const namedInUnreadTests = async (graph: Graph): Promise<Set<string>> =>
  new Set(await graph.column<string>(rawSql(selectMentioned("in tests"))));

/** As in `untested_symbols`. A test that the graph has not seen yet counts too, if it names the function. */
async function untestedAmong(
  graph: Graph,
  changes: readonly SymbolChange[],
  pairs: readonly VersionPair[],
): Promise<SymbolRow[]> {
  const dependencies = await graph.memo(loadDependencies);
  const { nodes } = dependencies;
  const newTests = changes.flatMap(({ after }) => (after?.is_test && after.test_role ? [after] : []));
  const wordsOfTests = new Set(
    pairs.flatMap(({ after }) => {
      const own = newTests.filter(({ path }) => path === after?.path);
      const lines = own.length > 0 ? after!.text.split("\n") : [];
      return own.flatMap((test) =>
        lines.slice(test.start_line - 1, test.end_line).flatMap((line) => line.match(/[\p{L}\p{N}_$]+/gu) ?? []),
      );
    }),
  );
  const isOutOfReach = (change: SymbolChange, until: (node: number) => boolean): boolean =>
    !reachFrom(dependencies, idsOf(change), { until }).hasStopped;
  const unreached = changes.filter((change) => {
    const { after } = change;
    const isCode = after && FUNCTION_KINDS.includes(after.kind) && !after.is_test && !after.is_declaration;
    return isCode && !wordsOfTests.has(after.name) && isOutOfReach(change, (node) => nodes.valueAt(node, "is_test"));
  });
  if (unreached.length === 0) return [];
  const named = await graph.memo(namedInUnreadTests);
  return unreached.filter((change) => isOutOfReach(change, (node) => named.has(nodes.valueAt(node, "id")))).map(latest);
}

/** In a workspace, the tests of other repositories count too. */
async function untestedAbroad(
  graph: Graph,
  untested: readonly SymbolRow[],
  selection: Selection,
): Promise<SymbolRow[]> {
  const isAbroad = ({ results }: Selection): boolean => results.some((file) => !isAtHome(graph, file));
  if (!isAbroad(selection)) return [...untested];
  const reached = new Set<SymbolRow>();
  for (const symbol of untested.slice(0, MOST_FOLLOWED_ABROAD))
    if (isAbroad(await selectTests(graph, { files: [], parts: [symbol.id], parsed: [] }))) reached.add(symbol);
  return untested.filter((symbol) => !reached.has(symbol));
}

/** A graph from after the change no longer links documents to what is gone, but still has their mentions of it. */
async function documentsToUpdate(
  graph: Graph,
  changes: readonly SymbolChange[],
  gone: readonly SymbolRow[],
): Promise<Review["documents"]> {
  const names = gone.filter(isPublic).flatMap(({ qualified_name: name }) => [name, `${name}()`]);
  const [linked, orphaned] = await Promise.all([
    sectionsMentioning(graph, changes.flatMap(idsOf)),
    names.length === 0
      ? []
      : graph.rows<Review["documents"][number]>(sql`
          SELECT path, line, text AS mention FROM doc_mentions WHERE text IN (${stringSet(names)}) ORDER BY path, line`),
  ]);
  const all = [...orphaned, ...linked.map(({ path, line, mention }) => ({ path, line, mention }))];
  return [...new Map(all.map((entry) => [JSON.stringify(entry), entry])).values()];
}

/** What is left of a gone name must be mended, so it comes first. Of a name that stays, only the likely ones are news. */
function reviewedMentions(left: Weighed[], others: Weighed[]): Pick<Review, "mentions" | "mention_count"> {
  const likely = others.filter(({ is_likely }) => is_likely);
  const [ofGone, ofAltered] = [listMentions(left, "the likely"), listMentions(likely)];
  const mentions = [
    ...ofGone.mentions.map((mention) => ({ ...mention, is_gone: true })),
    ...ofAltered.mentions.map((mention) => ({ ...mention, is_gone: false })),
  ];
  const total = left.length + likely.length;
  return { mentions, ...(mentions.length < total && { mention_count: total }) };
}

async function reviewOf(graph: Graph, host: Host, base: string, depth: number): Promise<Review> {
  graph.prefetch(loadDependencies);
  const { commit, files, unseen } = await workingDiff(graph, base);
  const paths = pathsTouched(files);
  const hasHistory = hasData(graph, "history");
  const [owners, authors, pairs] = await Promise.all([
    hasHistory ? ownerRulesOf(graph, paths) : undefined,
    hasHistory ? revisionsOfFiles(graph, paths).then(authorsOf) : undefined,
    parseChanges(graph, host, files),
  ]);
  const { changes, changedTops } = await diffSymbols(pairs, ({ path, text }) => host.bareLines(graph, path, text));
  const rerouted = await routeChangesOf(graph, host, pairs, { changes, changedTops });
  const inCode = changes.filter((change) => !latest(change).is_test);
  const existing = inCode.filter(({ before }) => before !== undefined);
  const parsed = pairs.flatMap(({ after }) => after?.symbols ?? []);
  const gone = goneAmong(changes, parsed);
  const altered = existing.flatMap(({ change, after }) => (change === "modified" || change === "moved" ? [after] : []));
  const present = pairs.flatMap(({ after }) => after?.path ?? []);
  const gonePaths = pairs.flatMap(({ before, after }) => (before && before.path !== after?.path ? [before.path] : []));
  const removed = files.flatMap(({ path, old_path, status }) => (status === "deleted" ? path : (old_path ?? [])));
  const languages = await languagesIn(graph);
  const compared = new Set(pairs.flatMap(({ before, after }) => (before?.path === after?.path ? [after!.path] : [])));

  const leftovers = Promise.all([
    lostImports(graph, host, pairs, gonePaths),
    unboundFrom(graph, host, pairs, gone, "uses"),
    unparsedAmong(graph, host, pairs, gone),
  ]).then(async ([imports, rebinding, unparsed]) =>
    (await leftoversOf(graph, gone, [...imports, ...rerouted.stranded], rebinding))
      .map((use) => (unparsed.has(use.symbol) ? { ...use, is_certain: false } : use))
      .sort((a, b) => Number(b.is_certain) - Number(a.is_certain)),
  );
  const [dependents, broken_references, tests, untestedHere, documents, outdated, leftInText, mentions, uncompared] =
    await Promise.all([
      graph.lookup(symbolsById, existing.flatMap(idsOf)).then((known) => dependentsOf(graph, known, depth)),
      Promise.all([leftovers, leftoversAbroad(graph, gone, rerouted.changes)]).then((both) => both.flat()),
      leftovers.then((uses) =>
        selectTests(graph, {
          files: paths.filter((path) => !compared.has(path) || isSettings(languages, path)),
          // A graph from after the change has no edge to what is gone, but still has the imports of its file.
          parts: [
            ...changes.flatMap(idsOf),
            ...changedTops,
            // A new value is set whenever its file or class loads, though a graph from before the change lacks it.
            ...changes.flatMap(({ change, after }) =>
              change === "added" && isValueKind(after.kind) ? (after.parent_id ?? after.path) : [],
            ),
            ...pathsIn([...gone, ...rerouted.stranded]),
            ...rerouted.handlers,
          ],
          parsed,
          leftovers: uses,
        }),
      ),
      untestedAmong(graph, inCode, pairs),
      documentsToUpdate(graph, existing, gone),
      outdatedAmong(graph, present),
      mentionsLeft(graph, gone, removed),
      findMentions(graph, altered).then((found) => withoutNamesakes(graph, found)),
      uncomparedAmong(graph, paths, pairs),
    ]);

  const shapesOf: ShapesOf = memoise(({ path, text }) => host.callShapes(graph, path, text));
  const [untested, { misfit_calls, narrowed }, broken_overrides, { violations, problem }] = await Promise.all([
    untestedAbroad(graph, untestedHere, tests),
    misfitsOf(graph, host, changes, pairs, shapesOf),
    brokenOverridesOf(graph, host, changes, pairs, shapesOf),
    addedViolations(graph, host, pairs, changes),
  ]);
  const api_changes = [...rerouted.changes, ...apiChangesAmong(changes, await graph.memo(apiTest))].sort(
    (a, b) => Number(a.change === "added") - Number(b.change === "added"),
  );
  const { results, ...selection } = tests;
  return {
    base: commit,
    risk: await riskOfReview(graph, host, {
      files,
      existing,
      dependents,
      depth,
      api_changes,
      untested,
      broken_references,
      misfit_calls,
      broken_overrides,
      violations,
      problem,
      leftInText,
      breakable: [...gone.filter(({ is_test }) => !is_test), ...narrowed.filter(({ is_test }) => !is_test)],
      question: {
        symbols: [...altered, ...gone.filter(({ is_test }) => !is_test)],
        mentions: [...leftInText, ...mentions],
        uncompared,
        outdated,
        unseen,
      },
    }),
    files: files.map(({ blob: _, ...file }) => file),
    changed_symbols: [...inCode, ...changes.filter((change) => latest(change).is_test)].map((change) => ({
      ...brief(latest(change)),
      change: change.change,
      ...(latest(change).is_test && { is_test: true as const }),
      ...(change.change === "renamed" && { old_name: change.before.qualified_name }),
      ...(change.before && change.before.path !== latest(change).path && { old_path: change.before.path }),
    })),
    api_changes,
    broken_references,
    misfit_calls,
    broken_overrides,
    violations,
    ...reviewedMentions(leftInText, mentions),
    callers: dependents.callers.slice(0, MOST_CALLERS),
    overrides: dependents.overrides,
    tests: results.map(({ tests: _, test_count: __, ...file }) => file),
    ...selection,
    untested: untested.map(brief),
    documents: documents.filter(({ path }) => !paths.includes(path)),
    owners: owners && distinct(owners.flatMap((rule) => rule.owners)),
    reviewers: authors?.slice(0, MOST_REVIEWERS).map(({ name }) => name),
    truncated: dependents.truncated || dependents.callers.length > MOST_CALLERS,
  };
}

export const review = defineQuery({
  command: "review",
  tool: "review_change",
  description:
    "Reviews the working tree against a commit: risk, leftover uses of deleted names, calls that no longer fit, broken rules, " +
    "API changes, callers, tests to run, documents and owners. Use before committing.",
  input: z.object({
    base: shortText.default("HEAD").describe("A branch, tag or commit. The diff starts where HEAD left it."),
    depth: count(10).default(2).describe("How many calls away to list callers."),
  }),
  commandInput: z.object({
    fail_on: z
      .enum(["medium", "high"])
      .optional()
      .describe("Exit with status 1 at this risk or above, or if it is unknown."),
    details: z.boolean().default(false).describe("List the callers, tests and all else in full."),
  }),
  needs: ["bodies"],
  lists: [
    "files",
    "changed_symbols",
    "api_changes",
    "broken_references",
    "misfit_calls",
    "broken_overrides",
    "violations",
    "mentions",
    "callers",
    "overrides",
    "tests",
    "untested",
    "documents",
    "owners",
    "bases",
  ],
  detail: ["through", "signature", "chain"],
  run: (graph, { base, depth }, host): Promise<Review> => reviewOf(graph, host, base, depth),
  finish: async (graph, page) => withMentionText(graph, await withSiteText(graph, page)),
  fails: ({ risk: { level } }, { fail_on }) => fail_on !== undefined && ["high", "unknown", fail_on].includes(level),
  show: (answer, { details = false }) => reviewBlocks(answer, details),
  formats: { markdown: (answer) => reviewMarkdown(answer) },
});
