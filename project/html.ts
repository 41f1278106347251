/** HTML as Markdown, for wiki pages and documents alike: Turndown, with the code blocks and tables that it lacks. */
import Turndown from "turndown";
import { oneLine } from "../schema/text.ts";
import { markdownTable } from "./markdown-table.ts";

/** The part of the DOM that the rules use. */
interface Element {
  nodeName: string;
  textContent: string;
  children: ArrayLike<Element>;
  getAttribute(name: string): string | null;
  querySelector(selector: string): Element | null | undefined;
}

const MOST_SPANNED = 100;

export interface Style {
  /** Keeps text from reading as Markdown. */
  readonly escape: (text: string) => string;
  /** Stands between the lines of a table's cell. */
  readonly cellBreak: string;
  /** Stands for `<hr>`. */
  readonly hr: string;
  /** The elements that are left out, besides scripts and styles. */
  readonly dropped?: readonly string[];
}

/** Turndown converts the cells before their table. */
const cellContents = new WeakMap<Element, string>();

// A code block is read as text, in which a `<br>` counts for nothing.
const PRE = /<pre\b.*?<\/pre>/gis;
const breaksAsNewlines = (block: string): string => block.replace(/<br\b[^>]*>/gi, "\n");

export function markdownConverter(style: Style): (html: string) => string {
  const dropped = ["script", "style", ...(style.dropped ?? [])];
  const turndown = new Turndown({ headingStyle: "atx", bulletListMarker: "-", hr: style.hr })
    .addRule("dropped", {
      filter: (node: Element) => dropped.includes(node.nodeName.toLowerCase()),
      replacement: () => "",
    })
    .addRule("strikethrough", { filter: ["del", "s"], replacement: (content) => `~~${content}~~` })
    .addRule("code block", { filter: "pre", replacement: (_, node: Element) => `\n\n${codeBlock(node)}\n\n` })
    .addRule("cell", {
      filter: ["td", "th"],
      replacement(content, node: Element) {
        cellContents.set(node, content.trim());
        return `\n\n${content}\n\n`;
      },
    })
    .addRule("table", {
      filter: "table",
      replacement: (content, node: Element) => `\n\n${table(node, content, style)}\n\n`,
    });
  turndown.escape = style.escape;
  return (html) => turndown.turndown(html.replace(PRE, breaksAsNewlines));
}

function codeBlock(pre: Element): string {
  const hints = [pre.getAttribute("data-syntaxhighlighter-params"), pre.querySelector("code")?.getAttribute("class")];
  const language = /(?:brush: *|language-)([\w+#-]+)/.exec(hints.join(" "))?.[1] ?? "";
  const code = pre.textContent.replace(/\n+$/, "");
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}

function table(element: Element, content: string, { escape, cellBreak }: Style): string {
  const rows = rowsOf(element);
  // A Markdown table cannot hold blocks, so the cells of such a table follow one another instead.
  if (rows.length === 0 || element.querySelector("pre, table")) return content;
  const grid = gridOf(rows, cellBreak);
  const width = grid.reduce((widest, cells) => Math.max(widest, cells.length), 1);
  const lines = markdownTable(grid.map((cells) => Array.from({ length: width }, (_, column) => cells[column] ?? "")));
  const caption = element.querySelector("caption");
  return caption ? `${escape(oneLine(caption.textContent))}\n\n${lines}` : lines;
}

const rowsOf = (element: Element): Element[] =>
  element.nodeName === "TR" ? [element] : Array.from(element.children).flatMap(rowsOf);

/** The cells by row and column. A merged cell fills its first place and leaves the others empty. */
function gridOf(rows: Element[], cellBreak: string): string[][] {
  const grid = rows.map((): string[] => []);
  rows.forEach((row, top) => {
    let left = 0;
    for (const cell of Array.from(row.children)) {
      while (grid[top]![left] !== undefined) left++;
      for (const covered of grid.slice(top, top + span(cell, "rowspan"))) {
        for (let column = left; column < left + span(cell, "colspan"); column++) covered[column] = "";
      }
      grid[top]![left] = (cellContents.get(cell) ?? "").replace(/ *\n+/g, cellBreak);
    }
  });
  return grid;
}

const span = (cell: Element, attribute: string): number =>
  Math.min(Math.max(Number(cell.getAttribute(attribute)) || 1, 1), MOST_SPANNED);
