/** Just enough of a lexer to find comments, attributes and macro invocations before the grammar sees the text. */
import { bisect } from "../../../schema/bisect.ts";

/** The offsets of an invocation's parts: `start` is that of its path. */
export interface Invocation {
  readonly name: string;
  readonly start: number;
  readonly bang: number;
  readonly open: number;
}

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** The index of the first of some ordered spans that starts at or after an offset. */
export const firstFrom = (spans: readonly Span[], offset: number): number =>
  bisect(spans.length, (at) => spans[at]!.start < offset);

export interface Lexed {
  readonly text: string;
  readonly invocations: Invocation[];
  /** Where each comment, string and bracketed group ends, by its start; 0 at any other offset. */
  readonly ends: Uint32Array;
  /** The attributes and comments that describe what follows them, in order. Adjacent lines of a comment are one span. */
  readonly remarks: Span[];
  /** What the grammar is not to see: line comments, attributes, and keywords that are newer than it. */
  readonly hidden: Span[];
  /** The space before the brace of each inline module. */
  readonly moduleGaps: number[];
}

/** A word, an operator, a whole string, or a whole group, which has its opening bracket for a text. */
export interface Token extends Span {
  readonly text: string;
}

const LANDMARK =
  /[()[\]{}"]|\/[/*]|\b[bc]?r#*"|'(?:\\.[^'\n]{0,9}|[^'\\\n]|[\ud800-\udbff].)'|!(?:\s+\w+)?\s*(?=[([{])|\bmod\s+\w+\s(?=\{)|\b(?:unsafe(?=\s+extern\s*(?:"[\w-]*"\s*)?\{)|safe(?=\s+(?:fn|static)\b))/g;
const DOC_LINES = /\/\/\/(?!\/)[^\n]*(?:\n[ \t]*\/\/\/(?!\/)[^\n]*){0,999}/y;
const OTHER_COMMENT_LINES = /[^\n]*(?:\n[ \t]*\/\/(?!\/)[^\n]*){0,999}/y;
const DOC_BLOCK = /\/\*\*(?![*/])/y;
/** It looks backwards, so the second group takes the last name, and the first what qualifies it. */
const PATH_BEFORE = /(?<=([\w:]*)(\w*))/y;
const QUOTE_OR_ESCAPE = /\\[^]|"/g;
const COMMENT_MARK = /\/\*|\*\//g;
const BEFORE_NEGATION = /^(if|while|match|return|in|break|else|yield|mut)$/;

function endOfString(text: string, from: number): number {
  QUOTE_OR_ESCAPE.lastIndex = from;
  for (let match = QUOTE_OR_ESCAPE.exec(text); match; match = QUOTE_OR_ESCAPE.exec(text)) {
    if (match[0] === '"') return match.index + 1;
  }
  return text.length;
}

function endOfBlockComment(text: string, from: number): number {
  COMMENT_MARK.lastIndex = from;
  for (let depth = 1, match = COMMENT_MARK.exec(text); match; match = COMMENT_MARK.exec(text)) {
    depth += match[0] === "/*" ? 1 : -1;
    if (depth === 0) return match.index + 2;
  }
  return text.length;
}

/** Where a character, a string or a raw string ends, whose opener ends at `from`. */
function endOfLiteral(text: string, opener: string, from: number): number {
  if (opener[0] === "'") return from;
  if (opener === '"') return endOfString(text, from);
  const closer = `"${opener.replace(/[^#]/g, "")}`;
  const at = text.indexOf(closer, from);
  return at < 0 ? text.length : at + closer.length;
}

/** Where a sticky pattern ends if it matches at an offset, or else 0. */
export function endOfMatch(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

function invocationAt(text: string, bang: number, open: number): Invocation | undefined {
  PATH_BEFORE.lastIndex = bang;
  const before = PATH_BEFORE.exec(text)!;
  const name = before[2]!;
  const isNamed = open > bang + 1 && /\w/.test(text.slice(bang, open));
  if (name === "" || BEFORE_NEGATION.test(name) || isNamed !== (name === "macro_rules")) return undefined;
  return { name, start: bang - name.length - before[1]!.length, bang, open };
}

function replaceWithin(spans: Span[], outer: Span): void {
  while (spans.length > 0 && spans.at(-1)!.start > outer.start) spans.pop();
  spans.push(outer);
}

function noteIfAttribute({ text, remarks, hidden }: Lexed, open: number, end: number): void {
  let start = open - 1;
  while (text[start] === " ") start--;
  if (text[start] !== "#" || text[open] !== "[") return;
  replaceWithin(remarks, { start, end });
  replaceWithin(hidden, { start, end });
}

/** Remarks the comment that begins at an offset, and returns its end. */
function noteComment({ text, remarks, hidden }: Lexed, start: number): number {
  if (text[start + 1] === "*") {
    const end = endOfBlockComment(text, start + 2);
    if (endOfMatch(DOC_BLOCK, text, start)) remarks.push({ start, end });
    return end;
  }
  const endOfDoc = endOfMatch(DOC_LINES, text, start);
  const end = endOfDoc || endOfMatch(OTHER_COMMENT_LINES, text, start);
  if (endOfDoc) remarks.push({ start, end });
  hidden.push({ start, end });
  return end;
}

export function lex(text: string): Lexed {
  const ends = new Uint32Array(text.length);
  const lexed: Lexed = { text, invocations: [], ends, remarks: [], hidden: [], moduleGaps: [] };
  const opened: number[] = [];
  LANDMARK.lastIndex = 0;
  for (let match = LANDMARK.exec(text); match; match = LANDMARK.exec(text)) {
    const found = match[0];
    const start = match.index;
    const end = start + found.length;
    if (found === "(" || found === "{" || found === "[") opened.push(start);
    else if (found === ")" || found === "}" || found === "]") {
      const open = opened.pop() ?? start;
      ends[open] = end;
      if (found === "]") noteIfAttribute(lexed, open, end);
    } else if (found[0] === "!") {
      const invocation = invocationAt(text, start, end);
      if (invocation) lexed.invocations.push(invocation);
    } else if (found[0] === "m") lexed.moduleGaps.push(end - 1);
    else if (found === "safe" || found === "unsafe") lexed.hidden.push({ start, end });
    else
      ends[start] = LANDMARK.lastIndex = found[0] === "/" ? noteComment(lexed, start) : endOfLiteral(text, found, end);
  }
  return lexed;
}

const TOKEN = /\/[/*]|\w+|::|=>|->|\|\||[=!<>]=|\S/g;

/** The tokens directly inside the group that opens at an offset, without comments. */
export function tokensIn({ text, ends }: Lexed, open: number): Token[] {
  const close = ends[open]! - 1;
  const tokens: Token[] = [];
  TOKEN.lastIndex = open + 1;
  for (let match = TOKEN.exec(text); match && match.index < close; match = TOKEN.exec(text)) {
    const end = (TOKEN.lastIndex = ends[match.index] || TOKEN.lastIndex);
    if (match[0] !== "//" && match[0] !== "/*") tokens.push({ text: match[0], start: match.index, end });
  }
  return tokens;
}
