/** Finds the documentation, annotations and modifiers that stand before a declaration. */
import { isWord, type Token } from "./tokens.ts";

export interface Annotation {
  /** The offsets of its `@`, of its name, and of its end. */
  readonly start: number;
  readonly nameAt: number;
  readonly end: number;
  /** The `get` of `@get:Name`, or "". */
  readonly site: string;
}

export interface Lead {
  readonly start: number;
  doc: string | undefined;
  readonly modifiers: string[];
  readonly annotations: Annotation[];
}

const VISIBILITY = /^(public|private|protected|internal)$/;
export const MODIFIER =
  /^(public|private|protected|internal|abstract|final|open|override|lateinit|const|enum|sealed|annotation|data|inner|value|tailrec|operator|infix|inline|external|suspend|expect|actual|vararg|noinline|crossinline)$/;
const DECLARES = /^(class|interface|fun|val|var|object|typealias|constructor|companion|@)$/;
const USE_SITE = /^(file|field|property|get|set|receiver|param|setparam|delegate|all)$/;
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "<": ">" };

/** An annotation's arguments are not this long, so a bracket that is never closed costs little. */
const MOST_BRACKETED = 5000;

/** The position after the bracket that closes the one at `open`. */
function afterBrackets(tokens: readonly Token[], open: number): number {
  const { text } = tokens[open]!;
  for (let at = open, depth = 0; at < tokens.length && at < open + MOST_BRACKETED; at++) {
    if (tokens[at]!.text === text) depth++;
    else if (tokens[at]!.text === CLOSERS[text] && --depth === 0) return at + 1;
  }
  return open + 1;
}

const touches = (tokens: readonly Token[], at: number): boolean => tokens[at]?.start === tokens[at - 1]?.end;

/** The positions of the name of the annotation at `at`, and after its end. */
function annotationAt(tokens: readonly Token[], at: number): [number, number] | undefined {
  const isLabel = isWord(tokens[at - 1]) && touches(tokens, at);
  if (tokens[at]!.text !== "@" || isLabel) return undefined;
  const name = USE_SITE.test(tokens[at + 1]?.text ?? "") && tokens[at + 2]?.text === ":" ? at + 3 : at + 1;
  if (tokens[name]?.text === "[") return [name, afterBrackets(tokens, name)];
  if (!isWord(tokens[name])) return undefined;
  let end = name + 1;
  while (tokens[end]?.text === "." && isWord(tokens[end + 1])) end += 2;
  for (const bracket of "<(")
    if (tokens[end]?.text === bracket && touches(tokens, end)) end = afterBrackets(tokens, end);
  return [name, end];
}

/** The position after the modifier at `at`. Most of their words may be names too, as in `val data = open(value)`. */
function afterModifier(tokens: readonly Token[], at: number): number | undefined {
  const [{ text, startsLine }, next] = [tokens[at]!, tokens[at + 1]];
  // Of a function type, as in `block: context(Log) () -> Unit`.
  if (text === "context" && next?.text === "(" && /^(:|suspend)$/.test(tokens[at - 1]?.text ?? ""))
    return afterBrackets(tokens, at + 1);
  if (text === "context" && startsLine && next?.text === "(") {
    const end = afterBrackets(tokens, at + 1);
    const word = tokens[end]?.text ?? "";
    const isCall = tokens[end]?.text !== "fun" && !tokens.slice(at, end).some((token) => token.text === ":");
    return !isCall && (DECLARES.test(word) || MODIFIER.test(word)) ? end : undefined;
  }
  if (!next || !MODIFIER.test(text) || /^(\.|\?\.|::|val|var)$/.test(tokens[at - 1]?.text ?? "")) return undefined;
  if (next.startsLine && !VISIBILITY.test(text) && text !== "override") return undefined;
  const isOne =
    DECLARES.test(next.text) ||
    MODIFIER.test(next.text) ||
    (/^[gs]et$/.test(next.text) && (VISIBILITY.test(text) || text === "inline")) ||
    (/^(vararg|noinline|crossinline)$/.test(text) && isWord(next)) ||
    (text === "suspend" && (isWord(next) || (next.text === "(" && !touches(tokens, at + 1))));
  return isOne && !(next.text === "@" && touches(tokens, at + 1)) ? at + 1 : undefined;
}

interface Parted {
  /** The tokens that are no part of a lead. */
  readonly code: Token[];
  /** By the offset of the token that follows. */
  readonly leads: Map<number, Lead>;
}

/** `hide` is told of the range of each modifier. */
export function withoutLeads(tokens: readonly Token[], hide: (start: number, end: number) => void): Parted {
  const { code, leads }: Parted = { code: [], leads: new Map() };
  let lead: Lead | undefined;
  let startsLine = false;
  for (let at = 0; at < tokens.length;) {
    const token = tokens[at]!;
    const annotation = annotationAt(tokens, at);
    const end = annotation?.[1] ?? afterModifier(tokens, at);
    startsLine ||= token.startsLine;
    if (end ?? token.doc) lead ??= { start: token.start, doc: undefined, modifiers: [], annotations: [] };
    if (token.doc) lead!.doc = token.doc;
    if (annotation) {
      const [name, last] = [annotation[0], tokens[end! - 1]!];
      const site = name > at + 1 ? tokens[at + 1]!.text : "";
      lead!.annotations.push({ start: token.start, nameAt: tokens[name]!.start, end: last.end, site });
    } else if (end) {
      hide(token.start, tokens[end - 1]!.end);
      if (token.text !== "context") lead!.modifiers.push(token.text);
    } else {
      code.push(startsLine === token.startsLine ? token : { ...token, startsLine });
      if (lead) leads.set(token.start, lead);
      [lead, startsLine] = [undefined, false];
    }
    at = end ?? at + 1;
  }
  return { code, leads };
}
