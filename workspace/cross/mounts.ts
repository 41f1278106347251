/** Keeps each repository's mounted files in the cache, and parses only those whose text has changed. */
import { createHash, hash } from "node:crypto";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Declared, Packaging } from "../../languages/common/packages.ts";
import { below, upward } from "../../languages/evaluator/paths.ts";
import { folderOf, inFolder } from "../../languages/facts/keys.ts";
import { addTo } from "../../languages/facts/model.ts";
import { languageOfManifest } from "../../languages/registry.ts";
import { programDigest } from "../../pipeline/survey.ts";
import { readCacheFile, writeCacheFile } from "../../project/cache-file.ts";
import { PRIVATE_FOLDER } from "../../project/state-folder.ts";
import { entriesOf } from "../../schema/entry.ts";
import { groupBy } from "../../schema/group.ts";
import { isAmong, sqlString } from "../../schema/sql-text.ts";
import { contents, files, symbols, type FileRow } from "../../schema/tables/code.ts";
import type { Job } from "../../stages/job.ts";
import { mountJob, type KnownSymbol, type Mounted, type MountedFile } from "../../stages/link/mounted/job.ts";
import type { Indexed } from "../catalogue.ts";
import type { Select } from "./pinned.ts";

export type RunJob = <Shared, Item, Outcome>(
  job: Job<Shared, Item, Outcome>,
  shared: Shared,
  items: readonly Item[],
) => Promise<Outcome[]>;

/** The texts of so many files are in memory at once. */
const MOST_FILES_AT_ONCE = 2000;

/** The repository's own name could mean something to a language, as `tests` or `src` does. */
export const mountOf = (repository: string): string => `r${hash("sha1", repository).slice(0, 12)}`;

export const cacheFileOf = (folder: string, repository: string, family: string): string =>
  join(folder, `${mountOf(repository)}.${family}`);

/** Deletes the files of the repositories that have left. */
export function keepMounts(folder: string, repositories: readonly string[]): void {
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  const kept = new Set(repositories.map(mountOf));
  for (const { name } of entriesOf(folder))
    if (/^r[0-9a-f]{12}\./.test(name) && !kept.has(name.split(".")[0]!)) rmSync(join(folder, name));
}

export interface Mounting {
  readonly repository: Indexed;
  readonly family: string;
  readonly declared: Declared;
  readonly packaging: Packaging;
  readonly cacheFile: string;
  readonly select: Select;
  readonly run: RunJob;
}

export interface Mount {
  /** For the folder of each package, a digest of all that its users can read of it. */
  readonly outlines: Readonly<Record<string, string>>;
  /** Of its code. */
  readonly bytes: number;
  /** The first, if any file could not be parsed. */
  readonly failure?: string;
}

type Listed = Pick<FileRow, "path" | "kind" | "is_test" | "bytes"> & Record<"hash" | "language" | "module_id", string>;

async function textsOf(select: Select, paths: readonly string[]): Promise<Map<string, string>> {
  const sql = `SELECT path, text FROM contents WHERE ${isAmong("path", paths)} ORDER BY path`;
  const rows = paths.length > 0 ? await select<{ path: string; text: string }>([contents], sql) : [];
  return new Map(rows.map(({ path, text }) => [path, text]));
}

/** For each file, its facts or why it has none. */
async function parse(
  { select, run, repository }: Mounting,
  listed: readonly Listed[],
): Promise<[string, MountedFile | string][]> {
  const paths = listed.map(({ path }) => path);
  const texts = await textsOf(select, paths);
  const sql = `SELECT path, id, line, kind, hash, qualified_name FROM symbols WHERE ${isAmong("path", paths)} ORDER BY id`;
  const known = groupBy(await select<KnownSymbol & { path: string }>([symbols], sql), ({ path }) => path);
  const stored = listed.filter(({ path }) => texts.has(path));
  const items = stored.map(({ path, language, module_id }) => ({
    ...{ path: inFolder(mountOf(repository.name), path), language, module_id },
    ...{ text: texts.get(path)!, symbols: known.get(path) ?? [] },
  }));
  const hashes = new Map(items.map(({ path }, i) => [path, stored[i]!.hash]));
  return (await run(mountJob, null, items)).map(({ path, ...parsed }) => [
    path,
    "failure" in parsed ? parsed.failure : { ...parsed, hash: hashes.get(path)! },
  ]);
}

function shippedFiles({ declared, packaging, repository }: Mounting, listed: readonly Listed[]): Mounted["shipped"] {
  const mount = mountOf(repository.name);
  const folders = new Set(declared.packages.map(({ folder }) => folder));
  const shipped = new Map<string, string[]>();
  for (const { path, is_test } of listed) {
    const folder = upward(folderOf(path)).find((each) => folders.has(each));
    if (folder !== undefined && (packaging.ships?.(below(folder, path)) ?? !is_test))
      addTo(shipped, inFolder(mount, folder), inFolder(mount, path));
  }
  return shipped;
}

function outlinesOf({ stamp, code, manifests, shipped }: Mounted): Mount["outlines"] {
  const common = hash("sha1", JSON.stringify([stamp, ...manifests]));
  return Object.fromEntries(
    Array.from(shipped, ([folder, paths]) => {
      const digest = createHash("sha1").update(common);
      for (const path of paths) {
        const { outline, keys } = code.get(path)!.facts;
        digest.update(`${path}\0${outline.length}\0`).update(outline).update(keys);
      }
      return [folder, digest.digest("hex")];
    }),
  );
}

export async function mount(mounting: Mounting): Promise<Mount> {
  const { repository, family, cacheFile, select } = mounting;
  const mounted = (path: string): string => inFolder(mountOf(repository.name), path);
  const stamp = [
    programDigest(),
    repository.graph.program_digest,
    repository.graph.profile,
    repository.graph.encoding,
  ].join();
  const cached = readCacheFile<Mounted>(cacheFile);
  const earlier = cached?.stamp === stamp ? cached.code : undefined;
  const listed = await select<Listed>(
    [files],
    `SELECT path, kind, is_test, bytes, hash, language, module_id FROM files
     WHERE kind = 'manifest' OR (family = ${sqlString(family)} AND module_id IS NOT NULL AND status <> 'failed') ORDER BY path`,
  );
  const sources = listed.filter(({ kind }) => kind === "code");
  const due = sources.filter(({ path, hash }) => earlier?.get(mounted(path))?.hash !== hash);
  const fresh = new Map<string, MountedFile | string>();
  for (let i = 0; i < due.length; i += MOST_FILES_AT_ONCE)
    for (const [path, file] of await parse(mounting, due.slice(i, i + MOST_FILES_AT_ONCE))) fresh.set(path, file);

  const code = new Map<string, MountedFile>();
  let failure: string | undefined;
  for (const { path, hash } of sources) {
    const file = fresh.get(mounted(path)) ?? earlier?.get(mounted(path));
    if (typeof file === "string") failure ??= `${path}: ${file}`;
    else if (file?.hash === hash) code.set(mounted(path), file);
  }
  const read = listed.filter(({ kind, path }) => kind === "manifest" && languageOfManifest(path)?.family === family);
  const texts = await textsOf(
    select,
    read.map(({ path }) => path),
  );
  const manifests = new Map(Array.from(texts, ([path, text]) => [mounted(path), text]));
  const shipped = shippedFiles(
    mounting,
    sources.filter(({ path }) => code.has(mounted(path))),
  );
  const all: Mounted = { stamp, code, manifests, shipped };
  writeCacheFile(cacheFile, all);
  return { outlines: outlinesOf(all), bytes: sources.reduce((sum, { bytes }) => sum + bytes, 0), failure };
}
