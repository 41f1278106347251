import { groupBy } from "../../schema/group.ts";
import type { FileModuleRow } from "../../schema/tables/code.ts";
import type { Graph } from "../core/graph.ts";
import { sql } from "../core/sql.ts";

export type NamedModule = Pick<FileModuleRow, "id" | "name" | "path">;

interface ModuleLink {
  readonly from: string;
  readonly to: string;
  /** The number of imported names. */
  readonly count: number;
  /** Whether any is imported as the module loads, and not for its type alone or inside a function. */
  readonly loads: boolean;
}

/** The links that leave each module. */
export type Links = ReadonlyMap<string, readonly ModuleLink[]>;

export interface ModuleGraph {
  readonly modules: ReadonlyMap<string, NamedModule>;
  readonly imports: Links;
  readonly importers: Links;
}

export async function moduleGraph(graph: Graph): Promise<ModuleGraph> {
  const [modules, links] = await Promise.all([
    graph.rows<NamedModule>(sql`SELECT id, name, path FROM modules`),
    graph.rows<ModuleLink>(sql`
      SELECT importer.module_id AS "from", coalesce(imported.module_id, i.target_id) AS "to", count(*) AS count,
             bool_or(NOT is_type_only AND NOT is_deferred) AS loads
      FROM imports i
      JOIN files importer USING (path)
      LEFT JOIN files imported ON imported.path = i.target_path
      WHERE "from" <> "to" AND "to" IN (SELECT id FROM file_modules)
      GROUP BY ALL
      ORDER BY ALL`),
  ]);
  const reversed = links.map((link) => ({ ...link, from: link.to, to: link.from }));
  return {
    modules: new Map(modules.map((module) => [module.id, module])),
    imports: groupBy(links, ({ from }) => from),
    importers: groupBy(reversed, ({ from }) => from),
  };
}

function reachable(start: Iterable<string>, links: Links): Set<string> {
  const found = new Set(start);
  for (const id of found) for (const { to, loads } of links.get(id) ?? []) if (loads) found.add(to);
  return found;
}

/** The modules outside the group that both import it and are imported by it as they load, however indirectly. */
export function inCycleWith({ imports, importers }: ModuleGraph, group: ReadonlySet<string>): string[] {
  const above = reachable(group, importers);
  return [...reachable(group, imports)].filter((id) => above.has(id) && !group.has(id));
}

/** Counts, by their far end, the module's own links, and those by which the modules below it leave the package. */
export function linksOutOf(id: string | undefined, withBelow: ReadonlySet<string>, links: Links): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { from, to, count } of [...withBelow].flatMap((member) => links.get(member) ?? [])) {
    if (from === id || !withBelow.has(to)) counts.set(to, (counts.get(to) ?? 0) + count);
  }
  return counts;
}
