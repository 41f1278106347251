/**
 * A content filter, such as Git LFS or git-crypt, stores a file in another form than the working tree has. It is a
 * program that the repository names, so it is never run, and other evidence has to tell whether the file changed.
 */
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { checksumOf } from "../../project/checksum.ts";
import { filterKeys, git, readObjects } from "../../project/git.ts";
import { pathsIn } from "../core/items.ts";
import { gitOnPaths, type Difference } from "./checkout-diff.ts";

export type Verdict = "same" | "changed" | "unknown";

async function behindFilters(cwd: string, files: readonly Difference[]): Promise<Difference[]> {
  if (files.length === 0) return [];
  const input = files.map(({ path, old_path = path }) => `${old_path}\0`).join("");
  const fields = (await git(cwd, ["check-attr", "-z", "--stdin", "filter"], { input })).split("\0");
  const filters = files.map((_, at) => fields[3 * at + 2]!);
  if (filters.every((filter) => filter === "unspecified")) return [];
  // Git passes over a filter that its configuration does not define.
  const keys = new Set(await filterKeys(cwd));
  return files.filter((_, at) =>
    ["clean", "smudge", "process"].some((key) => keys.has(`filter.${filters[at]}.${key}`)),
  );
}

/** A verdict on each of the files that is behind a filter. */
export async function judgeFiltered(cwd: string, files: readonly Difference[]): Promise<Map<Difference, Verdict>> {
  const known = files.filter(({ oldId }) => oldId !== undefined);
  const filtered = await behindFilters(cwd, known);
  // The index remembers how large each file was in the working tree when it last matched its blob.
  const index = await gitOnPaths(cwd, ["ls-files", "-z", "--stage", "--debug"], pathsIn(filtered));
  const entries = index.matchAll(/^\d+ (\w+) \d\t([^\0]+)\0[^\0]*?size: (\d+)/gm);
  const staged = new Map([...entries].map(([, id, path, size]) => [path, { id, size: Number(size) }]));

  async function judge({ path, status, oldId }: Difference): Promise<Verdict> {
    const stats = lstatSync(join(cwd, path), { throwIfNoEntry: false });
    const { id = oldId, size = 0 } = staged.get(path) ?? {};
    if (status !== "modified" || !stats?.isFile() || id !== oldId) return "changed";
    if (size !== 0 && size !== stats.size % 2 ** 32) return "changed";
    const stored = (await readObjects(cwd, [oldId!])).get(oldId!)?.toString("latin1", 0, 200);
    const pointedAt = /^version https:\/\/git-lfs\S+\noid sha256:(\w+)/.exec(stored ?? "")?.[1];
    if (pointedAt === undefined) return "unknown";
    return pointedAt === (await checksumOf(join(cwd, path))) ? "same" : "changed";
  }

  const verdicts = new Map<Difference, Verdict>();
  for (const file of filtered) verdicts.set(file, await judge(file));
  return verdicts;
}
