import { defineView, integer, nullable, text } from "../table.ts";
import type { RefKind, Resolution } from "../vocabulary.ts";

export const modules = defineView({
  name: "modules",
  doc: "Files, or packages where a language has them, as Go and Java do; and the folders above.",
  columns: {
    id: text("The module's id."),
    name: text("The name that the language knows it by."),
    path: text("Its file, or its folder."),
    language: text("Its language; for a folder of several, that of its first file."),
    parent_id: nullable(text("The module above it.")),
  },
  // Many files describe one folder. The choice among them must not depend on the order of rows.
  sql: `
    SELECT id, chosen.name, chosen.path, chosen.language, chosen.parent_id
    FROM (
      SELECT id, min(struct_pack(is_other := file <> path, file, name, path, language, parent_id)) AS chosen
      FROM file_modules
      GROUP BY id
    )`,
});

const EDGES = [
  `SELECT coalesce(parent_id, module_id) AS source_id, id AS target_id, 'contains' AS kind, path, line FROM symbols`,
  `SELECT parent_id, id, 'contains', path, NULL FROM modules WHERE parent_id IS NOT NULL`,
  `SELECT f.module_id, i.target_id, 'import', i.path, i.line
   FROM imports i JOIN files f USING (path)
   WHERE i.target_id IS NOT NULL`,
  `SELECT source_id, target_id, if(kind = 'macro_call', 'macro_calls', kind), path, line
   FROM refs
   WHERE target_id IS NOT NULL AND kind IN ('call', 'ffi_call', 'macro_call')`,
  `SELECT source_id, target_id, kind, path, line FROM relations`,
  `SELECT r.source_id, r.target_id, 'test', r.path, min(r.line)
   FROM refs r JOIN symbols test ON test.id = r.source_id JOIN symbols tested ON tested.id = r.target_id
   WHERE r.kind IN ('call', 'ffi_call') AND test.test_role = 'case' AND NOT tested.is_test
   GROUP BY r.source_id, r.target_id, r.path`,
  `SELECT section_id, target_id, 'doc_link', path, line FROM doc_links WHERE target_id IS NOT NULL`,
];

export const edges = defineView({
  name: "edges",
  doc: "The whole graph, an edge a row.",
  columns: {
    source_id: text("The symbol, module or section that the edge leaves."),
    target_id: text("The symbol or module that it reaches."),
    kind: text(
      "`contains`, `import`, `call`, `ffi_call`, `macro_calls`, `test` (a test case calls it), `doc_link`, or a kind of `relations`.",
    ),
    path: text("The file that gives the evidence."),
    line: nullable(integer("Its line; null between modules.")),
  },
  sql: EDGES.join("\nUNION ALL\n"),
});

export const calls = defineView({
  name: "calls",
  doc: "Every resolved call site, with the names and files of both ends.",
  columns: {
    caller: text("The qualified name of the calling symbol; the path, for code at the top of a file."),
    callee: text("The qualified name of the called symbol."),
    path: text("The file of the call."),
    line: integer("The line of the call."),
    callee_path: text("The file that defines the callee."),
    callee_line: integer("The line of that definition."),
    kind: text<RefKind>("`call`, `ffi_call` or `macro_call`."),
    resolution: text<Resolution>("`compiler`, `scope`, `type`, `inferred` or `framework`."),
    source_id: text("The caller's id."),
    target_id: text("The callee's id."),
  },
  sql: `
    SELECT coalesce(caller.qualified_name, r.path) AS caller, callee.qualified_name AS callee, r.path, r.line,
           callee.path AS callee_path, callee.line AS callee_line, r.kind, r.resolution, r.source_id, r.target_id
    FROM refs r
    JOIN symbols callee ON callee.id = r.target_id
    LEFT JOIN symbols caller ON caller.id = r.source_id
    WHERE r.kind IN ('call', 'ffi_call', 'macro_call')`,
});
