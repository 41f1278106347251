import type { SymbolRow } from "../../schema/tables/code.ts";
import type { Graph } from "../core/graph.ts";
import { byPlace, pathsIn } from "../core/items.ts";
import type { Lookup } from "../core/lookup.ts";
import { isOneOf, sql } from "../core/sql.ts";
import { isTypeId, symbolsByPath } from "../core/symbols.ts";

/** The members that stand outside their type, by what their qualified names have before their own. */
export const detachedMembers: Lookup<SymbolRow & { prefix: string }> = {
  rows: sql`
    SELECT left(qualified_name, -length(name)) AS prefix, * FROM symbols
    WHERE parent_id IS NULL AND qualified_name <> name AND ends_with(qualified_name, name)`,
  key: "prefix",
  order: "path, line",
};

async function definedElsewhere(graph: Graph, type: SymbolRow, contained: readonly SymbolRow[]): Promise<SymbolRow[]> {
  const declared = new Set(contained.filter((member) => member.is_declaration).map(({ name }) => name));
  const named = (await graph.lookup(detachedMembers, [`${type.name}.`, `${type.name}::`])).filter(
    ({ family, name }) => family === type.family && !declared.has(name),
  );
  const foreign = pathsIn(named.filter(({ module_id }) => module_id !== type.module_id));
  if (foreign.length === 0) return named;
  const referring = await graph.column<string>(
    sql`SELECT DISTINCT path FROM refs WHERE target_id = ${type.id} AND ${isOneOf("path", foreign)}`,
  );
  return named.filter(({ path }) => !foreign.includes(path) || referring.includes(path));
}

/**
 * What a symbol contains. A type also has the methods that other files define for it: those of its own module, and
 * those of files that refer to it. One that the type itself declares is listed once, where it is declared.
 */
export async function membersOf(graph: Graph, owner: SymbolRow): Promise<SymbolRow[]> {
  const contained = (await graph.lookup(symbolsByPath, [owner.path])).filter(({ parent_id }) => parent_id === owner.id);
  const elsewhere = isTypeId(owner.id) ? await definedElsewhere(graph, owner, contained) : [];
  const isAway = ({ path }: SymbolRow): number => Number(path !== owner.path);
  return [...contained, ...elsewhere].sort((a, b) => isAway(a) - isAway(b) || byPlace(a, b));
}
