/**
 * Expands the macros that a file defines for itself. Parsing sees one file, so those of a header stay as they are.
 *
 * The grammar is never shown an expansion. It serves to find the names that no token spells, as `op_##name` makes them,
 * and the declarations that a macro stands for.
 */
import { after, endOf, isDirective, pairBrackets, partsOf, textAt, type Token } from "./tokens.ts";
import { isWord } from "./words.ts";

export interface Definition {
  readonly name: Token;
  /** Absent for a macro without parentheses. That for `...` is `__VA_ARGS__`. */
  readonly parameters: readonly string[] | undefined;
  readonly body: readonly Token[];
  /** Where the name and the parameters end. */
  readonly headEnd: number;
}

export function definitionIn(text: string, directive: Token): Definition | undefined {
  const parts = /^#\s*define\b/.test(directive.text) ? partsOf(text, directive) : [];
  const name = parts[1];
  if (!name || !isWord(name.text)) return undefined;
  if (textAt(parts, 2) !== "(" || parts[2]!.start !== endOf(name))
    return { name, parameters: undefined, body: parts.slice(2), headEnd: endOf(name) };
  const bodyFrom = parts.findIndex((part) => part.text === ")") + 1 || parts.length;
  const parameters = parts.slice(3, bodyFrom).flatMap((part) => (isWord(part.text) ? part.text : []));
  if (textAt(parts, bodyFrom - 2) === "." && !isWord(textAt(parts, bodyFrom - 5))) parameters.push("__VA_ARGS__");
  return { name, parameters, body: parts.slice(bodyFrom), headEnd: endOf(parts[bodyFrom - 1]!) };
}

/** The macros of a file that stand for whole statements or declarations, and so need no semicolon. */
export function wholeMacrosIn(text: string, tokens: readonly Token[]): Map<string, Definition> {
  const macros = new Map<string, Definition>();
  for (const token of tokens) {
    const macro = isDirective(token) && /[;}]\s*(\/[/*].*)?$/.test(token.text) && definitionIn(text, token);
    if (!macro || !/^[;}]$/.test(textAt(macro.body, macro.body.length - 1))) continue;
    // A body in braces alone may be a list of values, and `do { … } while (0)` ends otherwise.
    const isWhole =
      macro.body.some((part) => part.text === ";") && !/^(struct|union|enum|class|\[)$/.test(macro.body[0]!.text);
    if (isWhole) macros.set(macro.name.text, macro);
  }
  return macros;
}

export const pastes = ({ body }: Definition): boolean => body.some(({ text }) => text === "##");

/** A token of an expansion. One that is pasted together starts where the part of it that the use gave does. */
export interface Expanded extends Token {
  readonly isPasted: boolean;
}

const copied = (token: Token): Expanded => ({ isPasted: false, ...token, partner: -1 });

function argumentsAt(tokens: readonly Expanded[], open: number, count: number): Expanded[][] {
  const args: Expanded[][] = [[]];
  for (let i = open + 1; i < tokens[open]!.partner; i = after(tokens, i)) {
    if (textAt(tokens, i) === "," && args.length < count) args.push([]);
    else args.at(-1)!.push(...tokens.slice(i, after(tokens, i)));
  }
  return args;
}

function substituted({ parameters = [], body }: Definition, args: readonly Expanded[][]): Expanded[] {
  const result: Expanded[] = [];
  body.forEach((token, i) => {
    if (token.text === "##" || token.text === "#") return;
    const at = parameters.indexOf(token.text);
    const isQuoted = textAt(body, i - 1) === "#";
    const parts = (isQuoted ? [{ ...token, text: '""' }] : at < 0 ? [token] : (args[at] ?? [])).map(copied);
    const [left, right] = [result.at(-1), parts[0]];
    if (textAt(body, i - 1) === "##" && left && right && isWord(left.text) && /^\w/.test(right.text)) {
      result.pop();
      parts[0] = { ...left, text: left.text + right.text, start: Math.max(left.start, right.start), isPasted: true };
    }
    result.push(...parts);
  });
  return result;
}

/** Macros can double their text at each level, so an expansion stops after this many tokens or levels. */
const [MOST_TOKENS, MOST_LEVELS] = [20_000, 16];

/** The tokens with the macros in them replaced. `budget` counts down the tokens that may still be made. */
export function expand(
  macros: ReadonlyMap<string, Definition>,
  written: readonly Token[],
  budget: { tokens: number } = { tokens: MOST_TOKENS },
  active: readonly string[] = [],
): Expanded[] {
  const tokens = written.map(copied);
  pairBrackets(tokens);
  const result: Expanded[] = [];
  for (let i = 0; i < tokens.length; i++) {
    const { text } = tokens[i]!;
    const macro = budget.tokens > 0 && active.length < MOST_LEVELS && !active.includes(text) && macros.get(text);
    if (!macro || (macro.parameters && textAt(tokens, i + 1) !== "(")) {
      result.push(tokens[i]!);
      continue;
    }
    const args = macro.parameters ? argumentsAt(tokens, i + 1, macro.parameters.length) : [];
    if (macro.parameters) i = after(tokens, i + 1) - 1;
    budget.tokens -= macro.body.reduce(
      (sum, part) => sum + (args[macro.parameters?.indexOf(part.text) ?? -1]?.length ?? 1),
      1,
    );
    if (budget.tokens > 0) result.push(...expand(macros, substituted(macro, args), budget, [...active, text]));
  }
  pairBrackets(result);
  return result;
}
