/** The connection to a store: it waits out a short outage, and lets in no file that fails its checksum. */
import { createWriteStream, rmSync } from "node:fs";
import { basename } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { checksumOf } from "../../project/checksum.ts";
import { loadLibrary } from "../../project/installation.ts";
import { PRIVATE_FILE } from "../../project/state-folder.ts";
import { BrainError, messageOf } from "../../schema/errors.ts";
import type { StoredFile } from "../../schema/generation.ts";
import { Damage } from "../damage.ts";
import { folderObjects } from "./folder.ts";
import type { Listed, Objects } from "./objects.ts";

/** A reader has a cache to answer from, and so gives up at once. */
const PATIENCE = { reader: { outageMs: 0, silenceMs: 3000 }, writer: { outageMs: 30_000, silenceMs: 60_000 } };
const MOST_PAUSE_MS = 2000;
const MOST_REQUESTS = 8;
const MOST_POINTER_BYTES = 400 << 20;

/** Does a few at a time. After a failure it begins no more, and waits for those that have begun. */
export async function forEachFew<Item>(items: Iterable<Item>, work: (item: Item) => Promise<unknown>): Promise<void> {
  const waiting = [...items].reverse();
  const failures: unknown[] = [];
  async function take(): Promise<void> {
    while (waiting.length > 0 && failures.length === 0)
      await work(waiting.pop()!).catch((error) => failures.push(error));
  }
  await Promise.all(Array.from({ length: MOST_REQUESTS }, take));
  if (failures.length > 0) throw failures[0];
}

export class Store {
  readonly #objects: Objects;
  readonly #patience: (typeof PATIENCE)["reader"];

  /** `address` is `s3://bucket/prefix`, or a folder. */
  constructor(
    readonly address: string,
    role: keyof typeof PATIENCE,
  ) {
    this.#patience = PATIENCE[role];
    this.#objects = address.startsWith("s3://")
      ? loadLibrary<typeof import("./s3.entry.ts")>("s3").s3Objects(address, this.#patience.silenceMs)
      : folderObjects(address);
  }

  list(prefix: string): Promise<Listed[]> {
    return this.#try(() => this.#objects.list(prefix));
  }

  read(key: string): Promise<string | undefined> {
    return this.#try(async () => {
      const source = await this.#objects.open(key);
      return source && text(this.#bounded(key, source, MOST_POINTER_BYTES));
    });
  }

  create(key: string, content: string): Promise<boolean> {
    return this.#try(() => this.#objects.create(key, content));
  }

  remove(key: string): Promise<void> {
    return this.#try(() => this.#objects.remove(key));
  }

  async upload(key: string, file: string, { bytes, sha256 }: StoredFile): Promise<void> {
    if ((await checksumOf(file)) !== sha256) throw new Damage(`${basename(file)} fails its checksum, and is not sent`);
    await this.#try(() => this.#objects.upload(key, file, bytes));
  }

  /** Writes `file`, which nobody may be reading. */
  async download(key: string, file: string, { bytes, sha256 }: StoredFile): Promise<void> {
    await this.#try(async () => {
      const source = await this.#objects.open(key);
      if (!source) throw new Damage(`The store lacks ${key}`);
      rmSync(file, { force: true });
      await pipeline(this.#bounded(key, source, bytes), createWriteStream(file, { mode: PRIVATE_FILE, flush: true }));
    });
    if ((await checksumOf(file)) !== sha256) throw new Damage(`The store's ${key} fails its checksum`);
  }

  async *#bounded(key: string, source: Readable, most: number): AsyncGenerator<Buffer> {
    const silence = setTimeout(() => source.destroy(new Error("it fell silent")), this.#patience.silenceMs);
    try {
      for await (const chunk of source as AsyncIterable<Buffer>) {
        if ((most -= chunk.length) < 0) throw new Damage(`The store's ${key} is too long`);
        yield chunk;
        silence.refresh();
      }
    } finally {
      clearTimeout(silence);
    }
  }

  async #try<Result>(request: () => Promise<Result>): Promise<Result> {
    const deadline = Date.now() + this.#patience.outageMs;
    for (let pause = 100; ; pause = Math.min(2 * pause, MOST_PAUSE_MS)) {
      try {
        return await request();
      } catch (error) {
        if (error instanceof Damage) throw error;
        if (Date.now() >= deadline || !this.#objects.isPassing(error)) throw this.#failure(error);
      }
      await sleep(pause);
    }
  }

  /** A server's own message may quote the key's id, so only its name for the error is shown. */
  #failure(error: unknown): BrainError {
    const { name, code, $fault } = error as NodeJS.ErrnoException & { $fault?: string };
    const next = this.address.startsWith("s3://") ? "the server, the bucket and the AWS_* variables" : "the folder";
    const cause = $fault ? name : messageOf(error) || code;
    return new BrainError("STORE_FAILED", `The store ${this.address} cannot be used (${cause}); check ${next}.`);
  }
}

const connected = new Map<string, Store>();

/** A writer's connection, which the jobs of one process share. */
export const storeAt = (address: string): Store =>
  connected.get(address) ?? connected.set(address, new Store(address, "writer")).get(address)!;
