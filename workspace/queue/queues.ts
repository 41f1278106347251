/**
 * A workspace has two of BullMQ's queues. `runs` lets one job be active in the whole fleet: its worker puts a job for
 * each repository on `repositories`, waits for them, and publishes. A job names a repository, and its worker looks that
 * up in its own copy of the file. So no credential is queued, and the queue cannot make a worker read another folder.
 */
import { hash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { JobsOptions, Queue, QueueOptions } from "bullmq";
import type { Skippable } from "../../pipeline/choices.ts";
import { loadLibrary } from "../../project/installation.ts";
import type { Project } from "../../project/root.ts";
import { BrainError, messageOf } from "../../schema/errors.ts";
import type { Member, Workspace } from "../file.ts";
import { withoutCredentials } from "../names.ts";
import type { Report, RunReport } from "../run.ts";

/** A repository, and a digest by which a worker knows that its file means the same one. */
export interface Named {
  readonly name: string;
  readonly source: string;
}

interface Choices {
  readonly skip: readonly Skippable[];
  readonly full: boolean;
}

/** A scheduled run has the repositories of its worker's file. */
export type RunData = Choices & { readonly repositories?: readonly Named[] };
export type RepositoryData = Choices & Named;

export const PASSWORD_VARIABLE = "BRAIN_QUEUE_PASSWORD";
export const POLL_MS = 250;

const CONNECTING_MS = 5000;
const KEPT = { age: 24 * 3600 };

export const JOB_OPTIONS: JobsOptions = {
  attempts: 3,
  backoff: { type: "exponential", delay: 2000 },
  removeOnComplete: KEPT,
  removeOnFail: KEPT,
};

export const bullmq = (): typeof import("./bullmq.entry.ts") => loadLibrary("bullmq");

export const digestOf = (text: string): string => hash("sha256", text).slice(0, 16);

/** A folder may lie elsewhere on each machine. */
export const namedOf = (member: Member): Named => ({
  name: member.name,
  source:
    "url" in member
      ? digestOf(`${member.url.includes(":") ? withoutCredentials(member.url) : ""} ${member.branch}`)
      : "",
});

export class Queues {
  readonly options: QueueOptions;
  readonly address: string;
  readonly runs: Queue<RunData, RunReport>;
  readonly repositories: Queue<RepositoryData, Report>;
  #trouble: string | undefined;

  /** Commands wait while the server is away. `onTrouble` hears of each new kind of failure. */
  constructor(
    project: Project,
    { queue, store }: Workspace,
    private readonly onTrouble: (message: string) => void,
  ) {
    if (!queue)
      throw new BrainError("CONFIG_INVALID", `${project.workspace} has no queue: add \`queue: redis://host:6379\`.`);
    const { protocol, hostname, port, pathname, username, password, host } = new URL(queue);
    this.address = `${protocol}//${host}`;
    const connection = {
      host: hostname.replace(/^\[(.*)\]$/, "$1"),
      port: Number(port || 6379),
      db: Number(pathname.slice(1)) || 0,
      username: decodeURIComponent(username) || undefined,
      password: decodeURIComponent(password) || process.env[PASSWORD_VARIABLE] || undefined,
      ...(protocol === "rediss:" && { tls: {} }),
      maxRetriesPerRequest: null,
      retryStrategy: (attempt: number) => Math.min(100 * attempt, 2000),
    };
    // Workspaces may share a server. Without a store, a workspace's machines must share its state folder.
    this.options = { connection, prefix: `brain-${digestOf(store ?? project.stateDir)}` };
    this.runs = new (bullmq().Queue)("runs", this.options);
    this.repositories = new (bullmq().Queue)("repositories", this.options);
    for (const each of [this.runs, this.repositories]) each.on("error", (error) => this.report(error));
  }

  report(error: unknown): void {
    const trouble = messageOf(error) || String((error as NodeJS.ErrnoException).code);
    if (trouble !== this.#trouble) this.onTrouble(`The queue at ${this.address} is in trouble (${trouble}).`);
    this.#trouble = trouble;
  }

  /** Comes before a run is added, since a server that keeps nothing on disk forgets it. */
  async keepRunsApart(): Promise<void> {
    await this.runs.setGlobalConcurrency(1);
  }

  /** For a command, which must not wait for a server that was never there. */
  async connect(): Promise<void> {
    const late = sleep(CONNECTING_MS, false, { ref: false });
    const isUp = this.keepRunsApart().then(
      () => true,
      (error: unknown) => void this.report(error),
    );
    if (await Promise.race([isUp, late])) return;
    const cause = `The queue at ${this.address} cannot be used (${this.#trouble ?? "no answer"})`;
    throw new BrainError("QUEUE_FAILED", `${cause}; check the server, and the password in ${PASSWORD_VARIABLE}.`);
  }
}
