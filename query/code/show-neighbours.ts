/** Callers and callees with the text of their calls, and as tables. */
import type { Graph } from "../core/graph.ts";
import { excerpt, linesAt } from "../core/source.ts";
import { place } from "../core/symbols.ts";
import type { Placed } from "../core/workspace.ts";
import type { Neighbour } from "./neighbours.ts";

const NEIGHBOUR_LISTS = ["callers", "possible_callers", "callees", "uses"] as const;

/** A site with all that it takes from its neighbour. */
export const siteOf = (
  { repository, path }: Placed & { path: string },
  site: Neighbour["sites"][number],
): Placed & { path: string; line: number } => ({ repository, path, ...site });

/** Gives each site in an answer's lists of neighbours the text of its line. */
export async function withSiteText<Page extends Partial<Record<(typeof NEIGHBOUR_LISTS)[number], Neighbour[]>>>(
  graph: Graph,
  page: Page,
): Promise<Page> {
  const lists = NEIGHBOUR_LISTS.filter((name) => page[name]);
  const sites = lists.flatMap((name) => page[name]!).flatMap((entry) => entry.sites.map((site) => siteOf(entry, site)));
  const lines = await linesAt(graph, sites);
  const withText = (entry: Neighbour): Neighbour => ({
    ...entry,
    sites: entry.sites.map(({ col, ...site }) => ({ ...site, text: excerpt(lines(siteOf(entry, site)), col) })),
  });
  return { ...page, ...Object.fromEntries(lists.map((name) => [name, page[name]!.map(withText)])) };
}

/** A test's qualified name is a run of titles, and can fill the screen. */
const tailOf = (name: string): string => ([...name].length > 60 ? `…${[...name].slice(-59).join("")}` : name);

/** A row for each site, for people. */
export function neighbourRows(neighbours: readonly Neighbour[]): Record<string, unknown>[] {
  const isDeep = neighbours.some(({ depth = 1 }) => depth > 1);
  return neighbours.flatMap((entry) =>
    entry.sites.map((site, index) => ({
      depth: isDeep ? entry.depth : undefined,
      symbol: index === 0 ? tailOf(entry.qualified_name) : "",
      via:
        index === 0
          ? [entry.via, entry.inferred && "(inferred)", entry.reason].filter(Boolean).join(" ") || undefined
          : "",
      defined: index === 0 && site.path ? place(entry) : "",
      site: place(siteOf(entry, site)),
      text: site.text,
    })),
  );
}
