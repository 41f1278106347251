/**
 * Keeps a workspace fresh for a server. Local repositories are watched, and a change runs only its repository. All are
 * looked at now and then, which is how a URL's commits arrive. As for one project, the structure is published first,
 * and the slow stages follow in a run that gives way to the next change.
 */
import { unwatchFile, watchFile } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { SKIPPABLE } from "../pipeline/choices.ts";
import type { RefresherStatus } from "../pipeline/refresher.ts";
import { observe, type StopObserving } from "../pipeline/watch/observe.ts";
import { Schedule, type Demand } from "../pipeline/watch/schedule.ts";
import { DEFAULT_CONFIG, loadConfig } from "../project/config.ts";
import type { Project } from "../project/root.ts";
import { BrainError, messageOf } from "../schema/errors.ts";
import { readWorkspace, type Member, type Workspace } from "./file.ts";
import { isFolder, projectOf } from "./places.ts";
import { DEFAULT_JOBS, newLanes, runWorkspace, type RunChoices, type RunReport, type WorkspaceEvent } from "./run.ts";

/** Watching takes a handle for each folder, of which a system has only so many. */
const MOST_WATCHED = 32;
const FILE_POLL_MS = 1000;
const { debounce_seconds, reconcile_interval_seconds } = DEFAULT_CONFIG.watcher;

export class WorkspaceRefresher {
  readonly #lanes = newLanes(DEFAULT_JOBS);
  readonly #closed = new AbortController();
  readonly #schedule = new Schedule<RunReport>({
    refresh: (demand) => this.#refresh(demand),
    runSlowStages: (signal) => this.#runSlowStages(signal),
  });
  /** By the repository's name and path. */
  readonly #watched = new Map<string, StopObserving>();
  /** The repositories that the next refresh looks at; undefined for all. */
  #due: Set<string> | undefined;
  #lackingSlowStages = new Set<string>();
  readonly #known = new Set<string>();
  #debounce: NodeJS.Timeout | undefined;
  #status: RefresherStatus | undefined = { state: "building", message: "starting" };
  readonly #reconciliation: NodeJS.Timeout | undefined;
  readonly #noticeAll = (): void => this.#notice(undefined);

  constructor(
    private readonly project: Project,
    private readonly watch: boolean,
    private readonly onEvent: (event: WorkspaceEvent) => void,
  ) {
    if (watch) {
      this.#reconciliation = setInterval(this.#noticeAll, reconcile_interval_seconds * 1000);
      watchFile(project.workspace!, { interval: FILE_POLL_MS }, this.#noticeAll);
    }
    void this.#schedule.request();
  }

  async refresh({ full }: { full: boolean }): Promise<void> {
    await this.#schedule.request({ full, byHand: true });
  }

  /** Cuts the debounce short, and waits up to `timeoutMs` for the changes noticed so far to be published. */
  async whenFresh(timeoutMs: number): Promise<boolean> {
    const pending = this.#debounce ? this.#schedule.request() : this.#schedule.pending;
    const refreshed = pending?.then(Boolean, () => false);
    return !refreshed || Promise.race([refreshed, sleep(timeoutMs, false, { ref: false })]);
  }

  progress(): RefresherStatus | undefined {
    return this.#status;
  }

  async close(): Promise<void> {
    this.#closed.abort();
    clearTimeout(this.#debounce);
    clearInterval(this.#reconciliation);
    unwatchFile(this.project.workspace!, this.#noticeAll);
    for (const lane of this.#lanes) lane.stop();
    await this.#observe([]);
  }

  #notice(name: string | undefined): void {
    this.#due = name === undefined ? undefined : this.#due?.add(name);
    this.#debounce ??= setTimeout(() => void this.#schedule.request(), debounce_seconds * 1000);
  }

  async #observe(members: readonly Member[]): Promise<void> {
    const local = members.filter((member) => "path" in member && isFolder(member.path)).slice(0, MOST_WATCHED);
    const wanted = new Map(local.map((member) => [JSON.stringify(member), member]));
    for (const [key, stop] of this.#watched) if (!wanted.has(key) && this.#watched.delete(key)) await stop();
    for (const [key, member] of [...wanted].filter(([each]) => !this.#watched.has(each))) {
      const project = projectOf(this.project, member);
      const onChange = (): void => this.#notice(member.name);
      const onNote = (message: string): void => this.onEvent({ type: "note", message: `${member.name}: ${message}` });
      // The job reports a repository that cannot be read. It is watched if it can be, to see it mended.
      const { config } = await loadConfig(project).catch(() => ({ config: DEFAULT_CONFIG }));
      if (!config.watcher.enabled) continue;
      const listener = { onChange, onNote, onPoll: () => void (this.#schedule.pending ?? onChange()) };
      await observe(project, config, listener).then(
        (stop) => this.#watched.set(key, stop),
        () => undefined,
      );
    }
  }

  async #refresh({ full, byHand }: Demand): Promise<{ summary: RunReport; needsSlowStages: boolean }> {
    clearTimeout(this.#debounce);
    this.#debounce = undefined;
    const only = byHand ? undefined : this.#due;
    this.#due = new Set();
    const summary = await this.#run(
      { skip: SKIPPABLE, full, only, signal: this.#closed.signal },
      async ({ members = [] }) => {
        if (this.watch) await this.#observe(members);
      },
    ).catch((error: unknown) => {
      this.#due = undefined;
      throw error;
    });
    for (const { name, result, changed } of summary.repositories) {
      if (result === "failed" || result === "missing") continue;
      if (changed || !this.#known.has(name)) this.#lackingSlowStages.add(name);
      this.#known.add(name);
    }
    return { summary, needsSlowStages: this.#lackingSlowStages.size > 0 };
  }

  /** Gives whether work was lost. */
  async #runSlowStages(giveWay: AbortSignal): Promise<boolean> {
    const signal = AbortSignal.any([giveWay, this.#closed.signal]);
    await this.#run({ skip: [], only: this.#lackingSlowStages, signal }).catch(() => undefined);
    if (!signal.aborted) this.#lackingSlowStages = new Set();
    return signal.aborted;
  }

  async #run(
    choices: Omit<RunChoices, "onEvent">,
    prepare?: (workspace: Workspace) => Promise<void>,
  ): Promise<RunReport> {
    let share = "";
    const onEvent = (event: WorkspaceEvent): void => {
      if (event.type === "indexed") share = `, ${event.done} of ${event.total} repositories done`;
      if (event.type === "step") this.#status = { state: "building", message: `${event.name}: ${event.step}${share}` };
      this.onEvent(event);
    };
    try {
      const workspace = readWorkspace(this.project.workspace!);
      if (workspace.store)
        throw new BrainError("CONFIG_INVALID", "The workspace has been given a store; restart the server.");
      await prepare?.(workspace);
      const report = await runWorkspace(this.project, workspace, this.#lanes, { ...choices, onEvent });
      this.#status = undefined;
      return report;
    } catch (error) {
      // A run that was stopped on purpose has not failed.
      if (!choices.signal?.aborted) {
        this.#status = { state: "failed", message: messageOf(error) };
        this.onEvent({ type: "note", message: messageOf(error) });
      }
      throw error;
    }
  }
}
