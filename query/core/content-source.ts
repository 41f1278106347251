import { readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { maskFile } from "../../project/mask-settings.ts";
import { pathInside } from "../../project/root.ts";
import type { FileRow } from "../../schema/tables/code.ts";
import type { Graph } from "./graph.ts";
import type { Lookup } from "./lookup.ts";
import { requireData } from "./needs.ts";
import { storedText } from "./source.ts";
import { sql } from "./sql.ts";
import { isStale } from "./stale.ts";

export type Source = { source: "graph" | "file"; text: string } | { content_unavailable_reason: string };

export const documentsByPath: Lookup<{ path: string; is_converted: boolean }> = {
  rows: sql`SELECT path, is_converted FROM documents`,
  key: "path",
  order: "path",
};

const MOST_FILE_BYTES = 64 * 2 ** 20;
const STORE_IT = "add it to documents.stored_content.include and rebuild";

const unavailable = (reason: string): Source => ({ content_unavailable_reason: reason });

async function fromDisk(graph: Graph, file: FileRow): Promise<Source> {
  const { path } = file;
  const { decodeText } = await import("../../project/decode.ts");
  try {
    // The file may have been replaced by a link since it was indexed.
    const location = realpathSync(join(graph.root, path));
    const target = pathInside(realpathSync(graph.root), location);
    if (target === undefined) return unavailable("It now links outside the project.");
    if (target !== path && isStale(graph, file)) {
      return unavailable("It is a link, and what it leads to has changed; run `brain pipeline run --changed`.");
    }
    const stats = statSync(location);
    if (!stats.isFile() || stats.size > MOST_FILE_BYTES)
      return unavailable("It is no longer a file of a readable size.");
    const text = decodeText(readFileSync(location), { path, encoding: graph.manifest.encoding });
    return { source: "file", text: maskFile(path, text) };
  } catch (error) {
    return unavailable(`It cannot be read from the working tree (${(error as NodeJS.ErrnoException).code}).`);
  }
}

/** The text of an indexed file. `auto` prefers the stored copy, whose lines are the graph's. */
export async function readSource(graph: Graph, file: FileRow, source: "auto" | "graph" | "file"): Promise<Source> {
  const text = source === "file" ? undefined : await storedText(graph, file.path);
  if (text !== undefined) return { source: "graph", text };
  if (file.status === "skipped") return unavailable(`It was not indexed: ${file.detail}`);
  if (file.kind === "code" && source !== "file") requireData(graph, "bodies");
  if (file.kind === "document") {
    const [document] = await graph.lookup(documentsByPath, [file.path]);
    if (document?.is_converted ?? true) {
      const next = source === "file" ? "ask with source=graph" : STORE_IT;
      return unavailable(`Its lines are those of its Markdown form, which only a stored copy has; ${next}.`);
    }
  }
  if (source !== "graph") return fromDisk(graph, file);
  return unavailable(
    `The graph has no copy of it; use source=file${file.kind === "document" ? `, or ${STORE_IT}` : ""}.`,
  );
}
