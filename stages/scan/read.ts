import { readFileSync } from "node:fs";
import { join } from "node:path";
import { countLines, decode, isBinary, type Decoded } from "../../project/decode.ts";
import { maskSettings } from "../../project/mask-settings.ts";
import { maskSecrets } from "../../project/mask.ts";
import { isNotebook } from "../../project/notebook.ts";
import { contentHash } from "../../schema/ids.ts";
import { isBinaryFormat } from "../documents/formats.ts";
import { describeFailure } from "./inspect.ts";
import { isGenerated, isMinified } from "../../languages/machine-made.ts";
import type { ScannedFile } from "./scan.ts";

export type FileContent =
  | {
      readonly ok: true;
      readonly hash: string;
      readonly bytes: number;
      readonly data: Buffer;
      /** With its secrets masked. Empty for the formats that need a converter. */
      readonly text: string;
      /** Why the text may be wrong, such as a guessed encoding. */
      readonly doubt: string | null;
      readonly lines: number;
      readonly isGenerated: boolean;
    }
  | { readonly ok: false; readonly reason: string; readonly hash: string | null; readonly bytes: number };

/** Reads a scanned file once, so that its hash and its text agree even if it is being saved. Never throws. */
export function readScanned(root: string, file: ScannedFile, encoding: string): FileContent {
  if (file.skipped) return { ok: false, reason: file.skipped, hash: null, bytes: file.bytes };
  try {
    const data = readFileSync(join(root, file.path));
    const [hash, bytes] = [contentHash(data), data.length];
    const converted = file.kind === "document" && isBinaryFormat(file.language);
    if (!converted && isBinary(data)) return { ok: false, reason: "binary", hash, bytes };
    const { text, doubt, fault }: Decoded = converted
      ? { text: "", doubt: null }
      : decode(data, { path: file.path, encoding });
    if (fault) return { ok: false, reason: fault, hash, bytes };
    if (file.kind === "code" && !isNotebook(file.path) && isMinified(text))
      return { ok: false, reason: "minified", hash, bytes };
    return {
      ok: true,
      hash,
      bytes,
      data,
      text: maskSecrets(file.kind === "text" ? maskSettings(file.path, text) : text),
      doubt,
      lines: countLines(text),
      isGenerated: isGenerated(file.path, text),
    };
  } catch (error) {
    return { ok: false, reason: describeFailure(error), hash: null, bytes: file.bytes };
  }
}
