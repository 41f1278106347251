import { posix } from "node:path";
import { BrainError } from "../../schema/errors.ts";
import type { Graph } from "./graph.ts";
import { splitName } from "./names.ts";
import { sql, type Sql } from "./sql.ts";
import type { Target, TargetInput } from "./target.ts";
import { namesOf } from "./text.ts";

const MOST_CANDIDATES = 5;
const LEAST_SIMILARITY = 0.8;

/** 1 for names that differ in case and underscores alone. A name that holds the wanted one counts as near. */
function similarity(column: Sql, wanted: string): Sql {
  const folded = wanted.toLowerCase().replaceAll("_", "");
  const name = sql`replace(lower(${column}), '_', '')`;
  return sql`greatest(
    jaro_winkler_similarity(${name}, ${folded}),
    (${folded.length > 2} AND contains(${name}, ${folded}))::INTEGER * ${LEAST_SIMILARITY}::DOUBLE)`;
}

const NEAR: Record<Target["type"], (target: string) => Sql> = {
  symbol: (target) => sql`
    SELECT COLUMNS('^(repository|id|name|qualified_name|kind|path|line|signature)$'), ${similarity(sql`name`, splitName(target).at(-1) ?? target)} AS similarity
    FROM symbols s
    WHERE NOT is_declaration
    ORDER BY similarity DESC, jaro_winkler_similarity(qualified_name, ${target}) DESC, is_test, path, line`,
  file: (target) => sql`
    SELECT parse_filename(path) AS name, 'file' AS kind, path,
           ${similarity(sql`parse_filename(path)`, posix.basename(target))} AS similarity
    FROM files
    ORDER BY similarity DESC, jaro_winkler_similarity(path, ${target}) DESC, path`,
  module: (target) => sql`
    SELECT id, name, 'module' AS kind, path,
           if(starts_with(path, ${posix.join(target, "/")}), 1, ${similarity(sql`name`, target)}) AS similarity
    FROM modules
    ORDER BY similarity DESC, length(path), path`,
};

async function nearNames(graph: Graph, target: string, types: readonly Target["type"][]): Promise<object[]> {
  const found = await Promise.all(
    types.map((type) => graph.rows<{ similarity: number }>(sql`${NEAR[type](target)} LIMIT ${MOST_CANDIDATES}`)),
  );
  return found
    .flat()
    .filter((candidate) => candidate.similarity >= LEAST_SIMILARITY)
    .sort((a, b) => b.similarity - a.similarity)
    .slice(0, MOST_CANDIDATES)
    .map(({ similarity: _, ...candidate }) => candidate);
}

const anyOf = (types: readonly string[]): string => types.join(", ").replace(/, (\w+)$/, " or $1");

export function wrongType({ target }: TargetInput, type: "file" | "module", wanted: readonly string[]): BrainError {
  const lister = type === "file" ? "get_file_symbols (`brain file`)" : "get_module_contents (`brain module`)";
  const message = `"${target}" is a ${type}, and a ${anyOf(wanted)} is needed here; ${lister} lists what it holds.`;
  return new BrainError("SYMBOL_NOT_FOUND", message, { candidates: [] });
}

/** The name may be defined where no parser reads. */
const placesInText = (graph: Graph, target: string): Promise<string[]> =>
  graph.column<string>(sql`
    SELECT path || ':' || min(lines[1]) FROM text_words
    WHERE word = ${splitName(target).at(-1) ?? target} AND origin = 'source'
    GROUP BY path
    ORDER BY parse_filename(path, true) NOT IN (${splitName(target)}), path
    LIMIT ${MOST_CANDIDATES}`);

export async function notFound(
  graph: Graph,
  { target, path }: TargetInput,
  types: readonly Target["type"][],
  wanted: string = anyOf(types),
): Promise<BrainError> {
  const [candidates, places] = await Promise.all([
    nearNames(graph, target, types),
    types.includes("symbol") && !graph.manifest.repositories ? placesInText(graph, target) : [],
  ]);
  const where = path === undefined ? "" : ` in ${path}`;
  const read = places.length > 0 && `read ${namesOf(places)}, where the name stands in text that no parser reads`;
  const next = read || (candidates.length > 0 ? "try one of the candidates" : "check the spelling, use search");
  const message = `No indexed ${wanted} matches "${target}"${where}; ${next}, or refresh the graph if it is new.`;
  return new BrainError("SYMBOL_NOT_FOUND", message, { candidates });
}
