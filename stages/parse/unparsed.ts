/** The rows of files that no parser reads: the text of some, and of the others only which words they hold. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeText, isBinary } from "../../project/decode.ts";
import { unlessThrown } from "../../project/failures.ts";
import { contents } from "../../schema/tables/code.ts";
import { textWords, unreadFiles, type TextWordRow, type WordOrigin } from "../../schema/tables/mentions.ts";
import { Lines } from "../../languages/facts/lines.ts";
import { languageOf } from "../../languages/registry.ts";
import { wordDigests, wordRows } from "./words.ts";
import type { RowWriter } from "../../storage/row-files.ts";
import { isOversized } from "../scan/examine.ts";
import { isLinkProblem } from "../scan/inspect.ts";
import type { FileContent } from "../scan/read.ts";
import type { ScannedFile } from "../scan/scan.ts";
import { isProse, isSettingsFormat, textFormatOf } from "../../languages/text-files.ts";
import { addTerms, indexCode } from "./terms/index-file.ts";
import type { ParseShared } from "./job.ts";

type Output = ParseShared & { readonly rows: RowWriter };

/** A file over `project.max_file_bytes` is still searched for words up to this size, which takes under a second. */
const MOST_SEARCHED_BYTES = 32 * 2 ** 20;

function originOf({ path, kind, language }: ScannedFile): WordOrigin {
  if (kind === "manifest" || isSettingsFormat(language)) return "settings";
  return language === null && isProse(path) ? "prose" : "source";
}

export function addText(
  file: ScannedFile,
  { text, hash }: { readonly text: string; readonly hash: string },
  output: Output,
): void {
  const { path } = file;
  const words = wordRows(path, new Lines(text), [{ start: 0, end: text.length, origin: originOf(file) }]);
  const terms = indexCode(path, text, [], output);
  output.rows.add(contents, { hash, text, path });
  output.rows.addAll(textWords, words);
  addTerms(output.rows, terms);
}

const FENCED_OR_CODE = /^```[^]*?^```|^(import\b[^"']{0,2000}["'].*|export\b.*|[ \t]*<[A-Z].*)/gm;

/** An MDX page is prose that imports and renders components. What it only quotes is no use of them. */
export function wordsOfMdx(path: string, text: string): TextWordRow[] {
  if (!path.endsWith(".mdx")) return [];
  const code = [...text.matchAll(FENCED_OR_CODE)].filter(([, line]) => line !== undefined);
  const stretches = code.map(({ index, 0: line }) => ({
    start: index,
    end: index + line.length,
    origin: "source" as const,
  }));
  return wordRows(path, new Lines(text), stretches);
}

/** Empty for what holds no source: binary data, or a link. Undefined if it may hold anything. */
function textToSearch(file: ScannedFile, content: FileContent, { root, encoding }: Output): string | undefined {
  if (content.ok) return content.text;
  if (file.skipped && isLinkProblem(file.skipped)) return "";
  if ((file.skipped && !isOversized(file)) || file.bytes > MOST_SEARCHED_BYTES) return undefined;
  return unlessThrown(() => {
    const bytes = readFileSync(join(root, file.path));
    return isBinary(bytes) ? "" : decodeText(bytes, { path: file.path, encoding });
  });
}

export function addUnread(file: ScannedFile, content: FileContent, reason: string, output: Output): void {
  const text = textToSearch(file, content, output);
  output.rows.add(unreadFiles, {
    path: file.path,
    language: file.language ?? languageOf(file.path, output.extensions) ?? textFormatOf(file.path) ?? null,
    reason,
    is_excluded: file.kind === "excluded",
    is_test: file.isTest,
    bytes: content.bytes,
    hash: content.hash,
    is_searched: text !== undefined,
    words: wordDigests(text ?? ""),
  });
}
