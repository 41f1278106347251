import { z } from "zod";
import { waysTo } from "../code/neighbours.ts";
import { defineQuery } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import { idsIn, pathsIn } from "../core/items.ts";
import { anyTarget, namesakePath } from "../core/shared-inputs.ts";
import { brief, place, symbolsByPath, type BriefSymbol } from "../core/symbols.ts";
import { describeTarget, resolveTarget } from "../core/target.ts";
import { counted } from "../core/text.ts";
import { inEachRepository, placedIn } from "../core/workspace.ts";
import { withBlindSpots } from "../unseen/blind-spots.ts";
import { loadDependencies } from "./dependencies.ts";
import { originsOf, type Origins } from "./origins.ts";
import { usersOfServices } from "./outside-code.ts";
import { isDirect, reachFrom, restsOnGuess, wayOf, type Reach, type Way } from "./reach.ts";
import { commandLines, joinCommands, runCommands } from "./run-commands.ts";
import type { Entries } from "./spread.ts";
import { onward, whereItSpreads } from "./spread.ts";
import { loadSuite } from "./suite.ts";
import { byCost, rankTestFiles, type Hints, type RankedTest } from "./test-ranking.ts";

/** Central code is reached by every test of the project; past these, a list of them helps nobody. */
const MOST_TESTS = 300;
/** So many of a file's tests come before those of the next file, so that one page shows several files. */
const LEADING_TESTS = 3;
const COMMAND_TESTS = 20;

export type RelatedTest = BriefSymbol<string> & Way;

export interface FoundTests {
  /** Direct tests first, then the likeliest. */
  readonly tests: RelatedTest[];
  readonly total: number;
  /** Those of them whose way has no step that is a guess. */
  readonly known: number;
  readonly files: number;
}

async function testsIn(graph: Graph, reach: Reach, hints: Hints, entries?: Entries): Promise<FoundTests> {
  const files = await rankTestFiles(graph, reach, hints);
  // A guess stands for its file, and takes no further place from the tests that are known to run the code.
  const leads = ({ index }: RankedTest, rank: number): boolean =>
    rank === 0 || (rank < LEADING_TESTS && !restsOnGuess(reach, index));
  const leading = files.flatMap(({ tests }) => tests.filter(leads));
  const further = (keep: (test: RankedTest) => boolean): RankedTest[] =>
    files.flatMap(({ tests }) => tests.filter((test, rank) => !leads(test, rank) && keep(test))).sort(byCost);
  const runsDirectly = ({ index }: RankedTest): boolean => isDirect(reach, index);
  const first = new Set([...leading.filter(runsDirectly), ...further(runsDirectly), ...leading]);
  const rest = first.size < MOST_TESTS ? further((test) => !first.has(test)) : [];
  const listed = [...first, ...rest].slice(0, MOST_TESTS);
  const tests = listed.map(({ index }) => ({
    ...placedIn(graph, brief(reach.dependencies.nodes.at(index))),
    ...onward(wayOf(reach, index), entries),
  }));
  const all = files.flatMap((file) => file.tests);
  const known = all.filter(({ index }) => !restsOnGuess(reach, index)).length;
  return { tests, total: all.length, known, files: files.length };
}

export async function findTests(graph: Graph, { target, paths, symbols, coChanges }: Origins): Promise<FoundTests> {
  const dependencies = await graph.memo(loadDependencies);
  const users = symbols.length === 0 && paths[0] ? pathsIn(await usersOfServices(graph, paths[0])) : [];
  const reach = reachFrom(dependencies, idsIn(users.length > 0 ? await graph.lookup(symbolsByPath, users) : symbols));
  const names = target.type === "symbol" ? [target.symbol.qualified_name] : [];
  const own = await testsIn(graph, reach, { paths, names, coChanges });
  const abroad = await whereItSpreads(graph, reach, false, async (there, entries) =>
    testsIn(
      there,
      reachFrom(await there.memo(loadDependencies), entries.keys()),
      { paths: [], names, coChanges: [] },
      entries,
    ),
  );
  const all = [own, ...abroad];
  const sum = (key: "total" | "known" | "files"): number => all.reduce((total, found) => total + found[key], 0);
  // The first page shows each repository.
  const [leading, rest] = [
    all.flatMap(({ tests }) => tests.slice(0, COMMAND_TESTS)),
    all.flatMap(({ tests }) => tests.slice(COMMAND_TESTS)),
  ];
  return {
    tests: [...leading, ...rest].slice(0, MOST_TESTS),
    total: sum("total"),
    known: sum("known"),
    files: sum("files"),
  };
}

/** The first tests, less the guesses that rank below all that are known to run the code. */
function worthRunning(tests: readonly RelatedTest[]): RelatedTest[] {
  const first = tests.slice(0, COMMAND_TESTS);
  return first.slice(0, first.findLastIndex(({ relation }) => relation !== "possible") + 1 || undefined);
}

export const testRow = (test: RelatedTest): Record<string, unknown> => ({
  at: place(test),
  relation: test.relation,
  chain: test.chain,
});

export const tests = defineQuery({
  command: "tests",
  tool: "get_related_tests",
  description:
    "Lists the tests that run a symbol or a file, direct ones first, each with the chain of calls that links it. " +
    "It follows fixtures, hooks and interfaces. Use before changing a function; for whole files, use test_recommendation.",
  input: z.object({ target: anyTarget, path: namesakePath }),
  needs: ["bodies"],
  lists: ["results"],
  wholeForPeople: { limit: 50 },
  detail: ["signature"],
  run: async (graph, input, host) => {
    const target = await resolveTarget(graph, input, ["symbol", "file", "module"]);
    const origins = await originsOf(graph, target);
    const { tests: results, total, files } = await findTests(graph, origins);
    const { symbols } = origins;
    const through = total > 0 ? [] : await waysTo(graph, symbols);
    return {
      target: describeTarget(target),
      results,
      test_count: total,
      file_count: files,
      ...joinCommands(
        await inEachRepository(graph, results, async (there, own) => [
          await runCommands(there, await there.memo(loadSuite), worthRunning(own)),
        ]),
      ),
      ...(total === 0 && {
        note: "No test reaches it by any known reference. A test may still run it by reflection or as a subprocess.",
      }),
      ...(await withBlindSpots(graph, host, { symbols, paths: origins.wholeFiles, through, isOpenEnded: total > 0 })),
      truncated: total > results.length,
    };
  },
  show: ({ results, test_count, file_count, commands, commands_note, note }) => [
    { title: `Tests (${test_count}, in ${counted(file_count, "file")})`, rows: results.map(testRow), empty: note },
    commandLines(commands),
    commands_note,
  ],
});
