export type ErrorCode =
  | "GRAPH_NOT_FOUND"
  | "GRAPH_DAMAGED"
  | "GRAPH_BEHIND"
  | "FORMAT_UNSUPPORTED"
  | "SYMBOL_NOT_FOUND"
  | "AMBIGUOUS_EDGE"
  | "tool_unavailable"
  | "INVALID_ARGUMENT"
  | "INVALID_CURSOR"
  | "QUERY_FAILED"
  | "PIPELINE_BUSY"
  | "PIPELINE_FAILED"
  | "CONFIG_INVALID"
  | "STORE_FAILED"
  | "QUEUE_FAILED"
  | "WIKI_FAILED";

/** A failure that the user can act on. The message is one sentence: the cause, then the next step. */
export class BrainError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    /** Further fields of the error object, such as `candidates`. */
    readonly details: Readonly<Record<string, unknown>> = {},
  ) {
    super(message);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
