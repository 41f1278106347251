/** Valid code that the grammars do not know, or know in only some places. It is simplified wherever it stands. */
import { after, drop, endOf, hide, textAt, type Token } from "./tokens.ts";
import { NOISE, NOISE_WITH_ARGUMENTS, isName, isWord } from "./words.ts";

function dropAttribute(tokens: readonly Token[], i: number): void {
  const { text } = tokens[i]!;
  const hasArguments = textAt(tokens, i + 1) === "(";
  drop(tokens, i, after(tokens, hasArguments && NOISE_WITH_ARGUMENTS.test(text) ? i + 1 : i));
  if (hasArguments && text === "_Atomic") for (const at of [i + 1, tokens[i + 1]!.partner]) drop(tokens, at);
}

export function dropAttributes(tokens: readonly Token[]): void {
  for (let i = 0; i < tokens.length; i++) {
    const { text, partner } = tokens[i]!;
    const isBracketed = text === "[" && textAt(tokens, i + 1) === "[" && tokens[i + 1]!.partner === partner - 1;
    if (isBracketed || ((text[0] === "_" || text === "alignas") && NOISE.has(text))) dropAttribute(tokens, i);
  }
}

/** `->*`, `Class::*`, `new Item*[n]`, and `Tag* = nullptr` for a parameter without a name. */
function simplifyStar(tokens: readonly Token[], i: number): void {
  const next = tokens[i + 1];
  if (textAt(tokens, i - 1) === "->" && textAt(tokens, i - 2) !== "operator") tokens[i - 1]!.shown = " .";
  else if (next?.text === "[" || (next?.text === "=" && next.start > endOf(tokens[i]!))) drop(tokens, i);
  for (let at = i; textAt(tokens, at - 1) === "::" && isName(textAt(tokens, at - 2)); at -= 2) drop(tokens, at - 2, at);
}

/** Of `decltype(a, b)` only `b` counts. */
function simplifyDecltype(tokens: readonly Token[], open: number): void {
  for (let i = open + 1, from = i, angles = 0; i < tokens[open]!.partner; i = after(tokens, i)) {
    const text = textAt(tokens, i);
    angles += Number(text === "<" && isWord(textAt(tokens, i - 1))) - Number(text === ">" && angles > 0);
    if (text !== "," || angles > 0) continue;
    hide(tokens, from, i + 1);
    from = i + 1;
  }
}

/** CUDA starts a kernel with `name<<<blocks, threads>>>(…)`, which is a call. */
function simplifyLaunch(tokens: readonly Token[], from: number): void {
  const isThrice = (sign: string, at: number): boolean => [0, 1, 2].every((i) => textAt(tokens, at + i) === sign);
  if (!isThrice("<", from) || textAt(tokens, from - 1) === "operator") return;
  let end = from;
  while (!";{}".includes(textAt(tokens, end)) && !(isThrice(">", end) && textAt(tokens, end + 3) === "("))
    end = after(tokens, end);
  if (textAt(tokens, end) === ">") hide(tokens, from, end + 3);
}

/** Simplifies the forms of C++. */
export function simplify(tokens: readonly Token[]): void {
  tokens.forEach((token, i) => {
    const next = textAt(tokens, i + 1);
    switch (token.text) {
      case "*":
        return simplifyStar(tokens, i);
      case "<":
        return simplifyLaunch(tokens, i);
      case "export":
        if (next === "{") for (const at of [i + 1, tokens[i + 1]!.partner]) drop(tokens, at);
        return next === "{" || isWord(next) ? drop(tokens, i) : undefined;
      case "decltype":
        return next === "(" ? simplifyDecltype(tokens, i + 1) : undefined;
      case "unsigned":
      case "short":
      case "long":
        // As a cast, only `int` is known.
        if ((next === "(" || next === "{") && !isWord(textAt(tokens, i - 1).replace("return", ""))) token.shown = "int";
        return;
      case "if":
        // A macro that stands for `constexpr`.
        if (isName(next) && textAt(tokens, i + 2) === "(") drop(tokens, i + 1);
        return;
      case "new":
        if (next === "const") drop(tokens, i + 1);
        return;
      case "extern":
        if (next !== "template") return;
        for (let at = i; !"{;}".includes(textAt(tokens, at)) && tokens[at]!.shown !== ""; at++) drop(tokens, at);
    }
  });
}
