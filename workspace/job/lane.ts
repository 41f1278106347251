import { fork, type ChildProcess } from "node:child_process";
import { unlessThrown } from "../../project/failures.ts";
import { commandScript } from "../../project/installation.ts";
import { BrainError } from "../../schema/errors.ts";
import type { Job, Message } from "./child.ts";
import type { GatherJob, Gathered } from "./gather.ts";
import type { IndexJob, Indexing, Tell } from "./index-repository.ts";

/** A process gives back little of what a large job took, so past this it is replaced. */
const MOST_RESIDENT_BYTES = 500 << 20;
const IDLE_MS = 30_000;
const HAS_GROUPS = process.platform !== "win32";

export interface Limits {
  readonly timeoutSeconds: number;
  readonly signal?: AbortSignal | undefined;
}

/**
 * Does one job at a time in a child process, so that a crash or a hang costs only that job. The child leads a session
 * of its own: what it starts can be ended with it, and has no terminal on which to ask for a password.
 */
export class Lane {
  #child: ChildProcess | undefined;
  #idle: NodeJS.Timeout | undefined;

  index(job: IndexJob, limits: Limits, tell: Tell): Promise<Indexing> {
    return this.#do({ kind: "index", ...job }, limits, tell) as Promise<Indexing>;
  }

  gather(job: GatherJob, limits: Limits): Promise<Gathered> {
    return this.#do({ kind: "gather", ...job }, limits) as Promise<Gathered>;
  }

  stop(): void {
    clearTimeout(this.#idle);
    const pid = this.#child?.pid;
    this.#child = undefined;
    if (pid) unlessThrown(() => process.kill(HAS_GROUPS ? -pid : pid, "SIGKILL"));
  }

  #start(): ChildProcess {
    const child = fork(commandScript, ["workspace", "child"], {
      stdio: ["ignore", "ignore", "inherit", "ipc"],
      execArgv: [],
      detached: HAS_GROUPS,
    });
    const clear = (): void => void (this.#child === child && this.stop());
    return child.on("error", clear).on("exit", clear);
  }

  async #do(job: Job, { timeoutSeconds, signal }: Limits, tell?: Tell): Promise<Indexing | Gathered> {
    signal?.throwIfAborted();
    clearTimeout(this.#idle);
    const child = (this.#child ??= this.#start());
    let release = (): void => undefined;
    const outcome = new Promise<Indexing | Gathered>((resolve, reject) => {
      const fail = (why: string): void => {
        this.stop();
        reject(new BrainError("PIPELINE_FAILED", why));
      };
      const onEnd = (cause: unknown, by?: string | null): void => fail(`The job's process ended (${by ?? cause}).`);
      const onAbort = (): void => fail("The job was stopped.");
      const onMessage = (message: Message): void => {
        if ("news" in message) return tell?.(message.news);
        if ("error" in message) return reject(new BrainError(message.error.code, message.error.message));
        if (message.residentBytes > MOST_RESIDENT_BYTES) this.stop();
        resolve(message.done);
      };
      const late = `The job reached its time limit of ${timeoutSeconds} s; raise timeout_seconds if it needs more.`;
      const timer = setTimeout(() => fail(late), timeoutSeconds * 1000);
      signal?.addEventListener("abort", onAbort);
      child.on("message", onMessage).on("exit", onEnd).on("error", onEnd).send(job);
      release = () => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", onAbort);
        child.off("message", onMessage).off("exit", onEnd).off("error", onEnd);
        this.#idle = setTimeout(() => this.stop(), IDLE_MS).unref();
      };
    });
    return outcome.finally(release);
  }
}
