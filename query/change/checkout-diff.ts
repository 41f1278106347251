/** How the working tree of one repository differs from a commit, as far as git can tell without running filters. */
import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { git, missingObjects, tryGit } from "../../project/git.ts";
import { statusOf, type ChangeStatus } from "../../schema/tables/history.ts";
import { pathsIn } from "../core/items.ts";

export interface Difference {
  readonly path: string;
  readonly old_path?: string;
  readonly status: ChangeStatus;
  /** The blob at the commit; absent for a new file. */
  readonly oldId?: string;
}

export interface CheckoutDiff {
  readonly files: Difference[];
  /** The old blobs that the clone lacks. */
  readonly missing: ReadonlySet<string>;
  /** Every submodule, changed or not, with the commit that it was at; undefined for a new one. */
  readonly submodules: ReadonlyMap<string, string | undefined>;
  /** The submodules that are at another commit now, or are gone. */
  readonly moved: ReadonlySet<string>;
}

const SUBMODULE_MODE = "160000";
/** Keeps a command line within the limit of Windows. */
const MOST_NAMED_PATHS = 200;

/** Runs a command on paths that may be too many for one command line. */
export async function gitOnPaths(cwd: string, args: readonly string[], paths: readonly string[]): Promise<string> {
  let output = "";
  for (let at = 0; at < paths.length; at += MOST_NAMED_PATHS) {
    output += await git(cwd, [...args, "--", ...paths.slice(at, at + MOST_NAMED_PATHS)]);
  }
  return output;
}

/** Those of the files whose content is still their old blob. */
async function identicalAmong(cwd: string, files: readonly Difference[]): Promise<Set<Difference>> {
  const plain = files.filter(({ path }) => lstatSync(join(cwd, path), { throwIfNoEntry: false })?.isFile());
  const ids = (await gitOnPaths(cwd, ["hash-object"], pathsIn(plain))).split("\n");
  return new Set(plain.filter(({ oldId }, at) => oldId === ids[at]));
}

/** Untracked files count as added, unless git ignores them. Undefined if the clone lacks the commit or its trees. */
export async function diffCheckout(cwd: string, commit: string): Promise<CheckoutDiff | undefined> {
  const compare = (...flags: string[]): Promise<string | undefined> =>
    tryGit(cwd, ["diff-index", "-z", "--raw", ...flags, "--relative", commit, "--", "."]);
  const [counted, listing] = await Promise.all([
    // The raw list also has files that were only touched. `git diff` would drop them, but it writes the index.
    compare("--numstat", "--find-renames"),
    git(cwd, ["ls-files", "-z", "-v", "--stage", "--others", "--exclude-standard"]),
  ]);
  // Counting lines and finding edited renames need every old blob, which a partial clone may lack.
  const fields = (counted ?? (await compare("--find-renames=100%")))?.split("\0");
  if (!fields) return undefined;
  const untracked = new Set(listing.match(/(?<=(?:^|\0)\? )[^\0]+/g));
  const links = listing.matchAll(/(?:^|\0)\w 160000 (\w+) \d\t([^\0]+)/g);
  const submodules = new Map<string, string | undefined>([...links].map(([, id, path]) => [path!, id]));
  const moved = new Set<string>();
  const counts = new Map(
    fields.flatMap((field) => {
      const [, lines, path] = /^(\S+\t\S+)\t(.+)/s.exec(field) ?? [];
      return path === undefined || lines === "0\t0" ? [] : [[path, lines]];
    }),
  );

  const files: Difference[] = [];
  /** Files of which git has not compared the content. */
  const doubtful: Difference[] = [];
  for (let at = 0; fields[at]!.startsWith(":"); at++) {
    const [oldMode, newMode, oldId, , letters = ""] = fields[at]!.slice(1).split(" ");
    const status = statusOf(letters);
    const old_path = fields[++at]!;
    const path = status === "renamed" ? fields[++at]! : old_path;
    if (oldMode === SUBMODULE_MODE || newMode === SUBMODULE_MODE) {
      if (newMode === SUBMODULE_MODE) submodules.set(path, undefined);
      if (oldMode === SUBMODULE_MODE) submodules.set(old_path, oldId);
      moved.add(path).add(old_path);
      untracked.delete(`${old_path}/`);
    } else if (status === "added") files.push({ path, status });
    else if (untracked.delete(old_path)) {
      // After `git rm --cached`, the file is gone from the index alone.
      doubtful.push({ path: old_path, status: "modified", oldId });
      if (status === "renamed") files.push({ path, status: "added" });
    } else if (status !== "modified") files.push({ path, ...(status === "renamed" && { old_path }), status, oldId });
    else if (counted === undefined || counts.get(path) === "-\t-") doubtful.push({ path, status, oldId });
    else if (counts.has(path)) files.push({ path, status, oldId });
  }
  // Git does not look at a file that is marked assume-unchanged (`h`) or skip-worktree (`S`, absent if sparse).
  const listed = new Set(pathsIn([...files, ...doubtful]));
  for (const [, mark, oldId, path = ""] of listing.matchAll(/(?:^|\0)([hsS]) 100\d+ (\w+) 0\t([^\0]+)/g)) {
    if (listed.has(path)) continue;
    if (existsSync(join(cwd, path))) doubtful.push({ path, status: "modified", oldId });
    else if (mark === "h") files.push({ path, status: "deleted", oldId });
  }
  const identical = await identicalAmong(cwd, doubtful);
  return {
    files: [
      ...files,
      ...doubtful.filter((file) => !identical.has(file)),
      ...[...untracked].map((path): Difference => ({ path, status: "added" })),
    ],
    missing: counted === undefined ? await missingObjects(cwd, [commit]) : new Set(),
    submodules,
    moved,
  };
}
