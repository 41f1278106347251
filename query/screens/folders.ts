import { z } from "zod";
import { BrainError } from "../../schema/errors.ts";
import { groupBy } from "../../schema/group.ts";
import type { FileRow } from "../../schema/tables/code.ts";
import { defineQuery } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import { shortText } from "../core/shared-inputs.ts";
import { sql } from "../core/sql.ts";

export type SizedFile = Pick<FileRow, "path" | "lines" | "kind" | "is_test">;

/** Pass it to `graph.memo`. */
export const sizedFiles = (graph: Graph): Promise<SizedFile[]> =>
  graph.rows(sql`SELECT path, lines, kind, is_test FROM files ORDER BY path`);

/** The file or folder, directly in `folder`, that a path below it is or lies in. */
function entryIn(folder: string, path: string): string {
  const end = path.indexOf("/", folder.length + 1);
  return end < 0 ? path : path.slice(0, end);
}

export const linesIn = (files: readonly SizedFile[]): number => files.reduce((sum, { lines }) => sum + lines, 0);

/** The entries of a folder, each with its files, the largest first. */
export const entriesBySize = (folder: string, files: readonly SizedFile[]): [string, SizedFile[]][] =>
  [...groupBy(files, ({ path }) => entryIn(folder, path))].sort(([, a], [, b]) => linesIn(b) - linesIn(a));

/** Goes down through folders that hold nothing but one other, as `src/main/java/com` does. */
export function sharedPathOf(entry: string, files: readonly SizedFile[]): string {
  const next = entryIn(entry, files[0]!.path);
  return files.every(({ path }) => path.startsWith(`${next}/`)) ? sharedPathOf(next, files) : entry;
}

export const noSuchFolder = (folder: string): BrainError =>
  new BrainError("SYMBOL_NOT_FOUND", `The graph has no folder "${folder}"; go to one above it.`);

export const listFolder = defineQuery({
  tool: "list_folder",
  description: "Lists what a folder holds, its folders first.",
  input: z.object({ folder: shortText.default("") }),
  run: async (graph, { folder }) => {
    const below = (await graph.memo(sizedFiles)).filter(({ path }) => folder === "" || path.startsWith(`${folder}/`));
    if (below.length === 0 && folder !== "") throw noSuchFolder(folder);
    const isFolder = new Map(below.map(({ path }) => [entryIn(folder, path), entryIn(folder, path) !== path]));
    const entries = [...isFolder].map(([path, is_folder]) => ({ path, is_folder }));
    return { entries: entries.sort((a, b) => Number(b.is_folder) - Number(a.is_folder)) };
  },
});
