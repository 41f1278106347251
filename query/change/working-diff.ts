/** What the working tree changed against a commit, submodules included. Only this needs the checkout. */
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { findRepository, git, tryGit } from "../../project/git.ts";
import { BrainError } from "../../schema/errors.ts";
import type { Graph } from "../core/graph.ts";
import { byPath } from "../core/items.ts";
import { sql } from "../core/sql.ts";
import { isStale } from "../core/stale.ts";
import { filesByPath } from "../core/symbols.ts";
import { historyMetadata } from "../history/subject.ts";
import { diffCheckout, type Difference } from "./checkout-diff.ts";
import { judgeFiltered, type Verdict } from "./filtered-files.ts";
import { forkPoint } from "./fork-point.ts";

export interface ChangedFile extends Omit<Difference, "oldId"> {
  /** The file's content at the base, in the repository at `folder`; absent for a new file. */
  readonly blob?: { readonly id: string; readonly folder: string; readonly isReadable: boolean };
}

export interface WorkingDiff {
  /** The commit at which the head and the base part ways. */
  readonly commit: string;
  readonly files: ChangedFile[];
  /** What could not be compared. Each reason reads on after its path. One that surely changed is in `files` too. */
  readonly unseen: readonly { readonly path: string; readonly reason: string }[];
}

const REASONS = {
  changed: "changed behind a git content filter, which is never run, so its old text is unknown",
  unknown: "may have changed behind a git content filter, which is never run; `git status` settles it",
  missing: "changed, and this clone lacks its old content; `git diff` against the base fetches it",
  absent: "is a submodule that changed, and is removed or not checked out",
  commit: "is a submodule that lacks the commit it was at; `git fetch` in it may bring that",
};

/** The graph knows what a file held when it last matched a commit, which git forgets once the file is touched. */
async function judgeByGraph(graph: Graph, { path, oldId }: Difference): Promise<Verdict> {
  const { head } = historyMetadata(graph);
  const [file] = await graph.lookup(filesByPath, [path]);
  if (!head || !file || graph.manifest.stages.history?.status !== "complete") return "unknown";
  const wasEdited = await graph.row(sql`SELECT path FROM uncommitted_changes WHERE path = ${path}`);
  const committed = await tryGit(graph.root, ["rev-parse", "--verify", `${head}:./${path}`]);
  if (wasEdited || committed?.trim() !== oldId) return "unknown";
  return isStale(graph, file) ? "changed" : "same";
}

async function isCheckedOut(folder: string): Promise<boolean> {
  const isFolder = lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() ?? false;
  return isFolder && (await findRepository(folder))?.prefix === "";
}

const emptyTree = async (cwd: string): Promise<string> =>
  (await git(cwd, ["hash-object", "-t", "tree", "--stdin"], { input: "" })).trim();

export async function workingDiff(graph: Graph, base: string): Promise<WorkingDiff> {
  const files: ChangedFile[] = [];
  const unseen: WorkingDiff["unseen"][number][] = [];

  /** False if the repository lacks that commit. `folder` is empty, or ends in `/`. */
  async function compare(folder: string, commit: string): Promise<boolean> {
    const cwd = join(graph.root, folder);
    const diff = await diffCheckout(cwd, commit);
    if (!diff) return false;
    const verdicts = await judgeFiltered(cwd, diff.files);
    for (const file of diff.files) {
      const { old_path, status, oldId: id } = file;
      const path = folder + file.path;
      let verdict = verdicts.get(file);
      if (verdict === "unknown" && folder === "") verdict = await judgeByGraph(graph, file);
      if (verdict === "same") continue;
      const gap = verdict ?? (id && diff.missing.has(id) ? "missing" : undefined);
      if (gap) unseen.push({ path, reason: REASONS[gap] });
      if (gap === "unknown") continue;
      const blob = id === undefined ? undefined : { id, folder, isReadable: !gap };
      files.push({ path, ...(old_path && { old_path: folder + old_path }), status, ...(blob && { blob }) });
    }
    for (const [name, old] of diff.submodules) await compareSubmodule(folder + name, old, diff.moved.has(name));
    return true;
  }

  async function compareSubmodule(path: string, old: string | undefined, hasMoved: boolean): Promise<void> {
    const cwd = join(graph.root, path);
    const isThere = await isCheckedOut(cwd);
    if (isThere ? await compare(`${path}/`, old ?? (await emptyTree(cwd))) : !hasMoved) return;
    unseen.push({ path, reason: isThere ? REASONS.commit : REASONS.absent });
    const isGone = !lstatSync(cwd, { throwIfNoEntry: false });
    files.push({ path, status: old === undefined ? "added" : isGone ? "deleted" : "modified" });
  }

  const commit = await forkPoint(graph.root, base);
  if (!(await compare("", commit))) {
    const short = commit.slice(0, 10);
    const message = `This clone lacks the list of files in ${short}; if it is a partial clone, \`git diff --stat ${short}\` fetches it.`;
    throw new BrainError("tool_unavailable", message);
  }
  return { commit, files: files.sort(byPath), unseen: unseen.sort(byPath) };
}

/** The paths that the files have, and had before a rename. */
export const pathsTouched = (files: readonly ChangedFile[]): string[] =>
  files.flatMap(({ path, old_path }) => (old_path ? [old_path, path] : [path]));
