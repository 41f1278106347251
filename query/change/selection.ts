/** Chooses the test files to run for a change: all that can be affected, the likely ones first. */
import type { SymbolRow } from "../../schema/tables/code.ts";
import type { Graph } from "../core/graph.ts";
import { distinct, pathsIn } from "../core/items.ts";
import { languagesIn } from "../core/languages.ts";
import { fileOf } from "../core/symbols.ts";
import { clip } from "../core/text.ts";
import type { Placed } from "../core/workspace.ts";
import { placedIn } from "../core/workspace.ts";
import { hasCommits } from "../history/subject.ts";
import { codePathTest } from "./changed-code.ts";
import { filesChangedWith } from "./co-change.ts";
import { loadDependencies, type Dependencies } from "./dependencies.ts";
import { unseenLoads } from "./loaded-unseen.ts";
import { governedBy, importsOfGone, readersOf } from "./outside-code.ts";
import { reachFrom, wayOf, type Reach } from "./reach.ts";
import { joinCommands, runCommands, type RunCommand, type RunCommands } from "./run-commands.ts";
import type { Entries } from "./spread.ts";
import { onward, whereItSpreads } from "./spread.ts";
import { loadSuite, withParsed, type TestFile } from "./suite.ts";
import { rankTestFiles, type RankedFile } from "./test-ranking.ts";

/** A file is likely if, with its names and history counted, it is no further away than a few plain calls. */
const LIKELY_COST = 4;
/** If none is, the nearest file is likely, and those that are about as near. */
const TIE = 1;
/** Code that every test sets up is near to all of them; the likely ones should still be quick to run. */
const MOST_LIKELY_FILES = 25;
const NAMED_TESTS = 3;
const TITLE_CHARACTERS = 80;

export interface Change {
  /** Files that count as changed throughout. They need not be code, nor exist. */
  readonly files: readonly string[];
  /** Ids of single symbols, and paths of files whose top level alone changed. */
  readonly parts?: readonly string[];
  /** The present symbols of changed files, which may hold tests that the graph lacks. */
  readonly parsed: readonly SymbolRow[];
  /** Uses of names that are gone. No edge of a graph from after the change leads from them. */
  readonly leftovers?: readonly { readonly path: string; readonly symbol: string }[];
}

export interface ChosenFile extends Placed {
  path: string;
  /** `reachable`: it depends on the change only from afar. */
  likelihood: "likely" | "reachable";
  reason: string;
}

/** With the likeliest of its tests. */
type SelectedFile = ChosenFile & { tests: string[]; test_count: number };

/** `commands` run every selected file. */
export interface Selection extends RunCommands {
  results: SelectedFile[];
  likely_files: number;
  selected_files: number;
  /** The number of test files in the project. */
  suite_files: number;
  likely_commands?: RunCommand[];
}

interface Expanded {
  readonly ids: string[];
  /** For each code file that stands in for something else: what it stands for. */
  readonly causes: Map<string, string>;
}

async function expand(graph: Graph, { nodes }: Dependencies, files: readonly string[]): Promise<Expanded> {
  if (files.length === 0) return { ids: [], causes: new Map() };
  const codePaths = nodes.where("kind", "file").map(({ path }) => path);
  const isCode = await graph.memo(codePathTest);
  const causes = new Map<string, string>();
  const add = (paths: readonly string[], cause: string): void => paths.forEach((path) => causes.set(path, cause));
  const gone: string[] = [];
  const parts: { path: string; id: string; cause: string }[] = [];
  for (const path of files) {
    const governed = governedBy(await languagesIn(graph), path, codePaths);
    if (governed) add(governed, `depends on the settings in ${path}`);
    else if (nodes.indexesOf("id", path).length > 0) continue;
    else if (isCode(path)) gone.push(path);
    else
      for (const reader of await readersOf(graph, path, await graph.memo(loadSuite))) {
        if (reader.id) parts.push({ ...reader, id: reader.id, cause: `depends on ${path}` });
        else add([reader.path], `may read ${path}`);
      }
  }
  for (const dangling of await importsOfGone(graph, gone)) add([dangling.path], `may import ${dangling.symbol}`);
  for (const path of files) causes.delete(path);
  const whole = new Set([...files, ...causes.keys()]);
  const held = [...whole].flatMap((path) => nodes.indexesOf("path", path)).sort((a, b) => a - b);
  for (const { path, cause } of parts) if (!whole.has(path)) causes.set(path, cause);
  return { ids: [...held.map((node) => nodes.valueAt(node, "id")), ...parts.map(({ id }) => id)], causes };
}

function reasonFor(
  { path, tests, isNamedAfter, coChange }: RankedFile,
  reach: Reach,
  { causes }: Expanded,
  entries: Entries | undefined,
): string {
  const way = wayOf(reach, tests[0]!.index);
  const [{ origin }, { relation, depth, chain }] = [way, onward(way, entries)];
  const cause = causes.get(origin.path);
  if (entries) return `${relation === "import" ? "loads" : relation === "possible" ? "may run" : "runs"} ${chain}`;
  if (origin.path === path)
    return cause ?? (depth === 0 || origin.kind === "file" ? "is itself changed" : `runs ${chain}`);
  return [
    relation === "import" ? `loads ${origin.path}` : `${relation === "possible" ? "may run" : "runs"} ${chain}`,
    cause && `${origin.path} ${cause}`,
    isNamedAfter && "named after it",
    coChange && coChange.commits > 1 && `changed with it in ${coChange.commits} commits`,
  ]
    .filter(Boolean)
    .join("; ");
}

function selected(file: ChosenFile, names: readonly string[]): SelectedFile {
  const tests = names.slice(0, NAMED_TESTS).map((name) => clip(name, TITLE_CHARACTERS));
  return { ...file, tests, test_count: names.length };
}

/** `entries` are given where the change lies in another repository. */
async function selectIn(
  graph: Graph,
  { files, parts = [], parsed, leftovers = [] }: Change,
  entries?: Entries,
): Promise<[Selection, Reach]> {
  const [dependencies, indexed] = await Promise.all([graph.memo(loadDependencies), graph.memo(loadSuite)]);
  const suite = withParsed(indexed, parsed);
  const changedParts = parts.flatMap((id) => dependencies.nodes.where("id", id));
  const paths = distinct([...files, ...pathsIn(changedParts)]);
  const [expanded, coChanges] = await Promise.all([
    expand(graph, dependencies, files),
    hasCommits(graph) ? filesChangedWith(graph, paths) : [],
  ]);
  const reach = reachFrom(dependencies, [...expanded.ids, ...parts], { followImports: true });
  const names = changedParts.filter(({ kind }) => kind !== "file").map((node) => node.qualified_name);
  const isChanged = ({ path }: RankedFile): number => Number(!entries && paths.includes(path));
  const ranked = await rankTestFiles(graph, reach, { paths, names, coChanges });
  ranked.sort((a, b) => isChanged(b) - isChanged(a));

  const reached = new Set(pathsIn(ranked));
  const others = [...suite.files.values()].filter(({ path }) => !reached.has(path));
  const isIndexed = ({ path, cases }: TestFile): boolean => cases.join() === indexed.files.get(path)?.cases.join();
  const unindexed = others.filter((file) => !isIndexed(file));

  const unreached = new Map(others.filter(isIndexed).map((file) => [file.path, file]));
  const loads =
    unreached.size > 0 && !entries ? (await unseenLoads(graph, paths)).filter(({ path }) => unreached.has(path)) : [];

  const mostCost = Math.max(LIKELY_COST, (ranked[0]?.cost ?? 0) + TIE);
  const found = [
    ...unindexed.map(({ path, cases }) => selected({ path, likelihood: "likely", reason: "has new tests" }, cases)),
    ...ranked.map((file, rank) => {
      const isLikely = isChanged(file) || (file.cost <= mostCost && rank < MOST_LIKELY_FILES);
      const reason = reasonFor(file, reach, expanded, entries);
      const tests = file.tests.map(({ index }) => dependencies.nodes.valueAt(index, "qualified_name"));
      return selected({ path: file.path, likelihood: isLikely ? "likely" : "reachable", reason }, tests);
    }),
    ...loads.map(({ path, reason, is_near }, rank) => {
      const likelihood = is_near && ranked.length + rank < MOST_LIKELY_FILES ? "likely" : "reachable";
      return selected({ path, likelihood, reason }, unreached.get(path)!.cases);
    }),
  ];
  const goneIn = new Map(leftovers.map(({ path, symbol }) => [path, symbol]));
  const failing = [...suite.files.values()].flatMap(({ path, cases }) =>
    goneIn.has(path)
      ? selected({ path, likelihood: "likely", reason: `names ${goneIn.get(path)}, which is gone` }, cases)
      : [],
  );
  const results = [...failing, ...found.filter(({ path }) => !goneIn.has(path))];
  const likely = results.filter(({ likelihood }) => likelihood === "likely");
  const selection = {
    results: results.map((file) => placedIn(graph, file)),
    likely_files: likely.length,
    selected_files: results.length,
    suite_files: suite.files.size,
    ...(await runCommands(graph, suite, results, paths)),
    ...(likely.length < results.length && {
      likely_commands: (await runCommands(graph, suite, likely, paths)).commands,
    }),
  };
  return [selection, reach];
}

/** Those of several repositories as one, with the likely files of each first. */
export function joinSelections(all: readonly Selection[]): Selection {
  const sum = (key: `${string}_files` & keyof Selection): number => all.reduce((total, each) => total + each[key], 0);
  const results = all.flatMap((each) => each.results);
  return {
    results: (["likely", "reachable"] as const).flatMap((word) =>
      results.filter(({ likelihood }) => likelihood === word),
    ),
    ...{ likely_files: sum("likely_files"), selected_files: sum("selected_files"), suite_files: sum("suite_files") },
    ...joinCommands(all),
    ...(all.some((each) => each.likely_commands) && {
      likely_commands: all.flatMap((each) => each.likely_commands ?? each.commands),
    }),
  };
}

export async function selectTests(graph: Graph, change: Change): Promise<Selection> {
  const [own, reach] = await selectIn(graph, change);
  const abroad = await whereItSpreads(graph, reach, true, (there, entries) =>
    selectIn(there, { files: [], parts: [...entries.keys()], parsed: [] }, entries),
  );
  return abroad.length > 0 ? joinSelections([own, ...abroad.map(([selection]) => selection)]) : own;
}

export const selectionSummary = ({ likely_files, selected_files, suite_files }: Omit<Selection, "results">): string =>
  `${selected_files} of ${suite_files} test files can be affected, ${likely_files} of them likely`;

export function selectedRow({ likelihood, reason, ...file }: ChosenFile): Record<string, string> {
  return { file: fileOf(file), likelihood, reason };
}
