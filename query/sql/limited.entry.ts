// Runs one query for `run_sql`. DuckDB's memory limit does not cover a single huge value; ending a process does.
import { failureOf } from "../core/failure.ts";
import { MOST_MEMORY_MB, type LimitedRequest, type LimitedReply } from "./limits.ts";
import { queryFailed, selectRows } from "./select.ts";

const MEMORY_CHECK_MS = 20;
const SETTINGS = { memory_limit: `${MOST_MEMORY_MB / 2}MB`, threads: "2" };

/** `process.exit` would wait for DuckDB's threads. */
const die = (): boolean => process.kill(process.pid, "SIGKILL");

const reply = (message: LimitedReply): unknown => process.send!(message, die);

process.on("disconnect", die);
process.once("message", (request: LimitedRequest) => {
  setInterval(() => process.memoryUsage.rss() > MOST_MEMORY_MB * 2 ** 20 && die(), MEMORY_CHECK_MS);
  selectRows(request, request, SETTINGS).then(reply, (error: unknown) => reply(failureOf(queryFailed(error))));
});
