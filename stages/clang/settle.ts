/** Matches Clang's answers with the call sites that the linker found. */
import { literalGlob } from "../../schema/sql-text.ts";
import { compilerCalls } from "../../schema/tables/compiler.ts";
import type { StageContext } from "../stage.ts";

const LOAD = `
  CREATE TABLE answers AS
  SELECT DISTINCT * FROM read_json($1, format = 'newline_delimited', hive_partitioning = false, columns = {
    path: 'VARCHAR', line: 'INTEGER', col: 'INTEGER', name: 'VARCHAR', target: 'STRUCT(path VARCHAR, line INTEGER)'})`;

/**
 * Clang counts columns in bytes, and ends a callee at its template arguments, so where no column matches, all its calls
 * of that name on the line must agree. So must all the units and instantiations that contain a site. Clang names the
 * declaration that it saw, which leads on to the definition: the linker's, where several programs each have one.
 */
const SETTLED = `
  WITH sites AS (
    SELECT l.path, l.line, l.col, l.name, l.target_id, l.resolution, a.target
    FROM refs l JOIN answers a USING (path, line, name)
    WHERE l.kind IN ('call', 'ffi_call')
    QUALIFY a.col = l.col OR NOT bool_or(a.col = l.col) OVER (PARTITION BY l.path, l.line, l.col)
  ), targets AS (
    SELECT sites.*, coalesce(onward.target_id, named.id) AS id
    FROM sites
    LEFT JOIN symbols named ON (named.path, named.line, named.name) = (sites.target.path, sites.target.line, sites.name)
    LEFT JOIN relations onward ON onward.source_id = named.id AND onward.kind IN ('declare', 'ffi_bind')
  )
  SELECT path, line, col,
    if(bool_or(id = target_id), any_value(target_id), min(id)) AS target_id,
    any_value(target_id) AS linked_target_id, any_value(resolution) AS linked_resolution
  FROM targets
  GROUP BY path, line, col
  HAVING bool_and(target IS NULL)
    OR bool_and(id IS NOT NULL) AND (count(DISTINCT id) = 1 OR count(DISTINCT target) = 1 AND bool_or(id = target_id))`;

/** Takes a `CompilerCall` a line, and returns how many sites Clang has settled. */
export async function settle(context: StageContext, answersFile: string): Promise<number> {
  await context.query(LOAD, [literalGlob(answersFile)]);
  return context.replace(compilerCalls, SETTLED);
}
