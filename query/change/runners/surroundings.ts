/**
 * The files from which runners learn how a project runs its tests. A command is run in the checkout as it is, and
 * depends on much that no graph holds: a lock file, a virtual environment, a build folder. So these come from the
 * checkout, and from the graph's texts only where the graph is read far from it.
 */
import { join, posix } from "node:path";
import { readText } from "../../../project/decode.ts";
import { unlessThrown } from "../../../project/failures.ts";
import { realPathInside } from "../../../project/ownership.ts";
import { entriesOf, entryAt } from "../../../schema/entry.ts";
import { groupBy } from "../../../schema/group.ts";
import type { Graph } from "../../core/graph.ts";
import { distinct } from "../../core/items.ts";
import { sql, stringSet } from "../../core/sql.ts";
import { foldersAround, type Suite } from "../suite.ts";

const MOST_BYTES = 1024 * 1024;

interface Files {
  /** The names of a folder's files and folders. */
  namesIn(folder: string): readonly string[];
  /** Empty if there is no such file. */
  text(...parts: string[]): string;
}

export interface Surroundings extends Files {
  readonly graph: Graph;
  readonly suite: Suite;
  has(...parts: string[]): boolean;
  /** The folders above a path that hold a file with one of these names, nearest first. */
  foldersWith(path: string, ...names: string[]): string[];
}

export function cached<Value>(make: (key: string) => Value): (key: string) => Value {
  const made = new Map<string, Value>();
  return (key) => (made.has(key) ? made : made.set(key, make(key))).get(key)!;
}

function checkoutFiles(root: string): Files {
  const inside = <Value>(path: string, read: (location: string) => Value): Value | undefined =>
    unlessThrown(() => (realPathInside(root, join(root, path)) === undefined ? undefined : read(join(root, path))));
  const readPlain = (location: string): string => {
    const entry = entryAt(location);
    return entry?.isFile() && entry.size <= MOST_BYTES ? readText(location) : "";
  };
  const text = cached((path) => inside(path, readPlain) ?? "");
  return {
    namesIn: cached((folder) => (inside(`${folder}/`, entriesOf) ?? []).map(({ name }) => name).sort()),
    text: (...parts) => text(posix.join(...parts)),
  };
}

async function storedFiles(graph: Graph, paths: readonly string[]): Promise<Files> {
  const folders = distinct(paths.flatMap(foldersAround)).map((folder) => (folder === "." ? "" : folder));
  const rows = await graph.rows<{ path: string; text: string }>(sql`
    SELECT path, text FROM contents WHERE regexp_replace(path, '/?[^/]*$', '') IN (${stringSet(folders)}) ORDER BY path`);
  const texts = new Map(rows.map(({ path, text }) => [path, text]));
  const byFolder = groupBy(rows, ({ path }) => posix.dirname(path));
  return {
    namesIn: (folder) => (byFolder.get(folder) ?? []).map(({ path }) => posix.basename(path)),
    text: (...parts) => texts.get(posix.join(...parts)) ?? "",
  };
}

export async function surroundingsOf(graph: Graph, suite: Suite, paths: readonly string[]): Promise<Surroundings> {
  const isNear = paths.some((path) => unlessThrown(() => entryAt(join(graph.root, path))));
  const files = isNear ? checkoutFiles(graph.root) : await storedFiles(graph, paths);
  const has = (...parts: string[]): boolean => {
    const path = posix.join(...parts);
    return files.namesIn(posix.dirname(path)).includes(posix.basename(path));
  };
  const foldersWith = (path: string, ...names: string[]): string[] =>
    foldersAround(path).filter((folder) => names.some((name) => has(folder, name)));
  return { ...files, graph, suite, has, foldersWith };
}
