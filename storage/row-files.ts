/** Rows on their way from JavaScript to DuckDB. CSV files are the fastest route, and need no DuckDB in the workers. */
import { literalGlob, sqlName, sqlString } from "../schema/sql-text.ts";
import type { Row, Table } from "../schema/table.ts";
import { CsvFile } from "./csv.ts";

export interface RowFile {
  readonly table: string;
  readonly path: string;
  rows: number;
  /** In bytes. */
  longestRow: number;
}

export type RowSink = Pick<RowWriter, "add" | "addAll">;

/** Takes rows in any order and streams them to disk. Synchronous, and the same in a worker. */
export class RowWriter {
  readonly #open = new Map<Table, { readonly file: RowFile; readonly csv: CsvFile }>();

  /** Each table's rows go to `<prefix>.<table>.csv`. */
  constructor(private readonly prefix: string) {}

  add<T extends Table>(table: T, row: Row<T>): void {
    this.addAll(table, [row]);
  }

  addAll<T extends Table>(table: T, rows: readonly Row<T>[]): void {
    if (rows.length === 0) return;
    if (!this.#open.has(table)) {
      const path = `${this.prefix}.${table.name}.csv`;
      const file = { table: table.name, path, rows: 0, longestRow: 0 };
      this.#open.set(table, { file, csv: new CsvFile(path, Object.keys(table.columns)) });
    }
    const { file, csv } = this.#open.get(table)!;
    for (const row of rows) file.longestRow = Math.max(file.longestRow, csv.writeRow(row));
    file.rows += rows.length;
  }

  finish(): RowFile[] {
    for (const { csv } of this.#open.values()) csv.flush();
    return Array.from(this.#open.values(), ({ file }) => file);
  }
}

/** DuckDB reads a list of numbers as JSON spells it, but escapes the texts in a list differently. */
const isEncoded = (sqlType: string): boolean => sqlType === "BLOB" || sqlType === "VARCHAR[]";

function decoded(name: string, sqlType: string): string {
  if (!isEncoded(sqlType)) return name;
  return `${sqlType === "BLOB" ? `from_base64(${name})` : `${name}::JSON::${sqlType}`} AS ${name}`;
}

/** A SELECT of the rows in the files. */
export function selectRowFiles(table: Table, files: readonly RowFile[]): string {
  const columns = Object.entries(table.columns);
  const types = columns.map(
    ([name, { sqlType }]) => `${sqlString(name)}: ${sqlString(isEncoded(sqlType) ? "VARCHAR" : sqlType)}`,
  );
  // DuckDB's buffer must hold a whole row.
  const lineBytes = files.reduce((most, file) => Math.max(most, file.longestRow + 64), 1 << 20);
  return `
    SELECT ${columns.map(([name, { sqlType }]) => decoded(sqlName(name), sqlType)).join(", ")}
    FROM read_csv(
      [${files.map(({ path }) => sqlString(literalGlob(path))).join(", ")}], columns = { ${types.join(", ")} },
      auto_detect = false, header = false, hive_partitioning = false, parallel = false,
      delim = ',', quote = '"', escape = '"', new_line = '\\n', allow_quoted_nulls = false,
      max_line_size = ${lineBytes}, buffer_size = ${lineBytes})`;
}
