/** Work that is done a file at a time, in batches, wherever the pipeline sees fit: in the pool or on its own thread. */
import { messageOf } from "../schema/errors.ts";
import { isDamage } from "../storage/damage.ts";
import type { RowFile } from "../storage/row-files.ts";

export interface Batch<Shared, Item> {
  readonly shared: Shared;
  readonly items: readonly Item[];
  /** Where its row files go. Those of a batch that dies are never read. */
  readonly rowPrefix: string;
}

/** What a batch is told by whoever runs it. */
export interface Runner {
  /** The number of a pack to which no other batch appends meanwhile. */
  readonly pack: number;
  /** To be called when the stack did not suffice. It throws if the batch can be run again with a deeper one. */
  outOfStack(): void;
}

export interface BatchResult<Outcome> {
  readonly outcomes: Outcome[];
  readonly rowFiles: RowFile[];
}

export interface Job<Shared, Item, Outcome> {
  readonly name: string;
  /** The code is loaded only by the threads that run it. */
  load(): Promise<(batch: Batch<Shared, Item>, runner: Runner) => BatchResult<Outcome> | Promise<BatchResult<Outcome>>>;
  /** About the bytes of source that the item stands for. */
  weigh(item: Item): number;
  /** Whether the work on the item may hang or exhaust memory, so that it must run where it can be stopped. */
  mayHang?(item: Item): boolean;
  /** The outcome of an item that hung or killed its worker. */
  lose(item: Item, reason: string, shared: Shared): Outcome;
}

/** A process that answers one question at a time. Once closed, it ends by itself after its last answer. */
export interface WorkerProcess<Question, Answer> {
  ask(question: Question): Promise<Answer>;
  close(): void;
}

/** The reason to give for a file whose work threw. Errors that are not the file's fault are thrown on. */
export function blameFile(error: unknown, runner: Runner): string {
  if (error instanceof RangeError) runner.outOfStack();
  if (isDamage(error) || (error instanceof Error && "syscall" in error)) throw error;
  return messageOf(error);
}
