import { readFileSync } from "node:fs";
import { join } from "node:path";
import { unlessThrown } from "../../project/failures.ts";
import { contentHash } from "../../schema/ids.ts";
import { isOversized } from "../scan/examine.ts";
import type { ScannedFile } from "../scan/scan.ts";

/** Null for a file that is skipped or cannot be read. */
export const hashFile = (root: string, file: ScannedFile): string | null =>
  file.skipped ? null : (unlessThrown(() => contentHash(readFileSync(join(root, file.path)))) ?? null);

/**
 * Equal when the file would give the same rows. Its kind may change while its bytes do not, as when git starts to track
 * it. One that is too large to hash still gives its words.
 */
export const fingerprintOf = (file: ScannedFile, hash: string | null): string =>
  file.kind + (hash ?? `${file.bytes} ${file.skipped} ${isOversized(file) ? file.mtimeMs : ""}`);
