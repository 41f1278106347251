/** Spreads embedding over the cores. onnxruntime crashes when several threads use it, so these are processes. */
import { allEnded } from "../../project/failures.ts";
import type { Model, ModelChoice } from "../../search/models/load.ts";
import { asUnsigned } from "../../search/vectors.ts";
import type { WorkerProcess } from "../job.ts";
import type { StageContext } from "../stage.ts";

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

export class Embedders {
  readonly #children: WorkerProcess<readonly string[], Uint8Array[]>[] = [];

  constructor(
    readonly model: Model,
    readonly choice: ModelChoice,
    readonly context: StageContext,
  ) {}

  /** Calls `done` for each passage, in no fixed order. */
  async embed(passages: readonly string[], done: (passage: string, vector: Uint8Array) => void): Promise<void> {
    const { root, workers, signal, startProcess } = this.context;
    const wanted = Math.min(workers, MOST_PROCESSES, Math.floor(passages.length / PASSAGES_PER_PROCESS));
    while (this.#children.length + 1 < wanted)
      this.#children.push(startProcess("embed", { choice: this.choice, root }));
    let next = 0;
    const drain = async (embed: (batch: readonly string[]) => Promise<Uint8Array[]>): Promise<void> => {
      while (next < passages.length) {
        signal.throwIfAborted();
        const batch = passages.slice(next, (next += BATCH));
        (await embed(batch)).forEach((vector, i) => done(batch[i]!, vector));
      }
    };
    await allEnded([drain((batch) => embedAll(this.model, batch)), ...this.#children.map((child) => drain(child.ask))]);
  }

  close(): void {
    for (const child of this.#children.splice(0)) child.close();
  }
}
