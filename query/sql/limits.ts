import { fork } from "node:child_process";
import { workerScript } from "../../project/installation.ts";
import { BrainError } from "../../schema/errors.ts";
import type { Failure } from "../core/failure.ts";
import type { RowLimits, Rows, UserQuery } from "./select.ts";

export const MOST_MEMORY_MB = 1024;
const MOST_SECONDS = 10;
const MOST_RUNNING = 2;
const NEXT_STEP = "narrow it, or run it with `brain sql`";

export type LimitedRequest = UserQuery & RowLimits;
export type LimitedReply = Rows | Failure;

function runInChild(request: LimitedRequest, seconds: number): Promise<Rows> {
  const stopped = (limit: string): BrainError =>
    new BrainError("QUERY_FAILED", `The query was stopped at its limit of ${limit}; ${NEXT_STEP}.`);
  return new Promise((resolve, reject) => {
    const child = fork(workerScript("limited"), {
      execArgv: [],
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      timeout: seconds * 1000,
      killSignal: "SIGKILL",
    });
    child.on("message", (reply: LimitedReply) =>
      "error" in reply ? reject(new BrainError(reply.error.code, reply.error.message)) : resolve(reply),
    );
    child.on("error", reject);
    child.on("close", () => reject(stopped(child.killed ? `${seconds} seconds` : `${MOST_MEMORY_MB} MB of memory`)));
    child.send(request);
  });
}

let running = 0;
const waiting: (() => void)[] = [];

/** Runs a user's query in a process of its own, a few at a time, so that no query can hang or exhaust the server. */
export async function runLimited(request: LimitedRequest, seconds = MOST_SECONDS): Promise<Rows> {
  if (running < MOST_RUNNING) running++;
  else await new Promise<void>((resolve) => waiting.push(resolve));
  try {
    return await runInChild(request, seconds);
  } finally {
    const next = waiting.shift();
    if (next) next();
    else running--;
  }
}
