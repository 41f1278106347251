import { defineTable, integer, nullable, text } from "../table.ts";
import type { Resolution } from "../vocabulary.ts";
import { refs } from "./code.ts";

const IS_CALL = "r.kind IN ('call', 'ffi_call')";

export const compilerCalls = defineTable({
  name: "compiler_calls",
  doc: "The call sites that Clang settled, beside what the linker had made of them. `refs` holds Clang's answer.",
  owner: "path",
  sort: ["path", "line", "col"],
  columns: {
    path: text("The file of the call."),
    line: integer("The line of the name."),
    col: integer("The column of the name."),
    target_id: nullable(text("Clang's target; null if it is outside the project.")),
    linked_target_id: nullable(text("The linker's target.")),
    linked_resolution: text<Resolution>("The linker's resolution."),
  },
  corrects: [
    {
      table: refs,
      // In two halves, so that a look-up by target can filter each before its join. The `if` keeps the first a hash join:
      // given a condition on `r` alone, DuckDB would compare every row with every other.
      sql: (rows, settled) => `
      SELECT r.* FROM ${rows} r
      ANTI JOIN ${settled} c ON c.path = r.path AND c.line = r.line AND c.col = if(${IS_CALL}, r.col, NULL)
      UNION ALL
      SELECT r.* REPLACE (c.target_id AS target_id, if(c.target_id IS NULL, 'external', 'compiler') AS resolution,
                          NULL::VARCHAR AS package, NULL::VARCHAR AS external_name)
      FROM ${rows} r JOIN ${settled} c USING (path, line, col)
      WHERE ${IS_CALL}`,
    },
  ],
});
