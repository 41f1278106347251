import { z } from "zod";
import type { SymbolRow } from "../../schema/tables/code.ts";
import { hasTraitSql } from "../../schema/tables/languages.ts";
import { defineQuery } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import { hasTrait, languagesIn } from "../core/languages.ts";
import { count, namesakePath, shortText } from "../core/shared-inputs.ts";
import { describeModule, filesOf, matchModules, type Module } from "../core/modules.ts";
import { rawSql, sql, type Sql } from "../core/sql.ts";
import { brief, summaryOf, symbolRow } from "../core/symbols.ts";
import { matchSymbols, resolveTarget, type TargetInput } from "../core/target.ts";

/** What stands at the top of the module or of a namespace in it, and what it re-exports, by name or by wildcard. */
const offeredBy = (id: string): Sql => sql`
  WITH RECURSIVE own AS (SELECT * FROM symbols WHERE module_id = ${id}),
  reexports AS (SELECT module_id, name, alias, target_id FROM imports JOIN files USING (path) WHERE is_reexport),
  merged(id) AS (
    SELECT ${id}::VARCHAR
    UNION
    SELECT target_id FROM merged JOIN reexports ON module_id = merged.id WHERE name = '*' AND alias IS NULL
  )
  SELECT *, NULL AS exported_as FROM own
  WHERE parent_id IS NULL OR parent_id IN (SELECT id FROM own WHERE kind = 'namespace')
  UNION ALL
  (
    SELECT s.*, coalesce(r.alias, r.name)
    FROM reexports r JOIN symbols s ON s.id = r.target_id
    WHERE r.module_id IN (FROM merged) AND r.name IS DISTINCT FROM '*'
    UNION
    SELECT *, name FROM symbols
    WHERE coalesce(parent_id, module_id) IN (FROM merged WHERE id <> ${id}) AND is_exported AND kind <> 'method'
  )`;

/**
 * A feature belongs to a whole crate, and may gate a single method: so at any depth, in the submodules too. Where it
 * gates a `mod`, it gates all the files of that module; where a `pub use`, the name that this offers.
 */
const gatedIn = (module: Module, isMeant: Sql): Sql => sql`
  WITH below AS (${filesOf(module)}),
  gates AS (FROM imports WHERE ${isMeant}),
  gated_files AS (
    SELECT member.file
    FROM gates
    JOIN files declarer USING (path)
    JOIN file_modules member ON member.id = gates.target_id AND member.parent_id = declarer.module_id
    WHERE gates.name IS NULL
  )
  SELECT *, NULL AS exported_as FROM symbols
  WHERE id IN (SELECT target_id FROM gates WHERE is_reexport AND path IN (FROM below))
     OR path IN (FROM below) AND (${isMeant} OR path IN (FROM gated_files))`;

/** What there is with one feature on: all that it enables, and of the rest, what needs none. */
const withFeature = (listed: Sql, module: Module, feature: string): Sql => sql`
  SELECT * REPLACE (coalesce(feature, ${feature}) AS feature)
  FROM (${gatedIn(module, sql`list_contains(string_split(feature, ','), ${feature})`)})
  UNION ALL
  FROM (${listed}) WHERE feature IS NULL AND id NOT IN (SELECT id FROM (${gatedIn(module, sql`feature IS NOT NULL`)}))`;

/** Whether a submodule `m` may be used from outside. Only its declaration can say that it may not. */
const isOffered = (id: string): Sql => sql`
  NOT ${rawSql(hasTraitSql("m.language", "declared_modules"))} OR coalesce(
    (SELECT bool_or(is_reexport) FROM imports JOIN files USING (path) WHERE target_id = m.id AND module_id = ${id}),
    true)`;

const isSubmodule = (id: string, mustBeOffered: boolean): Sql =>
  sql`m.parent_id = ${id} AND (${mustBeOffered ? isOffered(id) : sql`true`})`;

/** The modules of a folder that lie in no other. One that only leads to a single other, as `com` does, gives way to it. */
const outermostIn = (folder: Module): Sql => sql`
  WITH RECURSIVE inside AS (SELECT DISTINCT id, parent_id FROM file_modules WHERE file IN (${filesOf(folder)})),
  passages AS (
    SELECT parent_id AS id FROM inside ANTI JOIN files ON module_id = parent_id GROUP BY ALL HAVING count(*) = 1
  ),
  outermost(id) AS (
    SELECT id FROM inside WHERE parent_id IS NULL
    UNION
    SELECT inside.id FROM inside JOIN outermost ON parent_id = outermost.id WHERE parent_id IN (FROM passages)
  )
  SELECT id FROM outermost ANTI JOIN passages USING (id)`;

/** What the files directly in a folder have at their top. */
const lyingIn = (folder: string): Sql => sql`
  SELECT *, NULL AS exported_as FROM symbols
  WHERE parent_id IS NULL AND regexp_replace(path, '(^|/)[^/]+$', '') = ${folder === "." ? "" : folder}`;

const heldBy = (namespaces: readonly SymbolRow[]): Sql =>
  sql`SELECT *, NULL AS exported_as FROM symbols WHERE parent_id IN (${namespaces.map(({ id }) => id)})`;

/** Where no module has the name: a module that is written inline, or a namespace, which many files may open. */
async function namespaceParts(graph: Graph, input: TargetInput): Promise<SymbolRow[]> {
  if ((await matchModules(graph, input)).length > 0) return [];
  const parts = (await matchSymbols(graph, input)).filter(({ kind }) => kind === "namespace");
  const languages = await languagesIn(graph);
  const distinct = new Set(
    parts.map((part) => (hasTrait(languages, part.language, "open_namespaces") ? part.qualified_name : part.id)),
  );
  return distinct.size === 1 ? parts : [];
}

export const moduleContents = defineQuery({
  command: "module",
  tool: "get_module_contents",
  description:
    "Lists what a module, package or folder offers: its top-level symbols, what it re-exports, and its submodules. " +
    "Use to learn a module's API without opening its files.",
  input: z.object({
    target: shortText.describe("A module's or namespace's name, or the path of its file or folder."),
    exported_only: z.boolean().default(false).describe("Leave out what other modules cannot use."),
    feature: shortText.optional().describe("A Cargo feature: adds all that it enables, and drops what needs another."),
    max_items: count(100_000).optional().describe("The most items of each list. Default: what fits in 10 KB."),
    path: namesakePath,
  }),
  lists: ["symbols", "submodules"],
  detail: ["summary"],
  run: async (graph, { exported_only, feature, ...named }) => {
    const parts = await namespaceParts(graph, named);
    const module = parts[0] ?? (await resolveTarget(graph, named, ["module"])).module;
    const { id, name, path, language } = module;
    const listed = parts.length > 0 ? heldBy(parts) : id ? offeredBy(id) : lyingIn(path);
    const [symbols, submodules] = await Promise.all([
      graph.rows<SymbolRow & { exported_as: string | null }>(sql`
        SELECT * FROM (${feature === undefined ? listed : withFeature(listed, module, feature)})
        WHERE NOT ${exported_only} OR (is_exported AND NOT is_test) OR exported_as IS NOT NULL
        ORDER BY is_test, ${feature !== undefined} AND feature IS NULL, NOT is_exported, kind = 'method', starts_with(id, 'var_'), path, line`),
      graph.rows<{ id: string; name: string; path: string; files: number }>(sql`
        SELECT m.id, m.name, m.path, count(DISTINCT f.file) AS files
        FROM modules m JOIN file_modules f USING (id)
        WHERE ${id ? isSubmodule(id, exported_only) : sql`m.id IN (${outermostIn(module)})`}
        GROUP BY ALL
        ORDER BY m.path`),
    ]);
    return {
      module: { id, name, kind: parts[0]?.kind ?? describeModule(module).kind, path, language },
      symbols: symbols.map((symbol) => ({
        ...brief(symbol),
        is_exported: symbol.is_exported,
        ...(symbol.exported_as && { exported_as: symbol.exported_as }),
        ...(symbol.feature && { feature: symbol.feature }),
        ...summaryOf(symbol),
      })),
      submodules,
    };
  },
  show: ({ module, symbols, submodules }) => [
    `${module.kind} ${module.name}${module.path === module.name ? "" : `  ${module.path}`}`,
    { rows: symbols.map(symbolRow), empty: "It has no such symbols of its own." },
    { rows: submodules.map(({ name, path, files }) => ({ submodule: name, path, files })) },
  ],
});
