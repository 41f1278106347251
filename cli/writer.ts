import { Refresher } from "../pipeline/refresher.ts";
import type { RunSummary } from "../pipeline/run.ts";
import { loadConfig } from "../project/config.ts";
import type { Project } from "../project/root.ts";
import type { Graph } from "../query/core/graph.ts";
import type { Checkout, Host } from "../query/core/host.ts";
import type { GlobalFlags } from "./command.ts";
import { conclusion } from "./pipeline-display.ts";
import { readingHost } from "./host.ts";
import { note } from "./output.ts";
import type { Writer } from "./run-server.ts";

/** Keeps a server's graph fresh, through a child process. */
export async function startWriter(project: Project, flags: GlobalFlags & { watch: boolean }): Promise<Writer> {
  // A broken configuration must not stop the server: the refresher reports it, and sees it mended.
  const isEnabled = await loadConfig(project).then(
    ({ config, notes }) => {
      for (const text of notes) note(flags, text);
      return config.watcher.enabled;
    },
    () => true,
  );
  // A rollback's hold is announced when it begins and when it ends, not at every edit in between.
  let lastMode: RunSummary["mode"] | undefined;
  const onRun = (summary: RunSummary): void => {
    if (summary.mode === "held" && lastMode !== "held") note(flags, conclusion(summary));
    if (summary.mode !== "held" && lastMode === "held") note(flags, "The rollback no longer holds the graph.");
    lastMode = summary.mode;
  };
  const watch = flags.watch && isEnabled;
  const refresher = new Refresher({ ...project, watch, onRun, onNote: (text) => note(flags, text) });
  // A generation that matched the checkout still does for as long as the watcher has seen nothing.
  const matched = new WeakMap<Graph, Checkout>();
  async function checkout(graph: Graph): Promise<Checkout | undefined> {
    const state = refresher.progress()?.state;
    const isQuiet = watch && state !== "held" && state !== "failed" && (await refresher.whenFresh(0));
    if (isQuiet && matched.has(graph)) return matched.get(graph);
    const found = await readingHost.checkout(graph);
    const isMatch = found && found.edited.length + found.unreadable.length + found.removed.length === 0;
    if (isMatch) matched.set(graph, found);
    else matched.delete(graph);
    return found;
  }
  const host: Host = {
    ...readingHost,
    checkout,
    refresh: async (options) => void (await refresher.refresh(options)),
    whilePaused: (work) => {
      const resume = refresher.pause();
      return work().finally(resume);
    },
    pullWiki: async (input, task) => (await import("./wiki-import.ts")).importWiki(project, host, input, "tool", task),
  };
  return { host, freshness: refresher, close: () => refresher.close() };
}
