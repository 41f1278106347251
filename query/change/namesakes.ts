/** A mention raises an alarm in a review, so there it is likely only if nothing else of that name explains it. */
import { posix } from "node:path";
import { groupBy } from "../../schema/group.ts";
import type { SymbolRow } from "../../schema/tables/code.ts";
import type { Graph } from "../core/graph.ts";
import { distinct, pathsIn } from "../core/items.ts";
import { linesOf } from "../core/source.ts";
import { sql, stringSet } from "../core/sql.ts";
import type { Found, Weighed } from "../unseen/mentions.ts";
import { anyWord } from "../unseen/sought.ts";

const isLikelyOfSymbol = (mention: Weighed): mention is Found => mention.is_likely && "sought" in mention;

export async function withoutNamesakes(graph: Graph, mentions: readonly Weighed[]): Promise<Weighed[]> {
  const likely = mentions.filter(isLikelyOfSymbol);
  if (likely.length === 0) return [...mentions];
  const names = stringSet(distinct(likely.map(({ name }) => name)));
  const [symbols, paths] = await Promise.all([
    graph.rows<Pick<SymbolRow, "id" | "name">>(
      sql`SELECT id, name FROM symbols WHERE name IN (${names}) AND NOT is_test`,
    ),
    graph.column<string>(sql`SELECT path FROM files WHERE parse_filename(path, true) IN (${names})`),
  ]);
  const bearers = groupBy(symbols, ({ name }) => name);
  const files = groupBy(paths, (path) => posix.parse(path).name);
  const lines = await linesOf(graph, pathsIn(likely.filter(({ name }) => files.has(name))));
  const asked = new Set(likely.map(({ sought }) => sought.symbol.id));

  const isOfOtherSymbol = ({ name, path, origin, sought, isDistinctive, isQualified, hasOwner }: Found): boolean =>
    !(isQualified || hasOwner || path === sought.symbol.path) &&
    (!isDistinctive || origin === "string") &&
    (bearers.get(name) ?? []).some(({ id }) => !asked.has(id));
  function isOfFile({ name, path, line }: Found): boolean {
    const text = files.has(name) ? lines.get(path)?.at(line - 1) : undefined;
    const rest = text && files.get(name)!.reduce((left, file) => left.replaceAll(posix.basename(file), ""), text);
    return rest !== undefined && rest !== text && rest.search(anyWord([name])) < 0;
  }
  return mentions.map((mention) =>
    isLikelyOfSymbol(mention) && (isOfOtherSymbol(mention) || isOfFile(mention))
      ? { ...mention, is_likely: false }
      : mention,
  );
}
