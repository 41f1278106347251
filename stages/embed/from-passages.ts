/** Embeds with the model that `search.model` names: each chunk's passage, from the cache where it has been seen before. */
import { contentHash } from "../../schema/ids.ts";
import type { ModelChoice } from "../../search/models/load.ts";
import type { StageContext } from "../stage.ts";
import { VectorCache } from "./cache.ts";
import { chunksIn, type Embedder } from "./embedder.ts";
import { Embedders } from "./embedders.ts";
import { forecaster } from "./forecast.ts";
import { obtainModel } from "./obtain-model.ts";
import { passagesOf } from "./passages.ts";

const FILES_PER_BATCH = 200;

export async function passagesEmbedder(context: StageContext, choice: ModelChoice): Promise<Embedder> {
  const model = await obtainModel(choice, context);
  return {
    model: { ...choice, digest: model.digest, dimensions: model.dimensions },
    async embed(files, isAll, take) {
      const cache = new VectorCache(context.cacheDir, model);
      const embedders = new Embedders(model, choice, context);
      const total = chunksIn(files);
      const forecast = forecaster(context.warn);
      let done = 0;
      let embedded = 0;
      try {
        for (let start = 0; start < files.length; start += FILES_PER_BATCH) {
          const batch = files.slice(start, start + FILES_PER_BATCH);
          const passages = await passagesOf(context, batch);
          const known = new Map(passages.map(({ text }) => [text, cache.get(contentHash(text))]));
          const missing = [...known.keys()].filter((text) => !known.get(text));
          context.progress((done += passages.length - missing.length), total);
          await embedders.embed(missing, (text, vector) => {
            known.set(text, vector);
            cache.set(contentHash(text), vector);
            context.progress(++done, total);
            forecast(total - done);
          });
          embedded += missing.length;
          const rows = passages.map(({ text, ...chunk }) => ({ ...chunk, vector: known.get(text)! }));
          let next = 0;
          for (const file of batch) take(file, rows.slice(next, (next += file.chunks)));
        }
        if (isAll) cache.dropUnused();
      } finally {
        embedders.close();
        cache.close();
      }
      return embedded;
    },
  };
}
