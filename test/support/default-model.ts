// The real embedding model, which takes a network the first time. `.ci/run` allows no skipped test.
import { describe } from "vitest";
import { DEFAULT_MODEL } from "../../project/config-defaults.ts";
import { ModelUnavailable } from "../../search/models/encoder.ts";
import { loadModel } from "../../search/models/load.ts";
import { trustNetwork } from "./network.ts";

const download = { signal: new AbortController().signal, progress() {} };

/** `describe`, for tests that are skipped unless the model is at hand in these precisions, or can be fetched. */
export async function describeWithModel(...precisions: ("int8" | "full")[]) {
  trustNetwork();
  try {
    for (const precision of precisions) await loadModel({ model: DEFAULT_MODEL, precision }, { root: ".", download });
    return describe;
  } catch (error) {
    if (!(error instanceof ModelUnavailable)) throw error;
    console.warn(`Tests are skipped for want of the model ${DEFAULT_MODEL}: ${error.message}`);
    return describe.skip;
  }
}
