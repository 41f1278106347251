/** A sentence transformer, exported to ONNX. */
import { createRequire } from "node:module";
import { setImmediate } from "node:timers/promises";
import type * as Onnx from "onnxruntime-common";
import type { Encoder, TextTokenizer } from "./encoder.ts";

export type Pooling = "cls" | "mean";

/** Gives a vector for each list of token ids. The lists are of one length. */
export type Transformer = (texts: readonly (readonly number[])[]) => Promise<Float32Array[]>;

/** Time grows faster than length, and a passage has its path, name and documentation first. */
const MOST_TOKENS = 128;

export async function openTransformer(weights: Uint8Array, pooling: Pooling): Promise<Transformer> {
  const { InferenceSession, Tensor } = createRequire(import.meta.url)("onnxruntime-node") as typeof Onnx;
  // A second thread was measured to double the CPU time and gain little: callers start more processes instead.
  const session = await InferenceSession.create(weights, { intraOpNumThreads: 1, logSeverityLevel: 3 });
  return async (texts) => {
    const ids = texts.flat();
    const inputs: Record<string, BigInt64Array> = {
      input_ids: BigInt64Array.from(ids, BigInt),
      attention_mask: new BigInt64Array(ids.length).fill(1n),
      token_type_ids: new BigInt64Array(ids.length),
    };
    const shape = [texts.length, texts[0]!.length];
    const feeds = session.inputNames.map((name) => [name, new Tensor("int64", inputs[name]!, shape)]);
    // The run blocks, and never returns to the event loop. Without this, the other embedding processes get no more work.
    await setImmediate();
    const outputs = Object.values(await session.run(Object.fromEntries(feeds)));
    const states = outputs.find((output) => output.dims.length === 3);
    if (!states) throw new Error("it gives no token embeddings");
    const values = states.data as Float32Array;
    const size = values.length / texts.length;
    return texts.map((_, i) => pool(values.subarray(i * size, (i + 1) * size), states.dims[2]!, pooling));
  };
}

export async function loadTransformer(
  weights: Uint8Array,
  tokenizer: TextTokenizer,
  pooling: Pooling,
): Promise<Encoder> {
  const run = await openTransformer(weights, pooling);
  // One text at a time: int8 models scale their activations by the whole batch, so that in a batch a text's vector
  // would depend on its neighbours, and a refresh would differ from a cold build.
  async function encode(text: string): Promise<Float32Array> {
    const { ids } = tokenizer.encode(text, { add_special_tokens: true });
    if (ids.length > MOST_TOKENS) ids.splice(MOST_TOKENS - 1, ids.length - MOST_TOKENS);
    return (await run([ids]))[0]!;
  }
  return { dimensions: (await encode("")).length, encode };
}

function pool(states: Float32Array, dimensions: number, pooling: Pooling): Float32Array {
  const vector = states.slice(0, dimensions);
  if (pooling === "cls") return vector;
  for (let token = dimensions; token < states.length; token += dimensions) {
    for (let i = 0; i < dimensions; i++) vector[i]! += states[token + i]!;
  }
  return vector;
}
