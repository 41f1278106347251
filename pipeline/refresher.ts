/**
 * Keeps a graph fresh, for `brain watch` and `brain serve`. Every refresher of a project notices changes, but only the
 * leader acts on them unasked; the others refresh only when a query of theirs would else see old data.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { DEFAULT_CONFIG, loadConfig, withPatterns, type Config } from "../project/config.ts";
import type { Project } from "../project/root.ts";
import { BrainError, messageOf } from "../schema/errors.ts";
import { isHeld } from "../project/hold.ts";
import { hasStage, readManifest } from "../schema/generation.ts";
import { DEFAULT_WORKERS, SKIPPABLE, type Skippable } from "./choices.ts";
import type { RunEvent } from "./progress.ts";
import type { RunOptions, RunSummary } from "./run.ts";
import type { StopObserving } from "./watch/observe.ts";
import { Runner } from "./watch/runner.ts";
import { Schedule, type Demand } from "./watch/schedule.ts";

export interface RefresherOptions extends Project, Partial<Pick<RunOptions, "skip" | "workers" | "patterns">> {
  /** Without it, the graph is refreshed only at the start and on request. */
  readonly watch: boolean;
  readonly onNote?: (message: string) => void;
  readonly onRun?: (summary: RunSummary) => void;
}

export type RefresherStatus = { readonly state: "building" | "failed" | "held"; readonly message: string };

const HELD =
  "A rollback holds the graph, so edits are not indexed; run `brain pipeline run` or call refresh_graph to go on.";

const BUSY_RETRY_MS = 300;
/** A stream of changes delays a refresh by at most this many debounce periods. */
const MOST_DEBOUNCES = 10;

/** A graph that is this old at the start is built anew, though no file seems to have changed. */
const MOST_AGE_MS = 24 * 60 * 60 * 1000;

/** Answers wait for a refresh, so its process outlasts the pauses of someone who is editing. */
const IDLE_MS = { refresh: 60_000, slowStages: 10_000 };

export class Refresher {
  readonly #project: Project;
  readonly #runner = new Runner(IDLE_MS.refresh);
  /** A process of its own, so that cutting it off leaves the other warm. */
  readonly #slowRunner = new Runner(IDLE_MS.slowStages);
  readonly #closed = new AbortController();
  readonly #schedule = new Schedule<RunSummary>({
    refresh: async (demand) => {
      const summary = await this.#refresh(demand);
      return { summary, needsSlowStages: summary.mode !== "held" && (this.#isLeader || summary.published) };
    },
    runSlowStages: (signal) => this.#runSlowStages(signal),
  });
  readonly #election: Promise<void>;
  /** Slow stages that could not run. They are tried again at the next reconciliation, not after every edit. */
  readonly #unavailable = new Set<Skippable>();
  #config: Config = DEFAULT_CONFIG;
  #observing: { readonly settings: string; readonly stop: Promise<StopObserving> } | undefined;
  #isLeader = false;
  #hasCheckedAge = false;
  /** When the first change was noticed that no refresh has started on. */
  #dirtySince: number | undefined;
  #debounce: NodeJS.Timeout | undefined;
  #reconciliation: NodeJS.Timeout | undefined;
  #status: RefresherStatus | undefined = { state: "building", message: "starting" };

  constructor(private readonly options: RefresherOptions) {
    this.#project = { root: options.root, stateDir: options.stateDir };
    const lead = (): void => {
      this.#isLeader = true;
      // Whoever led before may have died in the middle of a run.
      if (!this.#schedule.pending) void this.#schedule.request();
    };
    this.#election = import("./watch/election.ts")
      .then(({ standForLeader }) => (options.watch ? standForLeader(this.#project, this.#closed.signal, lead) : lead()))
      .catch(lead);
    void this.#schedule.request();
  }

  /** Resolves once the files as they are now can be queried. It ends the hold of a rollback. */
  refresh({ full }: { full: boolean }): Promise<RunSummary> {
    return this.#schedule.request({ full, byHand: true });
  }

  /** Cuts the debounce short, and waits up to `timeoutMs` for the changes noticed so far to be published. */
  async whenFresh(timeoutMs: number): Promise<boolean> {
    if (this.#schedule.isPaused) return false;
    const pending = this.#dirtySince === undefined ? this.#schedule.pending : this.#schedule.request();
    if (!pending) return true;
    const refreshed = pending.then(
      () => true,
      () => false,
    );
    return Promise.race([refreshed, sleep(timeoutMs, false, { ref: false })]);
  }

  /** No run starts until the function that this returns is called. Pauses may overlap. */
  pause(): () => void {
    return this.#schedule.pause();
  }

  /** What the run under way is doing, why the last one failed, or that none will come. */
  progress(): RefresherStatus | undefined {
    return isHeld(this.#project.stateDir) ? { state: "held", message: HELD } : this.#status;
  }

  async close(): Promise<void> {
    this.#closed.abort();
    this.#runner.stop();
    this.#slowRunner.stop();
    await Promise.all([this.#stopObserving(), this.#election]);
  }

  #noticeChange(delayMs: number): void {
    this.#dirtySince ??= Date.now();
    clearTimeout(this.#debounce);
    const latest = this.#dirtySince + MOST_DEBOUNCES * delayMs;
    const act = (): void => void (this.#isLeader && this.#schedule.request());
    this.#debounce = setTimeout(act, Math.max(0, Math.min(delayMs, latest - Date.now())));
  }

  async #stopObserving(): Promise<void> {
    clearTimeout(this.#debounce);
    clearInterval(this.#reconciliation);
    const observing = this.#observing;
    this.#observing = undefined;
    await (
      await observing?.stop
    )?.();
  }

  /** Starts observing, or starts again if the configuration has changed. */
  async #observe(): Promise<void> {
    const config = this.#config;
    const settings = JSON.stringify(config);
    if (!this.options.watch || settings === this.#observing?.settings) return;
    const [{ observe }] = await Promise.all([import("./watch/observe.ts"), this.#stopObserving()]);
    if (this.#closed.signal.aborted) return;
    const { debounce_seconds, reconcile_interval_seconds } = config.watcher;
    const reconcile = (): void => {
      this.#unavailable.clear();
      this.#noticeChange(0);
    };
    this.#unavailable.clear();
    if (reconcile_interval_seconds > 0)
      this.#reconciliation = setInterval(reconcile, reconcile_interval_seconds * 1000);
    const stop = observe(this.#project, config, {
      onChange: () => this.#noticeChange(debounce_seconds * 1000),
      onPoll: () => void (this.#schedule.pending ?? this.#noticeChange(0)),
      onNote: (message) => this.options.onNote?.(message),
    });
    this.#observing = { settings, stop };
    await stop;
  }

  async #refresh({ full, byHand }: Demand): Promise<RunSummary> {
    try {
      // Even with a broken configuration the project is observed, to see it mended.
      await loadConfig(this.#project)
        .then(({ config }) => (this.#config = withPatterns(config, this.options.patterns ?? {})))
        .finally(() => this.#observe());
      clearTimeout(this.#debounce);
      this.#dirtySince = undefined;
      return await this.#run(
        this.#runner,
        { changed: !full, automatic: !byHand, skip: SKIPPABLE },
        this.#closed.signal,
      );
    } catch (error) {
      this.#fail(error, this.#closed.signal);
      throw error;
    }
  }

  /** Gives whether it was cut off, or failed, during the first reading of the history. */
  async #runSlowStages(giveWay: AbortSignal): Promise<boolean> {
    const wanted = SKIPPABLE.filter((name) => !this.options.skip?.includes(name) && !this.#unavailable.has(name));
    const signal = AbortSignal.any([giveWay, this.#closed.signal]);
    giveWay.addEventListener("abort", () => this.#slowRunner.stop());
    const run = async (names: readonly Skippable[], changed = true): Promise<void> => {
      const skip = SKIPPABLE.filter((name) => !names.includes(name));
      const { stages } = await this.#run(this.#slowRunner, { changed, automatic: true, skip }, signal);
      for (const name of names) {
        const status = stages.find(({ stage }) => stage === name)?.status;
        if (status === "skipped" || status === "failed") this.#unavailable.add(name);
      }
    };
    let isReadingHistory = false;
    try {
      const manifest = readManifest(this.#project.stateDir);
      const isTooOld = !this.#hasCheckedAge && Date.now() - Date.parse(manifest.generated_at) > MOST_AGE_MS;
      this.#hasCheckedAge = true;
      // A refresh leaves out the slow stages, so a rebuild there would publish a graph without history and embeddings.
      if (isTooOld) await run(wanted, false);
      // An edit cuts this work off, and a first reading of the history would then start again from nothing. So that is
      // published by itself, before the embeddings begin.
      isReadingHistory = !isTooOld && wanted.includes("history") && !hasStage(manifest, "history");
      if (isReadingHistory) await run(["history"]);
      isReadingHistory = false;
      if (!isTooOld && wanted.length > 0) await run(wanted);
    } catch (error) {
      this.#fail(error, signal);
    }
    return isReadingHistory;
  }

  /** Does not queue for the lock, but looks again: the other writer is probably doing this very work. */
  async #run(
    runner: Runner,
    what: Pick<RunOptions, "changed" | "automatic" | "skip">,
    signal: AbortSignal,
  ): Promise<RunSummary> {
    const { workers = DEFAULT_WORKERS, patterns } = this.options;
    const options = { ...what, config: this.#config, workers, patterns, wait: false };
    for (let attempt = 1; ; attempt++) {
      signal.throwIfAborted();
      try {
        const summary = await runner.run({ project: this.#project, options }, (event) => this.#follow(event));
        this.#status = undefined;
        this.options.onRun?.(summary);
        return summary;
      } catch (error) {
        if (!(error instanceof BrainError && error.code === "PIPELINE_BUSY")) throw error;
        this.#status = { state: "building", message: "another process is indexing" };
        await sleep(BUSY_RETRY_MS * Math.min(attempt, 5), undefined, { signal });
      }
    }
  }

  #follow(event: RunEvent): void {
    if (event.type === "note") this.options.onNote?.(event.message);
    if (event.type !== "progress") return;
    const share = event.total ? `, ${event.done} of ${event.total}` : "";
    this.#status = { state: "building", message: `stage ${event.step}${share}` };
  }

  /** A run that was stopped on purpose has not failed. */
  #fail(error: unknown, signal: AbortSignal): void {
    if (signal.aborted) return;
    this.#status = { state: "failed", message: messageOf(error) };
    this.options.onNote?.(messageOf(error));
  }
}
