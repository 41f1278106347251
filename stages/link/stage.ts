import type { StageResult } from "../../schema/generation.ts";
import { apiLinks } from "../../schema/tables/api-links.ts";
import { linkFailures } from "../../schema/tables/corrections.ts";
import { buildCatalog } from "../../storage/facts/catalog.ts";
import { NO_FACTS, kindOf, withReads, type FactIndex } from "../../storage/facts/fact-index.ts";
import { factsFolder } from "../../storage/facts/fact-store.ts";
import { facts, isPrelude } from "../parse/stage.ts";
import { defineArtifact, type Stage, type StageContext } from "../stage.ts";
import { chooseFilesToLink } from "./choose.ts";
import { LINK_TABLES, linkJob, type LinkOutcome } from "./job.ts";

/** The facts, and for each file the keys that its linking read. The cache keeps this for the next refresh. */
export const linkedFacts = defineArtifact<FactIndex>("linked facts");

const TABLES = [...Object.values(LINK_TABLES), linkFailures];

/** Links the files that the change from `before` to `index` can affect. */
async function linkAffected(context: StageContext, before: FactIndex, index: FactIndex): Promise<LinkOutcome[]> {
  const folder = factsFolder(context.stateDir);
  const changed = context.changed ?? index.paths.filter((path) => !isPrelude(path));
  const items = await chooseFilesToLink(folder, before, index, changed);
  if (items.length === 0) return [];
  const shared = { catalog: buildCatalog(index), factsFolder: folder, withPublicApi: context.isAwaited(apiLinks) };
  return context.runJob(linkJob, shared, items);
}

async function link(context: StageContext): Promise<StageResult> {
  const [before, index] = [context.earlier(linkedFacts) ?? NO_FACTS, context.read(facts)];
  const outcomes = await linkAffected(context, before, index);
  context.give(linkedFacts, withReads(index, outcomes));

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
  profiles: ["full", "mini"],
  job: linkJob,
  run: link,
};
