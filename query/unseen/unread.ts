/** The excluded and skipped files that may use a symbol. */
import { wordDigest, type UnreadFileRow } from "../../schema/tables/mentions.ts";
import type { Graph } from "../core/graph.ts";
import { languagesIn } from "../core/languages.ts";
import type { Lookup } from "../core/lookup.ts";
import { rawSql, sql } from "../core/sql.ts";
import { contextOf, isAmongWords, type Sought } from "./sought.ts";

export type Unread = Pick<UnreadFileRow, "path" | "language" | "is_excluded" | "is_searched" | "words">;

/** Stands for the words of a file that could not be opened. */
const ANY_WORD = "any";

/** The digests of the words that unread files hold at all. In memory, they spare most questions a query. */
export const unreadDigests: Lookup<{ digest: string }> = {
  rows: sql`
    SELECT digest::VARCHAR AS digest FROM (SELECT DISTINCT unnest(words) AS digest FROM unread_files)
    UNION ALL SELECT DISTINCT ${ANY_WORD} FROM unread_files WHERE NOT is_searched`,
  key: "digest",
  order: "digest",
};

/** Those that hold a name, and those that could not be opened to tell. Without names, only the latter. */
export async function unreadHolders(graph: Graph, sought: readonly Sought[] | undefined): Promise<Unread[]> {
  if (sought?.length === 0) return [];
  if (!sought) return graph.rows<Unread>(sql`SELECT * FROM unread_files WHERE NOT is_searched ORDER BY path`);
  const digests = new Map(
    sought.flatMap((one) => [one.word, ...contextOf(one)]).map((word) => [word, wordDigest(word)]),
  );
  const keys = [ANY_WORD, ...sought.map(({ word }) => String(digests.get(word)))];
  if (graph.holds(unreadDigests) && (await graph.lookup(unreadDigests, keys)).length === 0) return [];
  const numbers = (words: Iterable<string>): string => `[${[...words].map((word) => digests.get(word)!).join()}]`;
  const files = await graph.rows<Unread>(sql`
    SELECT path, language, is_excluded, is_searched, list_intersect(words, ${rawSql(numbers(digests.keys()))}) AS words
    FROM unread_files
    WHERE NOT is_searched OR list_has_any(words, ${rawSql(numbers(sought.map(({ word }) => word)))})
    ORDER BY path`);
  const languages = await languagesIn(graph);
  return files.filter(({ language, is_searched, words }) => {
    const family = languages.find(({ name }) => name === language)?.family;
    const held = new Set(words);
    return sought.some(
      (one) =>
        (family === undefined || family === one.symbol.family) &&
        (!is_searched || isAmongWords(one, (word) => held.has(digests.get(word)!))),
    );
  });
}
