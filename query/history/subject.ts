import { join } from "node:path";
import { pathInside } from "../../project/root.ts";
import { checkoutOf } from "../../project/tracked.ts";
import { BrainError } from "../../schema/errors.ts";
import type { HistoryMetadata } from "../../schema/tables/history.ts";
import type { Graph } from "../core/graph.ts";
import { hasTrait, languagesIn } from "../core/languages.ts";
import { hasData } from "../core/needs.ts";
import { atOrBelow, tablePath } from "../core/paths.ts";
import { sql } from "../core/sql.ts";
import type { CitedTarget } from "../core/symbols.ts";
import { describeTarget, resolveTarget, type Target, type TargetInput } from "../core/target.ts";

/** History also knows folders, and files that are deleted or not indexed. */
export type Subject = Target | { type: "path"; path: string; isFolder: boolean };

export const historyMetadata = (graph: Graph): HistoryMetadata => graph.manifest.stages.history?.metadata ?? {};

export const hasCommits = (graph: Graph): boolean => hasData(graph, "history") && Boolean(historyMetadata(graph).head);

/** What an answer must admit about how far back it looked. */
export function limitOfHistory(graph: Graph): string | undefined {
  const { head, cut_by, lacks_trees } = historyMetadata(graph);
  if (!head) return "The repository has no commits.";
  if (lacks_trees)
    return "The clone is treeless, so it does not tell which files older commits changed. `git fetch --refetch --no-filter` and a full run complete it.";
  if (cut_by === "shallow_clone")
    return "The history is cut: the clone is shallow. `git fetch --unshallow` completes it.";
  return cut_by && "The history is cut at history.max_commits; older commits are not stored.";
}

/** The same for one subject, whose commits another repository may hold. */
export function limitOfSubject(graph: Graph, subject: Subject): string | undefined {
  const checkout = checkoutOf(join(graph.root, describeSubject(subject).path));
  const nested = checkout && pathInside(graph.root, checkout);
  return nested
    ? `${nested} is a submodule or a repository of its own, whose commits are not stored; index it with --project.`
    : limitOfHistory(graph);
}

async function pathSubject(graph: Graph, written: string): Promise<Subject | undefined> {
  const path = tablePath(graph, written);
  const [found] = await graph.column<string>(sql`
    SELECT path FROM (SELECT path FROM file_changes UNION ALL SELECT path FROM files)
    WHERE ${atOrBelow(path)}
    LIMIT 1`);
  return found === undefined ? undefined : { type: "path", path, isFolder: found !== path };
}

export async function resolveSubject(graph: Graph, input: TargetInput): Promise<Subject> {
  try {
    const target = await resolveTarget(graph, input, ["symbol", "file", "module"]);
    // Such a module is one file, and the folder by which it was asked for holds more.
    const language = target.type === "module" ? target.module.language : undefined;
    const isDeclared = language && hasTrait(await languagesIn(graph), language, "declared_modules");
    return (isDeclared && (await pathSubject(graph, input.target))) || target;
  } catch (error) {
    const isUnknown = error instanceof BrainError && error.code === "SYMBOL_NOT_FOUND";
    const subject = isUnknown && (await pathSubject(graph, input.target));
    if (!subject) throw error;
    return subject;
  }
}

export const describeSubject = (subject: Subject): CitedTarget =>
  subject.type === "path"
    ? { name: subject.path || ".", kind: subject.isFolder ? "folder" : "file", path: subject.path }
    : describeTarget(subject);
