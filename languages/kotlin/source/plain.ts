/**
 * Shows the grammar a plainer Kotlin than was written, with every offset in its place.
 *
 * The grammar misreads much, and often without an error: `@Target(X) annotation class A` is an infix call to it,
 * `a == f<T>(x)` two comparisons, and a line that starts with `get("/")` the getter of the variable above. So comments,
 * modifiers and the words of strings are blanked, names that look like keywords are spelled otherwise, and line breaks
 * that it would take wrongly are removed or made semicolons. Annotations, and the delegate in `class A : B by c`, move to
 * a second text, the asides, in which each is a statement. The extractor reads all names from the file's own text.
 */
import { Draft } from "./draft.ts";
import { MODIFIER, withoutLeads, type Lead } from "./leads.ts";
import { isWord, tokensOf, type Token } from "./tokens.ts";

export interface PlainSource {
  readonly code: string;
  readonly asides: string | undefined;
  readonly comments: readonly (readonly [start: number, end: number])[];
  /** By the offset at which a declaration starts without its lead. */
  readonly leads: ReadonlyMap<number, Lead>;
  /** For the end of a supertype, where its delegate starts. */
  readonly delegates: ReadonlyMap<number, number>;
}

/** What lies between a pair of brackets. */
interface Frame {
  readonly role: "class" | "when" | "block" | "list";
  /** How far the head of a class or a `when` has got, whose brace is still to come. */
  head?: "name" | "rest" | "when" | undefined;
  /** The position of the `by` of a delegate that is being read. */
  by?: number | undefined;
}

const KEYWORD = /^(else|return|throw|in|is|as|do|try|by)$/;
const endsValue = (token: Token | undefined): boolean =>
  token !== undefined && (isWord(token) ? !KEYWORD.test(token.text) : /^[\d"')\]}]/.test(token.text));

const MOST_TYPE_TOKENS = 40;

class Rewriting {
  readonly delegates = new Map<number, number>();
  readonly moves: [separator: number, start: number, end: number][] = [];
  private readonly frames: Frame[] = [{ role: "block" }];

  constructor(
    private readonly tokens: readonly Token[],
    private readonly draft: Draft,
  ) {}

  private text(at: number): string {
    return this.tokens[at]?.text ?? "";
  }

  private replace(at: number, filler?: string): void {
    this.draft.put(this.tokens[at]!.start, this.tokens[at]!.end, filler);
  }

  private joinLine(at: number): void {
    this.draft.put(this.tokens[at - 1]!.end, this.tokens[at]!.start);
  }

  private semicolonBefore(at: number): void {
    const { start } = this.tokens[at]!;
    if (start === this.tokens[at - 1]!.end) return;
    this.joinLine(at);
    this.draft.put(start - 1, start, ";");
  }

  /** The text of some tokens, in which each name is `a`. */
  private shape(from: number, count: number): string {
    return this.tokens
      .slice(from, from + count)
      .map((token) => (isWord(token) ? "a" : token.text))
      .join("");
  }

  private endDelegate(frame: Frame, at: number): void {
    const { by } = frame;
    frame.by = undefined;
    if (by === undefined || by + 1 === at) return;
    this.replace(by);
    this.delegates.set(this.tokens[by - 1]!.end, this.tokens[by + 1]!.start);
    this.moves.push([this.tokens[by]!.start, this.tokens[by + 1]!.start, this.tokens[at - 1]!.end]);
  }

  private classHead(frame: Frame, at: number): void {
    const { text, startsLine } = this.tokens[at]!;
    const isConstructor = frame.head === "name" && text === "constructor";
    const goesOn =
      isConstructor ||
      /^([:,{.>]|where|by)$/.test(text) ||
      /^([:,<]|where|by|constructor)$/.test(this.text(at - 1)) ||
      (frame.head === "name" && text === "(");
    const ends = /^[;})]$/.test(text) || (startsLine && !goesOn);
    if (ends || text === "{" || text === "where" || (text === "," && this.shape(at + 1, 2) !== "a>"))
      this.endDelegate(frame, at);
    if (ends) return void (frame.head = undefined);
    if (startsLine) this.joinLine(at);
    if (isConstructor) this.replace(at);
    if (text === "(") frame.head = "rest";
    if (text === "by" && this.text(at - 1) !== ".") frame.by = at;
  }

  /** Of `f<A, B>(x)`, makes `f<A, *>(x)`, or with a longer name `f<A, Bo?>(x)`. Neither can be a comparison. */
  private typeArguments(open: number): void {
    let close = open + 1;
    while (close < open + MOST_TYPE_TOKENS && (isWord(this.tokens[close]) || /^[.,]$/.test(this.text(close)))) close++;
    const last = this.tokens[close - 1]!;
    if (this.text(close) !== ">" || !isWord(last) || !/^([({.]|::)$/.test(this.text(close + 1))) return;
    if (last.text.length > 1) this.draft.put(last.end - 1, last.end, "?");
    else if (/^[<,]$/.test(this.text(close - 2))) this.replace(close - 1, "*");
  }

  private accessor(frame: Frame, at: number): void {
    const { text, startsLine } = this.tokens[at]!;
    const mayBeOne = !/^(\.|\?\.|::|fun|=|\{|->)$/.test(this.text(at - 1)) && frame.role !== "list";
    const form = text === "get" ? /^\(\)[={:]/ : /^\(a(,?\)[={]|:)/;
    const isInBody = frame.role === "class" || frame === this.frames[0];
    if (mayBeOne && isInBody && form.test(this.shape(at + 1, 5))) return startsLine ? this.joinLine(at) : undefined;
    const isBare = this.tokens[at + 1]?.startsLine !== false || /^[;}]$/.test(this.text(at + 1));
    const isDeclared = /^(val|var)$/.test(this.text(at - 1));
    this.replace(at, mayBeOne && isInBody && isBare && !isDeclared ? " " : "x");
  }

  /** The backing field under a property, `field: T = value`, reads as its initialiser. */
  private backingField(frame: Frame, at: number): void {
    const isInBody = frame.role === "class" || frame === this.frames[0];
    if (!isInBody || !/^[=:]$/.test(this.text(at + 1)) || !/^(>|\?|\)|a)$/.test(this.shape(at - 1, 1))) return;
    const line = this.tokens.slice(Math.max(0, at - MOST_TYPE_TOKENS), at);
    const declared = line.slice(line.findLastIndex(({ text }) => text === "val"));
    if (declared[0]?.text !== "val" || declared.some(({ text }) => /^([={}]|by|fun)$/.test(text))) return;
    let end = at + 1;
    while (end < at + MOST_TYPE_TOKENS && this.text(end) !== "=" && this.tokens[end]?.startsLine === false) end++;
    this.draft.put(this.tokens[at - 1]!.end, this.tokens[end - 1]!.end);
  }

  private word(frame: Frame, at: number): void {
    const { text, startsLine } = this.tokens[at]!;
    const [before, after] = [this.text(at - 1), this.text(at + 1)];
    switch (text) {
      case "class":
      case "interface":
      case "object":
        if (before !== "::") frame.head = text === "class" ? "name" : "rest";
        return;
      case "when":
        return void (frame.head ??= "when");
      case "get":
      case "set":
        return this.accessor(frame, at);
      case "field":
        return startsLine && at > 0 ? this.backingField(frame, at) : undefined;
      case "catch":
      case "finally":
        return before === "}" && after === (text === "catch" ? "(" : "{") ? this.joinLine(at) : undefined;
      case "if":
        // A guard, as in `is Cat if hungry ->`, reads as one more condition.
        if (
          frame.role === "when" &&
          !startsLine &&
          (endsValue(this.tokens[at - 1]) || before === ">") &&
          before !== ")"
        )
          this.replace(at, ", ");
        return;
      case "constructor":
        return (frame.head ?? (frame.role === "class" && after === "(" && before !== "."))
          ? undefined
          : this.replace(at, "x");
      case "by":
      case "where":
        return (text === "where" || startsLine) && /^([({.=]|\?[.:])$/.test(after) ? this.replace(at, "x") : undefined;
      default:
        if (text === "dynamic" || MODIFIER.test(text)) this.replace(at, "x");
    }
  }

  private open(frame: Frame, text: string): void {
    const role = text !== "{" ? "list" : !frame.head ? "block" : frame.head === "when" ? "when" : "class";
    if (text === "{") frame.head = undefined;
    this.frames.push({ role });
  }

  read(at: number): void {
    const [token, frame] = [this.tokens[at]!, this.frames.at(-1)!];
    const { text, startsLine } = token;
    if (frame.head && frame.head !== "when") this.classHead(frame, at);
    switch (text) {
      case "[":
        if (this.text(at + 1) === "]") this.draft.put(token.start, this.tokens[at + 1]!.end, "0");
        return this.open(frame, text);
      case "(":
      case "{":
      case "${":
        return this.open(frame, text);
      case ")":
      case "]":
      case "}":
        if (text === "]" && this.text(at - 1) === ",") this.replace(at - 1);
        if (frame.role === "class" && !startsLine && !/^[{;]$/.test(this.text(at - 1))) this.semicolonBefore(at);
        if (this.frames.length > 1) this.frames.pop();
        return;
      case "<":
        if (!frame.head && isWord(this.tokens[at - 1]) && !/^(fun|val|var|super)$/.test(this.text(at - 1)))
          if (this.text(at - 2) !== "typealias") this.typeArguments(at);
        return;
      case "+":
      case "-":
      case "::":
        if (startsLine && frame.role !== "list" && endsValue(this.tokens[at - 1])) this.semicolonBefore(at);
        return;
      default:
        if (isWord(token)) this.word(frame, at);
    }
  }

  finish(): void {
    this.endDelegate(this.frames[0]!, this.tokens.length);
  }
}

export function plainSource(text: string): PlainSource {
  const draft = new Draft(text);
  const put = draft.put.bind(draft);
  const comments: [number, number][] = [];
  const tokens = tokensOf(text, (start, end, filler) => {
    put(start, end, filler);
    if (filler === " " && text[start] === "/") comments.push([start, end]);
  });
  const { code, leads } = withoutLeads(tokens, put);
  const rewriting = new Rewriting(code, draft);
  const annotations = [...leads.values()].flatMap((lead) => lead.annotations);
  const asides = new Draft(" ".repeat(text.length));
  const separate = (at: number): void => asides.put(at, at + 1, ";");
  for (const { start, nameAt, end } of annotations) {
    draft.put(start, nameAt);
    if (text[nameAt] === "[") draft.put(nameAt, end);
    else draft.move(nameAt, end, asides);
    if (text[nameAt] !== "[") separate(start);
  }
  for (let at = 0; at < code.length; at++) rewriting.read(at);
  rewriting.finish();
  for (const [separator, start, end] of rewriting.moves) {
    draft.move(start, end, asides);
    separate(separator);
  }
  const written = asides.toString();
  // The grammar knows no empty list, and no annotation among the arguments of another.
  const mended = (mark: string): string => (mark === "@" ? " " : "0".repeat(mark.length));
  return {
    code: draft.toString(),
    asides: written.includes(";") ? written.replace(";", " ").replace(/\[\s*\]|(?<!\w)@/g, mended) : undefined,
    comments,
    leads,
    delegates: rewriting.delegates,
  };
}
