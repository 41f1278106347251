import type { RefRow, RelationRow } from "../../schema/tables/code.ts";
import { ACCESSORS } from "../../schema/tables/implicit.ts";
import type { Lookup } from "../core/lookup.ts";
import { rawSql, sql, type Sql } from "../core/sql.ts";

export type Site = Pick<RefRow, "path" | "line" | "col" | "name" | "kind" | "source_id"> & { target_id: string };

const sitesBy = (key: keyof Site, condition: Sql): Lookup<Site> => ({
  rows: sql`SELECT path, line, col, name, kind, source_id, target_id FROM refs WHERE ${condition}`,
  key,
  order: "path, line, col, target_id",
});

/** Calls, and uses of a function as a value. */
const MAY_RUN = sql`
  (kind IN ('call', 'ffi_call', 'macro_call') AND target_id IS NOT NULL)
  OR (kind IN ('callback', 'value') AND starts_with(target_id, 'fn_'))`;

export const sitesByTarget = sitesBy("target_id", MAY_RUN);
export const sitesBySource = sitesBy("source_id", MAY_RUN);
export const unresolvedByName = sitesBy("name", sql`resolution = 'unresolved'`);

export const accessorsById: Lookup<{ id: string }> = {
  rows: rawSql(ACCESSORS),
  key: "id",
  order: "id",
};

export type Relation = Pick<RelationRow, "source_id" | "target_id" | "kind">;

/** Each relation twice, so that one look-up finds those that leave a symbol and those that reach it. */
export const relationsOf: Lookup<Relation & { id: string }> = {
  rows: sql`SELECT unnest([source_id, target_id]) AS id, source_id, target_id, kind FROM relations`,
  key: "id",
  order: "source_id, target_id, kind",
};

export const constructorsOf: Lookup<{ id: string; parent_id: string }> = {
  rows: sql`SELECT id, parent_id FROM symbols WHERE kind = 'constructor'`,
  key: "parent_id",
  order: "id",
};

/** The classes that have no constructor of their own, each with the nearest ones of its bases. */
const INHERITED_CONSTRUCTORS = sql`
  WITH RECURSIVE own AS (SELECT id, parent_id FROM symbols WHERE kind = 'constructor' AND parent_id IS NOT NULL),
  heirs AS (
    SELECT source_id, target_id FROM relations WHERE kind = 'extends' AND source_id NOT IN (SELECT parent_id FROM own)
  ),
  inherited(type_id, constructor_id) AS (
    SELECT heirs.source_id, own.id FROM heirs JOIN own ON own.parent_id = heirs.target_id
    UNION
    SELECT heirs.source_id, constructor_id FROM heirs JOIN inherited ON type_id = heirs.target_id
  )
  SELECT unnest([type_id, constructor_id]) AS id, type_id, constructor_id FROM inherited`;

export const inheritedConstructors: Lookup<{ id: string; type_id: string; constructor_id: string }> = {
  rows: INHERITED_CONSTRUCTORS,
  key: "id",
  order: "type_id, constructor_id",
};
