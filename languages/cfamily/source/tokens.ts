/** Splits C and C++ into tokens. A whole directive is one token. */

export interface Token {
  readonly text: string;
  readonly start: number;
  /** How many line ends lie between it and the token before. */
  readonly breaks: number;
  /** Where the comments begin that stand right above it, or -1. */
  readonly docStart: number;
  /** For a bracket, the index of its partner, once brackets are paired. */
  partner: number;
  /** What the grammar is shown in its place, padded with spaces. */
  shown: string | undefined;
  /** The grammar is not shown it, but it is code, so its calls are read from the tokens. */
  isHidden: boolean;
}

const STRING = String.raw`"[^"\\\n]*(?:\\[^][^"\\\n]*)*"?`;
const CHARACTER = String.raw`'[^'\\\n]*(?:\\.[^'\\\n]*)*'?`;
const RAW_STRING = String.raw`(?:u8|[uUL])?R"([^\s()\\]{0,16})\([^]*?(?:\)\1"|$)`;
const COMMENT = String.raw`/\*[^]*?(?:\*/|$)|//.*(?:(?<=\\)\n.*)*`;
const WORD = String.raw`[A-Za-z_$\u00c0-\uffff][\w$\u00c0-\uffff]*`;
const NUMBER = String.raw`\d[\w.]*(?:'\w[\w.]*)*`;
const DIRECTIVE = String.raw`#(?:[^\n\\/"']+|\\[ \t]*\n?|${COMMENT}|${STRING}|${CHARACTER}|/)*`;

const tokenPattern = (hash: string): RegExp =>
  new RegExp(
    `${RAW_STRING}|(?:u8|[uUL])?(?:${STRING}|${CHARACTER})|${WORD}|${NUMBER}|${COMMENT}|${hash}|::|->|&&|\\|\\||[=!<]=|[^]`,
    "y",
  );

const IN_FILE = tokenPattern(DIRECTIVE);
const IN_DIRECTIVE = tokenPattern("##");

export const COMMENTS = new RegExp(COMMENT, "g");

/** The ASCII characters that are a token whatever follows them, and those that begin or continue a word. */
const [SINGLE, LETTER, DIGIT] = [1, 2, 3];
const CLASS_OF = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[()[\]{};,.*+>?~^%]/.test(character)) return SINGLE;
  return /\d/.test(character) ? DIGIT : /\w/.test(character) ? LETTER : 0;
});

/** Nine tokens in ten are plain words and signs, which need no regular expression. */
function endOfToken(text: string, start: number, pattern: RegExp): number {
  const first = text.charCodeAt(start);
  const kind = first < 128 ? CLASS_OF[first] : 0;
  if (kind === SINGLE) return start + 1;
  for (let end = start + 1; kind === LETTER && end < text.length; end++) {
    const code = text.charCodeAt(end);
    if (code >= 128 || code === 0x22 || code === 0x24 || code === 0x27) break;
    if (CLASS_OF[code]! < LETTER) return end;
  }
  pattern.lastIndex = start;
  pattern.test(text);
  return pattern.lastIndex;
}

function scan(text: string, from: number, to: number, pattern: RegExp): Token[] {
  const tokens: Token[] = [];
  let breaks = from === 0 ? 1 : 0;
  let breaksAfterComment = 0;
  let docStart = -1;
  for (let at = from; at < to;) {
    const code = text.charCodeAt(at);
    if (code <= 32 || code === 0x5c) {
      at++;
      if (code !== 10) continue;
      breaks++;
      if (++breaksAfterComment > 1) docStart = -1;
      continue;
    }
    const end = endOfToken(text, at, pattern);
    if (code === 0x2f && end - at > 1) {
      if (breaks > 0 && (docStart < 0 || text[at + 1] === "*")) docStart = at;
      breaksAfterComment = 0;
    } else {
      const spelling = text.slice(at, end);
      tokens.push({ text: spelling, start: at, breaks, docStart, partner: -1, shown: undefined, isHidden: false });
      breaks = 0;
      docStart = -1;
    }
    at = end;
  }
  return tokens;
}

export const tokenize = (text: string): Token[] => scan(text, 0, text.length, IN_FILE);

export const tokensBetween = (text: string, from: number, to: number): Token[] => scan(text, from, to, IN_FILE);

export const endOf = ({ start, text }: Token): number => start + text.length;

export const isDirective = ({ text }: Token): boolean => text.charCodeAt(0) === 0x23;

/** The tokens of a directive, after its `#`. */
export const partsOf = (text: string, directive: Token): Token[] =>
  scan(text, directive.start + 1, endOf(directive), IN_DIRECTIVE);

/** Pairs the brackets. One that is never closed is its own partner; only a brace closes the others inside it. */
export function pairBrackets(tokens: readonly Token[]): void {
  const open: Token[] = [];
  const innermost = (): string => textAt(open, open.length - 1);
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i]!;
    const { text } = token;
    if (text.length > 1) continue;
    if (text === "(" || text === "[" || text === "{") {
      token.partner = i;
      open.push(token);
    } else if (text === ")" || text === "]" || text === "}") {
      while (text === "}" && open.length > 0 && innermost() !== "{") open.pop();
      const opener = innermost() === (text === ")" ? "(" : text === "]" ? "[" : "{") ? open.pop()! : token;
      token.partner = opener === token ? i : opener.partner;
      opener.partner = i;
    }
  }
}

/** The text of a token, or "" beyond either end. The bounds are tested because V8 slows down a read that has once missed. */
export const textAt = (tokens: readonly Token[], i: number): string =>
  i >= 0 && i < tokens.length ? tokens[i]!.text : "";

/** The index after a token, or after all that it brackets. */
export const after = (tokens: readonly Token[], i: number): number =>
  (i < tokens.length && tokens[i]!.partner > i ? tokens[i]!.partner : i) + 1;

const MOST_TEMPLATE_TOKENS = 400;

/** The index after the template arguments that open at `from`; `from` itself if that `<` is never closed. */
export function afterAngles(tokens: readonly Token[], from: number): number {
  for (let i = from, depth = 0, steps = 0; steps < MOST_TEMPLATE_TOKENS; i = after(tokens, i), steps++) {
    const text = textAt(tokens, i);
    if (text === "<") depth++;
    else if (text === ">" && --depth === 0) return i + 1;
    else if (text === "" || text === ";" || text === "}" || text === ")") break;
  }
  return from;
}

/** Keeps tokens from the grammar as if they were not written. */
export function drop(tokens: readonly Token[], from: number, to: number = from + 1): void {
  for (let i = from; i < to && i < tokens.length; i++) tokens[i]!.shown = "";
}

/** Keeps tokens from the grammar, but not from the search for calls. Returns the index after them. */
export function hide(tokens: readonly Token[], from: number, to: number = from + 1): number {
  drop(tokens, from, to);
  for (let i = from; i < to && i < tokens.length; i++) tokens[i]!.isHidden = true;
  return to;
}
