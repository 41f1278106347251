/**
 * The violations of rules that a change adds. The graph has one side of the change at most, so the changed files are
 * linked in memory as they were and as they are, and the rules are checked with each version in the graph's place.
 */
import { readBaseline } from "../../project/baseline.ts";
import type { Rule } from "../../project/config.ts";
import { BrainError } from "../../schema/errors.ts";
import { groupBy } from "../../schema/group.ts";
import type { Graph } from "../core/graph.ts";
import type { Host, Relinked } from "../core/host.ts";
import { byPlace, distinct, pathsIn } from "../core/items.ts";
import { hasTrait, languagesIn } from "../core/languages.ts";
import { sql, stringSet } from "../core/sql.ts";
import { symbolsById } from "../core/symbols.ts";
import { selectedBy } from "../rules/by-sql.ts";
import {
  allOffers,
  allSteps,
  codeFiles,
  stepsFrom,
  type Files,
  type RuledFile,
  type Step,
  type Used,
  UNPROVEN,
} from "../rules/steps.ts";
import { entryOf, sortBy, type Violation } from "../rules/violation.ts";
import { brokenAmong, rulesOf } from "../rules/violations.ts";
import { outdatedAmong } from "./changed-code.ts";
import { latest, type SymbolChange, type Version, type VersionPair } from "./symbol-diff.ts";
import { twoVersions } from "./two-versions.ts";

type Side = keyof VersionPair;

/** The numbers of the lines that only one version has. */
function ownLines(version: Version | undefined, other: Version | undefined): number[] {
  const others = new Set(version?.path === other?.path ? other?.text.split("\n") : []);
  return version?.text.split("\n").flatMap((line, index) => (others.has(line) ? [] : [index + 1])) ?? [];
}

/** The files that an edited line may lead to: those that it names, by their own name, their folder's or a symbol's. */
function namedInEdits(graph: Graph, pairs: readonly VersionPair[]): Promise<string[]> {
  const edited = pairs.flatMap(({ before, after }) =>
    [
      [before, after],
      [after, before],
    ].flatMap(([one, other]) => {
      const lines = one?.text.split("\n") ?? [];
      return ownLines(one, other).map((line) => lines[line - 1]!);
    }),
  );
  const words = stringSet(
    new Set(
      edited.flatMap((line) => [
        ...(line.match(/[\p{L}\p{N}_$]+/gu) ?? []),
        ...(line.match(/[\p{L}\p{N}_-]+/gu) ?? []),
      ]),
    ),
  );
  return graph.column(sql`
    WITH words AS (${words})
    SELECT path FROM files WHERE kind = 'code' AND split_part(parse_filename(path), '.', 1) IN (FROM words)
    UNION SELECT min(path) FROM files WHERE kind = 'code' AND NOT is_test AND parse_filename(parse_dirpath(path)) IN (FROM words)
    GROUP BY parse_dirpath(path), role
    UNION SELECT path FROM symbols WHERE parent_id IS NULL AND is_exported AND NOT is_test AND name IN (FROM words)`);
}

interface World {
  readonly files: Files;
  readonly steps: readonly Step[];
}

/** The steps of the changed files alone, and all the files that there are with them. */
async function worldOf(
  graph: Graph,
  pairs: readonly VersionPair[],
  side: Side,
  { imports, refs, modules }: Relinked,
): Promise<World> {
  const files = new Map<string, RuledFile>(await graph.memo(codeFiles));
  for (const { before, after } of pairs) for (const version of [before, after]) files.delete(version?.path ?? "");
  const languages = await languagesIn(graph);
  for (const [path, [own]] of groupBy(modules, ({ file }) => file)) {
    files.set(path, {
      path,
      module_id: own!.id,
      folder: own!.path === path ? null : own!.path,
      declares_modules: hasTrait(languages, own!.language, "declared_modules"),
      slashes_packages: hasTrait(languages, own!.language, "slashed_packages"),
      uses_unimported: hasTrait(languages, own!.language, "unimported_uses"),
    });
  }

  const bound = refs.filter(({ target_id, resolution }) => target_id !== null && !UNPROVEN.includes(resolution));
  const ids = distinct(bound.map(({ target_id }) => target_id!));
  const [known, defined] = await Promise.all([
    graph.lookup(symbolsById, ids),
    graph.column<string>(
      sql`SELECT target_id FROM relations WHERE kind IN ('declare', 'ffi_bind') AND target_id IN (${stringSet(ids)})`,
    ),
  ]);
  const pathOf = new Map(
    [...known, ...pairs.flatMap((pair) => pair[side]?.symbols ?? [])].map(({ id, path }) => [id, path]),
  );
  for (const id of defined) pathOf.delete(id);
  const crossing = bound.filter(({ target_id }) => pathOf.has(target_id!)).sort(byPlace);
  const uses = [...groupBy(crossing, ({ path, target_id }) => `${path}\0${pathOf.get(target_id!)}`).values()].map(
    (alike): Used => ({
      ...alike[0]!,
      to: pathOf.get(alike[0]!.target_id!)!,
      is_used: alike.some(({ kind }) => kind !== "import"),
    }),
  );
  const changed = new Set(pairs.flatMap(({ before, after }) => [before?.path, after?.path]));
  const offers = (await graph.memo(allOffers)).filter(({ path }) => !changed.has(path));
  return { files, steps: stepsFrom([...imports].sort(byPlace), uses, files, offers) };
}

/** What the graph has of a changed file and neither version shows was out of their sight, and is taken to be in both. */
async function withGraph(graph: Graph, own: World, other: World): Promise<World> {
  const keyOf = ({ path, to }: Step): string => `${path}\0${to}`;
  const seen = new Set([...own.steps, ...other.steps].map(keyOf));
  const kept = (await graph.memo(allSteps)).filter((step) => own.files.has(step.path) && !seen.has(keyOf(step)));
  return { files: own.files, steps: [...kept, ...own.steps] };
}

async function addedDependencies(
  graph: Graph,
  host: Host,
  rules: readonly Rule[],
  pairs: readonly VersionPair[],
): Promise<Violation[]> {
  if (rules.length === 0) return [];
  const linked = await host.relink(await twoVersions(graph, pairs, { seen: await namedInEdits(graph, pairs) }));
  const [old, now] = [
    await worldOf(graph, pairs, "before", linked.before),
    await worldOf(graph, pairs, "after", linked.after),
  ];
  const [before, after] = [await withGraph(graph, old, now), await withGraph(graph, now, old)];
  // A pattern may match only files that the change adds.
  const everyFile = new Map([...after.files, ...before.files]);
  return rules.flatMap((rule) => {
    const earlier = brokenAmong(rule, before.steps, everyFile).map(entryOf);
    return sortBy(earlier, brokenAmong(rule, after.steps, after.files)).fresh;
  });
}

/** A rule in SQL sees only the graph. Its rows count where they lie in what changed, if the graph has that as it is. */
async function selectedInChange(
  graph: Graph,
  rules: readonly Rule[],
  pairs: readonly VersionPair[],
  changes: readonly SymbolChange[],
): Promise<Violation[]> {
  const rows = (await Promise.all(rules.map((rule) => selectedBy(rule, graph)))).flat();
  const edited = new Map(pairs.map(({ before, after }) => [after?.path, new Set(ownLines(after, before))]));
  for (const { path, line } of changes.filter(({ after }) => after).map(latest)) edited.get(path)?.add(line);
  const inChange = rows.filter(({ path, line }) => edited.get(path)?.has(line));
  const outdated = await outdatedAmong(graph, pathsIn(inChange));
  return inChange.filter(({ path }) => !outdated.includes(path));
}

export interface AddedViolations {
  readonly violations: Violation[];
  /** Why the rules could not be checked. */
  readonly problem?: string;
}

export async function addedViolations(
  graph: Graph,
  host: Host,
  pairs: readonly VersionPair[],
  changes: readonly SymbolChange[],
): Promise<AddedViolations> {
  const rules = pairs.length > 0 ? await rulesOf(graph) : [];
  if (rules.length === 0) return { violations: [] };
  try {
    const found = await Promise.all([
      addedDependencies(
        graph,
        host,
        rules.filter((rule) => !rule.sql),
        pairs,
      ),
      selectedInChange(
        graph,
        rules.filter((rule) => rule.sql),
        pairs,
        changes,
      ),
    ]);
    return { violations: sortBy(readBaseline(graph), found.flat()).fresh };
  } catch (error) {
    if (!(error instanceof BrainError)) throw error;
    return { violations: [], problem: `The rules were not checked. ${error.message}` };
  }
}
