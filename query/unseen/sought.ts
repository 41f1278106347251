/** How to tell a symbol's name from the same word with another meaning, in text that no parser understood. */
import { posix } from "node:path";
import type { SymbolRow } from "../../schema/tables/code.ts";
import { isDistinctive } from "../../schema/tables/mentions.ts";
import { calledName, splitName } from "../core/names.ts";

export interface Sought {
  readonly symbol: SymbolRow;
  readonly word: string;
  /** The word is an identifier wherever it stands. A plain one, such as `run`, needs more to go by. */
  readonly isDistinctive: boolean;
  /** The name of its class or namespace. */
  readonly owner: string | undefined;
  /** The names by which code imports it: those of its file and its folder. */
  readonly homes: readonly string[];
  /** The word is not its name, but that of the property for which it stands. */
  readonly isProperty?: boolean;
}

const WORD = /[\p{L}\p{N}_]+/gu;

export const wordsOf = (text: string): string[] => text.match(WORD) ?? [];

/** Left out is what other text cannot name: an operator, a test with a title, and a function's locals. */
export function soughtAs(symbols: readonly SymbolRow[]): Sought[] {
  return symbols.flatMap((symbol) => {
    const name = calledName(symbol);
    const [word, ...more] = wordsOf(name);
    if (!word || more.length > 0 || name.replaceAll("$", "") !== word) return [];
    if (symbol.parent_id?.startsWith("fn_") && !symbol.is_exported && symbol.kind !== "field") return [];
    const { dir, name: stem } = posix.parse(symbol.path);
    const owner = wordsOf(splitName(symbol.qualified_name).at(-2) ?? "").find((other) => other !== word);
    const homes = [stem, posix.basename(dir)].flatMap((home) => wordsOf(home).at(-1) ?? []);
    // Many classes have a method of a protocol's name.
    const isRare = isDistinctive(word) && !(symbol.is_implicitly_used && word === symbol.name);
    return [{ symbol, word, isDistinctive: isRare, owner, homes: homes.filter((home) => home !== word) }];
  });
}

const lowerFirst = (word: string): string => word.replace(/^[A-Z](?![A-Z])/, (letter) => letter.toLowerCase());

/** Templates may write `owner.firstName` for `getFirstName` and `setFirstName`. */
export function asProperty(sought: Sought): Sought[] {
  const word = sought.symbol.property_name;
  return word ? [{ ...sought, word, isDistinctive: isDistinctive(word), isProperty: true }] : [];
}

/** What stands before a member's name: its class, or a variable that is named after the class. */
export const receiversOf = ({ owner }: Sought): string[] =>
  owner ? [...new Set([owner, lowerFirst(owner), owner.replace(/(?<=[a-z\d])(?=[A-Z])/g, "_").toLowerCase()])] : [];

export const contextOf = ({ owner, homes }: Sought): string[] => (owner ? [owner, ...homes] : [...homes]);

/** For a file of which only the set of its words is known. */
export const isAmongWords = (sought: Sought, has: (word: string) => boolean): boolean =>
  has(sought.word) && (sought.isDistinctive || contextOf(sought).some(has));

/** Finds any of the words, whole. */
export const anyWord = (words: Iterable<string>): RegExp =>
  new RegExp(String.raw`(?<!\w)(?:${[...new Set(words)].join("|")})(?!\w)`, "g");
