/** From text that no parser understood to rows of `text_words`. Runs in the parse workers. */
import { CodeUnits } from "../../schema/code-units.ts";
import { memoise } from "../../schema/group.ts";
import { isDistinctive, wordDigest, type TextWordRow, type WordOrigin } from "../../schema/tables/mentions.ts";
import type { Lines } from "../../languages/facts/lines.ts";
import { LONGEST_SPELLING, Spellings } from "../../languages/syntax/spellings.ts";

export interface Stretch {
  readonly start: number;
  readonly end: number;
  readonly origin: WordOrigin;
}

const WORD = /[\p{L}\p{N}_]+/gu;
const ASCII_IN_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));
const isDigit = (code: number): boolean => code >= 0x30 && code <= 0x39;

const codeUnits = new CodeUnits();

/** Anything longer than a spelling is data, such as a digest. */
function forEachWord(
  text: string,
  from: number,
  to: number,
  visit: (start: number, end: number, units: Uint16Array) => void,
): void {
  const units = codeUnits.of(text);
  const found = (start: number, end: number): void => {
    if (end - start <= LONGEST_SPELLING && !isDigit(units[start]!)) visit(start, end, units);
  };
  for (let start = from, at = from, isAscii = true; at <= to; at++) {
    const code = at < to ? units[at]! : 0;
    if (code > 0x7f) isAscii = false;
    if (code > 0x7f || ASCII_IN_WORD[code] === 1) continue;
    if (!isAscii) {
      for (const { index, 0: word } of text.slice(start, at).matchAll(WORD))
        found(start + index, start + index + word.length);
    } else if (at > start) found(start, at);
    start = at + 1;
    isAscii = true;
  }
}

/** How far around a word its punctuation is looked at. */
const AROUND = 24;
/** `a.name`, `a::name`, `a->name`, `A#name`, `module:name`, `@name`, `<Name`, `{{ name`, `x|name` and `${name`. */
const USE_BEFORE = /(?:[\w)\]>?!]\.|\w::?|->|\w#|@|<\/?|\{[{%]-? ?|\w ?\| ?|[$#*]?\{|<%=? ?|\bnew )$/;
/** `name(`, `Name.member`, `Name::member` and `name }}`. */
const USE_AFTER = /^(?:\(|\.[A-Za-z_]|::\w| ?\}\})/;
/** `"name"`, and `key: name` or `key=name` at the end of a line. */
const [QUOTE, KEY_BEFORE, END_AFTER] = [/["'`]/, /\w["']? ?[:=] ?$/, /^ *(?:\n|$)/];

/** A picture is often named after what it shows. */
const PICTURE = /^\.(png|jpe?g|gif|svg|webp)\b/;

/** `new` ends in a later letter. */
const [A, V] = [0x61, 0x76];

function isWrittenAsCode(text: string, start: number, end: number, stretch: Stretch): boolean {
  if (start === stretch.start && end === stretch.end) return true;
  // Nearly every word of prose stands between spaces, after another word.
  const earlier = start > 1 ? text.charCodeAt(start - 2) : 0;
  if (earlier >= A && earlier <= V && text[start - 1] === " " && text[end] === " ") return false;
  const before = text.slice(Math.max(stretch.start, start - AROUND), start);
  const after = text.slice(end, Math.min(stretch.end, end + AROUND));
  if (USE_BEFORE.test(before) || USE_AFTER.test(after)) return true;
  if (stretch.origin === "prose") return false;
  const isQuoted = QUOTE.test(after.charAt(0)) && before.at(-1) === after[0];
  // A key in JSON is quoted too, and names a field of the data.
  return (
    (isQuoted && after[1] !== ":") || (stretch.origin !== "string" && KEY_BEFORE.test(before) && END_AFTER.test(after))
  );
}

const spellings = new Spellings((word) => ({ word, isDistinctive: isDistinctive(word) }));

/** Of prose, only the words that look like code are kept. */
export function wordRows(path: string, lines: Lines, stretches: readonly Stretch[]): TextWordRow[] {
  const { text } = lines;
  const rows: (TextWordRow & { lines: number[] })[] = [];
  type ByWord = Map<string, (typeof rows)[number]>;
  const tablesOf = memoise((_: WordOrigin): Record<"uses" | "others", ByWord> => ({
    uses: new Map(),
    others: new Map(),
  }));
  for (const stretch of stretches) {
    const { origin } = stretch;
    const { uses, others } = tablesOf(origin);
    const hasEscapes = origin === "string" || origin === "prose";
    forEachWord(text, stretch.start, stretch.end, (first, end, units) => {
      const start = hasEscapes && text[first - 1] === "\\" && "nrt".includes(text[first]!) ? first + 1 : first;
      if (start === end || (text[end] === "." && PICTURE.test(text.slice(end, end + 6)))) return;
      const { word, isDistinctive } = spellings.at(units, start, end);
      const is_use = isWrittenAsCode(text, start, end, stretch);
      if (origin === "prose" && !is_use && !isDistinctive) return;
      const line = lines.lineAt(start);
      const byWord = is_use ? uses : others;
      const row = byWord.get(word);
      if (!row) byWord.set(word, rows[rows.push({ word, path, origin, is_use, lines: [line] }) - 1]!);
      else if (row.lines.at(-1) !== line) row.lines.push(line);
    });
  }
  return rows;
}

const digests = new Spellings(wordDigest);

export function wordDigests(text: string): number[] {
  const found = new Set<number>();
  forEachWord(text, 0, text.length, (start, end, units) => found.add(digests.at(units, start, end)));
  return [...found].sort((a, b) => a - b);
}
