/** Makes the table of terms from a transformer, by asking it for the vector of each word of its vocabulary alone. */
import { readFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { groupBy } from "../../schema/group.ts";
import type { Download } from "../../search/models/encoder.ts";
import type { ModelFiles } from "../../search/models/files.ts";
import { CONTINUES, DIMENSIONS, encodeTable } from "../../search/models/term-table.ts";
import { openTransformer } from "../../search/models/transformer.ts";
import { termsOfWord } from "../../search/terms.ts";
import { addTo, product, scale, times, whiteningOf } from "./whiten.ts";

const BATCH = 128;
/** A word is weighted by `RARE / (RARE + its frequency)`, so that the commonest count for little. */
const RARE = 1e-3;
/** Makes a byte of each value of a vector of length 1; few are so large as to be clipped. */
const BYTE_SCALE = 360;

const toUnit = (vector: Float32Array): Float32Array => scale(vector, 1 / Math.sqrt(product(vector, vector)));

/** The vocabulary has its words in order of frequency, which Zipf's law turns into an estimate of it. */
const weightOf = (rank: number, words: number): number => RARE / (RARE + 1 / ((rank + 10) * Math.log(2 * words)));

export async function distil(files: ModelFiles, { signal, progress }: Download, onStart: () => void): Promise<Buffer> {
  const tokenizer = JSON.parse(readFileSync(await files.required("tokenizer.json"), "utf8")) as {
    model: { vocab: Record<string, number> };
  };
  const { vocab } = tokenizer.model;
  const weights = readFileSync(await files.required("onnx/model_quantized.onnx"));
  onStart();
  const run = await openTransformer(weights, "mean");
  const tokens = Object.keys(vocab)
    .filter((token) => /^(?:##)?[a-z\d]+$/.test(token))
    .sort((a, b) => vocab[a]! - vocab[b]!);
  const vectors: Float32Array[] = [];
  for (let start = 0; start < tokens.length; start += BATCH) {
    signal.throwIfAborted();
    progress(start, tokens.length);
    const texts = tokens.slice(start, start + BATCH).map((token) => [vocab["[CLS]"]!, vocab[token]!, vocab["[SEP]"]!]);
    vectors.push(...(await run(texts)).map(toUnit));
  }

  // The forms of a word are one term. The first form is the commonest.
  const keyOf = (token: string): string => (token.startsWith(CONTINUES) ? token : (termsOfWord(token)[0] ?? token));
  const forms = groupBy([...tokens.keys()], (rank) => keyOf(tokens[rank]!));
  const meanOf = (some: readonly Float32Array[]): Float32Array => {
    const mean = new Float32Array(some[0]!.length);
    for (const vector of some) addTo(mean, vector, 1 / some.length);
    return mean;
  };
  const terms = [...forms.values()].map((ranks) => meanOf(ranks.map((rank) => vectors[rank]!)));
  const centre = meanOf(terms);
  for (const term of terms) addTo(term, centre, -1);

  const whitening = whiteningOf(terms, DIMENSIONS);
  const rows = new Int8Array(terms.length * DIMENSIONS);
  for (const [row, [rank]] of [...forms.values()].entries()) {
    if (row % BATCH === 0) await setImmediate(undefined, { signal });
    const vector = scale(toUnit(times(whitening, terms[row]!)), BYTE_SCALE * weightOf(rank!, tokens.length));
    const clipped = vector.map((value) => Math.max(-127, Math.min(127, Math.round(value))));
    rows.set(clipped, row * DIMENSIONS);
  }
  return encodeTable([...forms.keys()], rows);
}
