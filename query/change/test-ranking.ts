/** Orders the tests that a walk reached: by the walk's cost, less what names and history suggest. */
import { posix } from "node:path";
import { TEST_FOLDER_NAMES } from "../../schema/folders.ts";
import { groupBy } from "../../schema/group.ts";
import type { Graph } from "../core/graph.ts";
import { byPath } from "../core/items.ts";
import { languageOfPath, languagesIn, type Languages } from "../core/languages.ts";
import type { CoChange } from "./co-change.ts";
import { loadDependencies } from "./dependencies.ts";
import { isReached, restsOnGuess, type Reach } from "./reach.ts";

/** In the points of a walk's cost. */
const BONUS = { fileName: 6, testName: 12, coChange: 12, manyTests: 1, folder: 6 };

/** For a way with a step that is a guess, beyond the cost of that step. */
const GUESS_COST = 3;

/** Runners leave benchmarks out unless they are asked for. */
const BENCHMARK_COST = 24;

export interface Hints {
  /** The files that hold the changed code. */
  readonly paths: readonly string[];
  /** The qualified names of the changed symbols. */
  readonly names: readonly string[];
  readonly coChanges: readonly CoChange[];
}

export interface RankedTest {
  /** Its index in the walk. */
  readonly index: number;
  readonly cost: number;
}

export interface RankedFile {
  readonly path: string;
  /** The likeliest first. */
  readonly tests: readonly RankedTest[];
  readonly cost: number;
  readonly isNamedAfter: boolean;
  readonly coChange: CoChange | undefined;
}

const FILLERS = new Set("test spec unittest init lib src get is the to of".split(" "));

const wordsOf = (name: string): string[] =>
  (name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+/gu) ?? [])
    .map((word) => word.toLowerCase().replace(/(?<=...)(?:ing|ed|e?s|e)$/, ""))
    .filter((word) => !FILLERS.has(word));

/** What a file is named for. One that stands for its folder is named for that, and so are its tests. */
function topicOf(languages: Languages, path: string): string {
  const stems = languageOfPath(languages, path)?.folder_stems.flatMap(wordsOf) ?? [];
  const own = wordsOf(posix.parse(path).name).filter((word) => !stems.includes(word));
  return (own.length > 0 ? own : wordsOf(posix.basename(posix.dirname(path)))).join(" ");
}

interface Case {
  readonly index: number;
  /** The names of the test and of its file, lower-cased. */
  readonly text: string;
  readonly handicap: number;
}

/** What ranking knows of the tests whatever has changed, by file and line. Pass it to `graph.memo`. */
async function describeCases(graph: Graph): Promise<{ path: string; topic: string; cases: Case[] }[]> {
  const { nodes } = await graph.memo(loadDependencies);
  const languages = await languagesIn(graph);
  const describe = (index: number): Case => {
    const { path, name, qualified_name } = nodes.at(index);
    const text = `${posix.basename(path)} ${qualified_name}`.toLowerCase();
    return { index, text, handicap: /^bench/i.test(name) ? BENCHMARK_COST : 0 };
  };
  const files = groupBy(nodes.indexesOf("test_role", "case"), (index) => nodes.valueAt(index, "path"));
  return [...files].map(([path, own]) => ({
    path,
    topic: topicOf(languages, path),
    cases: own.sort((a, b) => nodes.valueAt(a, "line") - nodes.valueAt(b, "line")).map(describe),
  }));
}

/** For the tests that hold any: the part of the names' words that each holds. A word counts by how rare it is. */
function matchNames(names: readonly string[], cases: readonly Case[]): Map<Case, number> {
  const wanted = names.map((name) => [...new Set(wordsOf(name))]).filter((words) => words.length > 0);
  const held = new Map<Case, string[]>();
  const rarity = new Map<string, number>();
  for (const word of new Set(wanted.flat())) {
    const holders = cases.filter((test) => test.text.includes(word));
    for (const test of holders) held.set(test, [...(held.get(test) ?? []), word]);
    rarity.set(word, Math.log(1 + cases.length / (1 + holders.length)));
  }
  const weigh = (words: readonly string[]): number => words.reduce((sum, word) => sum + rarity.get(word)!, 0);
  const shareOf = (found: readonly string[]): number =>
    Math.max(...wanted.map((all) => weigh(all.filter((word) => found.includes(word))) / weigh(all)));
  return new Map([...held].map(([test, found]) => [test, shareOf(found)]));
}

const OWN_TESTS = new RegExp(`^(.+)/(?:${TEST_FOLDER_NAMES})/[^/]+$`);

/** The tests in `shop/tests/` are written for the code in `shop/`. A test folder at the root says no such thing. */
const testedFolderOf = (path: string): string | undefined => OWN_TESTS.exec(path)?.[1];

export const byCost = (a: { cost: number }, b: { cost: number }): number => a.cost - b.cost;

export async function rankTestFiles(graph: Graph, reach: Reach, hints: Hints): Promise<RankedFile[]> {
  const files = (await graph.memo(describeCases))
    .map(({ path, topic, cases }) => ({ path, topic, cases: cases.filter((test) => isReached(reach, test.index)) }))
    .filter(({ cases }) => cases.length > 0);
  const reached = files.flatMap(({ cases }) => cases);
  const matches = matchNames(hints.names, reached);
  const languages = await languagesIn(graph);
  const topics = new Set(hints.paths.map((path) => topicOf(languages, path)));
  const coChanges = new Map(hints.coChanges.map((coChange) => [coChange.path, coChange]));
  const folders = new Set<string | undefined>(hints.paths.map((path) => posix.dirname(path)));
  const byFolder = groupBy(files, ({ path }) => testedFolderOf(path));
  // The more files such a folder has, the less it says of each.
  const nearness = (folder: string | undefined): number =>
    folders.has(folder) ? 1 / Math.sqrt(byFolder.get(folder)!.length) : 0;
  const ranked = (test: Case): RankedTest => ({
    index: test.index,
    cost: reach.cost[test.index]! - BONUS.testName * (matches.get(test) ?? 0) + test.handicap,
  });

  return files
    .map(({ path, topic, cases }) => {
      const tests = cases.map(ranked).sort(byCost);
      const best = tests[0]!.cost;
      const isNamedAfter = topics.has(topic);
      const coChange = coChanges.get(path);
      const doubt = restsOnGuess(reach, tests[0]!.index) ? GUESS_COST : 0;
      const bonus =
        BONUS.fileName * Number(isNamedAfter) +
        BONUS.folder * nearness(testedFolderOf(path)) +
        BONUS.coChange * Math.sqrt(coChange?.share ?? 0) +
        BONUS.manyTests * Math.log2(tests.filter(({ cost }) => cost <= best + 4).length);
      return { path, tests, cost: best + doubt - bonus, isNamedAfter, coChange };
    })
    .sort((a, b) => byCost(a, b) || byPath(a, b));
}
