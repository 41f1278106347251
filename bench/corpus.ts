/** The repositories on which the scorers work, each checked out at the commit that its gold describes. */
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { z } from "zod";
import { commandScript } from "../project/installation.ts";
import { findProject } from "../project/root.ts";
import { Graph } from "../query/core/graph.ts";

export const commitHash = z.string().regex(/^[\da-f]{7,64}$/);
export const Snapshot = z.object({ repo: z.string(), commit: commitHash });

export const run = (cwd: string, program: string, ...args: string[]): string =>
  execFileSync(program, args, { cwd, encoding: "utf8", maxBuffer: 2 ** 28, stdio: ["ignore", "pipe", "pipe"] });

/** The clone lies in `clones`, as `owner/name` or `name`, and is only read. */
export function checkOut({ repo, commit }: z.infer<typeof Snapshot>, clones: string, scratch: string): string {
  const clone = [repo, basename(repo)].map((name) => resolve(clones, name)).find(existsSync);
  if (!clone) throw new Error(`${clones} has no clone of ${repo}; clone it there, or name another folder of clones.`);
  const root = mkdtempSync(join(scratch, "checkout-"));
  run(root, "git", "clone", "--shared", "--no-checkout", clone, ".");
  run(root, "git", "update-ref", "--no-deref", "HEAD", commit);
  run(root, "git", "read-tree", "HEAD");
  // A partial clone may lack large files. Git names them, and writes the rest.
  spawnSync("git", ["checkout-index", "--all"], { cwd: root, stdio: "inherit" });
  return root;
}

/** Runs the pipeline with these flags, and has `use` ask the graph. */
export async function withGraph<Result>(
  root: string,
  flags: readonly string[],
  use: (graph: Graph) => Promise<Result>,
): Promise<Result> {
  run(root, process.execPath, commandScript, "pipeline", "run", ...flags);
  const graph = await Graph.open(findProject({ project: root }));
  return use(graph).finally(() => graph.close());
}
