/**
 * The grammar reads a macro's contents as bare tokens. These rewrites, which keep every offset, make it read them as code:
 *
 *     assert!(a, b)        assert (a, b)       a call
 *     stream! { let …; }   stream+ { let …; }  a sum with a block
 *     cfg_x! { items }     cfg_x!{}items ;     an empty invocation, then the items
 */
import { endOfMatch, tokensIn, type Invocation, type Lexed, type Span, type Token } from "./lexer.ts";

/** Text that overwrites as many characters at an offset. */
interface Edit {
  readonly at: number;
  readonly text: string;
}

/** Items that were lifted out of a macro. */
export interface Region extends Span {
  readonly macro: string;
  /** The `cfg` predicate of the invocation itself, or of a branch of `cfg_if!`. */
  readonly condition: string | undefined;
}

export interface Rewrite {
  readonly edits: readonly Edit[];
  readonly regions: readonly Region[];
}

/** Their contents are not code that runs here. */
export const QUOTING = /^(macro_rules|stringify|cfg|Token|(parse_)?quote(_spanned)?)$/;

/** Their second argument is a pattern. */
export const MATCHING = /^((debug_)?assert_)?matches$/;

const ITEM_START =
  /^(# |(pub|fn|impl|use|mod|struct|enum|union|trait|type|static|extern|macro_rules) [\w<("!:]|const \w|(unsafe|async) (fn|impl|trait|extern) |\w+ (:: \w+ )*! \{)/;
const STATEMENT_KEYWORD = /^(let|for|while|loop|yield)$/;
const OPERAND_WORD = /^(?!(as|mut|move|async|if|else|match|unsafe|return|in|let|const|dyn|break|b|c)$)[\w"]/;
const GENERIC_TYPE = /[\w:]{0,50}[A-Z]\w{0,50}</y;
/** As in JSON. */
const STRING_KEY = /\{\s*"[^"]*"\s*:/y;

const put = (at: number, text: string): Edit => ({ at, text });
const blank = (start: number, end: number): Edit => put(start, " ".repeat(end - start));
const replace = ({ start, end }: Span, text: string): Edit => put(start, text.padEnd(end - start));
const isSpace = (text: string, at: number): boolean => /\s/.test(text[at] ?? "");
const startsStatement = (text: string, at: number): boolean =>
  /(^|[\n;{}\]])[ \t]*$/.test(text.slice(Math.max(0, at - 200), at));

function unwrap({ text }: Lexed, { start, bang, open }: Invocation, close: number): Edit[] {
  const hasRoom = open > bang + 1 || isSpace(text, open + 1);
  return [blank(hasRoom ? bang : start, open + 1), put(bang, hasRoom ? "!{}" : " "), put(close, ";")];
}

/** `if #[cfg(a)] { … } else { … }` */
function asBranches(lexed: Lexed, site: Invocation, close: number, tokens: readonly Token[]): Rewrite {
  const edits: Edit[] = [];
  const regions: Region[] = [];
  const earlier: string[] = [];
  let own = "all()";
  for (const { text, start, end } of tokens) {
    if (text === "[") own = lexed.text.slice(start + 1, end - 1).replace(/^\s*cfg/, "all");
    if (text !== "{") {
      edits.push(blank(start, end));
      continue;
    }
    edits.push(put(start, " "), put(end - 1, ";"));
    regions.push({ start, end, macro: site.name, condition: `all(${own}, not(any(${earlier.join()})))` });
    earlier.push(own);
    own = "all()";
  }
  return { edits: [...edits, ...unwrap(lexed, site, close)], regions };
}

function conditionBefore(text: string, start: number): string | undefined {
  const predicate = /(?:^|\n)[ \t]*#\[cfg(\(.*\))\]\s*$/.exec(text.slice(Math.max(0, start - 200), start))?.[1];
  return predicate && `all${predicate}`;
}

function asItems(lexed: Lexed, site: Invocation, close: number, tokens: readonly Token[]): Rewrite {
  // Of `struct Flags: u32 { const A = 1; }` the struct is kept.
  const flagSets = tokens.flatMap((token, i): Edit[] =>
    tokens[i - 2]?.text === "struct" && token.text === ":" && tokens[i + 2]?.text === "{"
      ? [replace({ start: token.start, end: tokens[i + 2]!.end }, ";")]
      : [],
  );
  const region = { start: site.open, end: close, macro: site.name, condition: conditionBefore(lexed.text, site.start) };
  return { edits: [...unwrap(lexed, site, close), ...flagSets], regions: [region] };
}

const startsOperand = (before: string): boolean => /^([,;=]|=>|move)$/.test(before);

/** Turns the separators that macros commonly use into commas. Undefined if the tokens are clearly no expressions. */
function separatorEdits({ text }: Lexed, tokens: readonly Token[]): Edit[] | undefined {
  const edits: Edit[] = [];
  let inClosureHead = false;
  let inHandler = false;
  let followsOperand = false;
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i]!;
    const before = i === 0 ? "," : tokens[i - 1]!.text;
    if (token.text === "|") inClosureHead = !inClosureHead && startsOperand(before);
    const isWord = !inClosureHead && OPERAND_WORD.test(token.text);
    if (followsOperand && isWord) return undefined;
    followsOperand = isWord || (!inClosureHead && token.text === "[");
    if (inClosureHead) continue;
    if (before === "," && endOfMatch(GENERIC_TYPE, text, token.start)) return undefined;
    switch (token.text) {
      case "$":
      case "#":
        return undefined;
      case ">":
        if (i + 1 === tokens.length) return undefined;
        break;
      case ",":
        inHandler = false;
        break;
      case "=>":
      case ";":
      case ":":
        edits.push(replace(token, i + 1 < tokens.length ? "," : ""));
        inHandler ||= token.text === "=>";
        break;
      case "%":
      case "?":
        if (startsOperand(before)) edits.push(replace(token, ""));
        break;
      case "else":
        if (tokens[i + 1]?.text === "=>") edits.push(replace(token, "0"));
        break;
      case "if":
        if (isGuard(tokens.slice(i, i + 40))) edits.push(replace(token, startsOperand(before) ? "" : ","));
        break;
      case "{":
        if (endOfMatch(STRING_KEY, text, token.start)) return undefined;
        if (inHandler && startsArm(tokens[i + 1], tokens[i + 2]) && isSpace(text, token.end))
          edits.push(put(token.end, ","));
    }
  }
  return edits;
}

/** An `if` whose block comes before any separator is an expression; any other is a guard. */
const isGuard = (fromIf: readonly Token[]): boolean =>
  fromIf.find(({ text }) => /^([{,]|=>)$/.test(text))?.text !== "{";

const startsArm = (token: Token | undefined, next: Token | undefined): boolean =>
  token !== undefined && /^[\w(]/.test(token.text) && (token.text !== "else" || next?.text === "=>");

/** Removes what a pattern may hold and an expression may not. */
function patternEdits(text: string, start: number, end: number): Edit[] {
  return [...text.slice(start, end).matchAll(/\.\.(?=\s*\})|\b(ref|mut)\b|\w+\s*@/g)].map((match) =>
    blank(start + match.index, start + match.index + match[0].length),
  );
}

/** An invocation in braces needs no semicolon, but the expression that it becomes does. */
function needsSemicolon(text: string, { start, open }: Invocation, close: number): boolean {
  const isStatement = text[open] === "{" && startsStatement(text, start) && isSpace(text, close + 1);
  return isStatement && !/^\s*[.?,;)\]}]/.test(text.slice(close + 1, close + 200));
}

/** How to have an invocation read as code, if its contents look like code. */
export function rewriteOf(lexed: Lexed, site: Invocation, close: number): Rewrite | undefined {
  if (QUOTING.test(site.name)) return undefined;
  const { text } = lexed;
  const tokens = tokensIn(lexed, site.open);
  const words = tokens.map((token) => token.text);
  if (words[0] === "if" && words[1] === "#") return asBranches(lexed, site, close, tokens);
  if (ITEM_START.test(words.slice(0, 8).join(" ")) && (text[site.open] === "{" || words[1] !== "!"))
    return startsStatement(text, site.start) ? asItems(lexed, site, close, tokens) : undefined;

  const isBlock =
    words.some((word, i) => (i === 0 || words[i - 1] === ";") && STATEMENT_KEYWORD.test(word)) ||
    (text[site.open] === "{" && words.includes(";") && !words.includes("=>"));
  const edits = isBlock ? [] : separatorEdits(lexed, tokens);
  if (!edits) return undefined;
  edits.push(put(site.bang, isBlock ? "+" : " "), put(site.open, isBlock ? "{" : "("), put(close, isBlock ? "}" : ")"));
  if (needsSemicolon(text, site, close)) edits.push(put(close + 1, ";"));
  const comma = MATCHING.test(site.name) ? tokens.find((token) => token.text === ",") : undefined;
  return { edits: comma ? edits.concat(patternEdits(text, comma.end, close)) : edits, regions: [] };
}
