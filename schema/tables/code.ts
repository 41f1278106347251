import { defineTable, flag, integer, nullable, text, type Row } from "../table.ts";
import { REF_KINDS, SYMBOL_KINDS } from "../vocabulary.ts";
import type {
  FileRole,
  FileStatus,
  RefKind,
  RelationKind,
  Resolution,
  SymbolKind,
  TestRole,
  Visibility,
} from "../vocabulary.ts";

export const files = defineTable({
  name: "files",
  doc: "Every file that the scan selected, indexed or not.",
  owner: "path",
  sort: ["path"],
  columns: {
    path: text("Relative to the project, with `/`."),
    language: nullable(text("The language of code, or the format of any other file, where it is known.")),
    kind: text<"code" | "document" | "manifest" | "text">(
      "`code`, `document`, `manifest`, or `text`, which no parser reads.",
    ),
    is_test: flag("Whether the file holds tests or their support."),
    is_generated: flag("Whether the file says, or its name shows, that a tool wrote it."),
    bytes: integer("The size on disk."),
    lines: integer("The number of lines."),
    hash: nullable(text("A digest of the file's bytes; the key of `contents`.")),
    status: text<FileStatus>("`clean`, `recovered` (parsed past syntax errors), `failed` or `skipped`."),
    detail: nullable(text("Why the status is not `clean`, or that the encoding was guessed.")),
    module_id: nullable(text("The module that the file belongs to.")),
    family: nullable(
      text("For code, its family of languages, which call each other with no declaration between them."),
    ),
    role: nullable(
      text<FileRole>(
        "By its name: a `program`; the root of a `library`; the `index` of its folder; a `package`, which is loaded " +
          "before all code below it; or `test_setup`, which is loaded before all tests below it.",
      ),
    ),
  },
});

export const symbols = defineTable({
  name: "symbols",
  doc: "Every definition.",
  owner: "path",
  sort: ["path", "line"],
  columns: {
    id: text("Stable while the symbol keeps its file, containers, name and kind."),
    name: text("The simple name. A test that has a title is named by it."),
    qualified_name: text("The name with its containers in the file, such as `Flask.run` or `Poll::new`."),
    kind: text<SymbolKind>(`One of ${SYMBOL_KINDS.join(", ")}.`),
    path: text("The defining file."),
    line: integer("The line of the name."),
    start_line: integer("The first line, decorators included."),
    end_line: integer("The last line."),
    parent_id: nullable(text("The symbol that contains this one, if it is in the same file.")),
    module_id: text("The module of the file."),
    signature: text("The declaration without its body, on one line."),
    doc: nullable(text("The documentation comment, without its delimiters.")),
    is_exported: flag("Whether other modules may use it."),
    is_test: flag("Whether it is test code."),
    complexity: integer("Cyclomatic complexity of a function; 0 for other kinds."),
    hash: text("A digest of the symbol's text."),
    language: text("The language of the file."),
    visibility: text<Visibility>("`public`, `protected`, `internal` (package or crate) or `private`."),
    decorators: nullable(text("Decorators, annotations or attributes as written, one a line.")),
    is_declaration: flag("A prototype, forward declaration or overload signature, whose definition is elsewhere."),
    test_role: nullable(text<TestRole>("`case`, `suite`, `fixture`, or `hook` (runs around each test in its scope).")),
    test_framework: nullable(text("The framework of a symbol with a `test_role`, where the file shows it.")),
    feature: nullable(text("The Cargo features that its `cfg` attributes name, separated by commas.")),
    family: text("As in `files`."),
    is_accessor: flag("A method that runs when a property is read or written."),
    is_entry_point: flag("The function with which a program starts."),
    is_implicitly_used: flag(
      "Whether the language uses it with no reference: an entry point, an operator, a protocol.",
    ),
    is_out_of_line: flag("A member that is defined outside the class that declares who may use it."),
    property_name: nullable(text("The word by which templates know a method: `firstName` for `getFirstName`.")),
    registrars: nullable(
      text("The objects with which decorators may register it, separated by commas: `app` for `@app.get`."),
    ),
  },
});

export const contents = defineTable({
  name: "contents",
  doc: "The text of all code, manifests and text files, and of the documents under `documents.stored_content`.",
  owner: "path",
  sort: ["path"],
  rowsPerGroup: 72,
  columns: {
    hash: text("The file's `hash`."),
    text: text("The decoded text, with `\\n` line ends."),
    path: text("The file."),
  },
});

export const fileModules = defineTable({
  name: "file_modules",
  doc: "For each file, its module and the modules above that. Query `modules` instead.",
  owner: "file",
  sort: ["id"],
  columns: {
    file: text("The file that these rows come from."),
    id: text("The module's id."),
    name: text("The name that the language knows it by."),
    path: text("Its file, or its folder."),
    language: text("The language of the file."),
    parent_id: nullable(text("The module above it.")),
  },
});

export const imports = defineTable({
  name: "imports",
  doc: "One row for each imported name, or for an import that names nothing.",
  owner: "path",
  sort: ["path", "line"],
  columns: {
    path: text("The importing file."),
    line: integer("The line of the import."),
    specifier: text("The module as written."),
    name: nullable(text("The imported name; `*` for all; null for the module itself.")),
    alias: nullable(text("The local name, where it differs.")),
    is_reexport: flag("Whether the file offers the name to others."),
    is_type_only: flag(
      "Whether it never runs: `import type`, one that TypeScript's compiler drops, one under `if TYPE_CHECKING:`.",
    ),
    is_deferred: flag(
      'Whether loading the file does not run it: `import()`, a worker, one in a function or under `if __name__ == "__main__":`.',
    ),
    target_path: nullable(text("The imported file; null if it is outside the project.")),
    target_id: nullable(text("The imported symbol, followed through re-exports, or else the module.")),
    feature: nullable(text("As in `symbols`, for a Rust `mod` or `use`.")),
  },
});

export const refs = defineTable({
  name: "refs",
  doc: "Every call site, resolved or not, and every other use of a symbol of the project.",
  owner: "path",
  sort: ["path", "line", "col"],
  columns: {
    path: text("The file of the reference."),
    line: integer("The line of the name."),
    col: integer("The column of the name, from 1, in UTF-16 units."),
    name: text("The name as written."),
    kind: text<RefKind>(`One of ${REF_KINDS.join(", ")}. A name in a list of exports is an import too.`),
    source_id: text("The enclosing symbol, or else the module."),
    target_id: nullable(text("The symbol referred to; for an import, possibly a module.")),
    resolution: text<Resolution>(
      "`compiler`, `scope`, `type`, `inferred` (from use) or `framework` with a target; `external` or `unresolved` without.",
    ),
    dispatches: flag("Whether an override may run in the target's place: false for `super.run()` and `Base::run()`."),
    package: nullable(
      text("For an `external` row: the package that the name is from, where an import or the name shows it."),
    ),
    external_name: nullable(text("With `package`: the whole name, with `.` before each member, as in `os.path.join`.")),
  },
});

export const relations = defineTable({
  name: "relations",
  doc: "The edges between declarations. `edges` includes them.",
  owner: "path",
  sort: ["path", "line"],
  columns: {
    source_id: text("The subtype, overriding method, prototype, specialisation or foreign declaration."),
    target_id: text("The base, overridden method, definition, primary template or foreign definition."),
    kind: text<RelationKind>(
      "`extends`, `implements`, `overrides`, `declare`, `template_specialization` or `ffi_bind`.",
    ),
    path: text("The file that states the relation."),
    line: integer("The line that states it."),
  },
});

export type FileRow = Row<typeof files>;
export type SymbolRow = Row<typeof symbols>;
export type FileModuleRow = Row<typeof fileModules>;
export type ImportRow = Row<typeof imports>;
export type RefRow = Row<typeof refs>;
export type RelationRow = Row<typeof relations>;
