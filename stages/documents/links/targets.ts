/** What mentions can lead to, as the SQL that reads it. */
import type { SymbolRow } from "../../../schema/tables/code.ts";
import { CONVENTIONS } from "../../../languages/registry.ts";

type Declared = "id" | "name" | "qualified_name" | "kind" | "path" | "module_id" | "is_exported" | "is_declaration";

export interface SymbolTarget extends Pick<SymbolRow, Declared> {
  readonly is_override: boolean;
  /** Whether another module offers it, which marks it as part of an API. */
  readonly is_reexported: boolean;
}

/** Of each kind, at least what the mentions at hand can reach. */
export interface Targets {
  /** Outside tests: those that a word of the mentions names or re-exports, and every type that is a base or has one. */
  readonly symbols: readonly SymbolTarget[];
  readonly modules: readonly { id: string; name: string; path: string }[];
  readonly files: readonly { path: string; kind: string; is_test: boolean; id: string | null }[];
  readonly bases: readonly { source_id: string; target_id: string }[];
  readonly reexports: readonly { module_id: string; name: string; target_id: string }[];
  /** Names that the project imports from outside. */
  readonly foreign: readonly { name: string }[];
  /** The mentioned lower-case words that stand in some list of parameters. */
  readonly parameters: readonly { name: string }[];
}

/** The form in which a word of a mention and a name are compared. */
export const folded = (name: string): string => `lower(replace(${name}, '_', ''))`;

/** Like a link, a mention with a slash or a dash can only be a path. */
export const PATH_LIKE = /\/|-([^>]|$)/;

const NAMING_TEXT = `if(kind = 'link' OR regexp_matches(text, '${PATH_LIKE.source}'), '', concat_ws(' ', text, scope))`;

/** Of a row of `doc_mentions`: a row for each word. Its link depends on no name but these. */
export const WORD = folded(String.raw`unnest(regexp_extract_all(${NAMING_TEXT}, '[\pL\pN_$]+'))`);

/** Of a row of `symbols`: a row for each lower-case word in its parameters. */
export const PARAMETER = String.raw`unnest(regexp_extract_all(regexp_extract(signature, '\(.*\)'), '\b[a-z]+\b'))`;

/** Of a row of `imports`: the name that it brings into its file. */
export const IMPORTED_NAME = String.raw`coalesce(alias, name, regexp_extract(specifier, '[\w-]+$'))`;

export const IS_FUNCTION = "kind IN ('function', 'method', 'constructor')";
export const IS_BASE = "kind IN ('extends', 'implements')";
export const IS_REEXPORT = "is_reexport AND target_id IS NOT NULL AND name IS NOT NULL";
const OWN_ROOTS = CONVENTIONS.flatMap(({ ownRoots = [] }) => ownRoots).join("|");
export const IS_FOREIGN = String.raw`target_path IS NULL AND target_id IS NULL AND NOT regexp_matches(specifier, '^(\.|(${OWN_ROOTS})\b)')`;

const IN_HIERARCHY = `id IN (SELECT unnest([source_id, target_id]) FROM relations WHERE ${IS_BASE})`;

/** A mention of a module or a package holds the last word of its name. */
export const lastWord = (name: string): string => String.raw`regexp_extract(${name}, '[\pL\pN_$]+$')`;

/** Tables of the words of the mentions at hand, and of the stems of their paths. */
export const [WORDS, STEMS] = ["mentioned_words", "mentioned_stems"];

const isMentioned = (name: string): string => `${folded(name)} IN (FROM ${WORDS})`;

/** The stem of a path is its last part, without the ending of a page. */
export const PAGE_ENDING = /\.(md|rst|mdx|adoc|html)$/;
const IS_PATH_MENTIONED = `regexp_replace(split_part(path, '/', -1), '${PAGE_ENDING.source}', '') IN (FROM ${STEMS})`;

const MENTIONED_REEXPORTS = `
  SELECT DISTINCT module_id, coalesce(alias, name) AS name, target_id
  FROM imports JOIN files USING (path)
  WHERE ${IS_REEXPORT} AND ${isMentioned("coalesce(alias, name)")}`;

/** In C++ the prototype overrides, and its definition does so through it. */
const OVERRIDES = `
  SELECT unnest([o.source_id, coalesce(d.target_id, o.source_id)])
  FROM relations o LEFT JOIN relations d ON d.kind = 'declare' AND d.source_id = o.source_id
  WHERE o.kind = 'overrides'`;

export const TARGETS_SQL: Readonly<Record<keyof Targets, string>> = {
  symbols: `
    SELECT id, name, qualified_name, kind, path, module_id, is_exported, is_declaration,
      id IN (${OVERRIDES}) AS is_override,
      id IN (SELECT target_id FROM imports WHERE ${IS_REEXPORT}) AS is_reexported
    FROM symbols s
    ANTI JOIN (SELECT id AS parent_id FROM symbols WHERE ${IS_FUNCTION}) USING (parent_id)
    WHERE NOT is_test
      AND (${isMentioned("name")} OR ${IN_HIERARCHY} OR id IN (SELECT target_id FROM (${MENTIONED_REEXPORTS})))`,
  modules: `
    SELECT id, name, path FROM modules
    WHERE ${IS_PATH_MENTIONED} OR ${isMentioned(lastWord("name"))}
      OR id IN (
        SELECT module_id FROM symbols WHERE ${isMentioned("name")}
        UNION ALL SELECT module_id FROM (${MENTIONED_REEXPORTS}))`,
  files: `
    SELECT path, kind, is_test, coalesce(d.id, f.module_id) AS id
    FROM files f LEFT JOIN documents d USING (path)
    WHERE ${IS_PATH_MENTIONED}`,
  bases: `SELECT DISTINCT source_id, target_id FROM relations WHERE ${IS_BASE}`,
  reexports: MENTIONED_REEXPORTS,
  foreign: `
    SELECT name FROM (SELECT DISTINCT ${IMPORTED_NAME} AS name FROM imports WHERE ${IS_FOREIGN})
    WHERE ${isMentioned(lastWord("name"))}`,
  parameters: `
    SELECT DISTINCT name
    FROM (SELECT ${PARAMETER} AS name FROM symbols WHERE ${IS_FUNCTION} AND NOT is_test)
    WHERE name IN (FROM ${WORDS})`,
};

/** Where a mention leads. */
export interface Destination {
  readonly target_kind: "symbol" | "module" | "file";
  readonly target_id: string | null;
  readonly target_path: string;
}
