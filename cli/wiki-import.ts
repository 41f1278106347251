import { loadConfig } from "../project/config.ts";
import { requireIndexable, type Project } from "../project/root.ts";
import { Graph } from "../query/core/graph.ts";
import type { Host, PullAnswer, PullInput, Task } from "../query/core/host.ts";
import type { Caller } from "../query/core/input.ts";
import { sql, stringSet } from "../query/core/sql.ts";
import { messageOf } from "../schema/errors.ts";
import { cookieFilePath } from "../wiki/credentials.ts";
import { pullPages, wikiUrl } from "../wiki/pull.ts";
import type { Saved } from "../wiki/save.ts";

type GraphUpdate = Pick<PullAnswer, "graph_updated_files" | "build_status" | "warning">;

/** Pulls with the watcher paused, then refreshes once. A person may name any host; a tool, only `wiki.hosts`. */
export async function importWiki(
  project: Project,
  host: Pick<Host, "refresh" | "whilePaused">,
  input: PullInput,
  caller: Caller,
  { signal, progress }: Task,
): Promise<PullAnswer> {
  requireIndexable(project.root);
  const { config, notes } = await loadConfig(project);
  const { wiki } = config;
  for (const text of notes) progress(text);
  const output = input.output_dir ?? wiki.output_dir;
  const saved = await host.whilePaused(() =>
    pullPages({
      url: wikiUrl(input.url),
      children: input.include_children ?? (input.all_docs || wiki.include_children),
      refs: input.include_refs ?? wiki.include_refs,
      projectRoot: project.root,
      output,
      cookieFile: cookieFilePath(project.root, wiki.cookie_file),
      hosts: caller === "tool" ? wiki.hosts : "any",
      env: process.env,
      signal,
      progress,
    }),
  );
  progress("Refreshing the graph");
  const update = await host.refresh({ full: false }).then(() => graphUpdate(project, saved), failedUpdate);
  return {
    downloaded_count: saved.pages.length,
    ...update,
    output_dir: output,
    files: saved.pages,
    skipped: saved.skipped,
  };
}

async function graphUpdate(project: Project, { pages, changed }: Saved): Promise<GraphUpdate> {
  const graph = await Graph.open(project);
  const indexed = await graph
    .column<string>(sql`SELECT path FROM files WHERE status <> 'skipped' AND path IN (${stringSet(pages)})`)
    .finally(() => graph.close());
  const isChanged = new Set(changed);
  const missing = pages.length - indexed.length;
  return {
    graph_updated_files: indexed.filter((path) => isChanged.has(path)).length,
    build_status: graph.manifest.status === "complete" ? "idle" : "degraded",
    ...(missing > 0 && {
      warning: `The graph leaves out ${missing} of the pages; check .gitignore, project.include and project.exclude.`,
    }),
  };
}

const failedUpdate = (error: unknown): GraphUpdate => ({
  graph_updated_files: 0,
  build_status: "error",
  warning: `The pages are saved, but the graph was not refreshed: ${messageOf(error)}`,
});
