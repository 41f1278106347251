/** The uses that `refs` has no row for. Each export is a SELECT for views to read. */
import { hasTraitSql } from "./languages.ts";

const IS_DUCK_TYPED = hasTraitSql("s.language", "duck_typing");

/** `.name`, and a name that a pattern may take from an object, as in `{ name, other: alias }`. */
const MEMBER = String.raw`\.([\w$]+)`;
const IN_PATTERN = String.raw`(?m)([\w$]+) *(?:[,}:=]|$)`;

const wordsIn = (text: string): string => `
  regexp_extract_all(${text}, '${MEMBER}', 1) || if(has_patterns, regexp_extract_all(${text}, '${IN_PATTERN}', 1), [])`;

/**
 * Of the symbols in a table, those that may be read from an object whose type is not known, as in `this.$api.save` or
 * `({ save }) => …`. A call there would be an unresolved reference, but reads are too many to keep, and so they are sought
 * in the text: on the lines that neither refer to a symbol of that name nor define one. Columns: id.
 */
export const selectReadUnbound = (candidates: string): string => `
  WITH sought AS (
    SELECT s.id, s.name, s.family, s.kind = 'method' AS is_member FROM symbols s SEMI JOIN ${candidates} USING (id)
    WHERE ${IS_DUCK_TYPED} AND (s.kind = 'method' OR (s.is_exported AND s.parent_id IS NULL))
  ), holders AS (
    SELECT path, family, ${hasTraitSql("language", "object_literals")} AS has_patterns, string_split(text, chr(10)) AS lines
    FROM contents JOIN (SELECT path, family, language FROM files) USING (path)
    WHERE family IN (SELECT family FROM sought)
  ), words AS (
    SELECT path, family, line, text, unnest(${wordsIn("text")}) AS name
    FROM (SELECT path, family, has_patterns, unnest(lines) AS text, generate_subscripts(lines, 1) AS line FROM holders)
    WHERE NOT regexp_matches(text, '^\\s*(//|/?\\*|#|import |from )')
  )
  SELECT sought.id FROM sought JOIN words USING (family, name)
  ANTI JOIN refs USING (path, line, name)
  ANTI JOIN symbols USING (path, line, name)
  WHERE is_member OR contains(text, '.' || name)`;

/**
 * The variables that are another name for something, as in `const Failure = errors.Failure`, and that their file uses.
 * Those references lead on to what the variable holds. Columns: id.
 */
export const USED_ALIASES = `
  SELECT s.id FROM symbols s JOIN refs r USING (path, name)
  WHERE s.kind IN ('variable', 'constant') AND s.parent_id IS NULL AND ${IS_DUCK_TYPED}
    AND r.resolution <> 'type' AND r.line NOT BETWEEN s.start_line AND s.end_line`;

/**
 * The members that are reached with no name. Those of an enum are gone through, or made from a number or a string. An
 * object that a function builds is spread or handed on; not so in a component that is its whole file. Columns: id.
 */
export const TAKEN_WITH_OWNER = `
  SELECT s.id FROM symbols s JOIN symbols owner ON owner.id = s.parent_id JOIN files f ON f.path = s.path
  WHERE (s.kind = 'constant' AND owner.kind = 'enum')
     OR (s.kind = 'method' AND ${hasTraitSql("s.language", "object_literals")}
         AND owner.kind IN ('function', 'method', 'constructor')
         AND NOT (owner.start_line = 1 AND owner.end_line >= f.lines))`;
