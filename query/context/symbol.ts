import { z } from "zod";
import { BrainError } from "../../schema/errors.ts";
import type { SymbolRow } from "../../schema/tables/code.ts";
import { originsOf } from "../change/origins.ts";
import { findTests, testRow } from "../change/tests.ts";
import { symbolMap } from "../code/call-steps.ts";
import { defineQuery, type Block, type Need } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import { namesakePath, shortText, target } from "../core/shared-inputs.ts";
import { whyUnavailable } from "../core/needs.ts";
import { brief, heading, summaryOf, symbolRow, symbolsById, type BriefSymbol } from "../core/symbols.ts";
import { resolveSymbol } from "../core/target.ts";
import { clip } from "../core/text.ts";
import { sectionRow, sectionsAbout } from "../documents/mentioning.ts";
import { commitRow, commitsOf } from "../history/history.ts";
import { withBlindSpots } from "../unseen/blind-spots.ts";
import { relationsOf, type Relation } from "../code/lookups.ts";
import { membersOf } from "../code/members.ts";
import { neighboursOf, possibleCallersOf, waysTo } from "../code/neighbours.ts";
import { neighbourRows, withSiteText } from "../code/show-neighbours.ts";
import { byPlace, idsIn, testsLast } from "../core/items.ts";

const MOST_DOC_CHARACTERS = 3000;

type Related = BriefSymbol & { relation: string };
type Relatives = Record<"bases" | "implementations" | "declarations", Related[]>;

/** The parts that `include` may name, each with the data that it needs. */
const PARTS: Readonly<Record<string, Need | undefined>> = {
  callers: "bodies",
  callees: "bodies",
  tests: "bodies",
  docs: undefined,
  history: "history",
};

function partsOf(include: string | undefined = ""): string[] {
  const names: string[] = include.toLowerCase().match(/[^,/\s]+/g) ?? [];
  const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
  if (unknown) {
    const known = Object.keys(PARTS).join(", ");
    throw new BrainError("INVALID_ARGUMENT", `There is no part "${unknown}" to include; use ${known}.`);
  }
  return names;
}

async function relatives(graph: Graph, id: string): Promise<Relatives> {
  const relations = await graph.lookup(relationsOf, [id]);
  const other = (relation: Relation): string => (relation.source_id === id ? relation.target_id : relation.source_id);
  const symbols = await symbolMap(graph, relations.map(other));
  const isDeclaration = ({ kind }: Relation): boolean => kind === "declare" || kind === "ffi_bind";
  const those = (test: (relation: Relation) => boolean): Related[] =>
    relations
      .filter((relation) => test(relation) && symbols.has(other(relation)))
      .map((relation) => ({ ...symbols.get(other(relation))!, relation: relation.kind }))
      .sort((a, b) => testsLast(a, b) || byPlace(a, b))
      .map((symbol) => ({ ...brief(symbol), relation: symbol.relation }));
  return {
    bases: those((relation) => !isDeclaration(relation) && relation.source_id === id),
    implementations: those((relation) => !isDeclaration(relation) && relation.target_id === id),
    declarations: those(isDeclaration),
  };
}

/** A function is often documented where a header declares it. */
async function declaredDoc(graph: Graph, declarations: readonly Related[]): Promise<string | null> {
  const symbols = await graph.lookup(symbolsById, idsIn(declarations));
  return symbols.find(({ doc }) => doc)?.doc ?? null;
}

const described = (symbol: SymbolRow): BriefSymbol & Partial<SymbolRow> => ({
  ...brief(symbol),
  signature: clip(symbol.signature, MOST_DOC_CHARACTERS / 2),
  start_line: symbol.start_line,
  end_line: symbol.end_line,
  language: symbol.language,
  visibility: symbol.visibility,
  is_exported: symbol.is_exported,
  is_test: symbol.is_test,
  complexity: symbol.complexity,
  doc: symbol.doc && clip(symbol.doc, MOST_DOC_CHARACTERS),
  ...(symbol.decorators && { decorators: clip(symbol.decorators, MOST_DOC_CHARACTERS / 3) }),
});

const relatedBlock = (title: string, related: readonly Related[]): Block => ({
  title,
  rows: related.map((symbol) => ({ relation: symbol.relation, ...symbolRow(symbol) })),
});

export const symbolInfo = defineQuery({
  command: "symbol",
  tool: "get_symbol_info",
  description:
    "Describes a symbol: signature, documentation, members, bases and implementations. Use to learn a class's " +
    "interface, or to find what implements or overrides something. `include` adds more in the same call.",
  input: z.object({
    target,
    include: shortText.optional().describe("Any of callers, callees, tests, docs and history, separated by commas."),
    path: namesakePath,
  }),
  lists: [
    "members",
    "bases",
    "implementations",
    "declarations",
    "callers",
    "possible_callers",
    "callees",
    "tests",
    "docs",
    "history",
  ],
  detail: ["summary", "text"],
  run: async (graph, { include, ...named }, host) => {
    const asked = partsOf(include);
    const unavailable = asked.flatMap((part) => {
      const message = PARTS[part] && whyUnavailable(graph.manifest, PARTS[part]);
      return message ? [{ part, code: "tool_unavailable", message }] : [];
    });
    const wants = (name: string): boolean => asked.includes(name) && !unavailable.some(({ part }) => part === name);
    const symbol = await resolveSymbol(graph, named);
    const subject = { type: "symbol", symbol } as const;
    const [members, related, up, possible_callers, down, found, docs, history] = await Promise.all([
      membersOf(graph, symbol),
      relatives(graph, symbol.id),
      wants("callers") && neighboursOf(graph, [symbol], "callers", 1),
      wants("callers") ? possibleCallersOf(graph, [symbol]) : [],
      wants("callees") && neighboursOf(graph, [symbol], "callees", 1),
      wants("tests") && originsOf(graph, subject).then((origins) => findTests(graph, origins)),
      wants("docs") && sectionsAbout(graph, subject),
      wants("history") && commitsOf(graph, subject),
    ]);
    const users = [up && up.neighbours, found && found.tests].filter((list) => list !== false);
    const isOpenEnded = users.every((list) => list.length > 0);
    const through = found && found.total === 0 ? await waysTo(graph, [symbol]) : [];
    return {
      symbol: described({ ...symbol, doc: symbol.doc ?? (await declaredDoc(graph, related.declarations)) }),
      members: members.map((member) => ({ ...brief(member), ...summaryOf(member) })),
      ...related,
      ...(up && { callers: up.neighbours, possible_callers }),
      ...(down && { callees: down.neighbours }),
      ...(found && { tests: found.tests }),
      ...(docs && { docs }),
      ...(history && { history }),
      ...(users.length > 0 && (await withBlindSpots(graph, host, { symbols: [symbol], through, isOpenEnded }))),
      ...(unavailable.length > 0 && { unavailable }),
    };
  },
  finish: (graph, page) => withSiteText(graph, page),
  show: (answer) => [
    [heading(answer.symbol), answer.symbol.decorators, answer.symbol.signature].filter(Boolean).join("\n"),
    answer.symbol.doc ?? undefined,
    relatedBlock("Bases", answer.bases),
    relatedBlock("Implementations", answer.implementations),
    relatedBlock("Declarations", answer.declarations),
    { title: "Members", rows: answer.members.map(symbolRow) },
    answer.callers && { title: "Callers", rows: neighbourRows(answer.callers), empty: "No known callers." },
    { title: "Possible callers", rows: neighbourRows(answer.possible_callers ?? []) },
    answer.callees && { title: "Callees", rows: neighbourRows(answer.callees), empty: "No callees in the project." },
    answer.tests && { title: "Tests", rows: answer.tests.map(testRow), empty: "No test is known to reach it." },
    answer.docs && { title: "Documents", rows: answer.docs.map(sectionRow), empty: "No document mentions it." },
    answer.history && { title: "History", rows: answer.history.map(commitRow), empty: "No commit has changed it." },
    ...(answer.unavailable ?? []).map(({ part, message }) => `No ${part}: ${message}`),
  ],
});
