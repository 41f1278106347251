/** The rows of a query, held in a fraction of the memory that objects take. An object is made for each row that is read. */
import { setImmediate } from "node:timers/promises";
import type { DuckDBConnection, DuckDBDataChunk } from "@duckdb/node-api";
import { PackedColumn } from "./packed-column.ts";
import { integersOf, textRunsOf } from "./raw-vectors.ts";
import { boundBy, type Sql } from "./sql.ts";

/** A query that comes while rows are being packed waits for about this many bytes at each of its steps. */
const BYTES_AT_ONCE = 100_000;

/** Text, and the types whose text is already JSON. */
const PLAIN = /^(VARCHAR|BOOLEAN|INTEGER|BIGINT)$/;

type Columns = ReadonlyMap<string, PackedColumn>;

/** Each row as one text and the lengths of its values, because DuckDB's client takes long over each string. */
function selectPacked(rows: string, columns: readonly { name: string; type: string }[]): string {
  const values = columns.map(
    ({ name, type }, at) => `${PLAIN.test(type) ? `"${name}"::VARCHAR` : `to_json("${name}")`} AS v${at}`,
  );
  const names = columns.map((_, at) => `v${at}`);
  return `
    SELECT concat(${names.join()}), ${names.map((name) => `coalesce(strlen(${name})::INTEGER, -1)`).join()}
    FROM (SELECT ${values.join()} FROM (${rows}))`;
}

function packRun(
  bytes: Buffer,
  lengths: readonly Int32Array[],
  firstRow: number,
  endRow: number,
  columns: readonly PackedColumn[],
): void {
  for (let row = firstRow, start = 0; row < endRow; row++) {
    for (let at = 0; at < columns.length; at++) {
      const length = lengths[at]![row]!;
      columns[at]!.push(bytes, start, length);
      start += Math.max(0, length);
    }
  }
}

async function packChunk(chunk: DuckDBDataChunk, columns: readonly PackedColumn[]): Promise<void> {
  const lengths = columns.map((_, at) => integersOf(chunk, at + 1));
  let [row, packed] = [0, 0];
  for (const { bytes, count } of textRunsOf(chunk, 0, BYTES_AT_ONCE)) {
    packRun(bytes, lengths, row, row + count, columns);
    row += count;
    if ((packed += bytes.length) < BYTES_AT_ONCE) continue;
    packed = 0;
    await setImmediate();
  }
}

export class PackedRows<Row> {
  /** Copies of it have V8's compact layout, which an object that gains many fields one by one would lose. */
  readonly #blank: Record<string, unknown>;
  readonly #fields: readonly (readonly [string, PackedColumn])[];

  private constructor(
    private readonly columns: Columns,
    readonly length: number,
    names: readonly string[] = [...columns.keys()],
  ) {
    this.#fields = names.map((name) => [name, columns.get(name)!]);
    this.#blank = JSON.parse(`{${names.map((name) => `${JSON.stringify(name)}:null`).join()}}`) as Record<string, null>;
  }

  /** The columns must be of types that JSON has. It yields to other work as it goes. */
  static async read<Row>(connection: DuckDBConnection, query: Sql): Promise<PackedRows<Row>> {
    const described = (await connection.runAndReadAll(`DESCRIBE ${query.text}`, boundBy(query))).getRows();
    const types = described.map(([name, type]) => ({ name: String(name), type: String(type) }));
    const columns = new Map(
      types.map(({ name, type }) => [name, new PackedColumn(type === "VARCHAR" ? "text" : "json")]),
    );
    let length = 0;
    for await (const chunk of await connection.stream(selectPacked(query.text, types), boundBy(query))) {
      await packChunk(chunk, [...columns.values()]);
      length += chunk.rowCount;
      // The collector does not know how much memory a chunk holds, and would be in no hurry.
      chunk.reset();
    }
    for (const column of columns.values()) column.seal();
    return new PackedRows(columns, length);
  }

  /** The same rows, with these columns alone. */
  select(names: readonly (keyof Row & string)[]): PackedRows<Row> {
    return new PackedRows(this.columns, this.length, names);
  }

  /** A long value is unpacked only if it is read. */
  at(index: number): Row {
    const row = { ...this.#blank };
    for (const [name, column] of this.#fields) {
      if (!column.isWide(index)) row[name] = column.at(index);
      else {
        let value: unknown;
        Object.defineProperty(row, name, { get: () => (value ??= column.at(index)) });
      }
    }
    return row as Row;
  }

  valueAt<Name extends keyof Row & string>(index: number, name: Name): Row[Name] {
    return this.columns.get(name)!.at(index) as Row[Name];
  }

  /** The indexes of the rows that have this text in the column. */
  indexesOf(name: keyof Row & string, text: string): number[] {
    return this.columns.get(name)!.rowsOf(text);
  }

  where(name: keyof Row & string, text: string): Row[] {
    return this.indexesOf(name, text).map((index) => this.at(index));
  }
}
