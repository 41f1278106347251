/**
 * V8 optimises early and deeply, and each worker does so anew. On a repository of 60,000 lines that took a third of the run,
 * while on a large one it pays.
 */
import { setFlagsFromString } from "node:v8";

type Run = "usual" | "short" | "long";
type Flags = Readonly<Record<string, Readonly<Record<Run, number | boolean>>>>;

const COMMON: Flags = {
  // The linker's values come in more shapes than four.
  "max-valid-polymorphic-map-count": { usual: 4, short: 16, long: 16 },
  // A worker will need all of its young generation, and each smaller one on the way costs collections.
  "semi-space-growth-factor": { usual: 2, short: 16, long: 16 },
  // Every core has a worker already, so threads that help with a collection only wait for each other.
  "parallel-scavenge": { usual: true, short: false, long: false },
  // Outlines live long and bodies do not, but the same code makes both. V8 would put them all in the old generation.
  "allocation-site-pretenuring": { usual: true, short: false, long: false },
  // Code that is dropped for its age would be missing from the cache.
  "flush-bytecode": { usual: true, short: false, long: false },
};

const NODE_20: Flags = {
  "interrupt-budget": { usual: 67_584, short: 400_000, long: 132_000 },
  "turbo-inlining": { usual: true, short: false, long: true },
};

const NODE_22: Flags = {
  "invocation-count-for-turbofan": { usual: 3000, short: 15_000, long: 3000 },
  "turbo-inlining": { usual: true, short: false, long: true },
};

/** Maglev is a cheaper compiler, and for a short run a good enough one. */
const NODE_24: Flags = {
  turbofan: { usual: true, short: false, long: true },
  "maglev-inlining": { usual: true, short: false, long: true },
};

/** None for a version that has not been tried, since V8 complains of a flag that it does not know. */
function flagsOfThisV8(): Flags {
  const { v8 } = process.versions;
  const { v8_enable_maglev: hasMaglev } = process.config.variables as { v8_enable_maglev?: number };
  if (v8.startsWith("11.3.")) return { ...COMMON, ...NODE_20 };
  if (v8.startsWith("12.4.") && !hasMaglev) return { ...COMMON, ...NODE_22 };
  return /^1[34]\./.test(v8) && hasMaglev ? { ...COMMON, ...NODE_24 } : {};
}

/** The bytes of source for each worker from which a run counts as long. */
export const LONG_RUN_WEIGHT = 20_000_000;

/** Flags hold for the whole process, and compiled code is kept only under those that it started with. */
export function setV8Flags(run: Run): void {
  for (const [name, { [run]: value }] of Object.entries(flagsOfThisV8())) {
    setFlagsFromString(typeof value === "number" ? `--${name}=${value}` : `--${value ? "" : "no-"}${name}`);
  }
}
