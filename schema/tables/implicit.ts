/** What runs although no reference in the source says so. Each export is a SELECT for views and queries to read. */
import { hasTraitSql } from "./languages.ts";

/** A framework has said when it runs these, so nothing need be guessed. */
const LISTENERS = "SELECT target_id FROM wiring WHERE kind = 'listen' AND NOT is_guess";

/**
 * The members that may run because their type is used, with no reference to them: constructors, the language's
 * protocols, and methods that nothing here calls but that a library may, by way of a base or an interface of its own.
 * A class that `is_shaped` may fit a contract by chance, so that does not explain its methods. Nor does a test's patch.
 * A property's references name its getter alone, so its setter is among them too.
 * A function that a decorator such as `@app.route` registers counts as a member of `app`. Columns: id, kind, owner_id.
 */
export const SELF_CALLED_MEMBERS = `
  WITH RECURSIVE foreign_heirs(id) AS (
    SELECT id FROM type_links WHERE kind = 'foreign_base'
    UNION SELECT source_id FROM relations JOIN foreign_heirs ON target_id = id
  ), owned AS (
    SELECT id, name, m.kind, is_implicitly_used AND NOT is_entry_point AS is_protocol,
           is_accessor AND count(*) OVER (PARTITION BY parent_id, name) > 1 AS has_twin,
           ${hasTraitSql("language", "duck_typing")}
             AND parent_id IN (SELECT source_id FROM relations WHERE kind = 'implements') AS is_shaped,
           coalesce(type_id, parent_id) AS owner_id
    FROM symbols m LEFT JOIN (FROM type_links WHERE kind = 'member') USING (id)
    WHERE m.kind IN ('constructor', 'method') AND test_role IS NULL
  )
  SELECT id, kind, owner_id FROM owned
  WHERE kind = 'constructor' OR is_protocol OR id IN (FROM foreign_heirs)
     OR (id NOT IN (SELECT target_id FROM refs WHERE target_id IS NOT NULL AND kind <> 'import')
         AND (id NOT IN (SELECT source_id FROM relations) OR (is_shaped AND owner_id IN (FROM foreign_heirs)))
         AND id NOT IN (${LISTENERS})
         AND (has_twin OR owner_id IN (FROM foreign_heirs) OR name IN (SELECT name FROM refs WHERE resolution = 'external')))
  UNION ALL
  SELECT s.id, s.kind, r.target_id
  FROM symbols s JOIN refs r ON r.path = s.path AND r.line >= s.start_line AND r.line < s.line
  WHERE s.test_role IS NULL AND s.registrars IS NOT NULL AND s.id NOT IN (${LISTENERS})
    AND r.kind = 'value' AND list_contains(string_split(s.registrars, ','), r.name)`;

/** The files that are loaded with a file that does not import them. Columns: path, loaded_path, is_setup. */
export const IMPLICIT_LOADS = `
  SELECT f.path, w.path AS loaded_path, w.role = 'test_setup' AS is_setup
  FROM files f JOIN files w ON w.family = f.family AND starts_with(f.path, regexp_replace(w.path, '[^/]+$', ''))
  WHERE w.role IN ('package', 'test_setup') AND (f.is_test OR w.role = 'package')`;
