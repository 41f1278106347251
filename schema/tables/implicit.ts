/** What runs although no reference in the source says so. Each export is a SELECT for views and queries to read. */

/** Methods that the eight languages and their standard libraries call without a call in the source. */
const PROTOCOL_METHODS =
  "^(__.+__|~.+|operator\\b.*|toString|toJSON|equals|hashCode|compareTo|String|Error|Unwrap|ServeHTTP|(Unm|M)arshal\\w+" +
  "|fmt|drop|deref(_mut)?|from(_str)?|try_from|default|eq|(partial_)?cmp|hash|next|into_iter|poll|index(_mut)?)$";

/**
 * The members that may run because their type is used, with no reference to them: constructors, the language's
 * protocols, and methods that nothing here calls but that a library may, by way of a base or an interface of its own.
 * A function that a decorator such as `@app.route` registers counts as a member of `app`. Columns: id, kind, owner_id.
 */
export const SELF_CALLED_MEMBERS = `
  WITH RECURSIVE foreign_heirs(id) AS (
    SELECT id FROM symbols
    WHERE kind = 'class' AND id NOT IN (SELECT source_id FROM relations)
      AND regexp_matches(signature, '\\w\\(\\w|\\b(extends|implements) |: *public ')
      AND NOT regexp_matches(signature, '\\((\\w+\\.)?(object|ABC|Generic|Protocol|metaclass)\\b')
    UNION SELECT source_id FROM relations JOIN foreign_heirs ON target_id = id
  ), owned AS (
    -- A method that is written outside its type has no parent, but bears the type's name.
    SELECT m.id, m.name, m.kind, coalesce(m.parent_id, owner.id) AS owner_id
    FROM symbols m LEFT JOIN (SELECT id, name, path FROM symbols WHERE starts_with(id, 'cls_')) owner
      ON owner.name = if(m.parent_id IS NULL, regexp_extract(m.qualified_name, '(\\w+)(\\.|::)[^.:]+$', 1), NULL)
     AND parse_dirpath(owner.path) = parse_dirpath(m.path)
    WHERE m.kind IN ('constructor', 'method') AND m.test_role IS NULL
  )
  SELECT id, kind, owner_id FROM owned
  WHERE kind = 'constructor' OR regexp_matches(name, '${PROTOCOL_METHODS}')
     OR (id NOT IN (SELECT target_id FROM refs WHERE target_id IS NOT NULL UNION SELECT source_id FROM relations)
         AND (owner_id IN (FROM foreign_heirs) OR name IN (SELECT name FROM refs WHERE resolution = 'external')))
  UNION ALL
  SELECT s.id, s.kind, r.target_id
  FROM symbols s JOIN refs r ON r.path = s.path AND r.line >= s.start_line AND r.line < s.line
  WHERE s.kind = 'function' AND s.test_role IS NULL AND s.decorators IS NOT NULL
    AND r.kind = 'value' AND contains(s.decorators, '@' || r.name || '.')`;

/** The symbols that a runtime or a toolchain looks up by name. Column: id. */
export const ENTRY_SYMBOLS = `
  SELECT id FROM symbols WHERE regexp_matches(name, '^(main|init|default|_|__.+__|operator\\b.*)$')`;

/** The methods that run when a property is read or written. Column: id. */
export const ACCESSORS = `
  SELECT id FROM symbols
  WHERE kind = 'method'
    AND (regexp_matches(decorators, '(?m)(property|[.]setter)$') OR regexp_matches(signature, '^([a-z]+ )*[gs]et [^(]'))`;

/**
 * The files that are loaded with a file that does not import them: Python loads a folder's __init__.py, and pytest its
 * conftest.py, for everything below it. Columns: path, loaded_path, is_setup (it is loaded for tests alone).
 */
export const IMPLICIT_LOADS = `
  WITH folder_wide AS (
    SELECT path, regexp_replace(path, '[^/]+$', '') AS folder, ends_with(path, 'conftest.py') AS is_setup
    FROM files WHERE regexp_matches(path, '(^|/)(conftest|__init__)\\.py$')
  )
  SELECT f.path, w.path AS loaded_path, w.is_setup
  FROM files f JOIN folder_wide w ON starts_with(f.path, w.folder)
  WHERE ends_with(f.path, '.py') AND (f.is_test OR NOT w.is_setup)`;
