/** Brings `file_changes` and `hunks` in line with a list of commits and today's ignore rules, reading as little as it can. */
import { patchDecoder } from "../../project/decode.ts";
import type { Repository } from "../../project/git.ts";
import { maskSettings } from "../../project/mask-settings.ts";
import { maskHeadings, maskPatches } from "../../project/mask.ts";
import { isNotebook } from "../../project/notebook.ts";
import { groupBy, memoise } from "../../schema/group.ts";
import { fileChanges, hunks } from "../../schema/tables/history.ts";
import type { CommitRow, FileChangeRow, HistoryMetadata, Omission } from "../../schema/tables/history.ts";
import type { StageContext } from "../stage.ts";
import { listChanges, storableChanges, type Changes, type Commit, type HistorySource } from "./changes.ts";
import type { FilePatch } from "./patch-parser.ts";
import { readPatches } from "./patches.ts";
import type { PathFilter } from "./path-filter.ts";
import { bytesIn, ignoreDigest, patchesDigest } from "./rule-files.ts";

type Diffed = Pick<CommitRow, "hash" | "parents" | "landed_in">;

/** All that some commits changed, and the part of it that may be stored. */
interface Plan {
  readonly listed: Changes;
  readonly storable: Changes;
}

/**
 * The commits that have patches, each with the parent that its patch depends on: deepening a shallow clone gives a
 * commit a parent. A merge into a side branch has none, since it only repeats what happened on the main line.
 */
const keysOf = (rows: readonly Diffed[]): string[] =>
  rows
    .filter(({ hash, parents, landed_in }) => parents.length <= 1 || landed_in === hash)
    .map(({ hash, parents }) => (parents.length > 0 ? `${hash} ${parents[0]}` : hash));

/** As `keysOf`, of the stored commits. One long text leaves DuckDB much faster than many rows do. */
async function storedKeys(context: StageContext): Promise<string[]> {
  const [stored] = await context.query<{ keys: string | null }>(`
    SELECT string_agg(concat_ws(' ', hash, parents[1]), ',' ORDER BY position) AS keys
    FROM commits WHERE len(parents) <= 1 OR landed_in = hash`);
  return stored?.keys?.split(",") ?? [];
}

function commitOf(key: string): Commit {
  const [hash = "", ...parents] = key.split(" ");
  return { hash, parents };
}

export const editsOf = ({ edits, omitted }: FilePatch): string | null =>
  omitted === null || omitted === "too_large" || omitted === "notebook" ? edits.join(" ") : null;

/** What the ignore rules made of one change. */
const treatment = (path: string, omitted: Omission | null): string =>
  `${omitted?.startsWith("excluded") ? omitted : ""} ${path}`;

/** A test of whether a commit's stored changes are still those that the rules allow. */
async function conformity(context: StageContext, storable: Changes): Promise<(commit: Commit) => boolean> {
  const rows = await context.query<FileChangeRow>("SELECT commit_hash, path, patch_omitted FROM file_changes");
  const stored = groupBy(rows, ({ commit_hash }) => commit_hash);
  return ({ hash }) => {
    const before = stored.get(hash)?.map(({ path, patch_omitted }) => treatment(path, patch_omitted)) ?? [];
    const now = storable.get(hash)?.map(({ file }) => treatment(file.path, file.omitted)) ?? [];
    return before.sort().join("\0") === now.sort().join("\0");
  };
}

/** Gives the function that turns the bytes of hunks, held as one character each, into text without secrets. */
function hunkCleaner({ root, config }: StageContext): (patches: readonly FilePatch[]) => void {
  // By the encoding that the file has today.
  const { encoding } = config.project;
  const decoderOf = memoise((path: string) => patchDecoder(bytesIn(root, path), { path, encoding }));
  const decode = (path: string, bytes: string): string =>
    Buffer.byteLength(bytes) === bytes.length ? bytes : decoderOf(path)(Buffer.from(bytes, "latin1"));
  return (patches) => {
    const [headings, texts]: [string[], string[]] = [[], []];
    for (const { path, hunks } of patches) {
      for (const { heading, text } of hunks) {
        headings.push(maskSettings(path, decode(path, heading)));
        texts.push(maskSettings(path, decode(path, text), heading));
      }
    }
    const [maskedHeadings, maskedTexts] = [maskHeadings(headings), maskPatches(texts)];
    for (const [at, hunk] of patches.flatMap((patch) => patch.hunks).entries()) {
      hunk.heading = maskedHeadings[at]!;
      hunk.text = maskedTexts[at]!;
    }
  };
}

/** A hunk may begin inside a list of strings, and does not tell whether that is a cell's code or what the cell printed. */
const withoutOutputs = (patch: FilePatch): FilePatch =>
  patch.hunks.length > 0 ? { ...patch, hunks: [], omitted: "notebook" } : patch;

async function addRows(
  context: StageContext,
  source: HistorySource,
  commits: readonly Commit[],
  storable: Changes,
): Promise<void> {
  await readPatches(source, commits, storable, {
    // The parse workers need the cores too.
    processes: Math.ceil(context.workers / 2),
    clean: hunkCleaner(context),
    store(commit_hash, { path, oldPath: old_path, status }, patch) {
      const lines = isNotebook(path) || isNotebook(old_path ?? "") ? withoutOutputs(patch) : patch;
      const { additions, deletions, omitted: patch_omitted } = lines;
      const row = { commit_hash, path, old_path, status, additions, deletions, edits: editsOf(lines), patch_omitted };
      context.rows.add(fileChanges, row);
      for (const { old_start, old_lines, new_start, new_lines, heading, text } of lines.hunks)
        context.rows.add(hunks, { commit_hash, path, old_start, old_lines, new_start, new_lines, heading, text });
    },
    progress: (share) => context.progress(Math.floor(share * commits.length), commits.length),
  });
}

/**
 * A rename to an unwanted name withholds the text of older commits. All stays as it is if no commit that withholds
 * has gone, and the newest is still followed by the same ones, less any that `max_commits` has cut off.
 */
async function disturbsWithholding(
  context: StageContext,
  stored: readonly string[],
  wanted: readonly string[],
): Promise<boolean> {
  const rows = await context.query<Pick<FileChangeRow, "commit_hash">>(
    "SELECT DISTINCT commit_hash FROM file_changes WHERE patch_omitted = 'excluded_target'",
  );
  if (rows.length === 0) return false;
  const withholding = new Set(rows.map(({ commit_hash }) => commit_hash));
  const withholds = (key: string): boolean => withholding.has(commitOf(key).hash);
  const isWanted = new Set(wanted);
  if (stored.some((key) => !isWanted.has(key) && withholds(key))) return true;
  const kept = stored.slice(stored.findIndex(withholds)).filter((key) => isWanted.has(key));
  return wanted.slice(wanted.indexOf(kept[0]!)).join() !== kept.join();
}

/**
 * `rows` are the commits, newest first; undefined for those that are stored.
 * Returns how many commits it read, and what the next refresh needs to know.
 */
export async function storePatches(
  context: StageContext,
  repository: Repository,
  filter: PathFilter,
  rows: readonly Diffed[] | undefined,
): Promise<{ read: number; metadata: HistoryMetadata }> {
  const { root, scratchDir, signal } = context;
  const source = { root, prefix: repository.prefix, scratchDir, signal };
  const before: HistoryMetadata = context.previous?.metadata ?? {};
  const known = before.folders ?? [];
  const reuse = before.patches_digest === patchesDigest(repository, known);
  const hasSameRules =
    before.ignore_digest === ignoreDigest(repository, known) && before.forced_digest === filter.forcedDigest;
  if (!rows && reuse && hasSameRules) return { read: 0, metadata: before };

  const earlier = context.previous ? await storedKeys(context) : [];
  const [stored, wanted] = [reuse ? earlier : [], rows ? keysOf(rows) : earlier];
  const [isStored, isWanted] = [new Set(stored), new Set(wanted)];
  const gone = stored.filter((key) => !isWanted.has(key)).map((key) => commitOf(key).hash);
  const all = wanted.map(commitOf);
  const fresh = new Set(all.filter((_, at) => !isStored.has(wanted[at]!)));
  const planFor = async (commits: readonly Commit[]): Promise<Plan> => {
    const listed = await listChanges(source, commits);
    return { listed, storable: storableChanges(listed, filter.isWanted) };
  };

  // New rules bear on the stored commits too, and so does a rename to an unwanted name that comes or goes.
  const isSettled = hasSameRules && stored.length > 0 && !(await disturbsWithholding(context, stored, wanted));
  let planned = isSettled ? [...fresh] : all;
  let plan = await planFor(planned);
  const withholds = [...plan.storable.values()].flat().some(({ file }) => file.omitted === "excluded_target");
  if (withholds && planned.length < all.length) plan = await planFor((planned = all));
  const conforms = planned.length > fresh.size ? await conformity(context, plan.storable) : undefined;
  const toRead = planned.filter((commit) => fresh.has(commit) || !conforms!(commit));

  const folders = [...new Set([...known, ...filter.folders()])].sort();
  const lacksTrees = plan.listed.size < planned.length || (planned.length < all.length && before.lacks_trees);
  const metadata: HistoryMetadata = {
    ...before,
    lacks_trees: lacksTrees || undefined,
    folders,
    ignore_digest: ignoreDigest(repository, folders),
    forced_digest: filter.forcedDigest,
    patches_digest: patchesDigest(repository, folders),
  };
  const outdated = toRead.filter((commit) => !fresh.has(commit)).map(({ hash }) => hash);
  for (const table of [fileChanges, hunks]) context.remove(table, reuse ? [...gone, ...outdated] : "all");
  await addRows(context, source, toRead, plan.storable);
  return { read: toRead.length, metadata };
}
