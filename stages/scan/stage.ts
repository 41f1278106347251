import { findRepository, type Repository } from "../../project/git.ts";
import { defineArtifact, type EarlyContext, type Stage } from "../stage.ts";
import { scan, type Scan } from "./scan.ts";

export const listing = defineArtifact<Scan>("listing");
/** As it was at the time of the scan. Undefined outside git. */
export const gitRepository = defineArtifact<Repository | undefined>("repository");

/** Selects the project's files. It needs no table, so a run can tell from it, without the lock, that nothing has changed. */
export const scanStage: Stage<EarlyContext> = {
  name: "scan",
  inputs: () => [],
  outputs: [listing, gitRepository],
  profiles: ["full", "mini", "custom"],
  async run(context) {
    const [repository, found] = await Promise.all([findRepository(context.root), scan(context, context.config)]);
    context.give(gitRepository, repository);
    context.give(listing, found);
    return { status: "complete", counts: { files: found.files.length } };
  },
};
