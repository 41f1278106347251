import type { Batch } from "../stages/job.ts";
import { linkJob } from "../stages/link/stage.ts";
import { parseJob } from "../stages/parse/stage.ts";
import type { Reply, Request } from "./pool.ts";

const JOBS = { parse: parseJob, link: linkJob };

/** An error is returned, not thrown, so that the pool can tell it from the death of the worker. */
export async function runBatch({ job, batch }: Request): Promise<Reply<unknown>> {
  try {
    return { result: await (await JOBS[job].load())(batch as Batch<never, never>) };
  } catch (error) {
    return { error, fields: { ...(error as object) } };
  }
}
