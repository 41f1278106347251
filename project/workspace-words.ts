/** Advice names the commands for a single project, which would do nothing for a workspace. */
import { BrainError } from "../schema/errors.ts";

export const inWorkspaceWords = (advice: string): string =>
  advice
    .replace(/`brain (pipeline run|build)( --changed)?`/g, "`brain workspace run`")
    .replace(/, or `brain generations rollback` to go back|, or, if you trust it, .*--state-dir/, "")
    .replace("partial; `brain info`", "partial; `brain workspace status`")
    .replaceAll("`brain info`", "`brain info --repository`");

export const workspaceError = (error: unknown): unknown =>
  error instanceof BrainError ? new BrainError(error.code, inWorkspaceWords(error.message), error.details) : error;
