import { z } from "zod";
import { groupBy } from "../../schema/group.ts";
import { defineQuery } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import { requireData } from "../core/needs.ts";
import { shortText } from "../core/shared-inputs.ts";
import { sql, type Sql } from "../core/sql.ts";
import { entriesBySize, linesIn, noSuchFolder, sharedPathOf, sizedFiles, type SizedFile } from "./folders.ts";

export const MEASURES = ["complexity", "churn", "tests", "owner"] as const;
export type Measure = (typeof MEASURES)[number];

export interface MapNode {
  name: string;
  /** Of the entries that are too small to show: their folder. */
  path: string;
  kind: "folder" | "file" | "rest";
  lines: number;
  files: number;
  /** Null where the measure says nothing, as that of tests does of a test. */
  value: number | null;
  owner: string | null;
  children?: MapNode[];
}

/** A file's part in a measure. A folder's value is the sum of the amounts over the sum of the weights. */
interface Share {
  readonly path: string;
  readonly amount: number;
  readonly weight: number;
  readonly owner?: string;
}

const FUNCTIONS = sql`
  FROM symbols WHERE kind IN ('function', 'method', 'constructor') AND NOT is_test AND NOT is_declaration`;

const PEOPLES_CHANGES = sql`
  FROM file_changes JOIN commits ON hash = commit_hash WHERE NOT (is_merge OR is_bot OR is_ignored)`;

const sharesBy =
  (select: Sql) =>
  async (graph: Graph): Promise<Map<string, Share[]>> =>
    groupBy(await graph.rows<Share>(select), ({ path }) => path);

const SHARES: Record<Measure, (graph: Graph) => Promise<Map<string, Share[]>>> = {
  complexity: sharesBy(sql`SELECT path, sum(complexity) AS amount, count(*) AS weight ${FUNCTIONS} GROUP BY path`),
  churn: sharesBy(sql`
    SELECT path, coalesce(commits, 0) AS amount, 1 AS weight
    FROM files LEFT JOIN (SELECT path, count(*) AS commits ${PEOPLES_CHANGES} GROUP BY path) USING (path)`),
  tests: sharesBy(sql`
    SELECT path, count(*) FILTER (id IN (SELECT id FROM untested_symbols)) AS amount, count(*) AS weight
    ${FUNCTIONS} GROUP BY path`),
  // A rule of CODEOWNERS counts for more than any history.
  owner: sharesBy(sql`
    SELECT path, owners[1] AS owner, 0 AS amount, 1000 AS weight FROM file_owners WHERE len(owners) > 0
    UNION ALL SELECT path, author, 0, count(*) ${PEOPLES_CHANGES} GROUP BY ALL`),
};

/** By their share of all the lines shown: the smallest folder that is divided, and the smallest entry that stands alone. */
const [LEAST_DIVIDED, LEAST_SHOWN] = [0.015, 0.0006];

const sum = <Item>(items: readonly Item[], of: (item: Item) => number): number =>
  items.reduce((total, item) => total + of(item), 0);

function summarise(files: readonly SizedFile[], shares: Map<string, Share[]>): Omit<MapNode, "name" | "path" | "kind"> {
  const own = files.flatMap(({ path }) => shares.get(path) ?? []);
  const weight = sum(own, (share) => share.weight);
  const owners = [...groupBy(own, ({ owner }) => owner)].map(([owner, all]) => ({
    owner,
    weight: sum(all, (share) => share.weight),
  }));
  return {
    lines: linesIn(files),
    files: files.length,
    value: weight > 0 ? sum(own, ({ amount }) => amount) / weight : null,
    owner: owners.sort((a, b) => b.weight - a.weight)[0]?.owner ?? null,
  };
}

function entriesOf(
  folder: string,
  files: readonly SizedFile[],
  shares: Map<string, Share[]>,
  total: number,
): MapNode[] {
  const entries = entriesBySize(folder, files);
  const shown = entries.filter(([, own], i) => linesIn(own) >= LEAST_SHOWN * total || i === 0);
  const hasProduct = files.some(({ is_test }) => !is_test);
  const nodes = shown.map(([entry, own]): MapNode => {
    const path = sharedPathOf(entry, own);
    const kind = own[0]!.path === path ? "file" : "folder";
    // A folder of tests stays one tile, so that the eye goes to the code beside it.
    const isAside = hasProduct && own.every(({ is_test }) => is_test);
    const isDivided = kind === "folder" && !isAside && linesIn(own) >= LEAST_DIVIDED * total;
    const children = isDivided && entriesOf(path, own, shares, total);
    const name = path.slice(entry.lastIndexOf("/") + 1);
    return { name, path, kind, ...summarise(own, shares), ...(children && { children }) };
  });
  const rest = entries.slice(shown.length).flatMap(([, own]) => own);
  const name = `${entries.length - shown.length} more`;
  return rest.length > 0 ? [...nodes, { name, path: folder, kind: "rest", ...summarise(rest, shares) }] : nodes;
}

export const folderMap = defineQuery({
  tool: "folder_map",
  description:
    "Gives the code below a folder, its larger parts in more detail, each entry with its size and a measure.",
  input: z.object({ folder: shortText.default(""), measure: z.enum(MEASURES).default("complexity") }),
  run: async (graph, { folder, measure }): Promise<{ entries: MapNode[] }> => {
    if (measure !== "complexity") requireData(graph, measure === "tests" ? "bodies" : "history");
    const [all, shares] = await Promise.all([graph.memo(sizedFiles), graph.memo(SHARES[measure])]);
    const below = all.filter(({ path }) => folder === "" || path.startsWith(`${folder}/`));
    if (below.length === 0 && folder !== "") throw noSuchFolder(folder);
    const code = below.filter(({ kind }) => kind === "code");
    const shown = code.length > 0 ? code : below;
    return { entries: entriesOf(folder, shown, shares, linesIn(shown)) };
  },
});
