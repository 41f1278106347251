/** Uses of the symbols and files that a change deleted or renamed. */
import { groupBy } from "../../schema/group.ts";
import type { RefRow, SymbolRow } from "../../schema/tables/code.ts";
import { unboundAbroad } from "../code/unbound-abroad.ts";
import { readSource } from "../core/content-source.ts";
import { crossRefsTo, requestsFor } from "../core/cross-refs.ts";
import type { Graph } from "../core/graph.ts";
import { distinct, idsIn, pathsIn } from "../core/items.ts";
import { allRoutes, titleOf } from "../core/routes.ts";
import { calledName } from "../core/names.ts";
import { excerpt, linesOf } from "../core/source.ts";
import { sql, stringSet } from "../core/sql.ts";
import { isStale } from "../core/stale.ts";
import { filesByPath } from "../core/symbols.ts";
import type { Placed } from "../core/workspace.ts";
import { inEachRepository, placedIn } from "../core/workspace.ts";
import { excerptAround, firstOnEachLine, type Weighed } from "../unseen/mentions.ts";
import { findAllMentions } from "../unseen/named-files.ts";
import type { ApiChange } from "./api-changes.ts";
import { withoutNamesakes } from "./namesakes.ts";
import type { Use } from "./outside-code.ts";
import type { Rebinding } from "./unbound.ts";

export type Leftover = Omit<Use, "written"> & Placed & { text: string };

/**
 * A graph from before the change binds the uses to the old symbol; one from after it leaves them unbound. A name alone
 * says nothing of a member that libraries have too, such as `get`; and a program does not use its tests.
 */
async function usesOfSymbols(graph: Graph, gone: readonly SymbolRow[]): Promise<Use[]> {
  if (gone.length === 0) return [];
  const byId = new Map(gone.map((symbol) => [symbol.id, symbol]));
  const [ids, names] = [stringSet(byId.keys()), stringSet(distinct(gone.map(({ name }) => name)))];
  const families = distinct(gone.map(({ family }) => family));
  const uses = await graph.rows<Pick<RefRow, "name" | "target_id" | "path" | "line">>(sql`
    SELECT name, target_id, path, line FROM refs
    WHERE target_id IN (${ids}) AND source_id NOT IN (${ids})
    UNION
    SELECT name, NULL, path, line
    FROM (
      SELECT name, path, line FROM refs WHERE resolution = 'unresolved'
      UNION ALL
      SELECT name, path, line FROM imports
      WHERE target_path IS NOT NULL AND starts_with(coalesce(target_id, 'mod_'), 'mod_')
    ) SEMI JOIN (SELECT path FROM files WHERE family IN (${families})) USING (path)
    WHERE name IN (${names})
    ORDER BY path, line, name, target_id`);
  const [ofLibraries, files] = await Promise.all([
    graph.column<string>(
      sql`SELECT DISTINCT name FROM refs WHERE resolution = 'external' AND kind = 'call' AND name IN (${names})`,
    ),
    graph.lookup(filesByPath, pathsIn(uses)),
  ]);
  const tests = new Set(pathsIn(files.filter(({ is_test }) => is_test)));
  const familyOf = new Map(files.map(({ path, family }) => [path, family]));
  const meant = (name: string, path: string): SymbolRow | undefined =>
    gone.find(
      (symbol) =>
        symbol.name === name &&
        symbol.family === familyOf.get(path) &&
        (symbol.parent_id === null || !ofLibraries.includes(name)) &&
        (!symbol.is_test || tests.has(path) || symbol.path === path),
    );
  return uses
    .filter(({ name, target_id, path }) => target_id !== null || meant(name, path))
    .map(({ name, target_id, path, line }) => {
      const symbol = (byId.get(target_id ?? "") ?? meant(name, path)!).qualified_name;
      return { symbol, path, line, written: name, is_certain: target_id !== null };
    });
}

function holds(line: string | undefined, written: string): boolean {
  const parts = line?.split(written) ?? [];
  return parts
    .slice(1)
    .some((after, index) => !/[\p{L}\p{N}_$]$/u.test(parts[index]!) && !/^[\p{L}\p{N}_$]/u.test(after));
}

/** Empty if the file is gone, or is no longer one that may be read. */
export async function linesNow(graph: Graph, path: string): Promise<string[]> {
  const [file] = await graph.lookup(filesByPath, [path]);
  const source = file && (await readSource(graph, file, "file"));
  return source && "text" in source ? source.text.split("\n") : [];
}

/** The line that holds the name and is nearest to the one that the graph knew. */
function nearestLine(lines: readonly string[], known: number, written: string): number | undefined {
  const holdsAt = (line: number): boolean => holds(lines[line - 1], written);
  for (let step = 0; step < Math.max(known, lines.length); step++) {
    if (holdsAt(known + step)) return known + step;
    if (holdsAt(known - step)) return known - step;
  }
  return undefined;
}

/** A use counts if its file still holds the name. Requests, and what is unbound, are where the working tree has them. */
export async function leftoversOf(
  graph: Graph,
  symbols: readonly SymbolRow[],
  others: readonly Use[],
  { unbound, bound }: Rebinding = { unbound: [], bound: [] },
): Promise<Leftover[]> {
  const loose = unbound.map(({ ref: { path, line }, symbol, is_certain }): Use => ({
    symbol: symbol.qualified_name,
    path,
    line,
    written: "",
    is_certain,
  }));
  const uses = [...(await usesOfSymbols(graph, symbols)), ...others, ...loose];
  // A use of a member that its type now inherits is none of what is gone.
  const members = new Set(symbols.flatMap(({ parent_id, qualified_name }) => (parent_id ? qualified_name : [])));
  const rebound = new Set(bound.map(({ path, line, name }) => `${path}:${line} ${name}`));
  const found = new Map<string, Leftover>();
  for (const [path, own] of groupBy(uses, (use) => use.path)) {
    const lines = await linesNow(graph, path);
    for (const { symbol, written, line: known, is_certain: isBound } of own) {
      const line = written ? nearestLine(lines, known, written) : known;
      const key = `${path}:${line}`;
      if (line === undefined || found.get(key)?.is_certain) continue;
      if (members.has(symbol) && rebound.has(`${key} ${written}`)) continue;
      found.set(key, { symbol, path, line, text: excerpt(lines[line - 1]), is_certain: isBound && line === known });
    }
  }
  return [...found.values()].sort((a, b) => Number(b.is_certain) - Number(a.is_certain));
}

/** The same in other repositories, which also still send their requests to the routes that are gone. */
export async function leftoversAbroad(
  graph: Graph,
  gone: readonly SymbolRow[],
  changes: readonly ApiChange[],
): Promise<Leftover[]> {
  if (!graph.peers) return [];
  const titles = changes
    .filter(({ is_route, change }) => is_route && change !== "added")
    .map(({ before, symbol }) => before ?? symbol);
  const routes = (await graph.memo(allRoutes)).filter((route) => titles.includes(titleOf(route)));
  const [bound, requests, unbound] = await Promise.all([
    crossRefsTo(graph, idsIn(gone)),
    requestsFor(graph, idsIn(routes)),
    unboundAbroad(graph, gone),
  ]);
  const nameOf = (test: (symbol: SymbolRow) => boolean): string => gone.find(test)!.qualified_name;
  const uses = [
    ...unbound.map((use) => ({
      ...use,
      symbol: nameOf((symbol) => calledName(symbol) === use.name),
      written: use.name,
      is_certain: false,
    })),
    // A request names the route, and so outlives the name of its handler.
    ...bound
      .filter(({ route_id }) => route_id === null)
      .map((use) => ({
        ...use,
        symbol: nameOf(({ id }) => id === use.dependency),
        written: use.name,
        is_certain: true,
      })),
    ...requests.map((use) => ({ ...use, symbol: use.name, written: "", is_certain: true })),
  ];
  return inEachRepository(graph, uses, async (there, own) =>
    (await leftoversOf(there, [], own)).map((use) => placedIn(there, use)),
  );
}

/** The mentions of gone symbols and files that the working tree still holds, though it may be ahead of the graph. */
export async function mentionsLeft(
  graph: Graph,
  gone: readonly SymbolRow[],
  paths: readonly string[],
): Promise<Weighed[]> {
  // The lines that a symbol had are now another's, so nothing in them is its own any more.
  const symbols = gone.map((symbol) => ({ ...symbol, start_line: 0, end_line: 0 }));
  const found = await withoutNamesakes(graph, await findAllMentions(graph, symbols, paths));
  const files = await graph.lookup(filesByPath, pathsIn(found));
  const edited = pathsIn(files.filter((file) => isStale(graph, file)));
  const before = await linesOf(graph, edited);
  const now = new Map(await Promise.all(edited.map(async (path) => [path, await linesNow(graph, path)] as const)));
  const left = found.flatMap((mention): Weighed[] => {
    const { path, name } = mention;
    const lines = now.get(path);
    if (!lines) return [mention];
    // In code, the nearest line with the name may be no string at all, so it must be the very line that was known.
    const isInCode = mention.origin === "string" || mention.origin === "prose";
    const known = before.get(path)?.at(mention.line - 1);
    const written = isInCode ? known?.trim() : name;
    const line = written ? nearestLine(lines, mention.line, written) : undefined;
    return line === undefined ? [] : [{ ...mention, line, text: excerptAround(lines[line - 1], name) }];
  });
  return firstOnEachLine(left);
}
