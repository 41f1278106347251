import { join } from "node:path";
import { threadId } from "node:worker_threads";
import type { Piscina } from "piscina";
import { workerScript } from "../project/installation.ts";
import { BrainError, messageOf } from "../schema/errors.ts";
import type { Batch, BatchResult, Job, Runner } from "../stages/job.ts";
import { inLanes, intoBatches, type Portion } from "./batches.ts";
import { LONG_RUN_WEIGHT, setV8Flags } from "./v8-flags.ts";

export interface Request {
  readonly job: string;
  readonly batch: Batch<unknown, unknown>;
}

/** Cloning an error drops its fields, such as `code`, so they travel beside it. */
export type Reply<Outcome> = { result: BatchResult<Outcome> } | { error: unknown; fields: object };

export interface PoolOptions {
  readonly workers: number;
  readonly script?: string;
  /** How long a batch of this weight may take before its worker is stopped. */
  readonly timeoutMs?: (weight: number) => number;
}

/** What opening a file and writing its rows costs, as bytes of source. */
const FILE_WEIGHT = 1000;
/** Below this, starting the workers takes longer than the work. */
const SMALL_JOB_WEIGHT = 600_000;
/** A larger file leaves hundreds of megabytes of garbage in its worker, on top of which the next job would build. */
const HUGE_FILE_WEIGHT = 4_000_000;
/** So many lost files are a fault of the installation, not of the files. */
const MOST_LOST = 50;
const RESOURCE_LIMITS = {
  stackSizeMb: 64,
  maxYoungGenerationSizeMb: 48,
  maxOldGenerationSizeMb: 3072,
};

const ON_THIS_THREAD: Runner = {
  pack: threadId,
  outOfStack() {
    throw new RangeError("This needs the deeper stack of a worker.");
  },
};

const weightOf = <Item>(job: Job<never, Item, unknown>, items: readonly Item[]): number =>
  items.reduce((sum, item) => sum + job.weigh(item) + FILE_WEIGHT, 0);

type Threads = Piscina<Request | null, Reply<unknown>>;

/** Runs jobs in worker threads, which start when the first job needs them. A file that hangs or kills one is lost alone. */
export class Pool {
  readonly #options: Required<PoolOptions>;
  #threads: Promise<Threads> | undefined;
  #tuning: Promise<void> | undefined;
  #closing = Promise.resolve();
  #batchesStarted = 0;
  #running = 0;

  constructor(options: PoolOptions) {
    this.#options = { script: workerScript("job"), timeoutMs: (weight) => 120_000 + weight / 25, ...options };
  }

  /** Starts the workers early if this job will need them, so that they load while the caller does something else. */
  async prepare<Item>(job: Job<never, Item, unknown>, items: readonly Item[]): Promise<void> {
    if (!this.#isSmall(job, items)) await this.#start(weightOf(job, items));
  }

  async run<Shared, Item, Outcome>(
    job: Job<Shared, Item, Outcome>,
    { shared, items, folder }: { shared: Shared; items: readonly Item[]; folder: string },
    onProgress: (done: number, total: number) => void,
  ): Promise<BatchResult<Outcome>> {
    const batchOf = (some: readonly Item[]): Batch<Shared, Item> => ({
      shared,
      items: some,
      rowPrefix: join(folder, `${job.name}-${this.#batchesStarted++}`),
    });
    if (items.length === 0) return { outcomes: [], rowFiles: [] };
    if (this.#isSmall(job, items)) {
      try {
        const runBatch = await job.load();
        return await runBatch(batchOf(items), ON_THIS_THREAD);
      } catch (error) {
        // The workers have a deeper stack.
        if (!(error instanceof RangeError)) throw error;
      }
    }

    await this.#start(weightOf(job, items));
    const { workers } = this.#options;
    const weigh = (item: Item): number => job.weigh(item) + FILE_WEIGHT;
    const results = new Map<Portion<Item>, BatchResult<Outcome>>();
    let done = 0;
    const attempt = async (portion: Portion<Item>, onDeath: (reason: string) => void): Promise<void> => {
      const result = await this.#send<Outcome>({ job: job.name, batch: batchOf(portion.items) }, portion.weight);
      if (typeof result === "string") return onDeath(result);
      results.set(portion, result);
      onProgress((done += portion.items.length), items.length);
    };

    const batches = intoBatches(items, weigh, workers);
    const suspects: Portion<Item>[] = [];
    // A lane's next batch goes to the one worker that is free, which is the one that did its last.
    await inLanes(batches, workers, (batch) =>
      attempt(batch, () => suspects.push(...batch.items.map((item) => ({ items: [item], weight: weigh(item) })))),
    );
    let lost = 0;
    await inLanes(suspects, workers, (suspect) =>
      attempt(suspect, (reason) => {
        if (++lost > MOST_LOST)
          throw new BrainError("PIPELINE_FAILED", `Workers keep failing (${reason}); reinstall brain.`);
        results.set(suspect, { outcomes: [job.lose(suspect.items[0]!, reason, shared)], rowFiles: [] });
      }),
    );
    if (items.some((item) => job.weigh(item) > HUGE_FILE_WEIGHT)) await this.close();
    const inOrder = [...batches, ...suspects].flatMap((portion) => results.get(portion) ?? []);
    return {
      outcomes: inOrder.flatMap(({ outcomes }) => outcomes),
      rowFiles: inOrder.flatMap(({ rowFiles }) => rowFiles),
    };
  }

  close(): Promise<void> {
    if (this.#threads) this.#closing = this.#stop(this.#threads);
    this.#threads = undefined;
    return this.#closing;
  }

  async #stop(starting: Promise<Threads>): Promise<void> {
    const threads = await starting;
    await this.#tuning;
    setV8Flags("usual");
    // One that is busy has been given up on.
    if (this.#running === 0) await threads.run(null, { name: "keepCode" }).catch(() => undefined);
    await threads.destroy();
  }

  #isSmall<Item>(job: Job<never, Item, unknown>, items: readonly Item[]): boolean {
    return !this.#threads && weightOf(job, items) < SMALL_JOB_WEIGHT && !items.some((item) => job.mayHang?.(item));
  }

  #start(weight: number): Promise<Threads> {
    const { script, workers } = this.#options;
    return (this.#threads ??= import("piscina").then(({ Piscina }) => {
      const threads: Threads = new Piscina({
        filename: script,
        name: "runBatch",
        minThreads: workers,
        maxThreads: workers,
        recordTiming: false,
        resourceLimits: RESOURCE_LIMITS,
      });
      // Under other flags a worker could not start from Node's own compiled code.
      const started = Array.from({ length: workers }, () => threads.run(null, { name: "ping" }));
      this.#tuning = Promise.allSettled(started).then(() =>
        setV8Flags(weight > workers * LONG_RUN_WEIGHT ? "long" : "short"),
      );
      // A worker that dies between two batches is replaced, and has cost nothing.
      return threads.on("error", () => undefined);
    }));
  }

  /** Gives the batch's result, or why its worker is gone. */
  async #send<Outcome>(request: Request, weight: number): Promise<BatchResult<Outcome> | string> {
    const threads = await this.#threads!;
    const timeoutMs = Math.ceil(this.#options.timeoutMs(weight));
    const signal = AbortSignal.timeout(timeoutMs);
    this.#running++;
    const reply = await threads
      .run(request, { signal })
      .catch((error: unknown) =>
        signal.aborted ? `stopped after ${Math.ceil(timeoutMs / 1000)} s` : `the worker died: ${messageOf(error)}`,
      );
    this.#running--;
    if (typeof reply === "string") return reply;
    if ("error" in reply) throw Object.assign(reply.error as object, reply.fields);
    return reply.result as BatchResult<Outcome>;
  }
}
