import { BrainError, messageOf } from "../schema/errors.ts";
import type { Manifest } from "../schema/generation.ts";
import type { SkippedFile } from "./run.ts";

/** As Node and DuckDB word them. */
const DISK_FAILURE =
  /\b(ENOSPC|EDQUOT|EFBIG|EIO|EROFS)\b|No space left|quota exceeded|File too large|Input\/output error|Could not (write|fsync)/i;

/** No other way of building would fare better against these. */
export const isDiskFailure = (error: unknown): boolean => DISK_FAILURE.test(messageOf(error));

export const isFromSystem = (error: unknown): boolean =>
  error instanceof Error && ("syscall" in error || error.message.startsWith("IO Error"));

export function explainFailure(error: unknown, stateDir: string): unknown {
  if (!isFromSystem(error) && !isDiskFailure(error)) return error;
  return new BrainError(
    "PIPELINE_FAILED",
    `Cannot write to ${stateDir} (${messageOf(error)}); the published graph still answers: free some space or check the permissions, then run again.`,
  );
}

/** For `--strict`. */
export function refuseIfPartial(
  { status, stages }: Pick<Manifest, "status" | "stages">,
  files: readonly SkippedFile[],
): void {
  if (status === "complete") return;
  const failures = [
    ...files,
    ...Object.entries(stages).map(([name, stage]) => ({ ...stage, path: `the ${name} stage` })),
  ]
    .filter((failure) => failure.status === "failed")
    .map(({ path, detail }) => `${path}: ${detail}`);
  const causes = failures.slice(0, 3).join("; ") || "see `brain info`";
  throw new BrainError(
    "PIPELINE_FAILED",
    `The graph would be partial (${causes}), so nothing was published; mend or exclude what failed, or run without --strict.`,
    { failures },
  );
}
