/**
 * Some files have no parser, and yet a framework reads what they declare: the rpcs of a `.proto`, or the statements that a
 * mapper's XML has for its methods. Such a name is accounted for, and so it hides no use.
 */
import { groupBy } from "../../schema/group.ts";
import type { Graph } from "../core/graph.ts";
import { sql } from "../core/sql.ts";

export interface Declared {
  readonly path: string;
  /** Null for an rpc, which generated code repeats on several lines. */
  readonly line: number | null;
  readonly name: string;
  /** The symbol that it belongs to. An rpc has none of its own. */
  readonly target_id: string | null;
}

/** By path. Pass it to `graph.memo`. */
export async function declaredInText(graph: Graph): Promise<ReadonlyMap<string, readonly Declared[]>> {
  const rows = await graph.rows<Declared>(sql`
    SELECT path, line, name, target_id FROM wiring WHERE kind = 'loads' AND name IS NOT NULL
    UNION SELECT path, NULL, parse_filename(name), NULL FROM protos WHERE kind = 'rpc'`);
  return groupBy(rows, ({ path }) => path);
}

/** The code that stands behind what a file declares. */
export const codeDeclaredIn = (graph: Graph, path: string): Promise<string[]> =>
  graph.column<string>(sql`
    SELECT target_id FROM wiring WHERE kind = 'loads' AND name IS NOT NULL AND path = ${path}
    UNION SELECT handler_id FROM routes JOIN protos ON url = protos.name WHERE protos.path = ${path} AND handler_id IS NOT NULL
    ORDER BY ALL`);
