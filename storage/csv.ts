import { appendFileSync } from "node:fs";

const BUFFER_BYTES = 1 << 17;
/** Up to here, copying by hand beats a call into the runtime. */
const SHORT_TEXT = 64;
const SHORT_LIST = 40;
/** Room for any cell that is written by hand: a short text or list, or a repeat of half this size. */
const CELL_BYTES = 512;
const [QUOTE, COMMA, NEWLINE, ZERO, OPEN, CLOSE] = [0x22, 0x2c, 0x0a, 0x30, 0x5b, 0x5d];

/** The last text of a column, and where it lies in the buffer. Rows mostly repeat their neighbour's file, owner and kind. */
interface Column {
  readonly name: string;
  text: string | undefined;
  start: number;
  end: number;
}

/**
 * Writes rows as CSV straight into bytes: a run has millions, and joining strings for each cost more than extracting
 * them. Text is always quoted, so that an empty cell can only mean null.
 */
export class CsvFile {
  readonly #buffer = Buffer.allocUnsafeSlow(BUFFER_BYTES);
  readonly #words = new DataView(this.#buffer.buffer);
  readonly #columns: readonly Column[];
  #used = 0;
  #flushed = 0;

  constructor(
    private readonly path: string,
    columns: readonly string[],
  ) {
    this.#columns = columns.map((name) => ({ name, text: undefined, start: 0, end: 0 }));
  }

  /** Returns the row's size in bytes. */
  writeRow(row: Readonly<Record<string, unknown>>): number {
    const start = this.#flushed + this.#used;
    const columns = this.#columns;
    let next = 0;
    // Most rows have their fields in the order of the columns, and then V8 reads them without a search.
    for (const name in row) {
      if (next === columns.length || name !== columns[next]!.name) break;
      this.#cell(row[name], columns[next++]!);
    }
    for (; next < columns.length; next++) this.#cell(row[columns[next]!.name], columns[next]!);
    this.#buffer[this.#used - 1] = NEWLINE;
    return this.#flushed + this.#used - start;
  }

  #cell(value: unknown, column: Column): void {
    if (this.#used > BUFFER_BYTES - CELL_BYTES) this.flush();
    if (typeof value === "string") {
      if (value === column.text) this.#repeat(column);
      else this.#text(value, column);
    } else if (typeof value === "number") this.#number(value);
    else if (typeof value === "boolean") this.#buffer[this.#used++] = value ? ZERO + 1 : ZERO;
    else if (value) this.#compound(value as Uint8Array | unknown[]);
    this.#buffer[this.#used++] = COMMA;
  }

  flush(): void {
    this.#append(this.#buffer.subarray(0, this.#used));
    this.#used = 0;
    for (const column of this.#columns) column.text = undefined;
  }

  #append(bytes: Uint8Array): void {
    appendFileSync(this.path, bytes);
    this.#flushed += bytes.length;
  }

  #number(value: number): void {
    if (!isSmall(value)) return this.#anyText(String(value));
    const buffer = this.#buffer;
    for (let rest = value; rest >= 10; rest = (rest / 10) | 0) this.#used++;
    let position = this.#used++;
    do buffer[position--] = ZERO + (value % 10);
    while ((value = (value / 10) | 0) > 0);
  }

  #compound(value: Uint8Array | readonly unknown[]): void {
    if (value instanceof Uint8Array) return this.#anyText(Buffer.from(value).toString("base64"));
    if (value.length === 0 || value.length > SHORT_LIST || !value.every(isSmall))
      return this.#anyText(JSON.stringify(value));
    const buffer = this.#buffer;
    buffer[this.#used++] = QUOTE;
    for (let i = 0; i < value.length; i++) {
      buffer[this.#used++] = i === 0 ? OPEN : COMMA;
      this.#number(value[i] as number);
    }
    buffer[this.#used++] = CLOSE;
    buffer[this.#used++] = QUOTE;
  }

  #repeat({ start, end }: Column): void {
    const words = this.#words;
    const shift = this.#used - start;
    for (let at = start; at < end; at += 4) words.setInt32(at + shift, words.getInt32(at, true), true);
    this.#used = end + shift;
  }

  #text(value: string, column: Column): void {
    const start = this.#used;
    const flushed = this.#flushed;
    if (!this.#plainText(value)) this.#anyText(value);
    if (flushed !== this.#flushed || this.#used - start > CELL_BYTES / 2) return;
    column.text = value;
    column.start = start;
    column.end = this.#used;
  }

  #plainText(value: string): boolean {
    const { length } = value;
    if (length > SHORT_TEXT) return false;
    const buffer = this.#buffer;
    let position = this.#used;
    buffer[position++] = QUOTE;
    for (let index = 0; index < length; index++) {
      const code = value.charCodeAt(index);
      if (code === QUOTE || code > 0x7f) return false;
      buffer[position++] = code;
    }
    buffer[position++] = QUOTE;
    this.#used = position;
    return true;
  }

  #anyText(value: string): void {
    const quoted = `"${value.replaceAll('"', '""')}"`;
    // A UTF-16 unit takes up to three bytes.
    if (this.#used + 3 * quoted.length < BUFFER_BYTES) {
      this.#used += this.#buffer.write(quoted, this.#used);
    } else {
      this.flush();
      this.#append(Buffer.from(quoted));
    }
  }
}

const isSmall = (value: unknown): boolean => typeof value === "number" && value === (value & 0x3fffffff);
