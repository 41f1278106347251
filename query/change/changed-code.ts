/** Reads and parses both versions of the files of a diff. */
import { lstatSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { loadConfig } from "../../project/config.ts";
import { decodeText } from "../../project/decode.ts";
import { readObjects } from "../../project/git.ts";
import { maskSecrets } from "../../project/mask.ts";
import { compilePatterns } from "../../project/patterns.ts";
import { isSecretPath } from "../../project/secrets.ts";
import { NO_EXTENSIONS, mappedEnding } from "../../schema/extensions.ts";
import { groupBy } from "../../schema/group.ts";
import { contentHash } from "../../schema/ids.ts";
import type { FileRow } from "../../schema/tables/code.ts";
import type { Graph } from "../core/graph.ts";
import type { Host } from "../core/host.ts";
import { idsIn, pathsIn } from "../core/items.ts";
import { sql } from "../core/sql.ts";
import { isStale } from "../core/stale.ts";
import { filesByPath, symbolsByPath } from "../core/symbols.ts";
import type { Version, VersionPair } from "./symbol-diff.ts";
import type { ChangedFile } from "./working-diff.ts";

const MOST_PARSED_FILES = 300;

export const isMinified = ({ status, detail }: FileRow): boolean => status === "skipped" && detail === "minified";

/** Whether a path has the extension of some code in the project. Pass it to `graph.memo`. */
export async function codePathTest(graph: Graph): Promise<(path: string) => boolean> {
  const pathsOf = (kind: string): Promise<string[]> => graph.column(sql`SELECT path FROM files WHERE kind = ${kind}`);
  const [code, texts] = await Promise.all([pathsOf("code"), pathsOf("text")]);
  const own = graph.manifest.extensions ?? NO_EXTENSIONS;
  const formOf = (path: string): string => mappedEnding(own, path) ?? (posix.extname(path).toLowerCase() || path);
  const forms = new Set(code.map(formOf));
  // A template may have the extension of code, after one of its own.
  const lastTwo = (path: string): string | undefined => /(?<=[^/])(\.\w+){2}$/.exec(path)?.[0];
  const templates = new Set(texts.flatMap((path) => lastTwo(path) ?? []));
  for (const path of code) templates.delete(lastTwo(path) ?? "");
  return (path) => forms.has(formOf(path)) && !templates.has(lastTwo(path) ?? "");
}

/** The files that the graph lacks, or has in another version. */
export async function outdatedAmong(graph: Graph, paths: readonly string[]): Promise<string[]> {
  const current = (await graph.lookup(filesByPath, paths)).filter((file) => !isStale(graph, file));
  const known = new Set(pathsIn(current));
  return paths.filter((path) => !known.has(path));
}

/** The old contents, by blob. A submodule keeps its own. */
export async function readBlobs(root: string, files: readonly ChangedFile[]): Promise<Map<string, Buffer>> {
  const blobs = files.flatMap(({ blob }) => (blob?.isReadable ? [blob] : []));
  const contents = new Map<string, Buffer>();
  for (const [folder, own] of groupBy(blobs, ({ folder }) => folder)) {
    for (const [id, content] of await readObjects(join(root, folder), idsIn(own))) contents.set(id, content);
  }
  return contents;
}

/** A file that cannot be compared symbol by symbol has no pair. */
export async function parseChanges(graph: Graph, host: Host, files: readonly ChangedFile[]): Promise<VersionPair[]> {
  const { exclude, max_file_bytes } = (await loadConfig(graph)).config.project;
  const isCode = await graph.memo(codePathTest);
  const isExcluded = compilePatterns([".*", ...exclude]);
  const minified = new Set(pathsIn((await graph.lookup(filesByPath, pathsIn(files))).filter(isMinified)));
  const code = files.filter(
    ({ path }) => isCode(path) && !isExcluded(path) && !isSecretPath(path) && !minified.has(path),
  );
  const parsed = code.slice(0, MOST_PARSED_FILES);
  const blobs = await readBlobs(graph.root, parsed);

  /** The graph nearly always holds one of a file's two versions, which then needs no parsing. */
  async function parse(path: string, bytes: Buffer): Promise<Version> {
    const text = maskSecrets(decodeText(bytes, { path, encoding: graph.manifest.encoding }));
    const [indexed] = await graph.lookup(filesByPath, [path]);
    const isIndexed = indexed?.kind === "code" && indexed.hash === contentHash(bytes);
    const symbols = await (isIndexed ? graph.lookup(symbolsByPath, [path]) : host.parseSymbols(graph, path, text));
    if (!symbols) throw new Error(`${path} is not code`);
    return { path, text, symbols };
  }

  async function readPair({ path, old_path = path, status, blob }: ChangedFile): Promise<VersionPair | undefined> {
    const location = join(graph.root, path);
    const stats = status === "deleted" ? undefined : lstatSync(location);
    const old = blob?.isReadable ? blobs.get(blob.id) : undefined;
    if ((blob && !old) || (stats && (!stats.isFile() || stats.size > max_file_bytes))) return undefined;
    return {
      before: old && (await parse(old_path, old)),
      after: stats && (await parse(path, readFileSync(location))),
    };
  }

  const pairs: VersionPair[] = [];
  for (const file of parsed) {
    // A file that vanishes, that turns out to be no code, or whose parse times out, costs that file alone.
    const pair = await readPair(file).catch(() => undefined);
    if (pair) pairs.push(pair);
  }
  return pairs;
}

/** The changed files of which no symbols were compared, but for those that the graph has read as prose. */
export async function uncomparedAmong(
  graph: Graph,
  paths: readonly string[],
  pairs: readonly VersionPair[],
): Promise<string[]> {
  const documents = (await graph.lookup(filesByPath, paths)).filter((file) => file.kind === "document");
  const versions = pairs.flatMap(({ before, after }) => [before, after]);
  const read = new Set([...documents, ...versions].map((file) => file?.path));
  return paths.filter((path) => !read.has(path));
}
