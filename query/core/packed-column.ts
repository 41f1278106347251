/**
 * A column of values as bytes, outside the JavaScript heap. Most values are paths, ids and small numbers that recur, so
 * each distinct one is stored once and has a number, its code. A row is then only a code, in as few bytes as will do.
 */
import { deflateRawSync, inflateRawSync } from "node:zlib";

/** From this many bytes on, a value is stored compressed. */
const WIDE_BYTES = 1024;
const DEFLATE = { level: 1, chunkSize: 4096 };

/** A column with no more distinct values than this keeps those that it has decoded. */
const FEW_VALUES = 4096;

/** Values are stored in blocks, so that a growing column never has to be copied. */
const BLOCK_BITS = 16;
const BLOCK_BYTES = 1 << BLOCK_BITS;

/** The share of a hash table's slots that may be taken. */
const MOST_LOAD = 0.7;

const NULL = 0;

type Codes = Uint8Array | Uint16Array | Uint32Array;

function doubled<List extends Codes>(list: List): List {
  const longer = new (list.constructor as new (length: number) => List)(2 * list.length);
  longer.set(list);
  return longer;
}

/** FNV-1a. */
function hashOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at]!, 0x01000193);
  return (hash ^ (hash >>> 15)) & 0x3fffffff;
}

export class PackedColumn {
  #codes: Codes = new Uint8Array(64);
  #length = 0;
  readonly #blocks: Buffer[] = [Buffer.alloc(0)];
  #usedOfBlock = 0;
  /** For each code, two numbers: where its bytes start, counted over the blocks, and twice their count, plus 1 if wide. */
  #places = new Uint32Array(64);
  #codeCount = NULL + 1;
  /** A hash table of the codes, by their bytes. Of a sealed column, only one that is searched has it. */
  #slots = new Uint32Array(64);
  /** The rows of code `c` are those in `rows` from `first[c]` up to `first[c + 1]`. */
  #index: { readonly first: Uint32Array; readonly rows: Uint32Array } | undefined;
  #decoded: unknown[] | undefined;

  /** Its values are UTF-8: of the text itself, or of any value as JSON. */
  constructor(private readonly form: "text" | "json") {}

  #slotOf(bytes: Uint8Array, start: number, end: number, wide: number): number {
    const slots = this.#slots;
    const places = this.#places;
    const size = 2 * (end - start) + wide;
    for (let slot = hashOf(bytes, start, end); ; slot++) {
      slot &= slots.length - 1;
      const code = slots[slot]!;
      if (code === NULL) return slot;
      if (places[2 * code + 1] !== size) continue;
      const block = this.#blocks[places[2 * code]! >>> BLOCK_BITS]!;
      const shift = (places[2 * code]! & (BLOCK_BYTES - 1)) - start;
      let at = start;
      while (at < end && bytes[at] === block[at + shift]) at++;
      if (at === end) return slot;
    }
  }

  #stored(code: number): [block: Buffer, start: number, end: number, wide: number] {
    const [place, size] = [this.#places[2 * code]!, this.#places[2 * code + 1]!];
    const start = place & (BLOCK_BYTES - 1);
    return [this.#blocks[place >>> BLOCK_BITS]!, start, start + (size >>> 1), size & 1];
  }

  #intern(bytes: Buffer, start: number, end: number, wide: number): number {
    const slot = this.#slotOf(bytes, start, end, wide);
    return this.#slots[slot] || this.#store(slot, bytes, start, end, wide);
  }

  #store(slot: number, bytes: Buffer, start: number, end: number, wide: number): number {
    const length = end - start;
    if (this.#usedOfBlock + length >= this.#blocks.at(-1)!.length) {
      this.#blocks.push(Buffer.allocUnsafeSlow(Math.max(BLOCK_BYTES, length)));
      this.#usedOfBlock = 0;
    }
    const [block, shift] = [this.#blocks.at(-1)!, this.#usedOfBlock - start];
    for (let at = start; at < end; at++) block[at + shift] = bytes[at]!;
    const code = this.#codeCount++;
    if (2 * code === this.#places.length) this.#places = doubled(this.#places);
    this.#places[2 * code] = (this.#blocks.length - 1) * BLOCK_BYTES + this.#usedOfBlock;
    this.#places[2 * code + 1] = 2 * length + wide;
    this.#usedOfBlock += length;
    this.#slots[slot] = code;

    if (code === 1 << 8) this.#codes = new Uint16Array(this.#codes);
    if (code === 1 << 16) this.#codes = new Uint32Array(this.#codes);
    if (code > MOST_LOAD * this.#slots.length) this.#makeSlots();
    return code;
  }

  #makeSlots(): void {
    this.#slots = new Uint32Array(2 ** Math.ceil(Math.log2(this.#codeCount / MOST_LOAD)));
    for (let code = NULL + 1; code < this.#codeCount; code++) this.#slots[this.#slotOf(...this.#stored(code))] = code;
  }

  /** Adds a row, whose value is `length` of the bytes from `start` on. A negative length stands for null. */
  push(bytes: Buffer, start: number, length: number): void {
    let code = NULL;
    if (length >= WIDE_BYTES) {
      const deflated = deflateRawSync(bytes.subarray(start, start + length), DEFLATE);
      code = this.#intern(deflated, 0, deflated.length, 1);
    } else if (length >= 0) code = this.#intern(bytes, start, start + length, 0);
    if (this.#length === this.#codes.length) this.#codes = doubled(this.#codes);
    this.#codes[this.#length++] = code;
  }

  /** Ends the adding of rows. */
  seal(): void {
    this.#slots = new Uint32Array();
    this.#codes = this.#codes.slice(0, this.#length);
    this.#places = this.#places.slice(0, 2 * this.#codeCount);
    this.#blocks.push(Buffer.from(this.#blocks.pop()!.subarray(0, this.#usedOfBlock)));
    if (this.#codeCount <= FEW_VALUES) this.#decoded = new Array<unknown>(this.#codeCount);
  }

  /** Whether the row's value is costly to read. */
  isWide(row: number): boolean {
    return (this.#places[2 * this.#codes[row]! + 1]! & 1) === 1;
  }

  at(row: number): unknown {
    const code = this.#codes[row]!;
    if (code === NULL) return null;
    const known = this.#decoded?.[code];
    if (known !== undefined) return known;
    const [block, start, end, wide] = this.#stored(code);
    const text = wide ? inflateRawSync(block.subarray(start, end)).toString() : block.toString("utf8", start, end);
    const value: unknown = this.form === "json" ? JSON.parse(text) : text;
    if (this.#decoded && !wide) this.#decoded[code] = value;
    return value;
  }

  #makeIndex(): { first: Uint32Array; rows: Uint32Array } {
    const codes = this.#codes;
    const [first, rows] = [new Uint32Array(this.#codeCount + 1), new Uint32Array(codes.length)];
    for (let row = 0; row < codes.length; row++) first[codes[row]!]!++;
    for (let code = 1; code < first.length; code++) first[code]! += first[code - 1]!;
    for (let row = codes.length - 1; row >= 0; row--) rows[--first[codes[row]!]!] = row;
    return { first, rows };
  }

  /** The rows that hold the text, in their order. */
  rowsOf(text: string): number[] {
    const plain = Buffer.from(text);
    const wide = Number(plain.length >= WIDE_BYTES);
    const bytes = wide ? deflateRawSync(plain, DEFLATE) : plain;
    if (this.#slots.length === 0) this.#makeSlots();
    const code = this.#slots[this.#slotOf(bytes, 0, bytes.length, wide)]!;
    if (code === NULL) return [];
    const { first, rows } = (this.#index ??= this.#makeIndex());
    return Array.from(rows.subarray(first[code], first[code + 1]));
  }
}
