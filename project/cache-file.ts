/** A value in a file of the cache, which may be deleted or damaged at any time. */
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { deserialize, serialize } from "node:v8";
import { crc32 } from "node:zlib";
import { entryAt } from "../schema/entry.ts";
import { unlessThrown } from "./failures.ts";

const CHECKSUM_BYTES = 4;

/** Undefined if the file is missing or damaged. */
export function readCacheFile<Value>(file: string): Value | undefined {
  return unlessThrown(() => {
    if (!entryAt(file)?.isFile()) return undefined;
    const bytes = readFileSync(file);
    const content = bytes.subarray(0, -CHECKSUM_BYTES);
    return bytes.readUInt32LE(content.length) === crc32(content) ? (deserialize(content) as Value) : undefined;
  });
}

/** Typed arrays and long texts are copied whole, so a value of such columns is read and written at the speed of the disk. */
export function writeCacheFile(file: string, value: unknown): void {
  const content = serialize(value);
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(content));
  const temporary = `${file}.new`;
  // A killed run may have left one. The new file is made afresh, so that no link is written through.
  rmSync(temporary, { force: true });
  try {
    writeFileSync(temporary, content, { flag: "wx" });
    writeFileSync(temporary, checksum, { flag: "a" });
    renameSync(temporary, file);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** A refresh passes most columns on as it read them, and joining 100,000 paths takes as long as parsing the edit. */
const joinedForms = new WeakMap<readonly string[], string>();

/** A column of texts as one text. No path, hash or message holds a NUL. */
export const joinTexts = (texts: readonly string[]): string => joinedForms.get(texts) ?? texts.join("\0");

export function splitTexts(joined: string): readonly string[] {
  const texts = joined === "" ? [] : joined.split("\0");
  joinedForms.set(texts, joined);
  return texts;
}
