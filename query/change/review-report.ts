/** A review as tables for a terminal, and as Markdown for a pull request. */
import type { Neighbour } from "../code/neighbours.ts";
import { siteOf } from "../code/show-neighbours.ts";
import type { Block } from "../core/define.ts";
import { place, type BriefSymbol } from "../core/symbols.ts";
import { counted } from "../core/text.ts";
import { mentionRow, type Mention, type Mentions } from "../unseen/mentions.ts";
import type { ApiChange } from "./api-changes.ts";
import { relativeRow, type Relative } from "./dependents.ts";
import type { Leftover } from "./leftovers.ts";
import { riskLines, type Risk } from "./risk.ts";
import { commandLines } from "./run-commands.ts";
import { selectedRow, selectionSummary, type ChosenFile, type Selection } from "./selection.ts";
import type { SymbolChange } from "./symbol-diff.ts";
import type { ChangedFile } from "./working-diff.ts";

/** Hosts refuse a comment of more than about 65,000 characters, and nobody reads that far. */
const MOST_COMMENT_ROWS = 20;

export interface Review extends Omit<Selection, "results">, Mentions {
  base: string;
  risk: Risk;
  files: Omit<ChangedFile, "blob">[];
  changed_symbols: (BriefSymbol & { change: SymbolChange["change"]; old_name?: string; old_path?: string })[];
  api_changes: ApiChange[];
  broken_references: Leftover[];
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

interface Section {
  readonly title: string;
  readonly rows: Record<string, string | undefined>[];
}

const sectionsOf = (review: Review): Section[] => [
  {
    title: "Still used, but gone",
    rows: review.broken_references.map((use) => ({
      symbol: use.symbol,
      at: place(use),
      text: use.text,
      match: use.is_certain ? "resolved" : "by name",
    })),
  },
  { title: "Still mentioned, but gone", rows: review.mentions.filter(({ is_gone }) => is_gone).map(mentionRow) },
  {
    title: "API changes",
    rows: review.api_changes.map(({ change, symbol, before, after, ...at }) => ({
      change,
      symbol,
      at: place(at),
      before,
      after,
    })),
  },
  {
    title: "Changed symbols",
    rows: review.changed_symbols.map((symbol) => ({
      change: symbol.change,
      symbol: symbol.qualified_name,
      at: place(symbol),
      was: symbol.old_name ?? symbol.old_path,
    })),
  },
  {
    title: "Changed, and reached by no test",
    rows: review.untested.map((symbol) => ({ symbol: symbol.qualified_name, at: place(symbol) })),
  },
  {
    title: "Callers",
    rows: review.callers.map(({ qualified_name, depth, sites: [site], ...caller }) => ({
      symbol: qualified_name,
      depth: String(depth),
      at: place(siteOf(caller, site!)),
      text: site!.text,
    })),
  },
  { title: "Overrides and subtypes", rows: review.overrides.map(relativeRow) },
  { title: "Mentions of changed symbols", rows: review.mentions.filter(({ is_gone }) => !is_gone).map(mentionRow) },
  {
    title: "Documents to check",
    rows: review.documents.map((mention) => ({ at: place(mention), mentions: mention.mention })),
  },
  { title: "Tests to run", rows: review.tests.map(selectedRow) },
];

const headline = ({ files, changed_symbols, base, risk }: Review): string =>
  files.length === 0 && risk.blind_spots.length === 0
    ? `Nothing differs from ${base.slice(0, 10)}.`
    : `${counted(files.length, "file")} and ${counted(changed_symbols.length, "symbol")} changed since ${base.slice(0, 10)}; risk: ${risk.level}.`;

const commandsOf = ({ likely_commands, commands }: Review): string =>
  commandLines(likely_commands?.length ? likely_commands : commands);

const peopleOf = ({ owners = [], reviewers = [] }: Review, quote = (name: string): string => name): string[] =>
  Object.entries({ "Code owners": owners, "Main authors": reviewers })
    .filter(([, names]) => names.length > 0)
    .map(([title, names]) => `${title}: ${names.map((name) => quote(name)).join(", ")}`);

export const reviewBlocks = (review: Review): Block[] => [
  [headline(review), ...riskLines(review.risk)].join("\n  "),
  ...sectionsOf(review),
  commandsOf(review) && `${selectionSummary(review)}:\n${commandsOf(review)}`,
  review.commands_note,
  peopleOf(review).join("\n"),
];

const fenceFor = (text: string, least: number): string =>
  "`".repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least));

/** In a code span, users' text is no markup, and a name such as `@team` notifies nobody. */
function code(text: string): string {
  const line = text.replace(/\s+/g, " ");
  const [fence, pad] = [fenceFor(line, 1), line.includes("`") ? " " : ""];
  return `${fence}${pad}${line}${pad}${fence}`;
}

/** A sentence may name files, and keeps its own code spans only where no name could have opened one. */
const inert = (sentence: string): string =>
  sentence
    .replace(/\s+/g, " ")
    .replace(/`(?:brain|git) [\w -]+`|[\\`*_[\]<>&|~@#$]/g, (found) =>
      found.length > 1 ? found : `&#${found.charCodeAt(0)};`,
    );

const PLAIN_COLUMNS = ["change", "depth", "in", "likelihood", "match", "relation"];

function markdownTable({ title, rows }: Section): string[] {
  if (rows.length === 0) return [];
  const columns = Object.keys(rows[0]!).filter((column) => rows.some((row) => row[column]));
  const cell = (text: string | undefined, column: string): string =>
    !text || PLAIN_COLUMNS.includes(column) ? (text ?? "") : code(text).replaceAll("|", "\\|");
  const cells = rows.slice(0, MOST_COMMENT_ROWS).map((row) => columns.map((column) => cell(row[column], column)));
  const table = [columns, columns.map(() => "---"), ...cells].map((line) => `| ${line.join(" | ")} |`);
  const more = rows.length > cells.length ? [`… and ${rows.length - cells.length} more.`] : [];
  return [`### ${title} (${rows.length})`, table.join("\n"), ...more];
}

export function reviewMarkdown(review: Review): string {
  const commands = commandsOf(review);
  const fence = fenceFor(commands, 3);
  const blocks = [
    "## Review",
    headline(review),
    riskLines(review.risk)
      .map((line) => `- ${inert(line)}`)
      .join("\n"),
    ...sectionsOf(review).flatMap(markdownTable),
    commands && `${selectionSummary(review)}:\n\n${fence}sh\n${commands}\n${fence}`,
    review.commands_note && inert(review.commands_note),
    ...peopleOf(review, code),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
