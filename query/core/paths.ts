/** Paths as users write them, and the files that they mean. */
import { isAbsolute, posix, relative } from "node:path";
import { preferring } from "../../schema/group.ts";
import type { FileRow } from "../../schema/tables/code.ts";
import type { Graph } from "./graph.ts";
import { rawSql, sql, type Sql } from "./sql.ts";
import { filesByPath } from "./symbols.ts";

/** A path as the tables spell it, from any way in which a user might. The project itself is `""`. */
export function tablePath(graph: Graph, path: string): string {
  const inProject = isAbsolute(path) ? relative(graph.root, path) : path;
  return posix.normalize(inProject.replaceAll("\\", "/")).replace(/^\.\/?$|\/$/, "");
}

/** Whether `scope` is a run of whole parts anywhere in `path`, as `b/c` is in `a/b/c/d`. */
export const passesThrough = (path: string, scope: string): boolean =>
  scope === "" || `/${path}/`.includes(`/${scope}/`);

export function inScope<Item extends { path: string }>(graph: Graph, items: Item[], path: string | undefined): Item[] {
  if (path === undefined) return items;
  const scope = tablePath(graph, path);
  const within = items.filter((item) => passesThrough(item.path, scope));
  return preferring(within, (item) => `${item.path}/`.startsWith(`${scope}/`));
}

/** The file with this path, or else those whose paths end in it. */
export async function matchFiles(graph: Graph, target: string): Promise<FileRow[]> {
  const path = tablePath(graph, target);
  const exact = await graph.lookup(filesByPath, [path]);
  return exact.length > 0
    ? exact
    : graph.rows<FileRow>(sql`SELECT * FROM files WHERE ends_with(path, ${`/${path}`}) ORDER BY path`);
}

/** Whether the path in the column is this one, or lies in it as a folder. */
export const atOrBelow = (path: string, column = "path"): Sql =>
  path === "" ? sql`true` : sql`(${rawSql(column)} = ${path} OR starts_with(${rawSql(column)}, ${`${path}/`}))`;
