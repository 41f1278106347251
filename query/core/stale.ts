import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { STATE_FOLDER } from "../../project/root.ts";
import { contentHash } from "../../schema/ids.ts";
import type { FileRow } from "../../schema/tables/code.ts";
import type { Graph } from "./graph.ts";
import { sql } from "./sql.ts";
import { filesByPath } from "./symbols.ts";
import { inRepository, isAtHome, type Placed } from "./workspace.ts";

const SAMPLED_FILES = 50;

/** What was last found for each file, so that a server hashes a file once for each time that it is written. */
const verdicts = (): Map<string, { stamp: string; stale: boolean }> => new Map();

export function isStale(graph: Graph, file: Pick<FileRow, "path" | "bytes" | "hash">): boolean {
  if (file.hash === null) return false;
  const location = join(graph.root, file.path);
  try {
    const { size, mtimeMs, ctimeMs, ino } = statSync(location);
    if (size !== file.bytes) return true;
    const stamp = `${mtimeMs} ${ctimeMs} ${ino}`;
    const known = graph.memo(verdicts).get(file.path);
    if (known?.stamp === stamp) return known.stale;
    const stale = contentHash(readFileSync(location)) !== file.hash;
    graph.memo(verdicts).set(file.path, { stamp, stale });
    return stale;
  } catch {
    return true;
  }
}

/** The strings that may be paths: those of a field such as `path` or `target_path`, and those in a list. */
function collectPaths(graph: Graph, value: unknown, mayBePath: boolean, paths: Set<string>): void {
  if (typeof value === "string") {
    if (mayBePath) paths.add(value);
  } else if (Array.isArray(value)) {
    for (const item of value) collectPaths(graph, item, true, paths);
  } else if (typeof value === "object" && value !== null && (!graph.peers || isAtHome(graph, value))) {
    for (const [key, inner] of Object.entries(value)) collectPaths(graph, inner, key.endsWith("path"), paths);
  }
}

/** Code comes first, since any other project may have a README.md too. */
const samplePaths = (graph: Graph): Promise<string[]> =>
  graph.column(sql`SELECT path FROM files ORDER BY kind <> 'code', hash LIMIT ${SAMPLED_FILES}`);

/** A state folder may be read far from its project. Then no file is there, but none has changed. */
export async function hasCheckout(graph: Graph): Promise<boolean> {
  if (graph.stateDir === join(graph.root, STATE_FOLDER)) return true;
  return (await graph.memo(samplePaths)).some((path) => existsSync(join(graph.root, path)));
}

/** The files that an answer cites and that have changed or gone since the generation was made. In a workspace, those of its home. */
export async function staleFiles(graph: Graph, answer: Placed): Promise<string[]> {
  if (graph.manifest.repositories)
    return answer.repository === undefined ? [] : inRepository(graph, answer, (home) => staleFiles(home, answer));
  const paths = new Set<string>();
  collectPaths(graph, answer, false, paths);
  const files = await graph.lookup(filesByPath, paths);
  const stale = files.filter((file) => isStale(graph, file)).map((file) => file.path);
  return stale.length === 0 || (await hasCheckout(graph)) ? stale : [];
}
