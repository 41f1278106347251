/** Turns bytes into text. The libraries of other encodings are loaded only for a file that is not UTF-8. */
import { isAscii, isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type * as Chardet from "chardet";
import type * as Iconv from "iconv-lite";
import { isBinaryFileSync } from "isbinaryfile";
import { declaredEncoding, markedEncoding } from "./declared-encoding.ts";
import { isNotebook, readNotebook } from "./notebook.ts";

/** What is known of some bytes from outside them. */
export interface Origin {
  /** Tells which declaration the file's language defines. */
  readonly path?: string | undefined;
  /** `project.encoding`. Empty if it is not set. */
  readonly encoding?: string | undefined;
}

export interface Decoded {
  /** Without a byte order mark, and with `\n` line ends. */
  readonly text: string;
  /** Why the text may not be what its author wrote, for `files.detail`. */
  readonly doubt: string | null;
  /** Why a notebook's cells cannot be read. The text is then its JSON. */
  readonly fault?: string;
}

const chardet = (): typeof Chardet => createRequire(import.meta.url)("chardet") as typeof Chardet;
let iconvModule: typeof Iconv | undefined;
const iconv = (): typeof Iconv => (iconvModule ??= createRequire(import.meta.url)("iconv-lite") as typeof Iconv);

export const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
const namesUtf8 = (encoding: string): boolean => /^utf[-_]?8([-_]sig)?$/i.test(encoding);

/** Whether the name is that of an encoding that a file without a byte order mark can be in: one that extends ASCII. */
export const isKnownEncoding = (name: string): boolean =>
  namesUtf8(name) || (iconv().encodingExists(name) && iconv().decode(Buffer.from("a = b+c\n"), name) === "a = b+c\n");

export function isBinary(bytes: Uint8Array): boolean {
  const buffer = asBuffer(bytes);
  // The library holds every byte that is not UTF-8 against a file, which would make one in GBK binary.
  return isBinaryFileSync(buffer) && isBinaryFileSync(Buffer.from(buffer.toString("latin1", 0, 512)));
}

function encodingOf(bytes: Buffer, { path = "", encoding }: Origin): { name: string; isGuess?: true } {
  const marked = isAscii(bytes) ? "utf-8" : markedEncoding(bytes);
  if (marked) return { name: marked };
  const declared = declaredEncoding(path, bytes);
  if (declared && isKnownEncoding(declared)) return { name: declared };
  if (isUtf8(bytes)) return { name: "utf-8" };
  if (encoding) return { name: encoding };
  const guesses = chardet().analyse(bytes);
  return { name: guesses.find(({ name }) => isKnownEncoding(name))?.name ?? "utf-8", isGuess: true };
}

const decodeAs = (bytes: Buffer, encoding: string): string =>
  namesUtf8(encoding) ? bytes.toString().replace(/^\ufeff/, "") : iconv().decode(bytes, encoding);

/** As in git, a lone CR among LF line ends is not a line end. */
function withUnixLineEnds(text: string): string {
  if (!text.includes("\r")) return text;
  return text.replace(text.trimEnd().includes("\n") ? /\r\r?\n/g : /\r\n?/g, "\n");
}

/** The text of a file. That of a notebook is its cells. */
export function decode(bytes: Uint8Array, origin: Origin = {}): Decoded {
  const decoded = decodeCharacters(bytes, origin);
  return isNotebook(origin.path ?? "") ? { ...decoded, ...readNotebook(decoded.text) } : decoded;
}

/** Reads by the byte order mark, else the declaration, else as UTF-8 if it is that, else as set, else by a guess. */
function decodeCharacters(bytes: Uint8Array, origin: Origin): Decoded {
  const buffer = asBuffer(bytes);
  const { name, isGuess } = encodingOf(buffer, origin);
  const text = withUnixLineEnds(decodeAs(buffer, name));
  if (isGuess) return { text, doubt: `its encoding was guessed as ${name}; if that is wrong, set project.encoding` };
  const isDamaged = namesUtf8(name) ? !isUtf8(buffer) : text.includes("\ufffd");
  return { text, doubt: isDamaged ? `has bytes that are not ${name}; save it again in one encoding` : null };
}

export const decodeText = (bytes: Uint8Array, origin?: Origin): string => decode(bytes, origin).text;

export const readText = (file: string, encoding?: string): string =>
  decodeText(readFileSync(file), { path: file, encoding });

/** For files that programs write, in a format that is UTF-8 by definition. */
export const readUtf8 = (file: string): string => new TextDecoder().decode(readFileSync(file));

/**
 * Decodes the patches of a file as the file itself is decoded, and leaves their line ends alone. A patch is too short
 * to guess from and lacks the declaration, so it is judged by itself only if the file is gone or is Unicode by now.
 */
export function patchDecoder(file: Uint8Array | undefined, origin: Origin): (patch: Uint8Array) => string {
  const name = file && encodingOf(asBuffer(file), origin).name;
  const legacy = name && !/^utf/i.test(name) ? name : undefined;
  return (patch) =>
    decodeAs(asBuffer(patch), legacy ?? encodingOf(asBuffer(patch), { encoding: origin.encoding }).name);
}

export function countLines(text: string): number {
  let lines = text === "" || text.endsWith("\n") ? 0 : 1;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}
