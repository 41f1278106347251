import { z } from "zod";
import type { Resolution } from "../../schema/vocabulary.ts";
import { defineQuery } from "../core/define.ts";
import { count, projectPath } from "../core/shared-inputs.ts";
import { linesOf } from "../core/source.ts";
import { sql } from "../core/sql.ts";

/** A name in a file, and where it is defined. */
export interface NameLink {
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

export const fileLinks = defineQuery({
  tool: "file_links",
  description: "Lists the definitions and the resolved names in some lines of a file.",
  input: z.object({ path: projectPath, start_line: count(2 ** 31), end_line: count(2 ** 31) }),
  run: async (graph, { path, start_line, end_line }): Promise<{ links: NameLink[] }> => {
    const isInRange = sql`path = ${path} AND line BETWEEN ${start_line} AND ${end_line}`;
    const [rows, texts] = await Promise.all([
      graph.rows<Omit<NameLink, "length"> & { name: string }>(sql`
        SELECT r.line, col, r.name, s.id, coalesce(s.qualified_name, i.target_path) AS title,
               coalesce(s.path, i.target_path) AS defined_in, coalesce(s.line, 1) AS defined_at, resolution
        FROM (FROM refs WHERE ${isInRange} AND target_id IS NOT NULL) r
        LEFT JOIN symbols s ON s.id = r.target_id
        LEFT JOIN (FROM imports WHERE ${isInRange}) i ON i.line = r.line AND i.target_id = r.target_id
        WHERE defined_in IS NOT NULL
        UNION ALL SELECT line, 1, name, id, qualified_name, path, line, 'definition' FROM symbols WHERE ${isInRange}
        ORDER BY 1, 2, 4 LIMIT ${MOST_LINKS}`),
      linesOf(graph, [path]),
    ]);
    const links = new Map<string, NameLink>();
    for (const { name, ...row } of rows) {
      const col = columnOf(texts.get(path)?.at(row.line - 1) ?? "", name, row.col);
      if (col && !links.has(`${row.line} ${col}`))
        links.set(`${row.line} ${col}`, { ...row, col, length: name.length });
    }
    return { links: [...links.values()] };
  },
});
