/** The constructors that are made from fields, of some classes and their heirs, before a change and after it. */
import type { Parameter } from "../../schema/call-shapes.ts";
import type { SymbolRow } from "../../schema/tables/code.ts";
import type { Graph } from "../core/graph.ts";
import type { Host } from "../core/host.ts";
import { storedText } from "../core/source.ts";
import { sql, stringSet } from "../core/sql.ts";
import { symbolsByPath } from "../core/symbols.ts";
import type { Version, VersionPair } from "./symbol-diff.ts";

const MOST_KIN_FILES = 100;

/** By the ids of the classes. */
export type Made = Record<keyof VersionPair, Map<string, { symbol: SymbolRow; parameters: readonly Parameter[] }>>;

/** The files of the classes' heirs, and of the bases of both. */
const filesOfKin = (graph: Graph, ids: readonly string[]): Promise<string[]> =>
  graph.column(sql`
    WITH RECURSIVE heirs(id) AS (
      ${stringSet(ids)} UNION SELECT source_id FROM relations JOIN heirs ON id = target_id WHERE kind = 'extends'
    ), kin(id) AS (
      FROM heirs UNION SELECT target_id FROM relations JOIN kin ON id = source_id WHERE kind = 'extends'
    )
    SELECT path FROM symbols SEMI JOIN kin USING (id)
    GROUP BY path ORDER BY bool_and(id IN (FROM heirs)), path LIMIT ${MOST_KIN_FILES}`);

export async function madeConstructorsOf(
  graph: Graph,
  host: Host,
  pairs: readonly VersionPair[],
  ids: readonly string[],
): Promise<Made> {
  const made: Made = { before: new Map(), after: new Map() };
  if (ids.length === 0) return made;
  const kin = await filesOfKin(graph, ids);
  const isKin = (version: Version | undefined): boolean =>
    version !== undefined && (kin.includes(version.path) || version.symbols.some(({ id }) => ids.includes(id)));
  const changed = pairs.filter(({ before, after }) => isKin(before) || isKin(after));
  const others = await Promise.all(
    kin
      .filter((path) => !changed.some(({ before, after }) => path === before?.path || path === after?.path))
      .map(async (path) => ({
        path,
        text: (await storedText(graph, path)) ?? "",
        symbols: await graph.lookup(symbolsByPath, [path]),
      })),
  );
  for (const side of ["before", "after"] as const) {
    const versions: Version[] = [...changed.flatMap((pair) => pair[side] ?? []), ...others];
    for (const { path, line, parameters } of await host.madeConstructors(graph, versions)) {
      const { symbols } = versions.find((version) => version.path === path)!;
      const symbol = symbols.find((each) => each.line === line && each.kind === "class");
      if (symbol) made[side].set(symbol.id, { symbol, parameters });
    }
  }
  return made;
}
