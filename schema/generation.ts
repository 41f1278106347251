/**
 * A generation's format on disk, and how to find one. Nothing here loads DuckDB.
 *
 *   CURRENT                        the published number; replaced by rename
 *   generations/42/manifest.json   what the generation consists of
 *   generations/42/graph.duckdb    views over the segments
 *   segments/<checksum>.parquet    immutable, shared between generations
 */
import { join } from "node:path";
import { entriesOf, entryAt, textAt } from "./entry.ts";
import { BrainError, messageOf } from "./errors.ts";
import type { Extensions } from "./extensions.ts";

export const FORMAT_VERSION = 2;

/** A file in `segments/`. */
export interface StoredFile {
  readonly file: string;
  readonly bytes: number;
  readonly sha256: string;
}

export interface Segment extends StoredFile {
  readonly rows: number;
}

/** A table is its base, less the rows of the replaced owners, plus its delta. With neither, it is empty. */
export interface TableSegments {
  readonly base?: Segment;
  readonly delta?: Segment;
  readonly replaced: readonly string[];
}

export interface StageResult {
  /**
   * `partial`: some files failed. `carried`: skipped, but an earlier run's rows were kept for unchanged files.
   * `skipped` and `failed`: the stage's tables cannot be relied on.
   */
  readonly status: "complete" | "partial" | "carried" | "skipped" | "failed";
  /** Why it is not complete, or something else that a user should know. */
  readonly detail?: string;
  /** What the stage did in this run, such as `{ commits: 120 }`. */
  readonly counts?: Readonly<Record<string, number>>;
  /** What the stage's readers, or its next run, need to know. */
  readonly metadata?: Readonly<Record<string, unknown>>;
  /** Files other than tables, such as a vector index, by a name of the stage's choice. */
  readonly files?: Readonly<Record<string, StoredFile>>;
  /** Of a carried stage: the files that changed since it ran. Absent if there are too many to list. */
  readonly pending?: readonly string[];
}

export interface Manifest {
  readonly format: number;
  readonly generation: number;
  /** ISO 8601. */
  readonly generated_at: string;
  /** The identity of its database file where it was built, which no copy has. Absent from those of version 0.1.0. */
  readonly seal?: string;
  /** The version of `brain` that wrote it. */
  readonly version: string;
  readonly project: string;
  /** The git head at the time of the scan. */
  readonly commit: string | null;
  /** The run's `--include` and `--exclude`, which replaced the configured lists. */
  readonly patterns: { readonly include?: readonly string[]; readonly exclude?: readonly string[] };
  /** The run's `project.encoding`, with which queries read the working tree as the run did. */
  readonly encoding?: string;
  /** Likewise its `project.extensions`. */
  readonly extensions?: Extensions;
  /** Digests of what the tables were made from: the indexed files, the settings that matter, and the program. */
  readonly files_digest: string;
  readonly config_digest: string;
  readonly program_digest: string;
  readonly profile: "full" | "mini" | "custom";
  readonly parser: "addon" | "wasm";
  /** Files that failed for a cause that may not recur, such as a timeout. The next run tries them again. */
  readonly retry: readonly string[];
  /** `partial` if a file, or a stage that was asked for, failed. */
  readonly status: "complete" | "partial";
  readonly stages: Readonly<Record<string, StageResult>>;
  readonly tables: Readonly<Record<string, TableSegments>>;
  /** Of a generation that a workspace has pinned: its database, which then lies among the segments. */
  readonly database?: StoredFile;
  /** Of a workspace's generation, whose own tables are the catalogue. In the order of the workspace's file. */
  readonly repositories?: readonly Repository[];
}

/** One repository of a workspace. */
export interface Repository {
  readonly name: string;
  /** Its checkout, if this machine has one. */
  readonly root: string | null;
  /** How its latest run ended. After `failed` and `missing`, the graph is an earlier run's. */
  readonly result: Manifest["status"] | "failed" | "missing";
  /** Why it failed. */
  readonly detail?: string;
  /** Why its `cross_refs`, or those into it, may be incomplete. The next run tries again. */
  readonly join_failure?: string;
  /** Absent until a run has succeeded. Its files lie among the workspace's segments. */
  readonly graph?: Manifest;
}

export const currentFile = (stateDir: string): string => join(stateDir, "CURRENT");
export const generationsFolder = (stateDir: string): string => join(stateDir, "generations");
export const segmentsFolder = (stateDir: string): string => join(stateDir, "segments");
export const generationFolder = (stateDir: string, generation: number): string =>
  join(generationsFolder(stateDir), String(generation));
export const storedPath = (stateDir: string, { file }: StoredFile): string => join(segmentsFolder(stateDir), file);

export const MANIFEST_FILE = "manifest.json";
export const DATABASE_FILE = "graph.duckdb";

/** The start of the file's checksum, and its extension. */
export const isStoredName = (name: string): boolean => /^[0-9a-f]{32}\.\w+$/.test(name);

/** Whether queries can use the stage's tables. */
export const hasStage = (manifest: Manifest, stage: string): boolean =>
  ["complete", "partial", "carried"].includes(manifest.stages[stage]?.status ?? "skipped");

export const segmentsOf = ({ base, delta }: TableSegments): Segment[] =>
  [base, delta].filter((segment) => segment !== undefined);

/** Everything in `segments/` that the generation needs. */
export const storedFiles = (manifest: Manifest): StoredFile[] => [
  ...Object.values(manifest.tables).flatMap(segmentsOf),
  ...Object.values(manifest.stages).flatMap((stage) => Object.values(stage.files ?? {})),
  ...(manifest.database ? [manifest.database] : []),
];

/** The generation, and those that it pins. */
export const withPinned = (manifest: Manifest): Manifest[] => [
  manifest,
  ...(manifest.repositories ?? []).flatMap(({ graph }) => graph ?? []),
];

export const databasePath = (stateDir: string, { database, generation }: Manifest): string =>
  database ? storedPath(stateDir, database) : join(generationFolder(stateDir, generation), DATABASE_FILE);

export const damaged = (what: string): BrainError =>
  new BrainError(
    "GRAPH_DAMAGED",
    `${what}; run \`brain pipeline run\` to rebuild, or \`brain generations rollback\` to go back.`,
  );

function refuseLinks(...paths: string[]): void {
  const link = paths.find((path) => entryAt(path)?.isSymbolicLink());
  if (link) throw damaged(`${link} is a link, which brain does not follow`);
}

/** Throws if a file is missing, a link, or of the wrong size. `brain generations verify` also reads the segments. */
export function checkStoredFiles(stateDir: string, manifest: Manifest): void {
  const database = databasePath(stateDir, manifest);
  refuseLinks(segmentsFolder(stateDir), database);
  // DuckDB would apply the log to the database.
  if (entryAt(`${database}.wal`)) throw damaged(`Another program has written ${database}.wal`);
  for (const stored of storedFiles(manifest)) {
    const path = storedPath(stateDir, stored);
    const entry = entryAt(path);
    if (!entry?.isFile() || Number(entry.size) !== stored.bytes) {
      throw damaged(`The segment ${path} is ${entry ? "damaged" : "missing"}`);
    }
  }
}

/** The published number, or undefined if there is none. Cheap enough to ask before every query. */
export function currentGeneration(stateDir: string): number | undefined {
  refuseLinks(currentFile(stateDir));
  const content = textAt(currentFile(stateDir));
  if (content === undefined) return undefined;
  if (!/^\d+$/.test(content.trim())) throw damaged(`${currentFile(stateDir)} does not hold a generation's number`);
  return Number(content);
}

/** The numbers that are taken in `generations/`, oldest first. */
export const generationNumbers = (stateDir: string): number[] =>
  entriesOf(generationsFolder(stateDir))
    .filter(({ name }) => /^[1-9]\d{0,14}$/.test(name))
    .map(({ name }) => Number(name))
    .sort((a, b) => a - b);

/** The generations that have a manifest, oldest first. */
export const listGenerations = (stateDir: string): number[] =>
  generationNumbers(stateDir).filter((number) =>
    entriesOf(generationFolder(stateDir, number)).some(({ name }) => name === MANIFEST_FILE),
  );

/** The manifest of the given generation, or of the published one, whoever wrote it. Readers use `trustedManifest`. */
export function readManifest(stateDir: string, wanted?: number): Manifest {
  const generation = wanted ?? currentGeneration(stateDir);
  if (generation === undefined) {
    const [workspace] = entriesOf(join(stateDir, "workspaces"));
    const other = workspace ? ` To ask the workspace there, pass --workspace ${workspace.name}.` : "";
    throw new BrainError(
      "GRAPH_NOT_FOUND",
      `No graph is published in ${stateDir}; run \`brain pipeline run\`.${other}`,
    );
  }
  const file = join(generationFolder(stateDir, generation), MANIFEST_FILE);
  refuseLinks(generationsFolder(stateDir), generationFolder(stateDir, generation), file);
  const content = textAt(file);
  if (content === undefined) {
    if (generation === currentGeneration(stateDir)) throw damaged(`${file} is missing`);
    // A writer has published its successor and retired it in this very moment.
    if (wanted === undefined) return readManifest(stateDir);
    throw new BrainError("GRAPH_NOT_FOUND", `There is no generation ${generation}; see \`brain generations list\`.`);
  }
  const manifest = parseManifest(file, content);
  if (manifest.generation !== generation) throw damaged(`${file} is not the manifest of generation ${generation}`);
  return manifest;
}

function namesOnlySegments(manifest: Manifest): boolean {
  try {
    return withPinned(manifest)
      .flatMap(storedFiles)
      .every(({ file }) => typeof file === "string" && isStoredName(file));
  } catch {
    // Its tables or stages have another shape.
    return false;
  }
}

export function parseManifest(file: string, content: string): Manifest {
  let manifest: Partial<Manifest> | null;
  try {
    manifest = JSON.parse(content) as Partial<Manifest> | null;
  } catch (error) {
    throw damaged(`${file} is damaged (${messageOf(error)})`);
  }
  if (typeof manifest?.format === "number" && manifest.format > FORMAT_VERSION) {
    throw new BrainError(
      "FORMAT_UNSUPPORTED",
      `${file} has format ${manifest.format} and this version reads up to ${FORMAT_VERSION}; upgrade brain, or run \`brain pipeline run\` to rebuild.`,
    );
  }
  if (!manifest?.format || !manifest.tables || !manifest.stages) throw damaged(`${file} is not a manifest`);
  if (!namesOnlySegments(manifest as Manifest)) throw damaged(`${file} names a file that is not a segment`);
  return manifest as Manifest;
}
