/**
 * Makes a text that the grammar can read without a preprocessor. Every offset and line stays as it is: directives, some
 * branches of `#if` and the macros that decorate declarations become spaces.
 *
 * Macros are not expanded, since their definitions lie in other files. They are told by their spelling and their place:
 * `API int open(void) NOEXCEPT;` is shown as `int open(void);`. A token is dropped if it only decorates, and hidden if it
 * is code, whose calls `extract/directives.ts` then reads from the tokens.
 */
import type { Damage } from "../../syntax/tree.ts";
import { chooseBranches, type Stretch } from "./branches.ts";
import { dropAttributes, simplify } from "./gaps.ts";
import { repairDeclarations } from "./declarations.ts";
import { wholeMacrosIn } from "./macros.ts";
import { MODULE, withModuleLines } from "./modules.ts";
import { endOf, pairBrackets, tokenize, type Token } from "./tokens.ts";

/** What the extractor needs to know of the text that the grammar did not see. */
export interface Masked {
  readonly text: string;
  /** Directives and hidden code, in order. */
  readonly hidden: readonly Token[];
  readonly stretches: readonly Stretch[];
  /** For a token that dropped macros or attributes precede, where those begin. */
  readonly prefixes: ReadonlyMap<number, number>;
  /** For a token with comments above it, where those begin. */
  readonly docs: ReadonlyMap<number, number>;
}

export const INCLUDE = /^#\s*(?:include|include_next|(?:export\s+)?import)\b\s*(?:"([^"\n]+)"|<([^>\n]+)>)?/;

const isDropped = ({ shown }: Token): boolean => shown === "";

function shownTokens(tokens: readonly Token[]): Token[] {
  const shown: Token[] = [];
  for (let i = 0; i < tokens.length; i++) if (tokens[i]!.shown !== "") shown.push(tokens[i]!);
  pairBrackets(shown);
  return shown;
}

const blanked = (text: string): string =>
  text.includes("\n") ? text.split("\n").map(blanked).join("\n") : " ".repeat(text.length);

function rewrite(text: string, altered: readonly Token[]): string {
  let result = "";
  for (const token of altered) {
    // An include becomes a comment, which gives it a node in the tree wherever it stands.
    const shown = token.isHidden && (INCLUDE.test(token.text) || MODULE.test(token.text)) ? "//" : token.shown!;
    const { length } = token.text;
    result += text.slice(result.length, token.start) + shown.slice(0, length) + blanked(token.text.slice(shown.length));
    // What does not fit takes the place of the next space, if there is one.
    const gap = shown.length > length ? /^\n*(?=[ \t])/.exec(text.slice(endOf(token), endOf(token) + 4)) : null;
    if (gap) result += gap[0] + shown.at(-1)!;
  }
  return result + text.slice(result.length);
}

export function mask(text: string, isCpp: boolean, lost: readonly Damage[] = []): Masked {
  const tokens = isCpp ? withModuleLines(text, tokenize(text)) : tokenize(text);
  const stretches = chooseBranches(text, tokens, isCpp);
  let code = shownTokens(tokens);
  dropAttributes(code);
  if (isCpp) simplify(code);
  if (code.some(isDropped)) code = shownTokens(code);
  const wholeMacros = wholeMacrosIn(text, tokens);
  repairDeclarations({ tokens: code, isCpp, className: "", depth: 0, lost, wholeMacros }, 0, code.length);

  const prefixes = new Map<number, number>();
  const docs = new Map<number, number>();
  const altered: Token[] = [];
  let prefix = -1;
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i]!;
    if (token.docStart >= 0) docs.set(token.start, token.docStart);
    if (token.shown !== undefined) altered.push(token);
    if (token.shown === "" && !token.isHidden) {
      if (prefix < 0) prefix = token.start;
    } else if (prefix >= 0) {
      prefixes.set(token.start, prefix);
      prefix = -1;
    }
  }
  return { text: rewrite(text, altered), hidden: altered.filter((token) => token.isHidden), stretches, prefixes, docs };
}
