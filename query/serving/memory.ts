/** Keeps a server small. V8 and DuckDB's allocator both hold on to what they have freed, in case more work comes. */
import { Session } from "node:inspector/promises";
import { loadDuckDB } from "../../schema/database.ts";

/** An agent asks in bursts, and thinks in between. */
const QUIET_MS = 1000;

/** Giving memory back takes a tenth of a second, which less growth than this is not worth. */
const LEAST_GROWTH_BYTES = 8 << 20;

async function giveBack(): Promise<void> {
  // This session is within the process and opens no port. Unlike `gc()`, it also shrinks the heap.
  const session = new Session();
  session.connect();
  await session.post("HeapProfiler.collectGarbage").finally(() => setImmediate(() => session.disconnect()));
  // DuckDB returns the free memory of the whole process whenever a database closes.
  (await loadDuckDB().DuckDBInstance.create(":memory:", { threads: "1" })).closeSync();
}

/** Returns a function to call after each piece of work. Once none has come for a while, unused memory is given back. */
export function trimWhenQuiet(isBusy: () => boolean): (hasFreed?: boolean) => void {
  let timer: NodeJS.Timeout | undefined;
  let trimmedTo = 0;
  const trim = async (): Promise<void> => {
    if (isBusy() || process.memoryUsage.rss() < trimmedTo + LEAST_GROWTH_BYTES) return;
    await giveBack();
    trimmedTo = process.memoryUsage.rss();
  };
  return (hasFreed = false) => {
    if (hasFreed) trimmedTo = 0;
    clearTimeout(timer);
    // A failure here costs memory, and no answer.
    timer = setTimeout(() => void trim().catch(() => undefined), QUIET_MS).unref();
  };
}
