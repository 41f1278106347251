/**
 * The writer's lock is the one that DuckDB takes on a database file. The operating system holds it (fcntl, or a
 * sharing mode on Windows) and drops it when the process dies, so there is no stale lock to detect and no process id
 * to trust. `fs-native-extensions` offers the same lock, but has no build for Alpine, where DuckDB has one.
 */
import { mkdirSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { DuckDBInstance } from "@duckdb/node-api";
import { PRIVATE_FOLDER, removeIfEmpty, setAside } from "../project/state-folder.ts";
import { isTemporaryName, temporaryPath, withTemporaryFolder } from "../project/temporary.ts";
import { withDatabaseFolder } from "../project/writable-database.ts";
import { entriesOf, entryAt } from "../schema/entry.ts";
import { execute, openInMemory } from "../schema/database.ts";
import { BrainError, messageOf } from "../schema/errors.ts";
import { sqlString } from "../schema/sql-text.ts";

export interface Writer {
  readonly instance: DuckDBInstance;
  /** Empty at the start, and deleted at the end. */
  readonly scratchDir: string;
  /** Like `scratchDir`, for a database that DuckDB writes. */
  readonly databaseDir: string;
}

export interface LockOptions {
  readonly wait?: boolean;
  readonly threads?: number;
  readonly onWait?: () => void;
}

export type Unlock = () => Promise<unknown>;

const POLL_MS = 50;
const CLOSING_DELAY_MS = 50;
/** Sorting spills to the scratch folder past this. */
const memoryLimit = (threads: number): string => `${800 + 100 * threads}MB`;
/** A lock file that is this new and not yet a database may be in the making. */
const CREATION_MS = 1000;
const NOT_A_DATABASE = /not a valid DuckDB|Could not read|corrupt|checksum|version number/i;
const NO_LOCKS = /No locks available|not supported|not implemented/i;
const HELD_ELSEWHERE = /Could not set lock|Conflicting lock|being used by another process|already open in/i;

/** A POSIX lock belongs to the whole process, so it does not keep two writers in one process apart. */
const heldHere = new Set<string>();

/** False if another process has the file. */
async function attach(instance: DuckDBInstance, file: string): Promise<boolean> {
  try {
    await execute(instance, `ATTACH ${sqlString(file)} AS held (TYPE duckdb)`);
    return true;
  } catch (error) {
    const message = messageOf(error);
    if (HELD_ELSEWHERE.test(message) && !NO_LOCKS.test(message)) return false;
    const entry = entryAt(file);
    if (!entry || !NOT_A_DATABASE.test(message)) throw error;
    if (Math.abs(Date.now() - Number(entry.mtimeMs)) < CREATION_MS) return false;
    // Nobody holds it. Its creator was killed, or it is damaged, or it is not brain's.
    if (entry.size === 0n) rmSync(file);
    else setAside(file);
    return attach(instance, file);
  }
}

/** Gives the function that unlocks, or undefined if somebody else has the lock. */
export async function tryLock(instance: DuckDBInstance, file: string): Promise<Unlock | undefined> {
  if (heldHere.has(file)) return undefined;
  heldHere.add(file);
  let isLocked = false;
  try {
    isLocked = await attach(instance, file);
  } finally {
    if (!isLocked) heldHere.delete(file);
  }
  // Closing the instance would not do: it lives on until the last of its results has been garbage collected.
  return isLocked ? () => execute(instance, "DETACH held").finally(() => heldHere.delete(file)) : undefined;
}

/** Runs `write` as the only writer of the state folder, which has been claimed. */
export async function asWriter<T>(
  stateDir: string,
  { wait = true, threads = availableParallelism(), onWait }: LockOptions,
  write: (writer: Writer) => Promise<T>,
): Promise<T> {
  const scratch = join(stateDir, "scratch");
  const scratchDir = temporaryPath(scratch);
  const instance = await openInMemory(stateDir, {
    threads: String(threads),
    memory_limit: memoryLimit(threads),
    temp_directory: join(scratchDir, "spill"),
  });
  let unlock: Unlock | undefined;
  try {
    for (let attempt = 0; !(unlock = await tryLock(instance, join(stateDir, "writer.lock"))); attempt++) {
      if (!wait) {
        throw new BrainError("PIPELINE_BUSY", `Another process is writing to ${stateDir}; try again when it is done.`);
      }
      if (attempt === 0) onWait?.();
      await sleep(POLL_MS);
    }
    for (const { name } of entriesOf(scratch)) {
      if (isTemporaryName(name)) rmSync(join(scratch, name), { recursive: true, force: true });
    }
    mkdirSync(scratch, { recursive: true, mode: PRIVATE_FOLDER });
    try {
      return await withTemporaryFolder(scratchDir, () =>
        withDatabaseFolder(scratchDir, (databaseDir) => write({ instance, scratchDir, databaseDir })),
      );
    } finally {
      removeIfEmpty(scratch);
    }
  } finally {
    await unlock?.();
    // It holds no file any more, and a command that is about to exit need not wait for it.
    setTimeout(() => instance.closeSync(), CLOSING_DELAY_MS).unref();
  }
}
