/** The sections of documents, by their file and by their title. */
import { BrainError } from "../../schema/errors.ts";
import { preferring } from "../../schema/group.ts";
import type { SectionRow } from "../../schema/tables/documents.ts";
import type { Graph } from "../core/graph.ts";
import { inScope } from "../core/paths.ts";
import { sql } from "../core/sql.ts";
import { MOST_CANDIDATES } from "../core/target.ts";

export type Heading = Pick<SectionRow, "id" | "heading" | "level" | "line" | "end_line">;

/** Each reaches to the end of the sections below it. */
export async function outlineOf(graph: Graph, path: string): Promise<Heading[]> {
  const own = await graph.rows<Heading>(
    sql`SELECT id, heading, level, line, end_line FROM sections WHERE path = ${path} ORDER BY line`,
  );
  const open: Heading[] = [];
  for (const section of own) {
    while (open.length > 0 && (open.at(-1)!.level >= section.level || open.at(-1)!.level === 0)) open.pop();
    for (const above of open) above.end_line = section.end_line;
    open.push(section);
  }
  return own;
}

/** A title, or `path#title`. Case and punctuation do not count, so the anchor of a link serves too. */
export async function sectionTitled(
  graph: Graph,
  target: string,
  path: string | undefined,
): Promise<(Heading & { path: string }) | undefined> {
  const [, file = path, title = target] = /^(.+\.\w+)#(.+)$/s.exec(target) ?? [];
  const letters = title.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const alike = await graph.rows<SectionRow>(sql`
    FROM sections WHERE level > 0 AND regexp_replace(lower(heading), '[^\\pL\\pN]', '', 'g') = ${letters} ORDER BY path, line`);
  const [found, ...others] = preferring(letters ? inScope(graph, alike, file) : [], ({ heading }) => heading === title);
  if (!found) return undefined;
  if (others.length === 0)
    return { ...(await outlineOf(graph, found.path)).find(({ id }) => id === found.id)!, path: found.path };
  const candidates = [found, ...others]
    .slice(0, MOST_CANDIDATES)
    .map(({ id, trail, path, line }) => ({ id, name: trail, kind: "section", path, line }));
  throw new BrainError(
    "AMBIGUOUS_EDGE",
    `"${target}" is the title of ${others.length + 1} sections; choose one by path#title or by its id.`,
    { candidates },
  );
}
