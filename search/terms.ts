/** Text to search terms. The index and the query must agree on this, so a change here changes the format. */
import { stemmer } from "stemmer";
import { CodeUnits } from "../schema/code-units.ts";

/** Scripts that are written without spaces between words. */
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}`;

/** A pattern of Unicode properties takes milliseconds to compile, and most runs and questions need none. */
function lazily(pattern: string): () => RegExp {
  let compiled: RegExp | undefined;
  return () => (compiled ??= new RegExp(pattern, "gu"));
}

const runs = lazily(String.raw`((?:(?=[\p{L}\p{M}])[${UNSPACED}])+)|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}_])+`);

const partPattern = (upper: string, lower: string, digit: string): string =>
  `[${upper}]{2,}s(?![${lower}])|[${upper}]+(?![${lower}])[${digit}]*|[${upper}]?[^${upper}${digit}_]+[${digit}]*|[${digit}]+`;
const ASCII_PART = new RegExp(partPattern("A-Z", "a-z", "0-9"), "g");
const anyPart = lazily(partPattern("\\p{Lu}", "\\p{Ll}", "\\p{N}"));

const ASCII_WORD = /^\w+$/;
const IN_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(ASCII_WORD.test(String.fromCharCode(code))));

/** Anything longer is data, such as a digest or base64. */
const MOST_IDENTIFIER = 80;
const MOST_REMEMBERED = 50_000;
const MOST_RECENT_WORDS = 20_000;
/** V8 copies a shorter part of a string by itself. */
const SHORTEST_SLICE = 13;

const STOP_WORDS = new Set(
  "an and are as at be by do does for from how if in is it its of on or self that the this to was what when where which why with".split(
    " ",
  ),
);

/** Deliberately coarse, because it runs over every byte: `termsOfWord` sorts out whatever is not ASCII. */
export function forEachWord(
  units: Uint16Array,
  from: number,
  to: number,
  visit: (start: number, end: number) => void,
): void {
  for (let start = from, at = from; at <= to; at++) {
    const code = at < to ? units[at]! : 0;
    if (code > 0x7f || IN_WORD[code] === 1) continue;
    if (at - start > 1 || (at > start && units[start]! > 0x7f)) visit(start, at);
    start = at + 1;
  }
}

const units = new CodeUnits();

export function wordsOf(text: string): string[] {
  const words: string[] = [];
  forEachWord(units.of(text), 0, text.length, (start, end) => words.push(text.slice(start, end)));
  return words;
}

/** `parseHTTPHeader` gives `parse`, `HTTP` and `Header`. */
export const partsOf = (identifier: string): string[] =>
  identifier.match(ASCII_WORD.test(identifier) ? ASCII_PART : anyPart()) ?? [];

/** Works out the value once for each word, and starts afresh when it holds `most`. */
function remembering<Value>(most: number, compute: (word: string) => Value): (word: string) => Value {
  const values = new Map<string, Value>();
  return (word) => {
    if (values.size >= most) values.clear();
    const known = values.get(word);
    if (known !== undefined) return known;
    // A word that was cut from a text keeps all of that alive.
    const copy = word.length < SHORTEST_SLICE ? word : structuredClone(word);
    const value = compute(copy);
    values.set(copy, value);
    return value;
  };
}

const isDigit = (code: number): boolean => code >= 0x30 && code <= 0x39;

/** Porter's stem, which is taken further for doers: code has a `Logger` where a question has "logging". */
const stem = remembering(MOST_REMEMBERED, (word) => {
  // No rule applies to what ends in a digit.
  if (isDigit(word.charCodeAt(word.length - 1))) return word;
  const root = stemmer(word);
  return /....[eo]r$/.test(root) ? stemmer(`${root.slice(0, -2)}ing`) : root;
});

function identifierTerms(identifier: string): string[] {
  if (identifier.length > MOST_IDENTIFIER) return [];
  // Numbers of three to ten characters are status and error codes; the others are arithmetic.
  if (isDigit(identifier.charCodeAt(0))) return /^\w{3,10}$/.test(identifier) ? [identifier.toLowerCase()] : [];
  const parts = partsOf(identifier);
  // The whole has no separators, so that `real_ip`, `RealIP` and `realip` find each other.
  const forms = parts.length > 1 ? [parts.join(""), ...parts] : parts;
  const terms: string[] = [];
  for (const form of forms) {
    const word = form.toLowerCase();
    if (form.length > 1 && !STOP_WORDS.has(word)) terms.push(stem(word));
  }
  return terms;
}

/** Each character, and each pair of neighbours, which stands in for a dictionary of words. */
function unspacedTerms(run: string): string[] {
  const characters = [...run];
  return characters.flatMap((character, i) => (i === 0 ? [character] : [characters[i - 1] + character, character]));
}

/** The terms of one of `wordsOf`: an identifier whole and then its parts, lower-cased and stemmed. */
export function termsOfWord(word: string): readonly string[] {
  if (ASCII_WORD.test(word)) return identifierTerms(word);
  const folded = word
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC");
  return [...folded.matchAll(runs())].flatMap(([run, unspaced]) =>
    unspaced ? unspacedTerms(run) : identifierTerms(run),
  );
}

const termsOfRecentWord = remembering(MOST_RECENT_WORDS, termsOfWord);

export function termsOf(text: string): string[] {
  const all: string[] = [];
  for (const word of wordsOf(text)) for (const term of termsOfRecentWord(word)) all.push(term);
  return all;
}
