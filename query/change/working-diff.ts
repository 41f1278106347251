/** What the working tree changed against a commit. Only this needs the checkout. */
import { git, gitBytes, tryGit } from "../../project/git.ts";
import { BrainError } from "../../schema/errors.ts";
import { statusOf, type ChangeStatus } from "../../schema/tables/history.ts";

export interface ChangedFile {
  readonly path: string;
  readonly old_path?: string;
  readonly status: ChangeStatus;
  /** The file's content at the base; absent for a new file. */
  readonly blob?: string;
}

export interface WorkingDiff {
  /** The commit at which the head and the base part ways, so that the base's own later work does not count. */
  readonly commit: string;
  readonly files: ChangedFile[];
}

async function forkPoint(root: string, base: string): Promise<string> {
  const commit = (await tryGit(root, ["rev-parse", "--verify", "--end-of-options", `${base}^{commit}`]))?.trim();
  if (commit)
    return base === "HEAD" ? commit : ((await tryGit(root, ["merge-base", commit, "HEAD"]))?.trim() ?? commit);
  if ((await tryGit(root, ["rev-parse", "--verify", "HEAD"])) !== undefined) {
    throw new BrainError("INVALID_ARGUMENT", `Git knows no commit "${base}"; give a branch, a tag or a hash.`);
  }
  throw new BrainError(
    "tool_unavailable",
    `${root} is not in a git repository with a commit to compare with; commit first.`,
  );
}

/** Untracked files count as added, unless git ignores them. */
export async function workingDiff(root: string, base: string): Promise<WorkingDiff> {
  const commit = await forkPoint(root, base);
  const compare = (...formats: string[]): string[] => [
    "diff-index",
    "-z",
    ...formats,
    "--find-renames",
    "--relative",
    "--ignore-submodules",
    commit,
    "--",
    ".",
  ];
  const [counted, untracked] = await Promise.all([
    // The raw list also has files that were only touched. `git diff` would drop them, but it writes the index.
    tryGit(root, compare("--raw", "--numstat")),
    git(root, ["ls-files", "-z", "--others", "--exclude-standard"]),
  ]);
  // Counting lines needs every old blob, which a partial clone may lack.
  const fields = (counted ?? (await git(root, compare("--raw")))).split("\0");
  const edited = new Set(fields.map((field) => /^(?!0\t0\t)\S+\t\S+\t(.*)/s.exec(field)?.[1]));
  const files: ChangedFile[] = [];
  for (let at = 0; fields[at]!.startsWith(":"); at++) {
    const [, , blob, , letters = ""] = fields[at]!.split(" ");
    const status = statusOf(letters);
    const renamed = status === "renamed" && { old_path: fields[++at]! };
    const path = fields[++at]!;
    if (status === "modified" && counted !== undefined && !edited.has(path)) continue;
    files.push({ path, ...renamed, status, ...(status !== "added" && { blob }) });
  }
  for (const path of untracked.split("\0").slice(0, -1)) files.push({ path, status: "added" });
  return { commit, files: files.sort((a, b) => (a.path < b.path ? -1 : 1)) };
}

/** The content of each blob that the clone has. */
export async function readBlobs(root: string, blobs: readonly string[]): Promise<Map<string, Buffer>> {
  const contents = new Map<string, Buffer>();
  if (blobs.length === 0) return contents;
  const output = await gitBytes(root, ["cat-file", "--batch"], { input: `${blobs.join("\n")}\n` }).catch(() =>
    Buffer.alloc(0),
  );
  for (let at = 0; at < output.length;) {
    const start = output.indexOf("\n", at) + 1;
    const [blob = "", , size] = output.toString("latin1", at, start).split(" ");
    if (size !== undefined) contents.set(blob, output.subarray(start, start + Number(size)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return contents;
}

/** The paths that the files have, and had before a rename. */
export const pathsTouched = (files: readonly ChangedFile[]): string[] =>
  files.flatMap(({ path, old_path }) => (old_path ? [old_path, path] : [path]));
