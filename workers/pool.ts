import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import type { Piscina } from "piscina";
import { workerScript } from "../project/installation.ts";
import { BrainError, messageOf } from "../schema/errors.ts";
import type { Batch, BatchResult, Job } from "../stages/job.ts";

export interface Request {
  readonly job: "parse" | "link";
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
const BATCH_WEIGHT = { least: 50_000, most: 1_000_000 };
/** So many lost files are a fault of the installation, not of the files. */
const MOST_LOST = 50;
const RESOURCE_LIMITS = { stackSizeMb: 64, maxYoungGenerationSizeMb: 48, maxOldGenerationSizeMb: 3072 };

/**
 * The V8 of Node 20 optimises early and inlines deeply, and each worker does so anew: on a repository of 60,000 lines that
 * took a third of the run. Later versions have a cheaper compiler for the purpose, and not these flags.
 */
const V8_FLAGS = [
  { tuned: "--interrupt-budget=400000", usual: "--interrupt-budget=67584" },
  { tuned: "--no-turbo-inlining", usual: "--turbo-inlining" },
  { tuned: "--no-flush-bytecode", usual: "--flush-bytecode" },
];

/** Flags hold for the whole process, and compiled code is kept only under those that it started with. */
function setV8Flags(state: "tuned" | "usual"): void {
  if (process.versions.v8.startsWith("11.")) for (const flag of V8_FLAGS) setFlagsFromString(flag[state]);
}

/** Batches shrink towards the end, so that the workers finish together. */
function intoBatches<Item>(items: readonly Item[], weigh: (item: Item) => number, workers: number): Item[][] {
  let left = items.reduce((sum, item) => sum + weigh(item), 0);
  const batches: Item[][] = [];
  let room = 0;
  for (const item of items) {
    if (room <= 0) {
      batches.push([]);
      room = Math.min(BATCH_WEIGHT.most, Math.max(BATCH_WEIGHT.least, left / (4 * workers)));
    }
    batches.at(-1)!.push(item);
    room -= weigh(item);
    left -= weigh(item);
  }
  return batches;
}

/** Works through the list in order, `lanes` at a time. After an error, waits for what is under way and throws it. */
async function inLanes<T>(list: readonly T[], lanes: number, work: (element: T) => Promise<void>): Promise<void> {
  let next = 0;
  const errors: unknown[] = [];
  const lane = async (): Promise<void> => {
    while (next < list.length && errors.length === 0) await work(list[next++]!).catch((error) => errors.push(error));
  };
  await Promise.all(Array.from({ length: lanes }, lane));
  if (errors.length > 0) throw errors[0];
}

/** Runs jobs in worker threads, which start when the first job needs them. A file that hangs or kills one is lost alone. */
export class Pool {
  readonly #options: Required<PoolOptions>;
  #threads: Promise<Piscina<Request, Reply<unknown>>> | undefined;
  #batchesStarted = 0;

  constructor(options: PoolOptions) {
    this.#options = { script: workerScript("job"), timeoutMs: (weight) => 120_000 + weight / 25, ...options };
  }

  /** Starts the workers early if this job will need them, so that they load while the caller does something else. */
  async prepare<Item>(job: Job<never, Item, unknown>, items: readonly Item[]): Promise<void> {
    if (!this.#isSmall(job, items)) await this.#start();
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
        return await (
          await job.load()
        )(batchOf(items));
      } catch (error) {
        // The workers have a deeper stack.
        if (!(error instanceof RangeError)) throw error;
      }
    }

    const { workers } = this.#options;
    const weigh = (item: Item): number => job.weigh(item) + FILE_WEIGHT;
    const weightOf = (some: readonly Item[]): number => some.reduce((sum, item) => sum + weigh(item), 0);
    const results = new Map<readonly Item[], BatchResult<Outcome>>();
    let done = 0;
    const attempt = async (some: readonly Item[], onDeath: (reason: string) => void): Promise<void> => {
      const result = await this.#send<Outcome>({ job: job.name, batch: batchOf(some) }, weightOf(some));
      if (typeof result === "string") return onDeath(result);
      results.set(some, result);
      onProgress((done += some.length), items.length);
    };

    const batches = intoBatches(items, weigh, workers);
    const suspects: Item[][] = [];
    // The heaviest go first, so that no worker is left alone with a big file at the end.
    const byWeight = batches.toSorted((a, b) => weightOf(b) - weightOf(a));
    // With a batch waiting for each worker, none idles while this thread is busy.
    await inLanes(byWeight, 2 * workers, (some) => attempt(some, () => suspects.push(...some.map((item) => [item]))));
    let lost = 0;
    await inLanes(suspects, workers, (alone) =>
      attempt(alone, (reason) => {
        if (++lost > MOST_LOST)
          throw new BrainError("PIPELINE_FAILED", `Workers keep failing (${reason}); reinstall brain.`);
        results.set(alone, { outcomes: [job.lose(alone[0]!, reason, shared)], rowFiles: [] });
      }),
    );
    const inOrder = [...batches, ...suspects].flatMap((some) => results.get(some) ?? []);
    return {
      outcomes: inOrder.flatMap(({ outcomes }) => outcomes),
      rowFiles: inOrder.flatMap(({ rowFiles }) => rowFiles),
    };
  }

  async close(): Promise<void> {
    const starting = this.#threads;
    this.#threads = undefined;
    const threads = await starting;
    if (!threads) return;
    if (this.#batchesStarted > 0) await threads.run(undefined!, { name: "keepCode" }).catch(() => undefined);
    await threads.destroy();
    setV8Flags("usual");
  }

  #isSmall<Item>(job: Job<never, Item, unknown>, items: readonly Item[]): boolean {
    const weight = items.reduce((sum, item) => sum + job.weigh(item) + FILE_WEIGHT, 0);
    return !this.#threads && weight < SMALL_JOB_WEIGHT && !items.some((item) => job.needsWorker?.(item));
  }

  #start(): Promise<Piscina<Request, Reply<unknown>>> {
    const { script, workers } = this.#options;
    if (!this.#threads) setV8Flags("tuned");
    return (this.#threads ??= import("piscina").then(({ Piscina }) =>
      new Piscina<Request, Reply<unknown>>({
        filename: script,
        name: "runBatch",
        minThreads: workers,
        maxThreads: workers,
        recordTiming: false,
        resourceLimits: RESOURCE_LIMITS,
        // A worker that dies between two batches is replaced, and has cost nothing.
      }).on("error", () => undefined),
    ));
  }

  /** Gives the batch's result, or why its worker is gone. */
  async #send<Outcome>(request: Request, weight: number): Promise<BatchResult<Outcome> | string> {
    const threads = await this.#start();
    const timeoutMs = Math.ceil(this.#options.timeoutMs(weight));
    const signal = AbortSignal.timeout(timeoutMs);
    const reply = await threads
      .run(request, { signal })
      .catch((error: unknown) =>
        signal.aborted ? `stopped after ${Math.ceil(timeoutMs / 1000)} s` : `the worker died: ${messageOf(error)}`,
      );
    if (typeof reply === "string") return reply;
    if ("error" in reply) throw Object.assign(reply.error as object, reply.fields);
    return reply.result as BatchResult<Outcome>;
  }
}
