import { isPointer } from "./heads.ts";
import { after, isDirective, pairBrackets, textAt, tokenize, type Token } from "./tokens.ts";
import { ACCESS, Macro, isName, isWord, macroLikeness } from "./words.ts";

function isCppKeyword(tokens: readonly Token[], i: number): boolean {
  const [text, next] = [textAt(tokens, i), textAt(tokens, i + 1)];
  switch (text) {
    case "::":
      return isName(next) && isName(textAt(tokens, i - 1));
    case "template":
      return next === "<";
    case "namespace":
      return next === "{" || isName(next);
    case "class":
    case "using":
    case "virtual":
    case "constexpr":
      return isWord(next);
    case "struct":
    case "enum":
      return textAt(tokens, i + 2) === ":" && !/^\d/.test(textAt(tokens, i + 3));
    default:
      return next === ":" && ACCESS.has(text);
  }
}

/** Whether a function's parameters have a reference or a default. */
function hasCppParameter(tokens: readonly Token[], open: number): boolean {
  for (let i = open + 1; i < tokens[open]!.partner; i = after(tokens, i)) {
    if (textAt(tokens, i) === "=" || (textAt(tokens, i) === "&" && isWord(textAt(tokens, i - 1)))) return true;
  }
  return false;
}

/** Whether a header uses anything that C does not have. */
export function isCppHeader(text: string): boolean {
  const all = tokenize(text);
  if (all.some((token) => isDirective(token) && /^#\s*include\s*(<\w+>|["<].*\.h(pp|h|xx)[">])/.test(token.text)))
    return true;
  const tokens = all.filter((token) => !isDirective(token));
  if (tokens.some((_, i) => isCppKeyword(tokens, i))) return true;
  pairBrackets(tokens);
  let structEnd = -1;
  for (let i = 1; i < tokens.length;) {
    const [earlier, before, here] = [textAt(tokens, i - 2), textAt(tokens, i - 1), textAt(tokens, i)];
    if (here === "{" && (before === "struct" || earlier === "struct"))
      structEnd = Math.max(structEnd, tokens[i]!.partner);
    const isFunction =
      here === "(" && isName(before) && (isWord(earlier) || isPointer(earlier)) && macroLikeness(before) === Macro.No;
    if (isFunction && textAt(tokens, i + 1) !== "*" && (i < structEnd || hasCppParameter(tokens, i))) return true;
    i = here === "{" && (i < structEnd || earlier === "extern") ? i + 1 : after(tokens, i);
  }
  return false;
}
