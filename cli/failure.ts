import { commonFields } from "../query/core/define.ts";
import { failureOf } from "../query/core/failure.ts";
import { BrainError } from "../schema/errors.ts";
import { formatTable, note, printJson } from "./output.ts";

export function usageError(cause: string, command?: string): BrainError {
  const opening = cause.endsWith("?") ? `${cause} See` : `${cause.replace(/\.$/, "")}; see`;
  return new BrainError("INVALID_ARGUMENT", `${opening} \`brain ${command ? `${command} ` : ""}--help\`.`);
}

/** Prints an error and sets the exit status: 2 for wrong usage, 1 for the rest. */
export async function reportFailure(cause: unknown, asJson: boolean): Promise<void> {
  const failure = failureOf(cause);
  const { code, message, candidates = [] } = failure.error;
  process.exitCode = code === "INVALID_ARGUMENT" ? 2 : 1;
  if (process.env.BRAIN_DEBUG) console.error(cause);
  if (asJson) return printJson(code === "GRAPH_NOT_FOUND" ? { ...failure, ...commonFields(undefined) } : failure);
  const rows = candidates.map(({ repository, qualified_name, name, kind, path, line, signature }) => ({
    repository,
    candidate: qualified_name ?? name,
    kind,
    at: line ? `${path}:${line}` : path,
    signature,
  }));
  note({ quiet: false }, `brain: ${message}${rows.length > 0 ? `\n\n${await formatTable(rows)}` : ""}`);
}
