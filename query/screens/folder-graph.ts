/** Imports between folders, some of which are opened to show their parts. */
import { dirname } from "node:path/posix";
import { z } from "zod";
import { groupBy } from "../../schema/group.ts";
import { defineQuery } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import { distinct, pathsIn } from "../core/items.ts";
import { atOrBelow } from "../core/paths.ts";
import { shortText } from "../core/shared-inputs.ts";
import { excerpt, linesOf } from "../core/source.ts";
import { sql } from "../core/sql.ts";
import { entriesBySize, linesIn, sharedPathOf, sizedFiles, type SizedFile } from "./folders.ts";
import { marksIn } from "./marks.ts";

export interface FolderNode {
  path: string;
  /** The open folder that it lies in; empty at the top. */
  parent: string;
  kind: "open" | "folder" | "file";
  files: number;
  /** Of an open folder: how many of its entries are too small to show. */
  hidden?: number;
}

export interface FolderEdge {
  from: string;
  to: string;
  /** The number of importing lines. */
  count: number;
  /** Whether it lies on a cycle, among the nodes as they are shown, of imports that run when a file loads. */
  in_cycle: boolean;
  /** The names of the rules that it breaks. */
  breaks: string[];
}

const MOST_ENTRIES = 24;
/** Past this many edges, a node keeps only its strongest few. One that is chosen has all of its own. */
const [MOST_EDGES, MOST_EDGES_OF_NODE] = [40, 2];
/** A folder that holds this much of all the code is opened at first. */
const MAIN_SHARE = 0.45;
const MOST_LINES = 200;

const fileImports = (graph: Graph): Promise<{ path: string; target_path: string; count: number; loads: boolean }[]> =>
  graph.rows(sql`
    SELECT path, target_path, count(DISTINCT line) AS count, bool_or(NOT is_type_only AND NOT is_deferred) AS loads
    FROM imports WHERE target_path <> path GROUP BY ALL ORDER BY ALL`);

const entriesOf = (folder: string, files: readonly SizedFile[]): [string, SizedFile[]][] =>
  entriesBySize(folder, files).map(([entry, own]) => [sharedPathOf(entry, own), own]);

function mainFolders(folder: string, files: readonly SizedFile[], total: number = linesIn(files)): string[] {
  return entriesOf(folder, files)
    .filter(([path, own]) => own[0]!.path !== path && linesIn(own) >= MAIN_SHARE * total)
    .flatMap(([path, own]) => [path, ...mainFolders(path, own, total)]);
}

function reaches(edges: ReadonlyMap<string, readonly { to: string }[]>, from: string): Set<string> {
  const found = new Set([from]);
  for (const node of found) for (const { to } of edges.get(node) ?? []) found.add(to);
  return found;
}

export const folderGraph = defineQuery({
  tool: "folder_graph",
  description: "Gives the imports between the top folders and files, and between the entries of the open folders.",
  input: z.object({
    open: z.array(shortText).max(200).optional(),
    chosen: shortText.optional(),
    with_tests: z.boolean().default(false),
  }),
  needs: ["imports"],
  run: async (graph, { open: asked, chosen, with_tests }) => {
    const [all, imports, marks] = await Promise.all([graph.memo(sizedFiles), graph.memo(fileImports), marksIn(graph)]);
    const files = all.filter(({ kind, is_test }) => kind === "code" && (with_tests || !is_test));
    const open = asked ?? mainFolders("", files);
    const [nodes, nodeOf]: [FolderNode[], Map<string, string>] = [[], new Map()];
    function add(parent: string, below: readonly SizedFile[]): number {
      const entries = entriesOf(parent, below);
      for (const [path, own] of entries.slice(0, MOST_ENTRIES)) {
        const kind = own[0]!.path === path ? "file" : open.includes(path) ? "open" : "folder";
        const node: FolderNode = { path, parent, kind, files: own.length };
        nodes.push(node);
        if (kind === "open") node.hidden = add(path, own);
        else for (const file of own) nodeOf.set(file.path, path);
      }
      return Math.max(0, entries.length - MOST_ENTRIES);
    }
    const hidden = add("", files);

    // A violation may lead to the folder of a package, and may rest on no import.
    const fileAt = new Map(files.flatMap(({ path }) => [[dirname(path), path] as const, [path, path] as const]));
    const broken = marks.violations.map(({ rule, path, target, chain }) => ({
      ...{ rule, path, count: 0, loads: false },
      target_path: fileAt.get(chain?.[0]!.target ?? target) ?? "",
    }));
    const crossing = [...imports.map((each) => ({ ...each, rule: "" })), ...broken]
      .map(({ path, target_path, ...rest }) => ({ from: nodeOf.get(path)!, to: nodeOf.get(target_path)!, ...rest }))
      .filter(({ from, to }) => from && to && from !== to);
    const merged = [...groupBy(crossing, ({ from, to }) => `${from}\0${to}`).values()].map((alike) => ({
      from: alike[0]!.from,
      to: alike[0]!.to,
      breaks: distinct(alike.map(({ rule }) => rule).filter(Boolean)),
      count: alike.reduce((sum, { count }) => sum + count, 0),
      loads: alike.some(({ loads }) => loads),
    }));
    const loading = groupBy(
      merged.filter(({ loads }) => loads),
      ({ from }) => from,
    );
    merged.sort((a, b) => b.count - a.count);
    const isChosen = nodes.some(({ path }) => path === chosen);
    const wanted = isChosen ? merged.filter(({ from, to }) => from === chosen || to === chosen) : merged;
    const most = isChosen || merged.length <= MOST_EDGES ? Infinity : MOST_EDGES_OF_NODE;
    // Or a box that only smaller arrows lead to would look unused.
    const strongestIn = new Set([...groupBy(wanted, ({ to }) => to).values()].map(([first]) => first));
    const edges = [...groupBy(wanted, ({ from }) => from).values()]
      .flatMap((own) => own.filter((edge, rank) => rank < most || edge.breaks.length > 0 || strongestIn.has(edge)))
      .map(({ loads, ...edge }): FolderEdge => ({
        ...edge,
        in_cycle: loads && reaches(loading, edge.to).has(edge.from),
      }));
    return { open, chosen, with_tests, nodes, edges, hidden, hidden_edges: wanted.length - edges.length };
  },
});

export const importsBetween = defineQuery({
  tool: "imports_between",
  description: "Lists the lines by which one file or folder imports another.",
  input: z.object({ from: shortText, to: shortText, with_tests: z.boolean().default(false) }),
  needs: ["imports"],
  run: async (graph, { from, to, with_tests }) => {
    const rows = await graph.rows<{ path: string; line: number; total: number }>(sql`
      SELECT path, line, count(*) OVER () AS total FROM imports SEMI JOIN (FROM files WHERE ${with_tests} OR NOT is_test) USING (path)
      WHERE ${atOrBelow(from)} AND ${atOrBelow(to, "target_path")}
      GROUP BY path, line ORDER BY path, line LIMIT ${MOST_LINES}`);
    const texts = await linesOf(graph, pathsIn(rows));
    const sites = rows.map(({ path, line }) => ({ path, line, text: excerpt(texts.get(path)?.at(line - 1)) }));
    return { sites, total: rows[0]?.total ?? 0 };
  },
});
