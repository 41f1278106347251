/** Takes out of a signature what is implementation: initialisers, computed defaults, and the names of private symbols. */
import type { SymbolRow } from "../../schema/tables/code.ts";
import { languages } from "../../languages/registry.ts";

export interface Names {
  /** Whether some kept symbol has the name. */
  isKept(word: string): boolean;
  /** Whether none has, and the symbol at hand refers by it to one that is dropped. */
  isDropped(word: string): boolean;
}

const GAP = "…";
const WORD = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
/** A comment, a string, an operator that holds `=`, `<` or `>`, a word or number, or any other character. */
const TOKEN =
  /\/\*.*?(?:\*\/|$)|\/\/|"(?:\\.|[^"\\])*"|`[^`]*`|(?<![&<])'(?:\\.|[^'\\])*'|\boperator\s*[^\s\w(]+|=>|->|<-|[=!]==?|[\p{L}\p{N}_$]+|[^]/gu;
const CONSTANT = /^(\d.*|true|false|none|null|nil|nullptr|undefined|iota)$/i;
const OPERATOR = /^[\s,.:|&^~+\-*/%<>[\]]$/;
const HOLDS_VALUE: readonly string[] = ["variable", "constant", "field"];

const isString = (token: string): boolean => /^["'][^]/.test(token);

/** A value is shown if it is made of numbers and public names alone, and was not cut off at the end of a line. */
function isPlain(value: readonly string[], names: Names): boolean {
  const isWhole = value.filter((token) => token === "[").length === value.filter((token) => token === "]").length;
  return isWhole && value.every((token) => CONSTANT.test(token) || OPERATOR.test(token) || names.isKept(token));
}

/** Where the default value that starts at a token ends: at the next parameter, or the end of the list. */
function endOfDefault(tokens: readonly string[], start: number): number {
  let depth = 0;
  for (let at = start; at < tokens.length; at++) {
    const token = tokens[at]!;
    if (depth === 0 && /^[,)\]}]$/.test(token)) return at;
    // Python's lambda has commas of its own, up to a colon.
    if (token === "lambda" && depth === 0) at = Math.max(at, tokens.indexOf(":", at));
    else if (/^[([{]$/.test(token) || (token === "<" && tokens[at - 1] !== " " && tokens.includes(">", at))) depth++;
    else if (/^[)\]}]$/.test(token) || (token === ">" && tokens[at - 1] !== " " && depth > 0)) depth--;
  }
  return tokens.length;
}

/** Between angle brackets, and in the definition of a type, `=` gives a type. Anywhere else it gives a value. */
function withoutValues(text: string, holdsValue: boolean, names: Names): string {
  const tokens = text.match(TOKEN) ?? [];
  const open: string[] = [];
  let result = "";
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at]!;
    // Outside brackets, a comment stands between the head and the body, and may well be about the body.
    if (open.length === 0 && token === "//") break;
    if (open.length === 0 && token.startsWith("/*")) continue;
    if (/^[([{<]$/.test(token)) open.push(token);
    else if (token === ">" && open.at(-1) === "<") open.pop();
    else if (/^[)\]}]$/.test(token)) while (open.pop() === "<");
    if (token !== "=" || open.at(-1) === "<" || (open.length === 0 && !holdsValue)) {
      result += token;
    } else if (open.length === 0) {
      const value = tokens.slice(at + 1);
      return isPlain(value, names) ? `${result}=${value.join("")}` : result.trimEnd();
    } else {
      const value = tokens.slice(at + 1, endOfDefault(tokens, at + 1));
      const unquoted = value.filter((each) => !isString(each));
      const isShown = isPlain(unquoted, names) || /^ ?(\(\)|\{\})$/.test(value.join(""));
      result += `=${isShown ? value.join("") : (value[0] === " " ? " " : "") + GAP}`;
      at += value.length;
    }
  }
  return result.trimEnd();
}

/** Some languages give a value without `=`: a macro its replacement, a constant the arguments of its constructor. */
function withoutBareValue({ kind, name, signature, language }: SymbolRow, names: Names): string {
  const start = signature.search(new RegExp(`(?<![\\w$])${name.replace(/[^\w]/g, "\\$&")}(?![\\w$])`));
  if (start < 0 || languages[language]!.policy.publicApi?.hasPayloads) return signature;
  const [head, rest] = [signature.slice(0, start + name.length), signature.slice(start + name.length)];
  const isValue = kind === "macro" ? rest.startsWith(" ") : HOLDS_VALUE.includes(kind) && /^ ?\(/.test(rest);
  if (!isValue || isPlain(rest.replace(/^ ?\((.*)\)$/, "$1").match(TOKEN) ?? [], names)) return signature;
  return kind === "macro" ? head : `${head}(${GAP})`;
}

export function publicSignature(symbol: SymbolRow, names: Names): string {
  const text = withoutValues(withoutBareValue(symbol, names), HOLDS_VALUE.includes(symbol.kind), names);
  return text.replace(WORD, (word) => (names.isDropped(word) ? GAP : word));
}

/** A decorator that is private is left out. Arguments stay if they are a list of names, as those of `derive` are. */
export function publicDecorators(decorators: string | null, names: Names): string | null {
  const isPrivate = (text: string): boolean => (text.match(WORD) ?? []).some(names.isDropped);
  const shown = (decorators?.split("\n") ?? []).flatMap((decorator) => {
    const [, head = "", args = "", tail = ""] = /^([^(=]*?)( ?[(=].*?)?(\]*)$/s.exec(decorator)!;
    if (isPrivate(head)) return [];
    const isListOfNames = /^(\([\w:., ]*\))?$/.test(args) && !isPrivate(args);
    return isListOfNames ? decorator : `${head}(${GAP})${tail}`;
  });
  return shown.join("\n") || null;
}
