/** Work that is done a file at a time, in batches, wherever the pipeline sees fit: in the pool or on its own thread. */
import { isMainThread } from "node:worker_threads";
import { messageOf } from "../schema/errors.ts";
import type { RowFile } from "../storage/row-files.ts";

export interface Batch<Shared, Item> {
  readonly shared: Shared;
  readonly items: readonly Item[];
  /** Where its row files go. Those of a batch that dies are never read. */
  readonly rowPrefix: string;
}

export interface BatchResult<Outcome> {
  readonly outcomes: Outcome[];
  readonly rowFiles: RowFile[];
}

export interface Job<Shared, Item, Outcome> {
  readonly name: "parse" | "link";
  /** The code is loaded only by the threads that run it. */
  load(): Promise<(batch: Batch<Shared, Item>) => BatchResult<Outcome> | Promise<BatchResult<Outcome>>>;
  /** About the bytes of source that the item stands for. */
  weigh(item: Item): number;
  /** Whether the item must not run on the pipeline's own thread, however little there is to do. */
  needsWorker?(item: Item): boolean;
  /** The outcome of an item that hung or killed its worker. */
  lose(item: Item, reason: string, shared: Shared): Outcome;
}

/** Outcomes and rows come in the order of the items, but for those of a batch whose worker died. */
export type RunJob = <Shared, Item, Outcome>(
  job: Job<Shared, Item, Outcome>,
  shared: Shared,
  items: readonly Item[],
) => Promise<BatchResult<Outcome>>;

/** The reason to give for a file whose work threw. Errors that are not the file's fault are thrown on. */
export function blameFile(error: unknown): string {
  const needsWorkerStack = isMainThread && error instanceof RangeError;
  if (needsWorkerStack || (error instanceof Error && "syscall" in error)) throw error;
  return messageOf(error);
}
