import { z } from "zod";
import type { Resolution } from "../../schema/vocabulary.ts";
import { defineQuery } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import { count, projectPath } from "../core/shared-inputs.ts";
import { linesOf } from "../core/source.ts";
import { sql, type Sql } from "../core/sql.ts";
import type { Placed } from "../core/workspace.ts";

/** A name in a file, and where it is defined. */
export interface NameLink extends Placed {
  line: number;
  /** From 1, in UTF-16 units. */
  col: number;
  length: number;
  /** Null for a module. */
  id: string | null;
  title: string;
  defined_in: string;
  defined_at: number;
  resolution: Resolution | "definition";
}

/** A generated file may have all its code on one line. */
const MOST_LINKS = 20_000;

const WORD_CHARACTER = /[\p{L}\p{N}_$]/u;

/** Where a name stands as a whole word, from a column on. */
function columnOf(line: string, name: string, from: number): number | undefined {
  for (let at = line.indexOf(name, from - 1); at >= 0 && name !== ""; at = line.indexOf(name, at + 1))
    if (!WORD_CHARACTER.test(line[at - 1] ?? "") && !WORD_CHARACTER.test(line[at + name.length] ?? "")) return at + 1;
  return undefined;
}

type LinkRow = Omit<NameLink, "length"> & { name: string };

/** The names that lead into other repositories. That of a request is the word at its column. */
const linksAbroad = async ({ peers: workspace, repository }: Graph, isInRange: Sql): Promise<LinkRow[]> =>
  (await workspace?.catalogue.rows<LinkRow>(sql`
    SELECT s.repository, c.line, col, if(c.kind = 'request', '', c.name) AS name, s.id, s.path AS defined_in, s.line AS defined_at,
           s.repository || ':' || s.qualified_name AS title, if(c.kind = 'request', 'framework', 'import') AS resolution
    FROM (FROM cross_refs WHERE repository = ${repository!} AND ${isInRange} AND col > 0) c
    JOIN (FROM symbols UNION ALL BY NAME SELECT *, method || ' ' || url AS qualified_name FROM routes) s
      ON (s.repository, s.id) = (target_repository, target_id)
    ORDER BY c.line, col, s.id LIMIT ${MOST_LINKS}`)) ?? [];

export const fileLinks = defineQuery({
  tool: "file_links",
  description: "Lists the definitions and the resolved names in some lines of a file.",
  input: z.object({ path: projectPath, start_line: count(2 ** 31), end_line: count(2 ** 31) }),
  run: async (graph, { path, start_line, end_line }): Promise<{ links: NameLink[] }> => {
    const isInRange = sql`path = ${path} AND line BETWEEN ${start_line} AND ${end_line}`;
    const [rows, abroad, texts] = await Promise.all([
      graph.rows<LinkRow>(sql`
        SELECT r.line, col, r.name, s.id, coalesce(s.qualified_name, i.target_path) AS title,
               coalesce(s.path, i.target_path) AS defined_in, coalesce(s.line, 1) AS defined_at, resolution
        FROM (FROM refs WHERE ${isInRange} AND target_id IS NOT NULL) r
        LEFT JOIN symbols s ON s.id = r.target_id
        LEFT JOIN (FROM imports WHERE ${isInRange}) i ON i.line = r.line AND i.target_id = r.target_id
        WHERE defined_in IS NOT NULL
        UNION ALL SELECT line, 1, name, id, qualified_name, path, line, 'definition' FROM symbols WHERE ${isInRange}
        ORDER BY 1, 2, 4 LIMIT ${MOST_LINKS}`),
      linksAbroad(graph, isInRange),
      linesOf(graph, [path]),
    ]);
    const links = new Map<string, NameLink>();
    for (const { name: written, ...row } of [...abroad, ...rows]) {
      const text = texts.get(path)?.at(row.line - 1) ?? "";
      const name = written || (/^[\w$]*/.exec(text.slice(row.col - 1))?.[0] ?? "");
      const col = columnOf(text, name, row.col);
      if (col && !links.has(`${row.line} ${col}`))
        links.set(`${row.line} ${col}`, { ...row, col, length: name.length });
    }
    return { links: [...links.values()] };
  },
});
