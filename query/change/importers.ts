/** The files and modules that a change reaches. */
import { groupBy } from "../../schema/group.ts";
import type { Graph } from "../core/graph.ts";
import { sql, stringSet } from "../core/sql.ts";
import type { Dependents } from "./dependents.ts";
import type { Origins } from "./origins.ts";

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
