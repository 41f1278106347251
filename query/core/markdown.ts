/** Markdown for a comment on a pull request, in which users' text stays text. */
import { markdownTable } from "../../project/markdown-table.ts";
import { clip } from "./text.ts";

const MOST_CELL_CHARACTERS = 240;

const fenceFor = (text: string, least: number): string =>
  "`".repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least));

/** In a code span, users' text is no markup, and a name such as `@team` notifies nobody. */
export function code(text: string): string {
  const line = text.replace(/\s+/g, " ");
  const [fence, pad] = [fenceFor(line, 1), line.includes("`") ? " " : ""];
  return `${fence}${pad}${line}${pad}${fence}`;
}

export const shellBlock = (text: string): string => text && `${fenceFor(text, 3)}sh\n${text}\n${fenceFor(text, 3)}`;

/** A sentence may name files, and keeps its own code spans only where no name could have opened one. */
export const inert = (sentence: string): string =>
  sentence
    .replace(/\s+/g, " ")
    .replace(/`(?:brain|git) [\w -]+`|[\\`*_[\]<>&|~@#$]/g, (found) =>
      found.length > 1 ? found : `&#${found.charCodeAt(0)};`,
    );

/** These hold only the program's own words. */
const PLAIN_COLUMNS = ["change", "depth", "in", "likelihood", "match", "relation"];

/** Without the columns that are empty. Hosts refuse a comment of more than about 65,000 characters, hence `most`. */
export function table(rows: readonly Readonly<Record<string, string | undefined>>[], most: number): string {
  if (rows.length === 0) return "";
  const columns = Object.keys(rows[0]!).filter((column) => rows.some((row) => row[column]));
  const cell = (text: string | undefined, column: string): string =>
    !text || PLAIN_COLUMNS.includes(column) ? (text ?? "") : code(clip(text, MOST_CELL_CHARACTERS));
  const cells = rows.slice(0, most).map((row) => columns.map((column) => cell(row[column], column)));
  return markdownTable([columns, ...cells]) + (rows.length > most ? `\n\n… and ${rows.length - most} more.` : "");
}

/** Shows only its title until it is opened. The title is HTML, and so must be the program's own words. */
export const folded = (title: string, body: string): string =>
  body && `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;

export const joinBlocks = (blocks: readonly (string | false | undefined)[]): string =>
  `${blocks.filter(Boolean).join("\n\n")}\n`;
