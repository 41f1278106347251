import { defineTable, integer, nullable, text } from "../table.ts";
import type { Resolution } from "../vocabulary.ts";
import { refs } from "./code.ts";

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
  corrects: {
    table: refs,
    // With a condition on `r` alone in the join, DuckDB would compare every row with every other.
    sql: (rows, settled) => `
      SELECT r.* REPLACE (
        if(c.path IS NULL, r.target_id, c.target_id) AS target_id,
        CASE WHEN c.path IS NULL THEN r.resolution WHEN c.target_id IS NULL THEN 'external' ELSE 'compiler' END AS resolution)
      FROM ${rows} r
      LEFT JOIN ${settled} c ON c.path = r.path AND c.line = r.line AND c.col = if(r.kind IN ('call', 'ffi_call'), r.col, NULL)`,
  },
});
