import { createHash } from "node:crypto";
import { createReadStream, readFileSync } from "node:fs";
import { entryAt } from "../schema/entry.ts";

const CHUNK_BYTES = 1 << 18;

/** A file's SHA-256. A link is not followed. */
export async function checksumOf(file: string): Promise<string> {
  const entry = entryAt(file);
  if (!entry?.isFile()) throw new Error(`${file} is missing, or is not a plain file`);
  const hash = createHash("sha256");
  // A refresh writes a dozen small files, and a stream takes longer to start than they do to read.
  if (entry.size < CHUNK_BYTES) return hash.update(readFileSync(file)).digest("hex");
  for await (const chunk of createReadStream(file, { highWaterMark: CHUNK_BYTES })) hash.update(chunk as Buffer);
  return hash.digest("hex");
}
