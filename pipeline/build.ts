/** One attempt at a generation, under the writer's lock: the stages, and then the publication. */
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { version } from "../project/installation.ts";
import { FORMAT_VERSION, type Manifest } from "../schema/generation.ts";
import { selectCorrected } from "../schema/segments.ts";
import { files } from "../schema/tables/code.ts";
import { linkFailures } from "../schema/tables/corrections.ts";
import { linkedFacts } from "../stages/link/stage.ts";
import { facts, parsedHashes, usedParser } from "../stages/parse/stage.ts";
import { Draft } from "../storage/draft.ts";
import type { FactIndex } from "../storage/facts/fact-index.ts";
import { saveFactIndex } from "../storage/facts/fact-store.ts";
import { publish, type Description } from "../storage/publish.ts";
import { compareWithIndex } from "./changes.ts";
import type { Run } from "./context.ts";
import { contentOf } from "./early-context.ts";
import { refuseIfPartial } from "./failure.ts";
import { flowOf } from "./flow.ts";
import { rememberHashes, type Hashes } from "./hashes.ts";
import type { Writer } from "./lock.ts";
import type { SkippedFile } from "./run.ts";
import { runStages } from "./scheduler.ts";
import { queryOnce } from "./stage-sql.ts";
import { STAGES } from "./stages.ts";
import { filesDigest, programDigest, settingsDigest } from "./survey.ts";

/** What a refresh starts from. */
export interface Baseline {
  readonly previous: Manifest;
  readonly index: FactIndex;
  /** Of the files as they are now. */
  readonly hashes: Hashes;
}

export interface Built {
  readonly manifest: Manifest;
  readonly published: boolean;
  readonly skipped: SkippedFile[];
}

async function skippedFiles(draft: Draft): Promise<SkippedFile[]> {
  await draft.written([files, linkFailures]);
  return queryOnce<SkippedFile>(
    draft.instance,
    `SELECT path, status, detail FROM (${selectCorrected(files, [linkFailures], draft.tables)})
     WHERE status IN ('skipped', 'failed') ORDER BY path`,
  );
}

function changedPaths({ survey, options }: Run, { previous, index, hashes }: Baseline): Set<string> {
  const { added, changed, removed } = compareWithIndex(survey.files, hashes, index);
  return new Set([...added, ...changed, ...removed, ...(options.automatic ? [] : previous.retry)]);
}

/** A run that only tried something again, and failed again, has nothing to publish. */
function isSame(description: Description, previous: Manifest): boolean {
  const optional = STAGES.filter(({ isOptional }) => isOptional);
  const essence = ({ files_digest, commit, retry, stages }: Description): string =>
    JSON.stringify([
      files_digest,
      commit,
      retry,
      optional.map(({ name }) => [stages[name]?.status, stages[name]?.metadata]),
    ]);
  return essence(description) === essence(previous);
}

export async function buildGeneration(run: Run, writer: Writer, baseline?: Baseline): Promise<Built> {
  const { project, options, survey, progress } = run;
  const { config } = options;
  const previous = baseline?.previous;
  const scratchDir = mkdtempSync(join(writer.scratchDir, "build-"));
  const databaseDir = mkdtempSync(join(writer.databaseDir, "database-"));
  const draft = new Draft(writer.instance, project.stateDir, scratchDir, previous, config.graph.profile, databaseDir);
  try {
    await draft.isOpening;
    const changed = baseline ? changedPaths(run, baseline) : new Set<string>();
    const artifacts = new Map(survey.artifacts);
    const retry = new Set(previous?.retry.filter((path) => !changed.has(path)));
    const stages = await runStages({
      ...run,
      flow: flowOf(STAGES, survey.wanted, config),
      previous,
      earlier: new Map([facts, linkedFacts].map((artifact) => [artifact, baseline?.index])),
      changed: [...changed],
      draft,
      artifacts,
      heldBack: new Map(),
      retry,
    });

    const skipped = await skippedFiles(draft);
    const parsed = contentOf(artifacts, parsedHashes);
    const hashes = survey.files.map(({ path }, at) => (parsed.has(path) ? parsed.get(path)! : baseline!.hashes[at]!));
    const hasFailure = [...skipped, ...Object.values(stages)].some(({ status }) => status === "failed");
    const description: Description = {
      format: FORMAT_VERSION,
      version,
      project: config.project.name,
      commit: survey.commit,
      patterns: options.patterns ?? {},
      encoding: config.project.encoding,
      extensions: config.project.extensions,
      files_digest: filesDigest(survey, hashes),
      config_digest: settingsDigest(project, config),
      program_digest: programDigest(),
      profile: config.graph.profile,
      parser: contentOf(artifacts, usedParser),
      retry: [...retry].sort(),
      status: hasFailure ? "partial" : "complete",
      stages,
    };
    if (options.strict) refuseIfPartial(description, skipped);
    if (previous && isSame(description, previous)) return { manifest: previous, published: false, skipped };

    const manifest = await progress.measure("publish", () => {
      // Saved first: if the publication fails, the index matches no generation, and the next run is a full one.
      saveFactIndex(project.stateDir, description, contentOf(artifacts, linkedFacts));
      if (!baseline) rememberHashes(project, survey.files, hashes, survey.scannedAt);
      return publish(project.stateDir, draft, description);
    });
    return { manifest, published: true, skipped };
  } finally {
    await draft.discard();
  }
}
