/** Compares the working tree with a generation, which takes a scan from the writing side and rows from the reading side. */
import { compareWithGeneration, type Comparison, type Indexed } from "../pipeline/changes.ts";
import type { Graph } from "../query/core/graph.ts";
import type { Checkout } from "../query/core/host.ts";
import { sql } from "../query/core/sql.ts";
import { hasCheckout } from "../query/core/stale.ts";
import { isLinkProblem } from "../stages/scan/inspect.ts";
import { isHarmless } from "../stages/scan/selection.ts";

async function indexedFiles(graph: Graph): Promise<Indexed[]> {
  const [json] = await graph.column<string | null>(sql`
    SELECT to_json(list(file))::VARCHAR
    FROM (SELECT path, hash, bytes FROM files UNION SELECT path, hash, bytes FROM unread_files) file`);
  return JSON.parse(json ?? "[]") as Indexed[];
}

/** Undefined where a state folder is read far from its checkout, and a scan would be long and say nothing. */
export async function compareCheckout(graph: Graph): Promise<Comparison | undefined> {
  if (!(await hasCheckout(graph))) return undefined;
  // It is read while git lists the files, and its failure is reported after that.
  graph.prefetch(indexedFiles);
  return compareWithGeneration(graph, graph.manifest, graph.memo(indexedFiles));
}

export async function surveyCheckout(graph: Graph): Promise<Checkout | undefined> {
  const comparison = await compareCheckout(graph);
  if (!comparison) return undefined;
  const { added, changed, removed } = comparison.changes;
  const { extensions } = graph.manifest;
  const differing = new Set([...added, ...changed]);
  const files = comparison.files.filter(
    ({ path, skipped }) => differing.has(path) && !isHarmless(path, extensions) && !(skipped && isLinkProblem(skipped)),
  );
  return {
    edited: files.filter(({ skipped }) => !skipped).map(({ path }) => path),
    unreadable: files.filter(({ skipped }) => skipped).map(({ path }) => path),
    removed: removed.filter((path) => !isHarmless(path, extensions)),
    ignored: comparison.ignored,
  };
}
