import { z } from "zod";
import { originsOf } from "../change/origins.ts";
import { routesBlocks, routesThrough } from "../change/served.ts";
import { findTests, testRow } from "../change/tests.ts";
import { readSource } from "../core/content-source.ts";
import { possibleCallersOf, waysTo, type Neighbour } from "../code/neighbours.ts";
import { siteOf } from "../code/show-neighbours.ts";
import { sizeOf } from "../core/budget.ts";
import { defineQuery, type Block } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import { anyTarget, count, namesakePath } from "../core/shared-inputs.ts";
import { hasData, requireData } from "../core/needs.ts";
import { titleOf } from "../core/routes.ts";
import { idsIn } from "../core/items.ts";
import { excerpt } from "../core/source.ts";
import { brief, filesByPath, place, symbolRow, type BriefSymbol } from "../core/symbols.ts";
import { describeTarget, resolveTarget, type Target } from "../core/target.ts";
import { numbered } from "../core/text.ts";
import { commitRow, commitsOf } from "../history/history.ts";
import { withBlindSpots } from "../unseen/blind-spots.ts";
import { hasCommits } from "../history/subject.ts";
import { sectionRow, sectionsAbout } from "../documents/mentioning.ts";
import { callsAround, partsOf, usedBy } from "./surroundings.ts";
import { bytesFor, fitLists, maxTokens, mostThatFit, ranked, showOmitted } from "../documents/token-budget.ts";
import type { Ranked } from "../documents/token-budget.ts";

const SCOPES = ["all", "callers", "callees", "tests", "docs", "history"] as const;
type Part = Exclude<(typeof SCOPES)[number], "all">;

const PARTS_OF_BODIES: readonly Part[] = ["callers", "callees", "tests"];

/** The parts that the graph has no data for. To ask for one of them alone is an error. */
function unavailableParts(graph: Graph, scope: Part | "all"): Part[] {
  if (scope === "history") requireData(graph, "history");
  else if (scope !== "all" && PARTS_OF_BODIES.includes(scope)) requireData(graph, "bodies");
  return [...(hasData(graph, "bodies") ? [] : PARTS_OF_BODIES), ...(hasCommits(graph) ? [] : ["history" as const])];
}

interface Code {
  start_line: number;
  end_line: number;
  content: string;
  /** The lines that did not fit, which get_content can give. */
  omitted_lines?: string;
}

async function linesOfTarget(graph: Graph, target: Target): Promise<{ first: number; lines: string[] } | undefined> {
  if (target.type === "module") return undefined;
  const [file] = await graph.lookup(filesByPath, [describeTarget(target).path]);
  if (file!.kind === "code" && !hasData(graph, "bodies")) return undefined;
  const source = await readSource(graph, file!, "auto");
  if (!("text" in source)) return undefined;
  const { start_line = 1, end_line = file!.lines } = target.type === "symbol" ? target.symbol : {};
  return { first: start_line, lines: source.text.split("\n").slice(start_line - 1, end_line) };
}

function fitCode({ first, lines }: { first: number; lines: string[] }, bytes: number): Code {
  const firstLines = (most: number): Code => ({
    start_line: first,
    end_line: first + most - 1,
    content: lines.slice(0, most).join("\n"),
    ...(most < lines.length && { omitted_lines: `${first + most}-${first + lines.length - 1}` }),
  });
  return firstLines(mostThatFit(lines.length, (most) => sizeOf(firstLines(most)) <= bytes));
}

const symbols = <Item extends BriefSymbol<string>>(items: readonly Item[], weight: number): Ranked<Item> =>
  ranked(items, weight, ({ qualified_name }) => qualified_name);

const ifAny = <Item>(list: Ranked<Item>): Ranked<Item> | undefined => (list.items.length > 0 ? list : undefined);

const callRows = (entries: readonly (BriefSymbol<string> | Neighbour)[] = []): Record<string, unknown>[] =>
  entries.map((entry) => {
    const site = "sites" in entry ? entry.sites[0] : undefined;
    return site ? { symbol: entry.qualified_name, at: place(siteOf(entry, site)), text: site.text } : symbolRow(entry);
  });

const showCode = ({ start_line, content, omitted_lines }: Code): Block =>
  [content && numbered(content, start_line), omitted_lines && `… lines ${omitted_lines} left out`]
    .filter(Boolean)
    .join("\n");

export const context = defineQuery({
  command: "context",
  tool: "get_context",
  description:
    "Gives the code of a symbol or file with what surrounds it: routes, callers, callees, tests, documents and history, ranked to fit a token budget. Use before changing or explaining it.",
  input: z.object({
    target: anyTarget,
    scope: z.enum(SCOPES).default("all").describe("What to give besides the code."),
    depth: count(5).default(1).describe("How many calls away from a symbol to look."),
    max_tokens: maxTokens,
    path: namesakePath,
  }),
  run: async (graph, input, host) => {
    const { scope, depth } = input;
    const unavailable = unavailableParts(graph, scope);
    const target = await resolveTarget(graph, input, ["symbol", "file", "module"]);
    const symbol = target.type === "symbol" ? target.symbol : undefined;
    const wants = (part: Part): boolean => (scope === "all" || scope === part) && !unavailable.includes(part);

    const found = wants("callers") || wants("tests") ? originsOf(graph, target) : undefined;
    const [origins, source, parts, routes, callers, possible, callees, uses, tests, docs, history] = await Promise.all([
      found,
      linesOfTarget(graph, target),
      scope === "all" ? partsOf(graph, target) : [],
      wants("callers") ? found!.then(({ symbols }) => routesThrough(graph, idsIn(symbols))) : [],
      wants("callers") ? callsAround(graph, target, "callers", depth) : undefined,
      wants("callers") && symbol ? possibleCallersOf(graph, [symbol]) : [],
      wants("callees") ? callsAround(graph, target, "callees", depth) : undefined,
      wants("callees") && symbol ? usedBy(graph, symbol) : [],
      wants("tests") ? found!.then((origins) => findTests(graph, origins)) : undefined,
      wants("docs") ? sectionsAbout(graph, target) : undefined,
      wants("history") ? commitsOf(graph, target) : undefined,
    ]);
    const uncalled = uses.filter(({ id }) => !callees?.some((callee) => callee.id === id));
    const unproven = possible.map(({ sites, ...caller }) => caller);
    const lists = {
      routes: ifAny(ranked(routes, 1.5, titleOf)),
      callers: callers && symbols(callers, 4),
      callees: callees && symbols(callees, 3),
      uses: ifAny(symbols(uncalled, 1.5)),
      tests: tests && { ...symbols(tests.tests, 2), total: tests.total },
      docs: docs && ranked(docs, 1.5, place),
      history: history && ranked(history, 1.5, ({ hash }) => hash.slice(0, 10)),
      possible_callers: ifAny(symbols(unproven, 0.4)),
    };

    const isUnused = callers?.length === 0 || tests?.total === 0;
    const through = origins && tests?.total === 0 ? await waysTo(graph, origins.symbols) : [];
    const question = isUnused && origins && { symbols: origins.symbols, paths: origins.wholeFiles, through };
    const bytes = bytesFor(input.max_tokens);
    const head = {
      target: { ...describeTarget(target), ...(symbol && { signature: excerpt(symbol.signature) }) },
      ...(question && (await withBlindSpots(graph, host, question))),
      ...(scope === "all" && unavailable.length > 0 && { unavailable }),
    };
    // The code has half of the room, and whatever the lists leave. Of a long type or file, its members say more.
    const room = bytes - sizeOf(fitLists(head, { ...lists, members: symbols(parts, 1) }, 0)) - '"code":,'.length;
    const share = Math.max(room / 2, room - sizeOf(Object.values(lists)));
    const whole = source && fitCode(source, share);
    const needsOutline = parts.length > 0 && (!whole || whole.omitted_lines !== undefined);
    const isContainer = !symbol || !symbol.id.startsWith("fn_");
    const code = source && needsOutline && isContainer ? fitCode(source, room / 5) : whole;
    const members = needsOutline ? symbols(parts.map(brief), 8) : undefined;
    const answer = fitLists({ ...head, code }, { members, ...lists }, bytes);
    return { ...answer, truncated: answer.truncated || code?.omitted_lines !== undefined };
  },
  show: (answer) => [
    `${answer.target.kind} ${answer.target.name} in ${answer.target.path}`,
    answer.code && showCode(answer.code),
    { title: "Members", rows: callRows(answer.members) },
    ...routesBlocks(answer.routes ?? []),
    { title: "Callers", rows: callRows(answer.callers) },
    { title: "Possible callers", rows: callRows(answer.possible_callers) },
    { title: "Callees", rows: callRows(answer.callees) },
    { title: "Uses", rows: callRows(answer.uses) },
    { title: "Tests", rows: (answer.tests ?? []).map(testRow) },
    { title: "Documents", rows: (answer.docs ?? []).map(sectionRow) },
    { title: "History", rows: (answer.history ?? []).map(commitRow) },
    answer.unavailable && `This graph has no data on: ${answer.unavailable.join(", ")}.`,
    showOmitted(answer.omitted),
  ],
});
