import { setFlagsFromString } from "node:v8";

/**
 * The V8 of Node 20 optimises early and inlines deeply, and each worker does so anew. On a repository of 60,000 lines that
 * took a third of the run, while on a large one it pays. Later versions have a cheaper compiler for the purpose, and not
 * these flags.
 */
const V8_FLAGS = [
  { usual: "--interrupt-budget=67584", short: "--interrupt-budget=400000", long: "--interrupt-budget=132000" },
  { usual: "--turbo-inlining", short: "--no-turbo-inlining", long: "--turbo-inlining" },
  // Code that is dropped for its age would be missing from the cache.
  { usual: "--flush-bytecode", short: "--no-flush-bytecode", long: "--no-flush-bytecode" },
];

/** The bytes of source for each worker from which a run counts as long. */
export const LONG_RUN_WEIGHT = 20_000_000;

/** Flags hold for the whole process, and compiled code is kept only under those that it started with. */
export function setV8Flags(run: keyof (typeof V8_FLAGS)[number]): void {
  if (process.versions.v8.startsWith("11.")) for (const flag of V8_FLAGS) setFlagsFromString(flag[run]);
}
