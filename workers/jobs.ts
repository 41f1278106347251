/** The jobs that a worker can run. `job.entry.ts` loads the bundle of this. */
import { threadId } from "node:worker_threads";
import type { Runner } from "../stages/job.ts";
import { flowsJob, linkJob } from "../stages/link/job.ts";
import { crossJob, mountJob } from "../stages/link/mounted/job.ts";
import { parseJob } from "../stages/parse/job.ts";
import type { Reply, Request } from "./pool.ts";

const JOBS = [parseJob, flowsJob, linkJob, mountJob, crossJob];

/** No stack is deeper than a worker's. */
const IN_WORKER: Runner = { pack: threadId, outOfStack: () => undefined };

/** An error is returned, not thrown, so that the pool can tell it from the death of the worker. */
export async function runBatch({ job, batch }: Request): Promise<Reply<unknown>> {
  try {
    const run = await JOBS.find(({ name }) => name === job)!.load();
    return { result: await run(batch as never, IN_WORKER) };
  } catch (error) {
    return { error, fields: { ...(error as object) } };
  }
}
