import type { DuckDBConnection, DuckDBResult } from "@duckdb/node-api";
import { openGeneration } from "../../schema/database.ts";
import { BrainError, messageOf } from "../../schema/errors.ts";
import type { Manifest } from "../../schema/generation.ts";
import { sqlString } from "../../schema/sql-text.ts";
import { selectForCsv } from "./csv.ts";
import { sizeOf } from "../core/budget.ts";
import { plainValues } from "../core/values.ts";

/** Functions that a SELECT may call, but that write, change the session, or run SQL that has not been checked. */
const WITH_EFFECTS = /^(enable_|disable_|truncate_|write_|(force_)?checkpoint$|query$|json_execute_)/i;

const SCHEMA_HINT = "`brain sql --schema` or DESCRIBE lists the tables and columns";

export function queryFailed(error: unknown): BrainError {
  if (error instanceof BrainError) return error;
  const [cause = ""] = messageOf(error).split(/\n+LINE \d+:/);
  return new BrainError("QUERY_FAILED", `${cause.replace(/\s*\n\s*/g, " ").replace(/[.!]$/, "")}; ${SCHEMA_HINT}.`);
}

const readOnly = (refusal: string): BrainError =>
  new BrainError("QUERY_FAILED", `The graph is read-only, and ${refusal}.`);

/** Has DuckDB parse the text, without binding or running it, and refuses all but one SELECT that only reads. */
export async function requireSelect(connection: DuckDBConnection, query: string): Promise<void> {
  const result = await connection.runAndReadAll("SELECT json_serialize_sql(?::VARCHAR)::VARCHAR", [query]);
  const functions: string[] = [];
  const tree = JSON.parse(result.getRows()[0]![0] as string, (key, value: unknown) => {
    if (key === "function_name") functions.push(String(value));
    return value;
  }) as { error_type?: string; error_message?: string; statements?: unknown[] };
  if (tree.error_type === "parser") throw queryFailed(tree.error_message);
  if (tree.statements?.length !== 1) throw readOnly("takes one SELECT statement at a time; give just that");
  const refused = functions.find((name) => WITH_EFFECTS.test(name));
  if (refused) throw readOnly(`${refused}() does more than read; leave it out`);
}

/** Starts a user's query. Its rows are computed as they are read. */
export async function startSelect(connection: DuckDBConnection, query: string): Promise<DuckDBResult> {
  await requireSelect(connection, query);
  return connection.stream(query);
}

/** JSON has neither bytes nor infinities. */
function asJson(value: unknown): unknown {
  if (value instanceof Uint8Array) return Buffer.from(value).toString("base64");
  return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
}

export interface UserQuery {
  readonly stateDir: string;
  readonly manifest: Manifest;
  readonly query: string;
  /** Of a workspace: the one repository to read. */
  readonly repository?: string | undefined;
  /** Whether its texts are to be made harmless to a spreadsheet. */
  readonly isForCsv?: boolean;
}

export async function connectFor(
  selection: UserQuery,
  options: Parameters<typeof openGeneration>[2] & object,
): Promise<DuckDBConnection> {
  const { stateDir, manifest } = selection;
  const opening = manifest.repositories
    ? (await import("./workspace-views.ts")).openWorkspace(selection, options)
    : openGeneration(stateDir, manifest, options);
  return (await opening).connect();
}

export interface RowLimits {
  readonly mostRows: number;
  readonly mostBytes: number;
}

export interface Rows {
  columns: string[];
  rows: Record<string, unknown>[];
  truncated: boolean;
}

/** The rows as JSON has them. `settings` are DuckDB's. */
export async function selectRows(
  selection: UserQuery,
  limits?: RowLimits,
  settings?: Record<string, string>,
): Promise<Rows> {
  const { query, isForCsv } = selection;
  const connection = await connectFor(selection, { settings });
  try {
    await requireSelect(connection, query);
    const result = await connection.stream(
      isForCsv ? await selectForCsv(connection, `FROM query(${sqlString(query)})`) : query,
    );
    const columns = result.deduplicatedColumnNames();
    const convert = plainValues();
    const rows: Rows["rows"] = [];
    let bytes = sizeOf(columns);
    for await (const chunk of result) {
      for (const values of chunk.convertRows(convert)) {
        const row = Object.fromEntries(columns.map((name, index) => [name, asJson(values[index])]));
        if (limits) {
          bytes += sizeOf(row) + 1;
          if (rows.length === limits.mostRows || bytes > limits.mostBytes) return { columns, rows, truncated: true };
        }
        rows.push(row);
      }
    }
    return { columns, rows, truncated: false };
  } catch (error) {
    throw queryFailed(error);
  } finally {
    connection.closeSync();
  }
}
