/** Splits Kotlin into tokens, as far as `plain.ts` needs to tell them apart. */

export interface Token {
  /** The words of a string are left out: it is a `"`, the tokens of each `${…}`, and another `"`. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly startsLine: boolean;
  /** The documentation comment right before it. */
  readonly doc: string | undefined;
}

/** Is told of each range that is no code, and of the character that can stand in for each of its own. */
type Cover = (start: number, end: number, filler: string) => void;

const TOKEN =
  /(\s+)|(\/\/.*|^#!.*|\/\*)|(\$*"(?:"")?)|[\p{L}_][\p{L}\p{N}_]*|`[^`\n]+`|\d\w*(?:\.\d\w*)?|'(?:\\.\w*|[^'\n])'|->|::|\?[.:]|&&|\|\||[=!]==?|[^]/uy;

export const isWord = (token: Token | undefined): boolean => token !== undefined && /^[\p{L}_`]/u.test(token.text);

/** Comments nest. */
function endOfComment(text: string, start: number): number {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = start;
  for (let depth = 0, mark = marks.exec(text); mark; mark = marks.exec(text))
    if ((depth += mark[0] === "/*" ? 1 : -1) === 0) return marks.lastIndex;
  return text.length;
}

/** Matches what ends the words of a string that opens with some dollars and quotes, and the escapes to pass over. */
function stopsOf(opening: string): RegExp {
  const hole = `\\$\\{(?<=\\\${${opening.indexOf('"') || 1}}\\{)`;
  return new RegExp(opening.endsWith('"""') ? `"""(?!")|${hole}` : `\\\\.|["\\n]|${hole}`, "g");
}

export function tokensOf(text: string, cover: Cover): Token[] {
  const tokens: Token[] = [];
  /** For each open brace: the stops of the string that goes on after it, if it is that of a `${`. */
  const braces: (RegExp | undefined)[] = [];
  const known = new Map<string, RegExp>();
  let [at, startsLine] = [0, true];
  let doc: string | undefined;
  const add = (spelling: string, start: number, end: number): void => {
    tokens.push({ text: spelling, start, end, startsLine, doc });
    [at, startsLine, doc] = [end, false, undefined];
  };
  const readWords = (stops: RegExp): void => {
    stops.lastIndex = at;
    let stop = stops.exec(text);
    while (stop?.[0].startsWith("\\")) stop = stops.exec(text);
    const end = stop?.index ?? text.length;
    cover(at, end, "_");
    if (stop?.[0] === "${") braces.push(stops);
    add(stop?.[0] === "${" ? "${" : '"', end, end + (stop?.[0].trim().length ?? 0));
  };
  while (at < text.length) {
    TOKEN.lastIndex = at;
    const [spelling, space, comment, opening] = TOKEN.exec(text)!;
    const [start, end] = [at, comment === "/*" ? endOfComment(text, at) : at + spelling.length];
    if (space ?? comment) {
      if (comment) cover(start, end, " ");
      if (comment && text.startsWith("/**", start)) doc = text.slice(start, end);
      startsLine ||= space?.includes("\n") ?? false;
      at = end;
    } else if (opening) {
      cover(start, start + opening.indexOf('"'), " ");
      add('"', start, end);
      readWords(known.get(opening) ?? known.set(opening, stopsOf(opening)).get(opening)!);
    } else {
      add(spelling, start, end);
      if (spelling === "{") braces.push(undefined);
      const stops = spelling === "}" ? braces.pop() : undefined;
      if (stops) readWords(stops);
    }
  }
  return tokens;
}
