/** Spreads embedding over the cores. onnxruntime crashes when several threads use it, so these are processes. */
import { fork, type ChildProcess } from "node:child_process";
import { workerScript } from "../../project/installation.ts";
import type { Model, ModelChoice } from "../../search/models/load.ts";
import { asUnsigned } from "../../search/vectors.ts";

const BATCH = 16;
/** Starting a process costs about as much as embedding this many passages. */
const PASSAGES_PER_PROCESS = 64;
/** Each holds its own copy of the model. */
const MOST_PROCESSES = 8;

export async function embedAll(model: Model, passages: readonly string[]): Promise<Uint8Array[]> {
  const vectors: Uint8Array[] = [];
  for (const passage of passages) vectors.push(asUnsigned(await model.embedPassage(passage)));
  return vectors;
}

function ask(child: ChildProcess, passages: readonly string[]): Promise<Uint8Array[]> {
  return new Promise((resolve, reject) => {
    const ended = (cause: unknown): void => reject(new Error(`An embedding process ended early (${String(cause)})`));
    child.once("exit", ended).once("message", (vectors: Uint8Array[]) => {
      child.off("exit", ended);
      resolve(vectors);
    });
    child.send(passages, (error) => error && ended(error));
  });
}

export class Embedders {
  readonly #children: ChildProcess[] = [];

  constructor(
    readonly model: Model,
    readonly options: { choice: ModelChoice; root: string; workers: number; signal: AbortSignal },
  ) {}

  /** Calls `done` for each passage, in no fixed order. */
  async embed(passages: readonly string[], done: (passage: string, vector: Uint8Array) => void): Promise<void> {
    const { choice, root, workers, signal } = this.options;
    const wanted = Math.min(workers, MOST_PROCESSES, Math.floor(passages.length / PASSAGES_PER_PROCESS));
    while (this.#children.length + 1 < wanted) {
      const argument = JSON.stringify({ choice, root });
      const stdio = ["ignore", "ignore", "inherit", "ipc"] as const;
      this.#children.push(
        fork(workerScript("embed"), [argument], { serialization: "advanced", stdio: [...stdio], execArgv: [] }),
      );
    }
    let next = 0;
    const drain = async (embed: (batch: readonly string[]) => Promise<Uint8Array[]>): Promise<void> => {
      while (next < passages.length) {
        signal.throwIfAborted();
        const batch = passages.slice(next, (next += BATCH));
        (await embed(batch)).forEach((vector, i) => done(batch[i]!, vector));
      }
    };
    // All must have stopped before a failure is passed on, because the caller then closes what `done` writes to.
    const outcomes = await Promise.allSettled([
      drain((batch) => embedAll(this.model, batch)),
      ...this.#children.map((child) => drain((batch) => ask(child, batch))),
    ]);
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  }

  /** Each process ends by itself once it has finished its batch. */
  close(): void {
    for (const child of this.#children.splice(0)) if (child.connected) child.disconnect();
  }
}
