/** Looks at the project and the published generation, and decides what a run has to do. Needs no lock and no DuckDB. */
import { readFileSync } from "node:fs";
import { joinTexts } from "../project/cache-file.ts";
import { configDigest, type Config } from "../project/config.ts";
import { commandScript, version } from "../project/installation.ts";
import type { Project } from "../project/root.ts";
import { isOwnGeneration } from "../project/trust.ts";
import { BrainError } from "../schema/errors.ts";
import {
  checkStoredFiles,
  currentGeneration,
  readManifest,
  type Manifest,
  type StageResult,
} from "../schema/generation.ts";
import { contentHash } from "../schema/ids.ts";
import { compileCommandsDigest } from "../stages/clang/stage.ts";
import { fingerprintOf } from "../stages/parse/fingerprint.ts";
import type { ScannedFile } from "../stages/scan/scan.ts";
import { gitRepository, listing, scanStage } from "../stages/scan/stage.ts";
import type { EarlyContext, Stage } from "../stages/stage.ts";
import { contentOf, earlyContext, type Artifacts } from "./early-context.ts";
import { hashFiles, rememberHashes, type Hashes } from "./hashes.ts";
import type { RunOptions } from "./run.ts";
import { STAGES } from "./stages.ts";

export type Plan =
  | { readonly mode: "full"; readonly reason?: string }
  | { readonly mode: "changed" | "unchanged"; readonly previous: Manifest; readonly hashes: Hashes };

export interface Survey {
  readonly files: readonly ScannedFile[];
  readonly pathsDigest: string;
  readonly commit: string | null;
  readonly scannedAt: number;
  /** The stage that has run already, which is the scan, and what it gave. */
  readonly results: ReadonlyMap<Stage, StageResult>;
  readonly artifacts: Artifacts;
  /** The stages that this run asks for. */
  readonly wanted: readonly Stage[];
  readonly plan: Plan;
}

let digestOfProgram: string | undefined;

/** The command's script names the bundle by its content, and so stands for all of the code. */
export const programDigest = (): string => (digestOfProgram ??= contentHash(version + readFileSync(commandScript)));

export function filesDigest({ files, pathsDigest }: Pick<Survey, "files" | "pathsDigest">, hashes: Hashes): string {
  const fingerprints = files.map((file, at) => fingerprintOf(file, hashes[at]!));
  return pathsDigest + contentHash(joinTexts(fingerprints));
}

export const settingsDigest = ({ root }: Project, config: Config): string =>
  configDigest(config) + compileCommandsDigest(root);

/** The published generation, or why a refresh cannot start from it. */
function refreshable(project: Project, config: Config): Manifest | string {
  const { stateDir } = project;
  try {
    const manifest = readManifest(stateDir);
    if (!isOwnGeneration(project, manifest.generation, manifest)) return "the published generation was not built here";
    if (manifest.program_digest !== programDigest()) return "another version of brain wrote the published generation";
    if (manifest.config_digest !== settingsDigest(project, config)) return "the configuration has changed";
    checkStoredFiles(stateDir, manifest);
    return manifest;
  } catch (error) {
    if (!(error instanceof BrainError)) throw error;
    if (error.code === "FORMAT_UNSUPPORTED") return "the published generation has a newer format";
    return error.code === "GRAPH_NOT_FOUND" ? "no generation is published" : "the published generation is damaged";
  }
}

export async function takeSurvey(project: Project, options: RunOptions): Promise<Survey> {
  const { config, skip = [] } = options;
  const scannedAt = Date.now();
  const artifacts: Artifacts = new Map();
  const contextOf = (stage: Stage): EarlyContext => earlyContext(stage, project, config, artifacts);
  const results = new Map([[scanStage, await scanStage.run(contextOf(scanStage))]]);
  const { files, emptyReason } = contentOf(artifacts, listing);
  if (emptyReason && !options.allowEmpty) throw new BrainError("PIPELINE_FAILED", emptyReason);
  const wanted = STAGES.filter(
    (stage) =>
      stage.profiles.includes(config.graph.profile) &&
      !skip.some((name) => name === stage.name) &&
      (stage.isWanted?.(contextOf(stage)) ?? true),
  );
  const pathsDigest = contentHash(joinTexts(files.map(({ path }) => path)));
  const commit = contentOf(artifacts, gitRepository)?.head ?? null;
  const found = { files, pathsDigest, commit, scannedAt, results, artifacts, wanted };
  if (!options.changed) return { ...found, plan: { mode: "full" } };
  const previous = refreshable(project, config);
  if (typeof previous === "string") return { ...found, plan: { mode: "full", reason: previous } };

  const { hashes, isMemoStale } = hashFiles(project, files);
  const isDue = (stage: Stage): boolean => {
    const result = previous.stages[stage.name];
    const now = contextOf(stage);
    if (!wanted.includes(stage)) return (result && stage.whenCarried?.isOutdated?.(result, now)) ?? false;
    if (result?.status !== "complete" && result?.status !== "partial") return true;
    return stage.isOutdated?.(result, now) ?? false;
  };
  const isUnchanged =
    filesDigest(found, hashes) === previous.files_digest &&
    commit === previous.commit &&
    (options.automatic || previous.retry.length === 0) &&
    !STAGES.some(isDue);
  if (isMemoStale) rememberHashes(project, files, hashes, scannedAt);
  return { ...found, plan: { mode: isUnchanged ? "unchanged" : "changed", previous, hashes } };
}

/** Whether another writer has moved the pointer since the survey. */
export const isOutdated = ({ plan }: Survey, stateDir: string): boolean =>
  plan.mode !== "full" && plan.previous.generation !== currentGeneration(stateDir);
