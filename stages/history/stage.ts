import type { Repository } from "../../project/git.ts";
import type { StageResult } from "../../schema/generation.ts";
import {
  codeOwners,
  commits,
  fileChanges,
  historyTables,
  hunks,
  uncommittedChanges,
  type HistoryMetadata,
} from "../../schema/tables/history.ts";
import { gitRepository } from "../scan/stage.ts";
import type { Stage, StageContext } from "../stage.ts";
import { CODEOWNERS_PLACES, parseCodeOwners } from "./codeowners.ts";
import { readCommits } from "./commits.ts";
import { createPathFilter } from "./path-filter.ts";
import { bytesIn, commitsDigest, digestOf, ignoreDigest, patchesDigest, textIn } from "./rule-files.ts";
import { editsOf, storePatches } from "./store-patches.ts";
import { readUncommitted, storableEdits } from "./uncommitted.ts";

type Committed = Repository & { head: string };

const CUT_DETAILS = {
  shallow_clone: "the clone is shallow, so older commits are missing",
  max_commits: "older commits are past history.max_commits",
};
const TREELESS = "the clone is treeless, so the files that older commits changed are unknown";

/** Gives a digest of the rules, if there are any. The table is written only when they change. */
function storeCodeOwners(
  context: StageContext,
  { topLevel, prefix }: Pick<Repository, "topLevel" | "prefix">,
): string | undefined {
  const source = CODEOWNERS_PLACES.find((place) => bytesIn(topLevel, place));
  const hasGitLabCi = bytesIn(topLevel, ".gitlab-ci.yml") !== undefined;
  const rules = source ? parseCodeOwners(textIn(topLevel, source), source, prefix, hasGitLabCi) : [];
  const digest = rules.length > 0 ? digestOf(rules) : undefined;
  if (digest && digest === context.previous?.metadata?.owners_digest) return digest;
  context.remove(codeOwners, "all");
  context.rows.addAll(codeOwners, rules);
  return digest;
}

async function storeHistory(context: StageContext, repository: Committed): Promise<StageResult> {
  const { root, config } = context;
  const before: HistoryMetadata = context.previous?.metadata ?? {};
  const commits_digest = commitsDigest(repository, config);
  const [filter, uncommitted, log] = await Promise.all([
    createPathFilter(root, config, repository),
    readUncommitted(root, repository),
    commits_digest === before.commits_digest ? undefined : readCommits(context, repository),
  ]);
  if (log) context.remove(commits, "all");
  context.rows.addAll(commits, log?.rows ?? []);
  const patches = await storePatches(context, repository, filter, log?.rows);

  context.remove(uncommittedChanges, "all");
  for (const file of storableEdits(uncommitted, filter)) {
    const { path, oldPath, status } = file;
    context.rows.add(uncommittedChanges, { path, old_path: oldPath, status, edits: editsOf(file) });
  }

  const cut_by = log ? log.cutBy : before.cut_by;
  const metadata: HistoryMetadata = { ...patches.metadata, head: repository.head, cut_by, commits_digest };
  const detail = metadata.lacks_trees ? TREELESS : cut_by && CUT_DETAILS[cut_by];
  return { status: "complete", detail, ...(patches.read > 0 && { counts: { commits: patches.read } }), metadata };
}

function storeNoHistory(context: StageContext): StageResult {
  for (const table of [commits, fileChanges, hunks, uncommittedChanges]) context.remove(table, "all");
  const repository = context.read(gitRepository);
  const metadata: HistoryMetadata = repository ? { head: null } : {};
  const detail = repository ? "the repository has no commits" : "no git repository was found";
  return { status: "complete", detail, metadata };
}

const hasOtherIgnoreRules = (
  { folders, ignore_digest }: HistoryMetadata,
  repository: Repository | undefined,
): boolean => folders !== undefined && repository !== undefined && ignore_digest !== ignoreDigest(repository, folders);

export const historyStage: Stage = {
  name: "history",
  inputs: () => [gitRepository],
  outputs: historyTables,
  profiles: ["full", "custom"],
  isOptional: true,
  isOutdated({ metadata }, { read, config }) {
    const repository = read(gitRepository);
    const before: HistoryMetadata = metadata ?? {};
    return (
      repository?.head !== undefined &&
      (before.commits_digest !== commitsDigest(repository, config) ||
        before.patches_digest !== patchesDigest(repository, before.folders ?? []) ||
        hasOtherIgnoreRules(before, repository))
    );
  },
  async run(context) {
    const repository = context.read(gitRepository);
    const owners_digest = storeCodeOwners(context, repository ?? { topLevel: context.root, prefix: "" });
    const result = repository?.head
      ? await storeHistory(context, { ...repository, head: repository.head })
      : storeNoHistory(context);
    return { ...result, metadata: { ...result.metadata, owners_digest } };
  },
  whenCarried: {
    isOutdated: ({ metadata = {} }, { read }) => hasOtherIgnoreRules(metadata, read(gitRepository)),
    async run(context) {
      const { root, config, previous } = context;
      const repository = context.read(gitRepository);
      // Without the repository, nothing tells which of the stored files are ignored by now.
      if (!repository || !previous?.metadata?.head) return storeNoHistory(context);
      const filter = await createPathFilter(root, config, repository);
      return { ...previous, metadata: (await storePatches(context, repository, filter, undefined)).metadata };
    },
  },
};
