import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { BrainError } from "../../schema/errors.ts";
import { waysTo } from "../code/neighbours.ts";
import { defineQuery, type Block } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import { distinct } from "../core/items.ts";
import { languagesIn } from "../core/languages.ts";
import { shortText } from "../core/shared-inputs.ts";
import { atOrBelow, tablePath } from "../core/paths.ts";
import { sql } from "../core/sql.ts";
import { filesByPath, symbolsByPath } from "../core/symbols.ts";
import { resolveFile } from "../core/target.ts";
import { withBlindSpots } from "../unseen/blind-spots.ts";
import { codePathTest, outdatedAmong, parseChanges, uncomparedAmong } from "./changed-code.ts";
import { isSettings } from "./outside-code.ts";
import { commandLines } from "./run-commands.ts";
import { selectedRow, selectionSummary, selectTests, type Selection } from "./selection.ts";
import { pathsTouched, workingDiff } from "./working-diff.ts";

const MOST_FILES = 10_000;

/** A folder stands for its files. A path that neither the graph, the disk nor the history knows is a mistake. */
async function filesNamed(graph: Graph, given: string): Promise<string[]> {
  const path = tablePath(graph, given);
  const indexed = await graph.column<string>(sql`SELECT path FROM files WHERE ${atOrBelow(path)}`);
  if (indexed.length > 0) return indexed;
  const isKnown =
    (!path.startsWith("../") && existsSync(join(graph.root, path))) ||
    (await graph.row(sql`SELECT path FROM unread_files WHERE path = ${path}`)) ||
    (await graph.row(sql`SELECT path FROM file_changes WHERE ${path} IN (path, old_path) LIMIT 1`));
  return [isKnown ? path : (await resolveFile(graph, given)).path];
}

/** No comparison is needed of code that the graph holds or that is gone, nor of settings, which select tests by a rule. */
async function unknownAmong(graph: Graph, uncompared: readonly string[]): Promise<string[]> {
  const isCode = await graph.memo(codePathTest);
  const rows = await graph.lookup(filesByPath, uncompared);
  const held = new Set(rows.filter(({ module_id }) => module_id !== null).map(({ path }) => path));
  const excluded = await graph.column<string>(sql`SELECT path FROM unread_files`);
  const languages = await languagesIn(graph);
  const isGone = (path: string): boolean =>
    isCode(path) && !excluded.includes(path) && !existsSync(join(graph.root, path));
  return uncompared.filter((path) => !held.has(path) && !isGone(path) && !isSettings(languages, path));
}

const commandBlock = (title: string, commands: Selection["commands"] = []): Block =>
  commands.length > 0 ? `${title}\n${commandLines(commands)}` : undefined;

export const recommendTests = defineQuery({
  command: "recommend-tests",
  tool: "test_recommendation",
  description:
    "Chooses the tests to run for changed files, the most likely to fail first, with the command that runs them. " +
    "Use after editing. It selects all that the change can reach, and sets the likely ones apart.",
  input: z.object({
    files: z.array(shortText).max(MOST_FILES).default([]).describe("The changed files, or folders."),
  }),
  commandInput: z.object({
    base: shortText.optional().describe("Also take the files that the working tree changed against this commit."),
  }),
  needs: ["bodies"],
  lists: ["results"],
  detail: ["tests"],
  wholeAsCommand: true,
  run: async (graph, { files: given, base }, host) => {
    if (given.length === 0 && base === undefined) {
      throw new BrainError("INVALID_ARGUMENT", "No files were given; list the changed files, or use --base HEAD.");
    }
    const paths: string[] = [];
    for (const path of given) paths.push(...(await filesNamed(graph, path)));
    const diff = base === undefined ? undefined : await workingDiff(graph, base);
    const files = distinct([...paths, ...pathsTouched(diff?.files ?? [])]);
    const outdated = (await outdatedAmong(graph, files)).map((path) => ({ path, status: "added" as const }));
    const pairs = await parseChanges(graph, host, outdated);
    const [selection, symbols, uncompared] = await Promise.all([
      selectTests(graph, { files, parsed: pairs.flatMap(({ after }) => after?.symbols ?? []) }),
      graph.lookup(symbolsByPath, files),
      uncomparedAmong(graph, files, pairs).then((paths) => unknownAmong(graph, paths)),
    ]);
    const code = symbols.filter(({ is_test }) => !is_test);
    const through = selection.selected_files > 0 ? [] : await waysTo(graph, code);
    const question = { symbols: code, through, known: files, uncompared, unseen: diff?.unseen };
    return { ...selection, ...(await withBlindSpots(graph, host, question)) };
  },
  show: (answer) => [
    {
      title: `${selectionSummary(answer)}.`,
      rows: answer.results.map(selectedRow),
      empty: `None of the ${answer.suite_files} test files ${answer.blind_spots ? "is known to depend" : "depends"} on what changed.`,
    },
    commandBlock("The likely ones:", answer.likely_commands),
    commandBlock("All of them:", answer.commands),
    answer.commands_note,
  ],
});
