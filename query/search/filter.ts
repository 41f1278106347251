import { sql, type Sql } from "../core/sql.ts";

/** Which chunks a search may return. */
export interface Filter {
  readonly tests: "normal" | "test" | "all";
  /** A prefix of their paths. */
  readonly scope: string;
}

/** The condition, for rows with a `path` and an `is_test` that also covers the file. */
export const allowedBy = ({ tests, scope }: Filter): Sql =>
  sql`starts_with(path, ${scope}) AND ${tests === "all" ? sql`true` : sql`is_test = ${tests === "test"}`}`;

export const allows = ({ tests, scope }: Filter, path: string, isTest: boolean): boolean =>
  path.startsWith(scope) && (tests === "all" || isTest === (tests === "test"));
