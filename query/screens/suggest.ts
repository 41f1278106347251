import { z } from "zod";
import { defineQuery } from "../core/define.ts";
import { shortText } from "../core/shared-inputs.ts";
import { sql } from "../core/sql.ts";
import type { Placed } from "../core/workspace.ts";

export interface Suggestion extends Placed {
  group: "symbol" | "route" | "file" | "document";
  /** The symbol, or the handler of a route. */
  id: string | null;
  title: string;
  kind: string | null;
  path: string;
  line: number;
}

const MOST_OF_A_GROUP = { symbol: 8, other: 4 };
/** Of a test that matches only with the name of its class. Such tests are many, and count as a group of the other kind. */
const FAR = 10;

const SYMBOLS = sql`
  'symbol' AS "group", id, qualified_name AS title, kind, path, line, name,
  is_test::INTEGER * 4 + (kind IN ('field', 'variable') OR is_declaration)::INTEGER AS handicap FROM symbols`;

const IN_REPOSITORY = sql`
  SELECT ${SYMBOLS}
  UNION ALL
  SELECT 'route', if(first_line IS NULL, nullif(regexp_extract(handler_id, '^(fn|cls|var)_.*'), ''), id),
         method || ' ' || url, framework, path, line, url, 0 FROM routes
  UNION ALL SELECT 'file', NULL, path, language, path, 1, parse_filename(path, true), is_test::INTEGER FROM files
  UNION ALL SELECT 'document', NULL, heading, 'section', path, line, heading, level FROM sections`;

/** That of a workspace has no headings. */
const IN_CATALOGUE = sql`
  SELECT repository, ${SYMBOLS}
  UNION ALL SELECT repository, 'route', id, method || ' ' || url, NULL, path, line, url, 0 FROM routes
  UNION ALL SELECT repository, 'file', NULL, path, NULL, path, 1, parse_filename(path, true), 0 FROM files`;

export const suggest = defineQuery({
  tool: "suggest",
  description: "Finds the symbols, routes, files and documents whose names hold all of some words, the closest first.",
  input: z.object({ text: shortText }),
  run: async (graph, { text }): Promise<{ results: Suggestion[] }> => {
    const words = text.toLowerCase().replaceAll("::", ".").split(/\s+/).filter(Boolean);
    const [whole, pattern] = [words.join(" "), `%${words.map((word) => word.replace(/[\\%_]/g, "\\$&")).join("%")}%`];
    const results = await graph.rows<Suggestion>(sql`
      WITH named AS (${graph.peers && !graph.repository ? IN_CATALOGUE : IN_REPOSITORY}), matching AS (
        SELECT *, CASE WHEN ${whole} IN (lower(name), lower(title)) THEN 0 WHEN starts_with(lower(name), ${whole}) THEN 2
                       WHEN lower(name) LIKE ${pattern} ESCAPE '\\' THEN 4 ELSE 6 END + handicap AS distance
        FROM named WHERE replace(lower(title), '::', '.') LIKE ${pattern} ESCAPE '\\'
      )
      SELECT * EXCLUDE (name, handicap, distance) FROM matching
      QUALIFY row_number() OVER (PARTITION BY "group" ORDER BY distance, length(title), path, line)
                <= if("group" = 'symbol' AND distance < ${FAR}, ${MOST_OF_A_GROUP.symbol}, ${MOST_OF_A_GROUP.other})
      ORDER BY min(distance) OVER (PARTITION BY "group"), "group" DESC, distance, length(title), path, line`);
    return { results };
  },
});
