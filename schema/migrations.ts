/**
 * Shows a generation of format 1 in today's tables and views.
 *
 * A published file never changes, so nothing is rewritten. The generation's own `graph.duckdb` is passed over, and
 * views are made afresh over its segments. What format 1 did not store is worked out from what it did, as well as
 * that can be done without parsing: this is the one place outside `languages/` that may guess from names.
 */
import type { Manifest } from "./generation.ts";
import { selectTable, typedColumns, type Definition } from "./segments.ts";
import { sqlName } from "./sql-text.ts";
import type { Table } from "./table.ts";
import { TABLES, VIEWS } from "./tables/index.ts";

const FAMILY = `CASE WHEN language IN ('typescript', 'javascript') THEN 'script' WHEN language IN ('c', 'cpp') THEN 'c'
                     WHEN language IN ('python', 'rust', 'go', 'java') THEN language END`;

const PROTOCOLS =
  "~.+|toString|toJSON|equals|hashCode|compareTo|String|Error|Unwrap|ServeHTTP|(Unm|M)arshal.+" +
  "|fmt|drop|deref(_mut)?|from(_str)?|try_from|eq|(partial_)?cmp|hash|next|into_iter|poll|index(_mut)?";

/** The tables that format 1 lacks, but for those that are empty in it. */
const ADDED_TABLES: Readonly<Record<string, string>> = {
  languages: String.raw`
    SELECT unnest(names) AS name, * FROM (VALUES
      (['python'], 'python', ['py', 'pyi', 'pyw'], ['__init__'], NULL, ['dotted_paths', 'duck_typing'],
       '^(pyproject\.toml|setup\.(cfg|py)|(pytest|tox)\.ini|requirements.*\.txt|(uv|poetry|Pipfile)\.lock)$'),
      (['typescript', 'javascript'], 'script', ['ts', 'tsx', 'mts', 'cts', 'js', 'jsx', 'mjs', 'cjs'], ['index'], NULL,
       ['bare_interfaces', 'duck_typing', 'object_literals', 'slashed_packages'],
       '^(package(-lock)?\.json|[tj]sconfig.*\.json|yarn\.lock|pnpm-.*\.yaml|bun\.lockb?|\.?(vite(st)?|jest|babel)\.?(config|setup|workspace|rc).*)$'),
      (['rust'], 'rust', ['rs'], ['mod', 'lib', 'main'], '#[test]', ['declared_modules'],
       '^(Cargo\.(toml|lock)|build\.rs|rust-toolchain.*)$'),
      (['c', 'cpp'], 'c', ['c', 'h', 'cc', 'hh', 'cpp', 'hpp', 'cxx', 'hxx'], [], NULL,
       ['constructing_declarations', 'headers', 'open_namespaces'],
       '^(CMakeLists\.txt|Makefile(\.am)?|meson\.build|BUILD(\.bazel)?|configure\.ac)$'),
      (['go'], 'go', ['go'], [], 'the testing package', ['exports_by_case', 'named_by_package', 'slashed_packages'],
       '^go\.(mod|sum|work)$'),
      (['java'], 'java', ['java'], [], NULL, [], '^(pom\.xml|.*\.gradle(\.kts)?|gradle\.properties)$')
    ) AS families(names, family, extensions, folder_stems, builtin_tests, traits, settings)`,
  type_links: String.raw`
    SELECT path, id, 'foreign_base' AS kind, NULL AS type_id FROM symbols
    WHERE symbols.kind = 'class' AND id NOT IN (SELECT source_id FROM relations)
      AND regexp_matches(signature, '\w\(\w|\b(extends|implements) |: *public ')
      AND NOT regexp_matches(signature, '\((\w+\.)?(object|ABC|Generic|Protocol|metaclass)\b')
    UNION ALL
    SELECT m.path, m.id, 'member', owner.id
    FROM symbols m JOIN symbols owner ON owner.name = regexp_extract(m.qualified_name, '(\w+)(\.|::)[^.:]+$', 1)
    WHERE m.parent_id IS NULL AND starts_with(owner.id, 'cls_') AND parse_dirpath(owner.path) = parse_dirpath(m.path)`,
};

/** For each table, the columns that format 1 lacks, in terms of those that it has. */
const ADDED_COLUMNS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  files: {
    family: `if(kind = 'code', ${FAMILY}, NULL)`,
    role: String.raw`CASE WHEN regexp_matches(path, '(^|/)(__main__|main|cli|manage)\.(py|[cm]?[jt]s)$') THEN 'program'
      WHEN regexp_matches(path, '(^|/)index\.[cm]?[jt]sx?$') THEN 'index'
      ELSE MAP {'lib.rs': 'library', '__init__.py': 'package', 'conftest.py': 'test_setup'}[parse_filename(path)] END`,
  },
  symbols: {
    family: FAMILY,
    is_accessor: `kind = 'method' AND (regexp_matches(coalesce(decorators, ''), '(?m)(property|[.]setter)$')
                                       OR regexp_matches(signature, '^([a-z]+ )*[gs]et [^(]'))`,
    is_entry_point: "name = 'main' AND kind IN ('function', 'method')",
    is_implicitly_used: String.raw`regexp_full_match(name, 'main|default|__.+__|operator\b.*')
      OR if(kind = 'method', regexp_full_match(name, '${PROTOCOLS}'), name IN ('init', '_'))`,
    is_out_of_line: String.raw`language = 'cpp' AND kind IN ('method', 'constructor', 'field')
      AND regexp_matches(replace(signature, ' ', ''), '::' || regexp_escape(replace(name, ' ', '')) || '($|[(=[{])')`,
    property_name: String.raw`if(language = 'java' AND kind = 'method' AND visibility <> 'private' AND name ~ '(get|set|is)[A-Z]\w*',
      [if(p ~ '.[A-Z].*', p, lower(p[1]) || p[2:]) FOR p IN [regexp_replace(name, '^(get|set|is)', '')]][1], NULL)`,
    registrars: String.raw`if(kind = 'function',
      nullif(array_to_string(regexp_extract_all(decorators, '(?m)^@(\w+)\.', 1), ','), ''), NULL)`,
  },
  imports: { is_type_only: "false", is_deferred: "false" },
  refs: { dispatches: "true", package: "NULL", external_name: "NULL" },
};

/** Format 1 wrote its corrections into the rows themselves, so none is applied here. */
function migrate(table: Table, manifest: Manifest): string {
  if (table.name in ADDED_TABLES) return `SELECT ${typedColumns(table)} FROM (${ADDED_TABLES[table.name]})`;
  const segments = manifest.tables[table.name];
  if (!segments?.base && !segments?.delta) return selectTable(table, { replaced: [] });
  const added = ADDED_COLUMNS[table.name] ?? {};
  const columns = typedColumns(table, (name) => (added[name] ? `(${added[name]})` : sqlName(name)));
  return `SELECT ${columns} FROM (${selectTable(table, segments)})`;
}

export const migratedViews = (manifest: Manifest): Definition[] => [
  ...TABLES.map((table) => ({ name: table.name, sql: migrate(table, manifest) })),
  ...VIEWS,
];
