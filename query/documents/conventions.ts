import { z } from "zod";
import { HABITS_SQL, type ConventionRow } from "../../schema/tables/conventions.ts";
import { defineQuery } from "../core/define.ts";
import { atOrBelow } from "../core/paths.ts";
import { rawSql, sql } from "../core/sql.ts";
import { resolveScope, scopeInput } from "./scope.ts";

const TITLES: Readonly<Record<ConventionRow["source"], string>> = {
  document: "Stated in documents",
  config: "Set for tools",
  measured: "Measured",
};

export const conventions = defineQuery({
  command: "conventions",
  tool: "get_conventions",
  description:
    "Lists the rules in the project's guides and tool configuration, and the habits measured in its code and commits, each with its evidence. Use before writing code or a commit.",
  input: z.object({ scope: scopeInput }),
  lists: ["results"],
  run: async (graph, input) => {
    const scope = await resolveScope(graph, input.scope);
    const results = await graph.rows<ConventionRow>(sql`
      WITH files AS (SELECT * FROM main.files WHERE ${atOrBelow(scope)})
      SELECT * EXCLUDE (governs) FROM (
        SELECT source, topic, rule, scope, path, line, path || ':' || line AS evidence,
               scope = '' OR starts_with(${`${scope}/`}, scope || '/') AS governs
        FROM stated_conventions
        WHERE governs OR ${atOrBelow(scope, "scope")}
        QUALIFY row_number() OVER (PARTITION BY rule, if(governs, '', scope) ORDER BY path, line) = 1
        UNION ALL SELECT * REPLACE (${scope} AS scope), true FROM (${rawSql(HABITS_SQL)})
      )
      -- What governs the whole scope first, nearest first, and the three sources in turn so that a page has each.
      ORDER BY NOT governs,
               row_number() OVER (PARTITION BY source, governs ORDER BY -len(scope), topic = 'general', path, line, rule),
               source`);
    return { results };
  },
  show: ({ results }) =>
    results.length === 0
      ? ["No conventions were found."]
      : Object.entries(TITLES).map(([source, title]) => ({
          title,
          rows: results
            .filter((row) => row.source === source)
            .map(({ topic, rule, evidence }) => ({ topic, rule, evidence })),
        })),
});
