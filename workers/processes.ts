/** Child processes, for work that cannot run in a thread. Each runs one of this folder's entry points. */
import { fork } from "node:child_process";
import { workerScript } from "../project/installation.ts";
import type { WorkerProcess } from "../stages/job.ts";

export function startProcess<Question, Answer>(entry: string, settings: unknown): WorkerProcess<Question, Answer> {
  const child = fork(workerScript(entry), [JSON.stringify(settings)], {
    serialization: "advanced",
    stdio: ["ignore", "ignore", "inherit", "ipc"],
    execArgv: [],
  });
  return {
    ask: (question) =>
      new Promise((resolve, reject) => {
        const ended = (cause: unknown): void =>
          reject(new Error(`The ${entry} process ended early (${String(cause)})`));
        child.once("exit", ended).once("message", (answer) => {
          child.off("exit", ended);
          resolve(answer as Answer);
        });
        child.send(question as object, (error) => error && ended(error));
      }),
    close: () => void (child.connected && child.disconnect()),
  };
}
