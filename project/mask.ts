/**
 * Hides tokens, passwords in addresses and private keys in text that is stored or shown. Their letters and digits
 * become `X`, so lines and columns stay as they are, and code still parses.
 */
import type * as Preset from "@secretlint/secretlint-rule-preset-recommend";
import type { SecretLintRuleContext, SecretLintRuleCreator, SecretLintSourceCode } from "@secretlint/types";
import { enterPart } from "./bundle.ts";

export type Span = readonly [start: number, end: number];

/** No token is shorter. */
const SHORTEST = 20;
/** By UTF-16 unit. */
const IN_TOKEN = new Uint8Array(2 ** 16);
for (let code = 0; code < 128; code++) IN_TOKEN[code] = Number(/[\w+/-]/.test(String.fromCharCode(code)));

const RANDOM_STRETCH = /(?=[A-Za-z\d]{7})[A-Za-z]{0,18}(\d|[A-Z]{2})|[A-Za-z]{20}/;
/** A number, a constant's name, or the checksum of a commit or a package. */
const HARMLESS = /^[^A-Za-z]*$|^[A-Z\d]*_[A-Z\d_]*$|^[-+]?[\da-f]+$|^sha\d+-/;

/** Unlike words that underscores or capitals join, as in a name. */
const looksRandom = (run: string): boolean => RANDOM_STRETCH.test(run) && !HARMLESS.test(run);

/** The runs of characters that could be tokens. It looks at few of the others, since it skips `SHORTEST` at a time. */
function longRuns(text: string): Span[] {
  const runs: Span[] = [];
  for (let start = 0; start + SHORTEST <= text.length;) {
    let at = start + SHORTEST - 1;
    while (at >= start && IN_TOKEN[text.charCodeAt(at)] === 1) at--;
    if (at < start) {
      for (at = start + SHORTEST; at < text.length && IN_TOKEN[text.charCodeAt(at)] === 1;) at++;
      if (looksRandom(text.slice(start, at))) runs.push([start, at]);
    }
    start = at + 1;
  }
  return runs;
}

/** Quotes and brackets would mean that code puts the address together. */
const PASSWORD_IN_ADDRESS = /(?<=:\/\/[^\s:/@]{0,256}:)[^\s/@"'`(){}<>]+(?=@)/;
const LOGIN_IN_ADDRESS = /:\/\/[^\s:/@]{0,256}:[^\s/@]{1,256}@/g;

/** The rules for files of one name, for keys, which `keySpans` also finds in pieces, and for turning the others off. */
const UNUSED_RULES = /-(gcp|privatekey|filter-comments)$/;

/**
 * Gives the values in the rules' messages, among which are the secrets. Secretlint's own runner is asynchronous and
 * builds every rule again for each text, so the rules are called directly.
 */
function loadRules(): (content: string) => string[] {
  enterPart("secretlint");
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- a lazy import that is synchronous and bundled
  const preset = require("@secretlint/secretlint-rule-preset-recommend") as typeof Preset;
  const values: unknown[] = [];
  const context = {
    createTranslator: () => (_: string, named: object) => named,
    report: ({ message }: { message: Record<string, unknown> }) => values.push(...Object.values(message)),
  } as unknown as SecretLintRuleContext;
  const handlers = (preset.rules as SecretLintRuleCreator<object>[])
    .filter(({ meta }) => !UNUSED_RULES.test(meta.id))
    .map((rule) => rule.create(context, { enableIDScanRule: true }));
  return (content) => {
    for (const handler of handlers) void handler.file?.({ content, filePath: "text" } as SecretLintSourceCode);
    return values.splice(0).filter((value) => typeof value === "string");
  };
}

/** Of an address, only the password is secret. Some rules also match numbers and long names, which must stay. */
function secretPart(found: string): Span | undefined {
  const password = PASSWORD_IN_ADDRESS.exec(found);
  if (password) return [password.index, password.index + password[0].length];
  const isToken = found.search(LOGIN_IN_ADDRESS) < 0 && !/\s/.test(found) && looksRandom(found);
  return isToken ? [0, found.length] : undefined;
}

let applyRules: ReturnType<typeof loadRules> | undefined;

/** The lines that hold a long run or an address with a login. */
function suspectLines(text: string, runs: readonly Span[]): Span[] {
  const logins = text.includes("://") ? [...text.matchAll(LOGIN_IN_ADDRESS)].map(({ index }) => index) : [];
  const lines: Span[] = [];
  for (const at of [...runs.map(([start]) => start), ...logins].sort((a, b) => a - b)) {
    if (at < (lines.at(-1)?.[1] ?? 0)) continue;
    lines.push([text.lastIndexOf("\n", at) + 1, text.indexOf("\n", at) + 1 || text.length]);
  }
  return lines;
}

const LINES_AT_ONCE = 50;

/** Markdown, which documents are converted to, puts a backslash before an underscore. */
const findValues = (content: string): string[] => (applyRules ??= loadRules())(content.replaceAll("\\_", "_"));

/** The rules are slow on whole files, so the library is only loaded for, and only sees, the suspect lines. */
function tokenSpans(text: string, runs: readonly Span[]): Span[] {
  const suspects = suspectLines(text, runs);
  const spans: Span[] = [];
  for (let first = 0; first < suspects.length; first += LINES_AT_ONCE) {
    const batch = suspects.slice(first, first + LINES_AT_ONCE);
    const lines = batch.map((span) => text.slice(...span));
    const values = findValues(lines.join(""));
    for (const found of new Set(values.flatMap((value) => [value, value.replaceAll("_", "\\_")]))) {
      const part = secretPart(found);
      if (!part) continue;
      for (const [index, [start]] of batch.entries()) {
        for (let at = -1; (at = lines[index]!.indexOf(found, at + 1)) >= 0;) {
          spans.push([start + at + part[0], start + at + part[1]]);
        }
      }
    }
  }
  return spans;
}

const KEY_HEADER = /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----/g;
/** An escaped line end is matched so that its letter joins no run. */
const BASE64_RUN = /\\[nr]|[A-Za-z0-9+/]+/g;
const KEY_LINE_LENGTH = 40;
/** Room for the quotes, indentation and call that code may put between two lines of a key. */
const MOST_BETWEEN_LINES = 60;

/** The lines of a key between two places: the long ones, and the short one that ends them. */
function keyLines(text: string, [start, end]: Span, isKeyLine: (span: Span) => boolean): Span[] {
  const spans: Span[] = [];
  let lastLong = -Infinity;
  for (const { 0: run, index } of text.slice(start, end).matchAll(BASE64_RUN)) {
    const span: Span = [start + index, start + index + run.length];
    const mayBeLast = run.length > 2 && span[0] - lastLong < MOST_BETWEEN_LINES;
    const isLong = run.length >= KEY_LINE_LENGTH && isKeyLine(span);
    if (!isLong && !(mayBeLast && /^=*([\r\n"'`\\-]|$)/.test(text.slice(span[1], span[1] + 3)))) continue;
    spans.push(span);
    lastLong = isLong ? span[1] : -Infinity;
  }
  return spans;
}

function keySpans(text: string): Span[] {
  if (!text.includes("PRIVATE KEY")) return [];
  return [...text.matchAll(KEY_HEADER)].flatMap(({ 0: header, index }) => {
    const start = index + header.length;
    const end = text.indexOf("-----", start);
    // A key holds digits, which the long names in code that handles keys seldom do.
    return keyLines(text, [start, end < 0 ? text.length : end], (span) => /\d/.test(text.slice(...span)));
  });
}

/** A line that is nothing but Base64, of a width that keys are wrapped at, apart from quotes and the like. */
const LONE_BASE64 = /^[^\w\n]{0,80}?(?:[bru]?["'])?([A-Za-z0-9+/]{64,77})(?:\\[nr]|[^\w\n]){0,20}$/gm;

/** A hunk may show the middle of a key without its header, so there any line that could belong to one is hidden. */
function fragmentSpans(text: string, runs: readonly Span[]): Span[] {
  if (!runs.some(([start, end]) => end - start >= 64)) return [];
  const ends = new Set(
    [...text.matchAll(LONE_BASE64)]
      .filter(([, run]) => /[a-z]/.test(run!) && /[A-Z]/.test(run!))
      .map(({ 0: line, 1: run, index }) => index + line.indexOf(run!) + run!.length),
  );
  return ends.size === 0 ? [] : keyLines(text, [0, text.length], ([, end]) => ends.has(end) || ends.has(end - 1));
}

const ESCAPE_OR_LETTER = /\\(?:u[\da-f]{4}|x[\da-f]{2}|.)|[a-z\d]/gi;

export function hide(text: string, spans: Span[]): string {
  let masked = "";
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    masked += text.slice(masked.length, start);
    masked += text.slice(masked.length, end).replace(ESCAPE_OR_LETTER, (found) => (found.length > 1 ? found : "X"));
  }
  return spans.length === 0 ? text : masked + text.slice(masked.length);
}

export const maskSecrets = (text: string): string =>
  hide(text, [...tokenSpans(text, longRuns(text)), ...keySpans(text)]);

/** For the texts of hunks. To start the rules costs more than to search a hunk, so they first search all at once. */
export function maskPatches(texts: readonly string[]): string[] {
  const runs = texts.map(longRuns);
  const suspects = new Set<string>();
  const isSuspect = texts.map((text, at) => {
    if (runs[at]!.length === 0 && !text.includes("://")) return false;
    const lines = suspectLines(text, runs[at]!).map((span) => text.slice(...span));
    if (lines.length > 0) suspects.add(lines.join(""));
    return true;
  });
  const hasTokens = suspects.size > 0 && findValues([...suspects].join("\n")).length > 0;
  return texts.map((text, at) => {
    if (!isSuspect[at]) return text;
    const tokens = hasTokens ? tokenSpans(text, runs[at]!) : [];
    return hide(text, [...tokens, ...keySpans(text), ...fragmentSpans(text, runs[at]!)]);
  });
}

/** Git cuts a hunk's heading at 80 bytes, after which no rule knows a token that ran on. */
export const maskHeadings = (headings: readonly string[]): string[] =>
  maskPatches(headings).map((masked, at) => {
    const heading = headings[at]!;
    const mayBeCut = Buffer.byteLength(heading) >= 76;
    const runsAtEnd = mayBeCut ? longRuns(heading).filter(([, end]) => end === heading.length) : [];
    return hide(masked, runsAtEnd);
  });
