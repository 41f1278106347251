/** Facts and read sets lie in append-only files, one for each thread, so that only their positions stay in memory. */
import { closeSync, existsSync, fstatSync, openSync, readSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { Damage } from "../damage.ts";

export type Slice = readonly [pack: number, offset: number, length: number, checksum: number];

export const packFile = (folder: string, pack: number): string => join(folder, `${pack}.pack`);

/** The pack to which a stage may append while none of its batches runs. */
export const STAGE_PACK = 0;

const BUFFER_BYTES = 1 << 18;

/** What it appends can be read once it is closed. */
export class PackWriter {
  readonly #descriptor: number;
  #size: number;
  #written: number;
  readonly #waiting: Uint8Array[] = [];

  constructor(
    folder: string,
    private readonly pack: number,
  ) {
    this.#descriptor = openSync(packFile(folder, pack), "a");
    this.#size = this.#written = fstatSync(this.#descriptor).size;
  }

  append(data: Uint8Array | Uint32Array): Slice {
    const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    this.#waiting.push(bytes);
    const slice = [this.pack, this.#size, bytes.length, checksum(bytes)] as const;
    this.#size += bytes.length;
    if (this.#size - this.#written > BUFFER_BYTES) this.#flush();
    return slice;
  }

  close(): void {
    try {
      this.#flush();
    } finally {
      closeSync(this.#descriptor);
    }
  }

  #flush(): void {
    writeFileSync(this.#descriptor, Buffer.concat(this.#waiting.splice(0)));
    this.#written = this.#size;
  }
}

const checksum = (bytes: Uint8Array): number => (bytes.length === 0 ? 0 : crc32(bytes));

const WINDOW_BYTES = 1 << 16;
const WORD = Uint32Array.BYTES_PER_ELEMENT;

export class PackReader {
  readonly #descriptors = new Map<number, number>();
  readonly #windows = new Map<number, { readonly offset: number; readonly bytes: Uint8Array }>();

  constructor(private readonly folder: string) {}

  read(slice: Slice): Uint8Array {
    const [pack, offset, length] = slice;
    const bytes = new Uint8Array(length);
    readSync(this.#open(pack), bytes, 0, length, offset);
    return this.#checked(bytes, slice);
  }

  /** For going through slices that mostly follow each other, without a system call for each. Valid until the next call. */
  readNext(slice: Slice): Uint32Array {
    const [pack, offset, length] = slice;
    let window = this.#windows.get(pack);
    if (!window || offset < window.offset || offset + length > window.offset + window.bytes.length) {
      const bytes = window && window.bytes.length >= length ? window.bytes : new Uint8Array(length + WINDOW_BYTES);
      readSync(this.#open(pack), bytes, 0, bytes.length, offset);
      this.#windows.set(pack, (window = { offset, bytes }));
    }
    const start = offset - window.offset;
    const bytes = this.#checked(window.bytes.subarray(start, start + length), slice);
    const aligned = start % WORD === 0 ? bytes : bytes.slice();
    return new Uint32Array(aligned.buffer, aligned.byteOffset, length / WORD);
  }

  close(): void {
    this.#descriptors.forEach((descriptor) => closeSync(descriptor));
    this.#descriptors.clear();
  }

  #checked(bytes: Uint8Array, [pack, , , expected]: Slice): Uint8Array {
    if (checksum(bytes) !== expected) throw new Damage(`${packFile(this.folder, pack)} is damaged`);
    return bytes;
  }

  #open(pack: number): number {
    if (!this.#descriptors.has(pack)) {
      const file = packFile(this.folder, pack);
      if (!existsSync(file)) throw new Damage(`${file} is missing`);
      this.#descriptors.set(pack, openSync(file, "r"));
    }
    return this.#descriptors.get(pack)!;
  }
}
