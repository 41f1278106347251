import { setFlagsFromString } from "node:v8";

/**
 * The V8 of Node 20 optimises early and inlines deeply, and each worker does so anew: on a repository of 60,000 lines that
 * took a third of the run. Later versions have a cheaper compiler for the purpose, and not these flags.
 */
const V8_FLAGS = [
  { tuned: "--interrupt-budget=400000", usual: "--interrupt-budget=67584" },
  { tuned: "--no-turbo-inlining", usual: "--turbo-inlining" },
  // Code that is dropped for its age would be missing from the cache.
  { tuned: "--no-flush-bytecode", usual: "--flush-bytecode" },
];

/** Flags hold for the whole process, and compiled code is kept only under those that it started with. */
export function setV8Flags(state: "tuned" | "usual"): void {
  if (process.versions.v8.startsWith("11.")) for (const flag of V8_FLAGS) setFlagsFromString(flag[state]);
}
