/** What a later stage has to say about the rows of an earlier one. Clang's answers, in compiler.ts, are of this kind too. */
import { defineTable, flag, text, type Table } from "../table.ts";
import type { Visibility } from "../vocabulary.ts";
import { contents, files, symbols } from "./code.ts";
import { compilerCalls } from "./compiler.ts";

export const linkFailures = defineTable({
  name: "link_failures",
  doc: "The files that were parsed but could not be linked. `files` shows them as `failed`.",
  owner: "path",
  sort: ["path"],
  columns: { path: text("The file."), detail: text("The cause.") },
  corrects: [
    {
      table: files,
      sql: (rows, failures) => `
      SELECT f.* REPLACE (if(c.path IS NULL, f.status, 'failed') AS status, coalesce(c.detail, f.detail) AS detail)
      FROM ${rows} f LEFT JOIN ${failures} c ON c.path = f.path`,
    },
  ],
});

export const testOnlyFiles = defineTable({
  name: "test_only_files",
  doc: "The files that only test code brings in, as a Rust module under `#[cfg(test)]`. `files` and `symbols` show them as tests.",
  owner: "path",
  sort: ["path"],
  columns: { path: text("The file.") },
  corrects: [files, symbols].map((table) => ({
    table,
    sql: (rows, testOnly) => `
      SELECT r.* REPLACE (r.is_test OR c.path IS NOT NULL AS is_test)
      FROM ${rows} r LEFT JOIN ${testOnly} c ON c.path = r.path`,
  })),
});

export const memberAccess = defineTable({
  name: "member_access",
  doc: "The members that are defined outside their class and take their access from there. `symbols` shows these values.",
  owner: "path",
  sort: ["path", "id"],
  columns: {
    id: text("The definition."),
    path: text("Its file."),
    is_exported: flag("As in `symbols`."),
    visibility: text<Visibility>("As in `symbols`."),
  },
  corrects: [
    {
      table: symbols,
      sql: (rows, access) => `
      SELECT s.* REPLACE (
        coalesce(c.is_exported, s.is_exported) AS is_exported, coalesce(c.visibility, s.visibility) AS visibility)
      FROM ${rows} s LEFT JOIN ${access} c ON c.id = s.id`,
    },
  ],
});

export const storedDocuments = defineTable({
  ...contents,
  name: "stored_documents",
  doc: "The text of the documents under `documents.stored_content`. `contents` includes these rows.",
  owner: "path",
  sort: ["path"],
  corrects: [{ table: contents, sql: (rows, stored) => `FROM ${rows} UNION ALL FROM ${stored}` }],
});

export const correctionTables: readonly Table[] = [
  compilerCalls,
  linkFailures,
  testOnlyFiles,
  memberAccess,
  storedDocuments,
];
