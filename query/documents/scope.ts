import { BrainError } from "../../schema/errors.ts";
import type { Graph } from "../core/graph.ts";
import { shortText } from "../core/shared-inputs.ts";
import { atOrBelow, tablePath } from "../core/paths.ts";
import { sql } from "../core/sql.ts";

export const scopeInput = shortText.optional().describe("A folder or file. Default: the whole project.");

/** The scope as the tables spell it. A mistyped one is an error, since an empty answer would mislead. */
export async function resolveScope(graph: Graph, given: string | undefined): Promise<string> {
  const scope = tablePath(graph, given ?? "");
  if (scope === "" || (await graph.row(sql`SELECT 1 FROM files WHERE ${atOrBelow(scope)} LIMIT 1`))) return scope;
  if (scope === "all" || scope === "project") return "";
  throw new BrainError(
    "SYMBOL_NOT_FOUND",
    `No indexed file lies in "${given}"; give a folder or file relative to the project, or leave the scope out.`,
  );
}
