/** The rows of `dependencies` and `relations` that questions about calls fetch by key. */
import type { RefRow, RelationRow } from "../../schema/tables/code.ts";
import { dependenciesBy, POSSIBLE_CALLS, RECEIVED_EVENTS, SENT_EVENTS } from "../../schema/tables/dependencies.ts";
import type { DependencyRow, Link, PossibleCallerRow } from "../../schema/tables/dependencies.ts";
import type { Lookup } from "../core/lookup.ts";
import { rawSql, sql } from "../core/sql.ts";

export type Site = Pick<RefRow, "path" | "line" | "col" | "source_id">;
export type Call = Site & Pick<DependencyRow, "dependency" | "dispatches" | "is_inferred"> & { via: string | null };
export type PossibleCall = Site & Pick<DependencyRow, "dependency"> & Pick<PossibleCallerRow, "reason">;

const SITE = "path, line, col, source_id, dispatches, is_inferred";

/** A request counts as a call of what its route runs, and an event as a call of what receives it. An id only keeps events apart. */
const CALLS = rawSql(`
  SELECT ${SITE}, dependency, route AS via FROM ${dependenciesBy("call", "request", "middleware")} WHERE is_certain
  UNION ALL
  SELECT ${SITE}, receiver, regexp_replace(dependency, ' cls_[0-9a-f]+$', '')
  FROM (${SENT_EVENTS}) JOIN (${RECEIVED_EVENTS}) AS r(dependency, receiver) USING (dependency)
  WHERE is_certain AND dependent IN (source_id, path)`);

const callsBy = (key: keyof Call): Lookup<Call> => ({
  rows: sql`SELECT * FROM (${CALLS})`,
  key,
  order: "path, line, col, dependency, via",
});

export const callsTo = callsBy("dependency");
export const callsFrom = callsBy("source_id");

export const possibleCallsTo: Lookup<PossibleCall> = {
  rows: rawSql(POSSIBLE_CALLS),
  key: "dependency",
  order: "path, line, col",
};

/** The name by which an unresolved reference may mean a symbol. */
export const callNamesOf: Lookup<{ id: string; name: string }> = {
  rows: rawSql(`SELECT dependency AS id, dependent AS name FROM ${dependenciesBy("namesake")}`),
  key: "id",
  order: "name",
};

/** The symbols that have such a name. */
export const bearersOf: typeof callNamesOf = { ...callNamesOf, key: "name", order: "id" };

/** Each step twice, so that one look-up finds those that leave a symbol and those that reach it. */
const stepsAround = (
  ...links: Link[]
): Lookup<Pick<DependencyRow, "dependent" | "dependency" | "link"> & { id: string }> => ({
  rows: rawSql(
    `SELECT unnest([dependent, dependency]) AS id, dependent, dependency, link FROM ${dependenciesBy(...links)}`,
  ),
  key: "id",
  order: "dependent, dependency, link",
});

export const standInsOf = stepsAround("dispatch", "declaration");
export const constructionsOf = stepsAround("constructor", "inherited");

export type Relation = Pick<RelationRow, "source_id" | "target_id" | "kind">;

/** Each relation twice, as above. */
export const relationsOf: Lookup<Relation & { id: string }> = {
  rows: sql`SELECT unnest([source_id, target_id]) AS id, source_id, target_id, kind FROM relations`,
  key: "id",
  order: "source_id, target_id, kind",
};
