/** Listing, rolling back and collecting generations. */
import { unlessThrown } from "../../project/failures.ts";
import type { Project } from "../../project/root.ts";
import { claimStateFolder, requireUnused } from "../../project/state-folder.ts";
import { trustedManifest } from "../../project/trust.ts";
import { BrainError, messageOf } from "../../schema/errors.ts";
import {
  checkStoredFiles,
  currentGeneration,
  listGenerations,
  readManifest,
  storedFiles,
} from "../../schema/generation.ts";
import { collectGarbage, type Collection } from "../../storage/collect.ts";
import { rollBackTo } from "../../storage/publish.ts";
import { asWriter, type LockOptions, type Writer } from "../lock.ts";

export interface GenerationEntry {
  readonly generation: number;
  readonly current: boolean;
  readonly status: "complete" | "partial" | "unreadable";
  readonly generated_at?: string;
  readonly commit?: string | null;
  readonly profile?: string;
  /** Of all its segments, which it may share with other generations. */
  readonly bytes?: number;
  readonly detail?: string;
}

/** A damaged pointer must not stand in the way of the commands that mend it. */
const pointer = (stateDir: string): number | undefined => unlessThrown(() => currentGeneration(stateDir));

function requireGenerations(stateDir: string): number[] {
  const generations = listGenerations(stateDir);
  if (generations.length === 0) readManifest(stateDir);
  return generations;
}

function maintain<Result>(
  stateDir: string,
  lock: LockOptions,
  work: (writer: Writer) => Promise<Result>,
): Promise<Result> {
  requireGenerations(stateDir);
  requireUnused(stateDir);
  claimStateFolder(stateDir);
  return asWriter(stateDir, lock, work);
}

/** Newest first. */
export function describeGenerations(project: Project): GenerationEntry[] {
  const { stateDir } = project;
  const published = pointer(stateDir);
  return requireGenerations(stateDir)
    .reverse()
    .map((generation) => {
      const current = generation === published;
      try {
        const manifest = trustedManifest(project, generation);
        const { status, generated_at, commit, profile } = manifest;
        const bytes = storedFiles(manifest).reduce((sum, stored) => sum + stored.bytes, 0);
        return { generation, current, status, generated_at, commit, profile, bytes };
      } catch (error) {
        return { generation, current, status: "unreadable", detail: messageOf(error) };
      }
    });
}

/** Publishes the given generation again, or the one before the published one. */
export async function rollBack(
  project: Project,
  wanted: number | undefined,
  lock: LockOptions,
): Promise<{ generation: number; previous: number | null }> {
  const { stateDir } = project;
  return maintain(stateDir, lock, async ({ scratchDir }) => {
    const previous = pointer(stateDir) ?? null;
    const generation = wanted ?? listGenerations(stateDir).findLast((number) => number < (previous ?? Infinity));
    if (generation === undefined) {
      throw new BrainError(
        "GRAPH_NOT_FOUND",
        `No generation before ${previous} is kept; see \`brain generations list\`.`,
      );
    }
    checkStoredFiles(stateDir, trustedManifest(project, generation));
    await rollBackTo(stateDir, generation, scratchDir);
    return { generation, previous };
  });
}

export async function collect(
  project: Project,
  keep: number,
  graceSeconds: number,
  lock: LockOptions,
): Promise<Collection> {
  return maintain(project.stateDir, lock, () => collectGarbage(project, keep, graceSeconds));
}
