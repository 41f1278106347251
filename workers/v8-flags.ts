import { setFlagsFromString } from "node:v8";

/**
 * The V8 of Node 20 optimises early and inlines deeply, and each worker does so anew. On a repository of 60,000 lines that
 * took a third of the run, while on a large one it pays. Later versions have a cheaper compiler for the purpose, and not
 * these flags.
 */
const V8_FLAGS = {
  "interrupt-budget": { usual: 67_584, short: 400_000, long: 132_000 },
  "turbo-inlining": { usual: true, short: false, long: true },
  // The linker's values come in more shapes than four.
  "max-valid-polymorphic-map-count": { usual: 4, short: 16, long: 16 },
  // A worker will need all of its young generation, and each smaller one on the way costs collections.
  "semi-space-growth-factor": { usual: 2, short: 16, long: 16 },
  // Code that is dropped for its age would be missing from the cache.
  "flush-bytecode": { usual: true, short: false, long: false },
};

/** The bytes of source for each worker from which a run counts as long. */
export const LONG_RUN_WEIGHT = 20_000_000;

/** Flags hold for the whole process, and compiled code is kept only under those that it started with. */
export function setV8Flags(run: "usual" | "short" | "long"): void {
  if (!process.versions.v8.startsWith("11.")) return;
  for (const [name, { [run]: value }] of Object.entries(V8_FLAGS)) {
    setFlagsFromString(typeof value === "number" ? `--${name}=${value}` : `--${value ? "" : "no-"}${name}`);
  }
}
