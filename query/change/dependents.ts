/** The code that depends on some symbols, as impact and review list it. */
import { groupBy } from "../../schema/group.ts";
import type { SymbolRow } from "../../schema/tables/code.ts";
import { relationsOf, unresolvedByName, type Site } from "../code/lookups.ts";
import { calledName, neighboursAt, neighboursOf, type Neighbour } from "../code/neighbours.ts";
import type { Graph } from "../core/graph.ts";
import { isOneOf, sql, stringSet } from "../core/sql.ts";
import { brief, citedSymbolsById, filesByPath, place, type BriefSymbol } from "../core/symbols.ts";
import { loadDependencies, type Link } from "./dependencies.ts";
import type { Origins } from "./origins.ts";
import { dependentsBy } from "./reach.ts";

/** Once the callers are this many, those further away would change no decision. */
const MOST_CALLERS = 400;
const MOST_USING_FILES = 60;

export type Relative = BriefSymbol & { relation: "overrides it" | "is overridden by it" | "subtype" };

export const relativeRow = (relative: Relative): Record<string, string> => ({
  symbol: relative.qualified_name,
  relation: relative.relation,
  at: place(relative),
});

export interface Dependents {
  callers: Neighbour[];
  /** Calls of the same name that could not be bound. */
  possible_callers: Neighbour[];
  overrides: Relative[];
  /** Uses as a type, a value or a callback. */
  uses: Neighbour[];
  /** Whether there were too many callers or users to follow them all. */
  truncated: boolean;
}

async function possibleCallers(graph: Graph, symbols: readonly SymbolRow[]): Promise<Neighbour[]> {
  const sites = await graph.lookup(unresolvedByName, symbols.map(calledName));
  const files = await graph.lookup(
    filesByPath,
    sites.map(({ path }) => path),
  );
  const languages = new Set<string | null>(symbols.map(({ language }) => language));
  const paths = new Set(files.filter(({ language }) => languages.has(language)).map(({ path }) => path));
  return neighboursAt(
    graph,
    sites.filter(({ path }) => paths.has(path)),
  );
}

const USES: readonly Link[] = ["type", "value", "callback"];

/** The walk in memory finds the files, so that only their rows of `refs` are read. */
async function usersOf(graph: Graph, own: ReadonlySet<string>): Promise<{ users: Neighbour[]; isCut: boolean }> {
  const nodes = dependentsBy(await graph.memo(loadDependencies), own, USES).filter(({ id }) => !own.has(id));
  const paths = [...new Set(nodes.sort((a, b) => Number(a.is_test) - Number(b.is_test)).map(({ path }) => path))];
  if (paths.length === 0) return { users: [], isCut: false };
  const sites = await graph.rows<Site>(sql`
    SELECT path, line, col, name, kind, source_id, target_id
    FROM refs
    WHERE ${isOneOf("path", paths.slice(0, MOST_USING_FILES))} AND ${isOneOf("target_id", [...own])}
      AND kind IN (${USES}) AND source_id NOT IN (${stringSet(own)})
    QUALIFY row_number() OVER (PARTITION BY source_id, path ORDER BY line, col) = 1
    ORDER BY path, line, col`);
  return { users: await neighboursAt(graph, sites), isCut: paths.length > MOST_USING_FILES };
}

/** All subtypes and overrides, however far down, and the methods that the symbols themselves override. */
async function relativesOf(graph: Graph, own: ReadonlySet<string>): Promise<Relative[]> {
  const found = new Map<string, Relative["relation"]>();
  for (let frontier = [...own]; frontier.length > 0;) {
    const relations = await graph.lookup(relationsOf, frontier);
    frontier = [];
    for (const { id, source_id, target_id, kind } of relations) {
      const other = id === target_id ? source_id : target_id;
      if (!["extends", "implements", "overrides"].includes(kind) || own.has(other) || found.has(other)) continue;
      const isMethod = other.startsWith("fn_");
      if (id === target_id) {
        found.set(other, isMethod ? "overrides it" : "subtype");
        frontier.push(other);
      } else if (isMethod && own.has(id)) found.set(other, "is overridden by it");
    }
  }
  return (await graph.lookup(citedSymbolsById, found.keys()))
    .sort((a, b) => Number(a.is_test) - Number(b.is_test))
    .map((symbol) => ({ ...brief(symbol), relation: found.get(symbol.id)! }));
}

/** Dependents among the symbols themselves are left out. */
export async function dependentsOf(graph: Graph, symbols: readonly SymbolRow[], depth: number): Promise<Dependents> {
  const own = new Set(symbols.map(({ id }) => id));
  const callable = symbols.filter(({ id }) => !id.startsWith("var_"));
  const [{ users, isCut }, { neighbours, truncated }, possible_callers, overrides] = await Promise.all([
    usersOf(graph, own),
    neighboursOf(graph, symbols, "callers", depth, MOST_CALLERS + own.size),
    possibleCallers(graph, callable),
    relativesOf(graph, own),
  ]);
  const callers = neighbours.filter(({ id }) => !own.has(id));
  return { callers, possible_callers, overrides, uses: users, truncated: truncated || isCut };
}

export interface Importer {
  path: string;
  line: number;
}

/**
 * The files that import the target, or anything from it. A symbol also comes with its whole package, module or header,
 * so such an import counts in the files that use the symbol.
 */
export function importersOf(
  graph: Graph,
  { target, symbols, paths }: Origins,
  { callers, uses }: Dependents,
): Promise<Importer[]> {
  const ids = stringSet(
    [...symbols, ...(target.type === "module" ? [target.module] : [])].flatMap(({ id }) => id ?? []),
  );
  const users = [...callers, ...uses].filter(({ depth = 1 }) => depth === 1).map(({ path }) => path);
  const own = stringSet(target.type === "symbol" ? [] : paths);
  const importsWhole =
    target.type === "symbol"
      ? sql`path IN (${stringSet(users)}) AND (
          target_id = ${target.symbol.module_id} OR
          target_path IN (SELECT path FROM relations WHERE kind = 'declare' AND target_id = ${target.symbol.id}))`
      : sql`target_path IN (${own}) OR target_id IN (SELECT module_id FROM files WHERE path IN (${own}) AND NOT is_test)`;
  return graph.rows<Importer>(sql`
    SELECT path, min(line) AS line
    FROM imports
    WHERE (target_id IN (${ids}) OR ${importsWhole}) AND path NOT IN (${own})
    GROUP BY path
    ORDER BY path`);
}

interface Module {
  name: string;
  path: string;
}

/** Pass it to `graph.memo`. Test files are left out. */
async function modulesByFile(graph: Graph): Promise<Map<string, Module>> {
  const rows = await graph.rows<Module & { file: string }>(sql`
    SELECT m.file, m.name, m.path
    FROM files f JOIN file_modules m ON m.file = f.path AND m.id = f.module_id
    WHERE NOT f.is_test`);
  return new Map(rows.map(({ file, ...module }) => [file, module]));
}

/** The modules that hold the dependents, each with how many it holds. */
export async function modulesOf(
  graph: Graph,
  dependents: readonly { path: string }[],
): Promise<(Module & { dependents: number })[]> {
  const byFile = await graph.memo(modulesByFile);
  const modules = dependents.flatMap(({ path }) => byFile.get(path) ?? []);
  return [...groupBy(modules, ({ path }) => path).values()]
    .map((own) => ({ ...own[0]!, dependents: own.length }))
    .sort((a, b) => b.dependents - a.dependents);
}
