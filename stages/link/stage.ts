import type { StageResult } from "../../schema/generation.ts";
import { memoise } from "../../schema/group.ts";
import { apiLinks } from "../../schema/tables/api-links.ts";
import { linkFailures } from "../../schema/tables/corrections.ts";
import { buildCatalog } from "../../storage/facts/catalog.ts";
import { NO_FACTS, findFile, kindOf, sliceOf, withSlices, type FactIndex } from "../../storage/facts/fact-index.ts";
import { factsFolder } from "../../storage/facts/fact-store.ts";
import { PackReader } from "../../storage/facts/packs.ts";
import type { Job } from "../job.ts";
import { facts, isPrelude } from "../parse/stage.ts";
import { defineArtifact, type Stage, type StageContext } from "../stage.ts";
import { affectedTest, chooseFiles } from "./choose.ts";
import { LINK_TABLES, flowsJob, linkJob, type LinkItem, type LinkOutcome, type LinkShared } from "./job.ts";
import { LAST_ROUND, readsAny } from "./rounds.ts";
import type { Change } from "./traces.ts";
import { infer } from "./traces.ts";

/** The facts, and for each file the keys that its linking read. The cache keeps this for the next refresh. */
export const linkedFacts = defineArtifact<FactIndex>("linked facts");

const TABLES = [...Object.values(LINK_TABLES), linkFailures];

/** Infers types from use, and then links the files that the change, or a type that it has changed, can affect. */
async function linkAffected(context: StageContext, change: Change): Promise<LinkOutcome[]> {
  const { folder, packs, index, isAffected } = change;
  const catalog = memoise(buildCatalog);
  let slotsId = 0;
  function run<Outcome>(
    job: Job<LinkShared, LinkItem, Outcome>,
    paths: readonly string[],
    slots: Uint8Array,
    round: number,
  ): Promise<Outcome[]> {
    const items = paths.map((path) => ({ path, factBytes: sliceOf(index, findFile(index, path), "bodies")![2] }));
    const shared = { catalog: catalog(index), factsFolder: folder, withPublicApi: context.isAwaited(apiLinks) };
    return context.runJob(job, { ...shared, slots, round, slotsId: slotsId++ }, items);
  }

  const inferred = await infer(change, (paths, slots, round) => run(flowsJob, paths, slots, round));
  const mustRelink = (reads: Uint32Array): boolean => readsAny(reads, inferred.changed) || isAffected?.(reads) === true;
  const paths = chooseFiles(packs, index, change.changed, "reads", inferred.changed.size > 0 ? mustRelink : isAffected);
  const outcomes = paths.length > 0 ? await run(linkJob, paths, inferred.index.slots, LAST_ROUND) : [];
  context.give(
    linkedFacts,
    withSlices(
      inferred.index,
      outcomes.map(({ path, reads }) => [path, "reads", reads]),
    ),
  );
  return outcomes;
}

async function link(context: StageContext): Promise<StageResult> {
  const [before, index] = [context.earlier(linkedFacts) ?? NO_FACTS, context.read(facts)];
  const changed = context.changed ?? index.paths.filter((path) => !isPrelude(path));
  const folder = factsFolder(context.stateDir);
  const packs = new PackReader(folder);
  const outcomes = await affectedTest(packs, before, index, changed)
    .then((isAffected) => linkAffected(context, { folder, packs, before, index, changed, isAffected }))
    .finally(() => packs.close());

  const touched = new Set([...(context.changed ?? []), ...outcomes.map(({ path }) => path)]);
  const replaced = [...touched].filter((path) => kindOf(before, path) === "code");
  for (const table of TABLES) context.remove(table, replaced);
  const failed = outcomes.filter(({ failure }) => failure !== undefined);
  for (const { path, failure } of failed) {
    context.rows.add(linkFailures, { path, detail: `could not be linked: ${failure}` });
    context.retry(path);
  }
  return {
    status: failed.length > 0 ? "partial" : "complete",
    counts: { files: outcomes.length, references: outcomes.reduce((sum, { refs }) => sum + refs, 0) },
  };
}

/** Finds what each name in the code refers to. */
export const linkStage: Stage = {
  name: "link",
  inputs: () => [facts],
  outputs: [linkedFacts, ...TABLES],
  profiles: ["full", "mini", "custom"],
  job: linkJob,
  run: link,
};
