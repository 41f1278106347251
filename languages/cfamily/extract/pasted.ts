/**
 * Names that are pasted together from parts in two files, which no expansion of one file shows.
 *
 * A header may have the macro and this file the word, as in `COMMAND(quit)` for `cmd_##name`. Or this file has the macro,
 * and a header the list of words that it is applied to. Either way the linker puts the two together.
 */
import * as E from "../../facts/expr.ts";
import { Space, type Decl } from "../../facts/model.ts";
import { GAP, op, pastePatterns } from "../vocabulary.ts";
import type { Definition } from "../source/macros.ts";
import { after, pairBrackets, textAt, type Token } from "../source/tokens.ts";
import { Macro, isName, macroLikeness } from "../source/words.ts";
import { noteNamePart, type Walk } from "./walk.ts";

/** Notes what a macro pastes around each parameter, and in a header, the words that it lists as `X(a) X(b)`. */
export function notePasting(w: Walk, macro: Decl, { parameters = [], body }: Definition): void {
  const patterns = parameters.map(() => "");
  for (let i = 0; i < body.length; i++) {
    const parts = [textAt(body, i)];
    for (; textAt(body, i + 1) === "##"; i += 2) parts.push(textAt(body, i + 2));
    const [given, ...others] = parts.filter((part) => parameters.includes(part));
    if (given && others.length === 0 && parts.length > 1 && parts.every((part) => /^\w+$/.test(part)))
      patterns[parameters.indexOf(given)] ||= parts.map((part) => (part === given ? GAP : part)).join("");
  }
  if (patterns.some(Boolean)) pastePatterns.set(macro, patterns);
  if (!w.isHeader) return;
  pairBrackets(body);
  const second = after(body, 1) + Number(/^[,;]$/.test(textAt(body, after(body, 1))));
  if (textAt(body, 1) !== "(" || textAt(body, second) !== textAt(body, 0)) return;
  body.forEach(({ text }, i) => {
    if (/^\w+$/.test(text) && /^[(,]$/.test(textAt(body, i - 1)) && /^[,)]$/.test(textAt(body, i + 1)))
      noteNamePart(w, text);
  });
}

/** Records what a header's macro may paste from the words that it is given. */
export function givenWords(
  w: Walk,
  macro: string,
  words: readonly (Pick<Token, "text" | "start"> | undefined)[],
): void {
  const { b } = w;
  if (w.macros.has(macro) || macroLikeness(macro) === Macro.No) return;
  words.forEach((word, position) => {
    if (!word || !isName(word.text)) return;
    const pasted = op({ name: "pasted", macro: b.lookUp(macro, Space.Macro), position, word: word.text, file: b.root });
    b.refer("callback", pasted, word.text, word.start);
  });
}

/** More pairs than this of a file's macros and functions are not compared. */
const MOST_PAIRS = 1_000_000;

/** Records, at each macro, the functions of the file that it names if a header lists the right word. */
export function listedWords({ b }: Walk): void {
  const symbols = [...b.symbols.values()];
  const macros = symbols.filter(({ decl }) => pastePatterns.of(decl).length > 0);
  if (macros.length * symbols.length > MOST_PAIRS) return;
  for (const { decl: macro, nameAt } of macros) {
    for (const pattern of pastePatterns.of(macro).filter(Boolean)) {
      const [prefix = "", suffix = ""] = pattern.split(GAP);
      for (const { decl } of symbols) {
        const { kind, name } = decl;
        if (kind !== "function" || !name.startsWith(prefix) || !name.endsWith(suffix)) continue;
        const word = name.slice(prefix.length, name.length - suffix.length);
        b.crediting(macro, () =>
          b.refer("callback", op({ name: "listed", word, fn: E.decl(decl), file: b.root }), name, nameAt),
        );
      }
    }
  }
}
