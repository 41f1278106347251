import { groupBy } from "../../schema/group.ts";
import type { Graph } from "./graph.ts";
import { pathsIn } from "./items.ts";
import type { Lookup } from "./lookup.ts";
import { sql } from "./sql.ts";
import type { Placed } from "./workspace.ts";
import { inEachRepository } from "./workspace.ts";

const LINES_IN_PAGE = 200;
const EXCERPT_CHARACTERS = 160;

interface Page {
  readonly path: string;
  readonly page: number;
  readonly text: string;
}

/** Up to that many lines. With a line end added to the text, the matches cover all of it. */
const PAGE = `(?:.*\\n){1,${LINES_IN_PAGE}}`;

/** The stored texts in pages, so that a server unpacks little more than the lines that it quotes. */
export const pagesByPath: Lookup<Page> = {
  rows: sql`
    SELECT path, unnest(range(len(pages))) AS page, unnest(pages) AS text
    FROM (SELECT path, regexp_extract_all(text || chr(10), ${PAGE}) AS pages FROM contents)`,
  key: "path",
  order: "page",
};

/** The part of an array's methods that reads lines. Line 1 is at index 0. */
export interface Lines {
  at(index: number): string | undefined;
  slice(start: number, end: number): string[];
}

function linesIn(pages: readonly Page[]): Lines {
  const split: (string[] | undefined)[] = [];
  const at = (index: number): string | undefined => {
    const page = Math.floor(index / LINES_IN_PAGE);
    return (split[page] ??= pages[page]?.text.slice(0, -1).split("\n"))?.[index % LINES_IN_PAGE];
  };
  return { at, slice: (start, end) => Array.from({ length: end - start }, (_, n) => at(start + n) ?? []).flat() };
}

/** The stored lines of each of the files that has any. */
export async function linesOf(graph: Graph, paths: Iterable<string>): Promise<Map<string, Lines>> {
  const files = groupBy(await graph.lookup(pagesByPath, paths), ({ path }) => path);
  return new Map([...files].map(([path, pages]) => [path, linesIn(pages)]));
}

export async function storedText(graph: Graph, path: string): Promise<string | undefined> {
  const texts = (await graph.lookup(pagesByPath, [path])).map(({ text }) => text);
  return texts.length > 0 ? texts.join("").slice(0, -1) : undefined;
}

/** A line without its indentation; of a long one, the part around the column. */
export function excerpt(line: string | undefined = "", col = 1): string {
  if (line.trim().length <= EXCERPT_CHARACTERS) return line.trim();
  const start = Math.max(0, col - 1 - EXCERPT_CHARACTERS / 2);
  const end = start + EXCERPT_CHARACTERS;
  // A cut may fall inside a surrogate pair.
  const part = line.slice(start, end).replace(/\p{Surrogate}/gu, "");
  return `${line.slice(0, start).trim() ? "…" : ""}${part.trim()}${end < line.length ? "…" : ""}`;
}

/** Gives the text of any of these lines, whichever repositories they lie in. */
export async function linesAt<At extends Placed & { path: string; line: number }>(
  graph: Graph,
  places: readonly At[],
): Promise<(at: At) => string | undefined> {
  const found = await inEachRepository(graph, places, async (there, own) => [
    [there.repository, await linesOf(there, pathsIn(own))] as const,
  ]);
  const files = new Map(found);
  return ({ repository = graph.repository, path, line }) =>
    files
      .get(repository)
      ?.get(path)
      ?.at(line - 1);
}
