/** One attempt at a generation, under the writer's lock: every stage in order, and then the publication. */
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { version } from "../project/installation.ts";
import type { Project } from "../project/root.ts";
import { FORMAT_VERSION, type Manifest, type StageResult } from "../schema/generation.ts";
import { files } from "../schema/tables/code.ts";
import { NO_FACTS, type FactIndex } from "../storage/facts/fact-index.ts";
import { clearFacts, saveFactIndex } from "../storage/facts/fact-store.ts";
import { Draft } from "../storage/draft.ts";
import { publish, type Description } from "../storage/publish.ts";
import { languages } from "../languages/registry.ts";
import type { Stage } from "../stages/stage.ts";
import type { Grammar } from "../languages/syntax/backend.ts";
import { parserBackend } from "../languages/syntax/parser.ts";
import type { Pool } from "../workers/pool.ts";
import { compareWithIndex } from "./changes.ts";
import { refuseIfPartial } from "./failure.ts";
import { rememberHashes, type Hashes } from "./hashes.ts";
import type { Writer } from "./lock.ts";
import type { Progress } from "./progress.ts";
import { runStage } from "./run-stage.ts";
import type { RunOptions, SkippedFile } from "./run.ts";
import { queryOnce } from "./stage-sql.ts";
import { LATER_STAGES, PARALLEL_STAGES, needsOnlyParse } from "./stages.ts";
import { buildStructure, type Structure } from "./structure.ts";
import { filesDigest, programDigest, settingsDigest, type Survey } from "./survey.ts";

export interface Run {
  readonly project: Project;
  readonly options: RunOptions;
  readonly survey: Survey;
  readonly pool: Pool;
  readonly progress: Progress;
}

/** What a refresh starts from. */
export interface Baseline {
  readonly previous: Manifest;
  readonly facts: FactIndex;
  /** Of the files as they are now. */
  readonly hashes: Hashes;
}

export interface Build extends Run {
  readonly previous: Manifest | undefined;
  /** The paths that were added, edited or removed; in a full run, all. */
  readonly changed: readonly string[];
  readonly draft: Draft;
  readonly scratchDir: string;
  readonly signal: AbortSignal;
}

export interface Built {
  readonly manifest: Manifest;
  readonly published: boolean;
  readonly skipped: SkippedFile[];
}

const SKIPPED_SQL = "SELECT path, status, detail FROM files WHERE status IN ('skipped', 'failed') ORDER BY path";

function changedPaths({ survey: { files }, options }: Run, baseline: Baseline | undefined): string[] {
  if (!baseline) return files.map(({ path }) => path);
  const { added, changed, removed } = compareWithIndex(files, baseline.hashes, baseline.facts);
  return [...new Set([...added, ...changed, ...removed, ...(options.automatic ? [] : baseline.previous.retry)])];
}

function grammarsOf({ files }: Survey): Set<Grammar> {
  const grammars = new Set<Grammar>();
  for (const file of files) {
    if (file.kind === "code" && file.language) grammars.add(languages[file.language].grammar(file.path));
  }
  return grammars;
}

/** A run that only tried something again, and failed again, has nothing to publish. */
function isSame(description: Description, previous: Manifest): boolean {
  const essence = ({ files_digest, commit, retry, stages }: Description): string =>
    JSON.stringify([
      files_digest,
      commit,
      retry,
      stages.history?.metadata,
      [...PARALLEL_STAGES, ...LATER_STAGES].map(({ name }) => stages[name]?.status),
    ]);
  return essence(description) === essence(previous);
}

async function runStages(
  build: Build,
  facts: FactIndex,
): Promise<Structure & Pick<Description, "stages"> & Pick<Built, "skipped">> {
  const stop = new AbortController();
  const stages: Record<string, StageResult> = {};
  const beside = new Map<Stage, Promise<void>>();
  const startBeside = (stage: Stage): void => {
    const running = runStage(stage, { ...build, signal: stop.signal }).then(
      (result) => void (stages[stage.name] = result),
    );
    // Its failure is reported once the stages in line have ended.
    running.catch(() => undefined);
    beside.set(stage, running);
  };
  PARALLEL_STAGES.forEach(startBeside);
  try {
    const early = LATER_STAGES.filter((stage) => needsOnlyParse(stage, build.options.config));
    const structure = await buildStructure(build, facts, () => early.forEach(startBeside));
    const { result: profile, changed = build.changed } = structure.profiled ?? {};
    if (profile) stages.profile = profile;
    for (const stage of LATER_STAGES) {
      if (!beside.has(stage)) stages[stage.name] = await runStage(stage, { ...build, changed });
    }
    await Promise.all([structure.writing, ...beside.values()]);
    const skipped = await queryOnce<SkippedFile>(build.draft, [files], SKIPPED_SQL);
    const scan = { status: "complete", counts: { files: build.survey.files.length } } as const;
    return { ...structure, skipped, stages: { scan, parse: structure.parse, link: structure.link, ...stages } };
  } finally {
    stop.abort();
    await Promise.allSettled(beside.values());
  }
}

export async function buildGeneration(run: Run, writer: Writer, baseline?: Baseline): Promise<Built> {
  const { project, options, survey, progress } = run;
  const { config } = options;
  const previous = baseline?.previous;
  // Before the workers start, or each of them would compile what is missing.
  const parser = await parserBackend(grammarsOf(survey), (message) => progress.note(message));
  if (!baseline) clearFacts(project.stateDir);
  const scratchDir = mkdtempSync(join(writer.scratchDir, "build-"));
  const databaseDir = mkdtempSync(join(writer.databaseDir, "database-"));
  const draft = new Draft(writer.instance, project.stateDir, scratchDir, previous, config.graph.profile, databaseDir);
  try {
    await draft.isOpening;
    const changed = changedPaths(run, baseline);
    const build = { ...run, previous, changed, draft, scratchDir, signal: new AbortController().signal };
    const { index, retry, stages, skipped, ...structure } = await runStages(build, baseline?.facts ?? NO_FACTS);
    const hashes = survey.files.map(({ path }, at) =>
      structure.hashes.has(path) ? structure.hashes.get(path)! : baseline!.hashes[at]!,
    );
    const hasFailure = [...skipped, ...Object.values(stages)].some(({ status }) => status === "failed");
    const description: Description = {
      format: FORMAT_VERSION,
      version,
      project: config.project.name,
      commit: survey.repository?.head ?? null,
      patterns: options.patterns ?? {},
      encoding: config.project.encoding,
      files_digest: filesDigest(survey, hashes),
      config_digest: settingsDigest(project, config),
      program_digest: programDigest(),
      profile: config.graph.profile,
      parser,
      retry,
      status: hasFailure ? "partial" : "complete",
      stages,
    };
    if (options.strict) refuseIfPartial(description, skipped);
    if (previous && isSame(description, previous)) return { manifest: previous, published: false, skipped };

    const manifest = await progress.measure("publish", () => {
      // Saved first: if the publication fails, the index matches no generation, and the next run is a full one.
      saveFactIndex(project.stateDir, description, index);
      if (!baseline) rememberHashes(project, survey.files, hashes, survey.scannedAt);
      return publish(project.stateDir, draft, description);
    });
    return { manifest, published: true, skipped };
  } finally {
    await draft.discard();
  }
}
