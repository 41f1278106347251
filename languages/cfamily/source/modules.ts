/** The modules of C++20, which the grammar does not know. Their lines are shown as the directives that they are. */
import { endOf, type Token } from "./tokens.ts";

const MODULE_LINE =
  /(?:export[ \t]+)?(?:module|import)\b[ \t]*(?:[\w.:]*|"[^"\n]+"|<[^>\n]+>)[ \t]*(?=;[ \t]*(?:\/[/*].*)?$)/my;

/** What a line that `withModuleLines` has joined says. A partition's name begins with a colon. */
export const MODULE = /^#(?<exported>export\s+)?(?<keyword>module|import)\s+(?<name>[\w.:]+)\s*$/;

/** Joins each line such as `import shapes;` into one token, `#import shapes`. */
export function withModuleLines(text: string, tokens: Token[]): Token[] {
  if (!/^[ \t]*(export|import|module)\b/m.test(text)) return tokens;
  const joined: Token[] = [];
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i]!;
    MODULE_LINE.lastIndex = token.start;
    const line = token.breaks > 0 ? MODULE_LINE.exec(text)?.[0] : undefined;
    joined.push(line === undefined ? token : { ...token, text: `#${line}` });
    while (line !== undefined && i + 1 < tokens.length && tokens[i + 1]!.start < endOf(joined.at(-1)!)) i++;
  }
  return joined;
}
