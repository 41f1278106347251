/** Unsigned integers and strings as bytes: the count and the length of the integers, those (LEB128), the strings as JSON. */

export interface Unpacked {
  readonly numbers: Int32Array;
  readonly strings: readonly string[];
}

const HEADER_BYTES = 8;
const MOST_BYTES = 5;

function writeNumbers(bytes: Buffer, at: number, numbers: Int32Array): number {
  for (let i = 0; i < numbers.length; i++) {
    let value = numbers[i]!;
    for (; value >>> 7 !== 0; value >>>= 7) bytes[at++] = value | 0x80;
    bytes[at++] = value;
  }
  return at;
}

export function pack(runs: readonly Int32Array[], strings: readonly string[]): Uint8Array {
  const count = runs.reduce((sum, numbers) => sum + numbers.length, 0);
  const json = JSON.stringify(strings);
  const bytes = Buffer.allocUnsafe(HEADER_BYTES + MOST_BYTES * count + Buffer.byteLength(json));
  const end = runs.reduce((at, numbers) => writeNumbers(bytes, at, numbers), HEADER_BYTES);
  bytes.writeUInt32LE(count, 0);
  bytes.writeUInt32LE(end, 4);
  return bytes.subarray(0, end + bytes.write(json, end));
}

export function unpack(packed: Uint8Array): Unpacked {
  const bytes = Buffer.from(packed.buffer, packed.byteOffset, packed.length);
  const numbers = new Int32Array(bytes.readUInt32LE(0));
  for (let i = 0, at = HEADER_BYTES; i < numbers.length; i++) {
    let byte = bytes[at++]!;
    let value = byte & 0x7f;
    for (let shift = 7; byte > 0x7f; shift += 7) value |= ((byte = bytes[at++]!) & 0x7f) << shift;
    numbers[i] = value;
  }
  return { numbers, strings: JSON.parse(bytes.toString("utf8", bytes.readUInt32LE(4))) as string[] };
}
