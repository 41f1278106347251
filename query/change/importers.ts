/** The files and modules that a change reaches. */
import { groupBy } from "../../schema/group.ts";
import type { ImportRow } from "../../schema/tables/code.ts";
import { crossRefsTo } from "../core/cross-refs.ts";
import type { Graph } from "../core/graph.ts";
import { idsIn } from "../core/items.ts";
import { jsonRows, sql, stringSet } from "../core/sql.ts";
import { fileOf } from "../core/symbols.ts";
import type { Placed } from "../core/workspace.ts";
import { isAtHome } from "../core/workspace.ts";
import type { Dependents } from "./dependents.ts";
import type { Origins } from "./origins.ts";

type Importer = Pick<ImportRow, "path" | "line"> & Placed;

/**
 * The files that import the target, or anything from it. A symbol also comes with its whole package, module or header,
 * so such an import counts in the files that use the symbol.
 */
export async function importersOf(
  graph: Graph,
  { target, symbols, paths }: Origins,
  { callers, uses }: Dependents,
): Promise<Importer[]> {
  const named = [...idsIn(symbols), ...(target.type === "module" && target.module.id ? [target.module.id] : [])];
  const ids = stringSet(named);
  const users = [...callers, ...uses]
    .filter((each) => (each.depth ?? 1) === 1 && isAtHome(graph, each))
    .map(({ path }) => path);
  const own = stringSet(target.type === "symbol" ? [] : paths);
  const importsWhole =
    target.type === "symbol"
      ? sql`path IN (${stringSet(users)}) AND (
          target_id = ${target.symbol.module_id} OR
          target_path IN (SELECT path FROM relations WHERE kind = 'declare' AND target_id = ${target.symbol.id}))`
      : sql`target_path IN (${own}) OR target_id IN (SELECT module_id FROM files WHERE path IN (${own}) AND NOT is_test)`;
  const atHome = await graph.rows<Importer>(sql`
    SELECT path, min(line) AS line
    FROM imports
    WHERE (target_id IN (${ids}) OR ${importsWhole}) AND path NOT IN (${own})
    GROUP BY path
    ORDER BY path`);
  const modules = target.type === "file" && target.file.module_id ? [target.file.module_id] : [];
  const imports = (await crossRefsTo(graph, [...named, ...modules])).filter(({ kind }) => kind === "import");
  const abroad = [...groupBy(imports, fileOf).values()].map(([first]) => first!);
  return [...atHome, ...abroad.map(({ repository, path, line }) => ({ repository, path, line }))];
}

/** The modules that hold the dependents, each with how many it holds. Test files are left out. */
export function modulesOf(
  graph: Graph,
  dependents: readonly { path: string }[],
): Promise<{ name: string; path: string; dependents: number }[]> {
  const rows = dependents.map(({ path }, rank) => ({ file: path, rank }));
  return graph.rows(sql`
    SELECT min_by(m.name, rank) AS name, m.path, count(*) AS dependents
    FROM (${jsonRows(rows, { file: "VARCHAR", rank: "INTEGER" })}) JOIN file_modules m USING (file)
    JOIN files f ON f.path = m.file AND f.module_id = m.id
    WHERE NOT f.is_test
    GROUP BY m.path
    ORDER BY dependents DESC, min(rank)`);
}
