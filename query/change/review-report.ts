/** A review for a terminal and for a pull request: the verdict, what to mend and what to run, and then the rest in brief. */
import type { Neighbour } from "../code/neighbours.ts";
import { siteOf } from "../code/show-neighbours.ts";
import type { Block } from "../core/define.ts";
import { distinct } from "../core/items.ts";
import { code, folded, inert, joinBlocks, shellBlock, table } from "../core/markdown.ts";
import { place, type BriefSymbol } from "../core/symbols.ts";
import { clip, counted, namesOf } from "../core/text.ts";
import { violationRow } from "../rules/report.ts";
import { spellChain, type Violation } from "../rules/violation.ts";
import { mentionRow, type Mention, type Mentions } from "../unseen/mentions.ts";
import type { ApiChange } from "./api-changes.ts";
import { relativeRow, type Relative } from "./dependents.ts";
import type { Leftover } from "./leftovers.ts";
import type { Misfit } from "./misfits.ts";
import type { BrokenOverride } from "./overrides.ts";
import type { Risk } from "./risk.ts";
import { commandLines } from "./run-commands.ts";
import { selectedRow, selectionSummary, type ChosenFile, type Selection } from "./selection.ts";
import type { SymbolChange } from "./symbol-diff.ts";
import type { ChangedFile } from "./working-diff.ts";

/** What stands open must fit one screen. */
const [MOST_FAULTS, MOST_BLIND_SPOTS, MOST_COMMANDS] = [8, 3, 4];
const MOST_COMMENT_ROWS = 20;
const MOST_LINE_CHARACTERS = 100;

export interface Base {
  repository: string;
  commit: string;
}

export interface Review extends Omit<Selection, "results">, Mentions {
  base: string;
  /** Where several repositories were compared, the commit of each. `base` is then the first's. */
  bases?: Base[];
  risk: Risk;
  files: Omit<ChangedFile, "blob">[];
  changed_symbols: (BriefSymbol & {
    change: SymbolChange["change"];
    is_test?: true;
    old_name?: string;
    old_path?: string;
  })[];
  api_changes: ApiChange[];
  broken_references: Leftover[];
  misfit_calls: Misfit[];
  broken_overrides: BrokenOverride[];
  /** Those that the change adds, and that the baseline does not excuse. */
  violations: Violation[];
  /** `is_gone`: the change took the name away, and this is left of it. */
  mentions: (Mention & { is_gone: boolean })[];
  callers: Neighbour[];
  overrides: Relative[];
  tests: ChosenFile[];
  untested: BriefSymbol[];
  documents: { path: string; line: number; mention: string }[];
  /** From CODEOWNERS. Absent, like `reviewers`, without the history stage. */
  owners: string[] | undefined;
  /** The main authors of the changed files. */
  reviewers: string[] | undefined;
  truncated: boolean;
}

type Row = Record<string, string | undefined>;

interface Section {
  readonly title: string;
  readonly rows: Row[];
  /** The column that stands for a row where there is one line for all. */
  readonly by: string;
}

/** How users' text is set apart: a name or a line of code, and a sentence that may hold names. */
interface Voice {
  readonly name: (text: string) => string;
  readonly sentence: (text: string) => string;
}

const PLAIN: Voice = { name: (text) => text, sentence: (text) => text };
const MARKDOWN: Voice = { name: code, sentence: inert };

/** What must be mended, a line each, the certain first. The kinds take turns, so that many of one do not hide another. */
function faultsOf(review: Review, { name, sentence }: Voice): string[] {
  const quoted = (text: string | undefined): string => (text ? `: ${name(clip(text, MOST_LINE_CHARACTERS))}` : "");
  const fault = (
    at: Parameters<typeof place>[0],
    isCertain: boolean,
    said: string,
  ): { isCertain: boolean; line: string } => ({
    isCertain,
    line: `${name(place(at))} ${said}`,
  });
  const kinds = [
    review.broken_references.map((use) =>
      fault(
        use,
        use.is_certain,
        `${use.is_certain ? "still uses" : "may still use"} ${name(use.symbol)}, which is gone${quoted(use.text)}`,
      ),
    ),
    review.misfit_calls.map((call) =>
      fault(
        call,
        call.is_certain,
        `${call.is_certain ? "calls" : "may call"} ${name(call.symbol)} wrongly, since it ${sentence(call.problem)}${quoted(call.text)}`,
      ),
    ),
    review.broken_overrides.map((method) =>
      fault(method, method.is_certain, `${name(method.symbol)} ${sentence(method.problem)}`),
    ),
    review.violations.map((violation) =>
      fault(
        violation,
        true,
        `breaks the rule ${name(violation.rule)}. ${sentence(violation.message)}${violation.chain ? ` ${name(spellChain(violation.chain))}` : ""}`,
      ),
    ),
    review.mentions
      .filter(({ is_gone, is_likely }) => is_gone && is_likely)
      .map((mention) =>
        fault(mention, false, `still mentions ${name(mention.name)}, which is gone${quoted(mention.text)}`),
      ),
  ];
  return kinds
    .flatMap((faults) => faults.map((each, turn) => ({ ...each, turn })))
    .sort((a, b) => Number(b.isCertain) - Number(a.isCertain) || a.turn - b.turn)
    .map(({ line }) => line);
}

const faultSections = (review: Review): Section[] => [
  {
    title: "Still used, but gone",
    by: "at",
    rows: review.broken_references.map((use) => ({
      symbol: use.symbol,
      at: place(use),
      text: use.text,
      match: use.is_certain ? "resolved" : "by name",
    })),
  },
  {
    title: "Calls that no longer fit",
    by: "at",
    rows: review.misfit_calls.map((call) => ({
      symbol: call.symbol,
      at: place(call),
      problem: call.problem,
      text: call.text,
    })),
  },
  {
    title: "Overrides left behind",
    by: "at",
    rows: review.broken_overrides.map((method) => ({
      symbol: method.symbol,
      at: place(method),
      problem: method.problem,
    })),
  },
  { title: "Broken rules", by: "at", rows: review.violations.map(violationRow) },
  {
    title: "Still mentioned, but gone",
    by: "at",
    rows: review.mentions.filter(({ is_gone }) => is_gone).map(mentionRow),
  },
];

const otherSections = (review: Review): Section[] => [
  {
    title: "API changes",
    by: "symbol",
    rows: review.api_changes.map(({ change, symbol, before, after, ...at }) => ({
      change,
      symbol,
      at: place(at),
      before,
      after,
    })),
  },
  {
    title: "Changed, and reached by no test",
    by: "symbol",
    rows: review.untested.map((symbol) => ({ symbol: symbol.qualified_name, at: place(symbol) })),
  },
  {
    title: "Changed symbols, tests aside",
    by: "symbol",
    rows: review.changed_symbols
      .filter(({ is_test }) => !is_test)
      .map((symbol) => ({
        change: symbol.change,
        symbol: symbol.qualified_name,
        at: place(symbol),
        was: symbol.old_name ?? symbol.old_path,
      })),
  },
  {
    title: "Callers",
    by: "symbol",
    rows: review.callers.map(({ qualified_name, depth, sites: [site], ...caller }) => ({
      symbol: qualified_name,
      depth: String(depth),
      at: place(siteOf(caller, site!)),
      text: site!.text,
    })),
  },
  { title: "Overrides and subtypes", by: "at", rows: review.overrides.map(relativeRow) },
  {
    title: "Mentions of changed symbols",
    by: "at",
    rows: review.mentions.filter(({ is_gone }) => !is_gone).map(mentionRow),
  },
  {
    title: "Documents to check",
    by: "at",
    rows: review.documents.map((mention) => ({ at: place(mention), mentions: mention.mention })),
  },
  { title: "Tests to run", by: "file", rows: review.tests.map(selectedRow) },
];

/** The faults get tables too, where the opening lines do not hold them all. */
function sectionsOf(review: Review, isWhole: boolean): Section[] {
  const faults = faultSections(review);
  const areShown =
    !isWhole && faults.flatMap(({ rows }) => rows).length === Math.min(faultsOf(review, PLAIN).length, MOST_FAULTS);
  return [...(areShown ? [] : faults), ...otherSections(review)].filter(({ rows }) => rows.length > 0);
}

const titleOf = ({ title, rows }: Section): string => `${title} (${rows.length})`;

const isUnchanged = ({ files, risk }: Review): boolean => files.length === 0 && risk.blind_spots.length === 0;

const baseOf = ({ base, bases }: Review): string =>
  bases ? namesOf(bases.map(({ repository, commit }) => `${commit.slice(0, 10)} in ${repository}`)) : base.slice(0, 10);

const extentOf = (review: Review): string =>
  isUnchanged(review)
    ? `Nothing differs from ${baseOf(review)}.`
    : `${counted(review.files.length, "file")} and ${counted(review.changed_symbols.length, "symbol")} changed since ${baseOf(review)}.`;

const firstOf = (lines: readonly string[], most: number): string[] =>
  lines.length > most ? [...lines.slice(0, most), `… and ${lines.length - most} more.`] : [...lines];

const spotsOf = ({ risk }: Review): string[] => risk.blind_spots.map((spot) => `Blind spot: ${spot}`);

const commandsOf = ({ likely_commands, commands }: Review): string[] =>
  commandLines(likely_commands?.length ? likely_commands : commands)
    .split("\n")
    .filter(Boolean);

const peopleOf = ({ owners = [], reviewers = [] }: Review, { name }: Voice): string =>
  Object.entries({ "Code owners": owners, "Main authors": reviewers })
    .filter(([, names]) => names.length > 0)
    .map(([title, names]) => `${title}: ${names.map((each) => name(each)).join(", ")}.`)
    .join(" ");

export function reviewBlocks(review: Review, isWhole: boolean): Block[] {
  if (isUnchanged(review)) return [extentOf(review)];
  const indented = (title: string, lines: readonly string[]): Block =>
    lines.length > 0 ? [title, ...lines].join("\n  ") : undefined;
  const sections = sectionsOf(review, isWhole);
  const inBrief = sections.map(
    (section) => `${titleOf(section)}: ${namesOf(distinct(section.rows.map((row) => row[section.by]!)))}`,
  );
  return [
    [
      `Risk: ${review.risk.level}. ${extentOf(review)}`,
      ...review.risk.reasons,
      ...firstOf(spotsOf(review), isWhole ? Infinity : MOST_BLIND_SPOTS),
    ].join("\n  "),
    isWhole ? undefined : indented("To mend:", firstOf(faultsOf(review, PLAIN), MOST_FAULTS)),
    commandsOf(review).length > 0 ? [`${selectionSummary(review)}:`, ...commandsOf(review)].join("\n") : undefined,
    review.commands_note,
    ...(isWhole
      ? sections.map((section) => ({ ...section, title: titleOf(section) }))
      : [indented("More, which --details lists in full:", inBrief)]),
    peopleOf(review, PLAIN),
  ];
}

export function reviewMarkdown(review: Review): string {
  const bullets = (lines: readonly string[]): string => lines.map((line) => `- ${line}`).join("\n");
  const [faults, spots, commands] = [faultsOf(review, MARKDOWN), spotsOf(review), commandsOf(review)];
  return joinBlocks([
    `## Review: ${review.risk.level} risk`,
    extentOf(review),
    bullets([...review.risk.reasons, ...spots.slice(0, MOST_BLIND_SPOTS)].map(inert)),
    faults.length > 0 && `**To mend (${faults.length})**\n\n${bullets(firstOf(faults, MOST_FAULTS))}`,
    commands.length > 0 &&
      `**${selectionSummary(review)}**\n\n${shellBlock(commands.slice(0, MOST_COMMANDS).join("\n"))}`,
    review.commands_note && inert(review.commands_note),
    folded("More commands to run", shellBlock(commands.slice(MOST_COMMANDS).join("\n"))),
    folded("More blind spots", bullets(spots.slice(MOST_BLIND_SPOTS).map(inert))),
    ...sectionsOf(review, false).map((section) => folded(titleOf(section), table(section.rows, MOST_COMMENT_ROWS))),
    peopleOf(review, MARKDOWN),
  ]);
}
