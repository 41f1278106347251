/** The result of a check, for a terminal and for a pull request. */
import type { BaselineEntry } from "../../project/baseline.ts";
import type { Block } from "../core/define.ts";
import { code, folded, inert, joinBlocks, table } from "../core/markdown.ts";
import { place } from "../core/symbols.ts";
import { counted } from "../core/text.ts";
import type { Placed } from "../core/workspace.ts";
import { spellChain, type Violation } from "./violation.ts";

export interface Check {
  rules: string[];
  /** The new ones come first. */
  violations: (Violation & Placed & { is_known?: true })[];
  new_count: number;
  /** How many the baseline excuses. */
  known_count: number;
  /** The entries of the baseline that are no longer violations. */
  fixed: BaselineEntry[];
  baseline_written?: string;
  /** Where the project lies in its git repository, if not at the top. It ends in `/`. */
  project_folder?: string;
  note?: string;
  blind_spots?: string[];
}

function verdictOf(
  { rules, new_count, known_count, baseline_written, blind_spots }: Check,
  quote = (text: string): string => text,
): string {
  // The entries of rules that were not checked stay, and are not counted.
  const ofRule = rules.length === 1 ? ` of the rule ${quote(rules[0]!)}` : "";
  if (baseline_written)
    return `The baseline now has ${counted(known_count, "violation")}${ofRule}; commit ${quote(baseline_written)}.`;
  const found = new_count > 0 ? counted(new_count, "new violation") : `No ${known_count > 0 ? "new " : ""}violation`;
  const hedge = new_count === 0 && blind_spots ? " is known" : "";
  return `${found} of ${counted(rules.length, "rule")}${hedge}${known_count > 0 ? `; the baseline excuses ${known_count}` : ""}.`;
}

const fixedTitle = ({ fixed }: Check): string =>
  `Fixed since the baseline (${fixed.length}); \`brain check --update-baseline\` takes them out`;

/** Editors and CI logs make a link of the opening `path:line`. */
export const violationLines = (violation: Check["violations"][number]): string[] => [
  `${place(violation)}: [${violation.rule}] ${violation.message}${violation.is_known ? " (in the baseline)" : ""}`,
  ...(violation.chain ? [`    ${spellChain(violation.chain)}`] : []),
];

export const checkBlocks = (check: Check): Block[] => [
  check.violations.flatMap(violationLines).join("\n"),
  { title: fixedTitle(check), rows: check.fixed },
  verdictOf(check),
];

export const violationRow = (violation: Violation): Record<string, string | undefined> => ({
  rule: violation.rule,
  at: place(violation),
  problem: violation.message,
  chain: violation.chain && spellChain(violation.chain),
});

const MOST_COMMENT_ROWS = 50;

export function checkMarkdown(check: Check): string {
  const rowsOf = (isKnown: boolean): string =>
    table(check.violations.filter(({ is_known = false }) => is_known === isKnown).map(violationRow), MOST_COMMENT_ROWS);
  return joinBlocks([
    "## Architecture rules",
    verdictOf(check, code),
    rowsOf(false),
    check.blind_spots?.map((spot) => `- Blind spot: ${inert(spot)}`).join("\n"),
    folded(`In the baseline (${check.known_count})`, rowsOf(true)),
    folded(`Fixed since the baseline (${check.fixed.length})`, table(check.fixed, MOST_COMMENT_ROWS)),
  ]);
}
