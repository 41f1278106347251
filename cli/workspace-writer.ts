/** Keeps a server's workspace fresh: by following its store, or else by running it. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Project } from "../project/root.ts";
import type { Freshness } from "../query/serving/outcome.ts";
import { BrainError, messageOf } from "../schema/errors.ts";
import { readWorkspace, requireMembers } from "../workspace/file.ts";
import type { GlobalFlags } from "./command.ts";
import { followerOf, type CatchUp } from "./follow-store.ts";
import { readingHost } from "./host.ts";
import { note } from "./output.ts";
import type { Writer } from "./run-server.ts";
import { describeReport, hasFailed } from "./workspace-display.ts";

type Flags = GlobalFlags & { watch: boolean };

const FOLLOW_MS = 5000;

function follow(catchUp: CatchUp, flags: Flags): Writer {
  let status: ReturnType<Freshness["progress"]> = { state: "building", message: "reading the store" };
  let isClosed = false;
  async function look(checksCache: boolean): Promise<string | undefined> {
    const message = await catchUp({ checksCache }).catch(messageOf);
    if (message && message !== status?.message) note(flags, message);
    status = message ? { state: "failed", message } : undefined;
    return message;
  }
  const first = look(true);
  void first.then(async () => {
    while (flags.watch && !isClosed)
      await sleep(FOLLOW_MS, undefined, { ref: false }).then(() => look(status !== undefined));
  });
  async function refresh(): Promise<void> {
    const trouble = await look(true);
    if (trouble) throw new BrainError("STORE_FAILED", trouble);
  }
  const whenFresh = async (timeoutMs: number): Promise<boolean> =>
    status?.state !== "building" || Promise.race([first.then(() => true), sleep(timeoutMs, false, { ref: false })]);
  return {
    host: { ...readingHost, refresh },
    freshness: { whenFresh, progress: () => status },
    close: async () => void (isClosed = true),
  };
}

export async function keepWorkspace(project: Project, flags: Flags, mayIndex: boolean): Promise<Writer | undefined> {
  const workspace = readWorkspace(project.workspace!);
  if (workspace.store) return follow(await followerOf(project, workspace), flags);
  if (!mayIndex) return undefined;
  requireMembers(project.workspace!, workspace);
  const { WorkspaceRefresher } = await import("../workspace/refresher.ts");
  const refresher = new WorkspaceRefresher(project, flags.watch, (event) => {
    if (event.type === "note") note(flags, event.message);
    if (event.type === "indexed" && (event.report.changed || hasFailed(event.report)))
      note(flags, describeReport(event.report));
  });
  const host = { ...readingHost, refresh: (options: { full: boolean }) => refresher.refresh(options) };
  return { host, freshness: refresher, close: () => refresher.close() };
}
