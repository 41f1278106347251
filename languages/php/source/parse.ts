/** Hides from the grammar the syntax that it does not know. */
import type { Grammar } from "../../syntax/backend.ts";
import { parseSyntax } from "../../syntax/parser.ts";
import type { Tree } from "../../syntax/tree.ts";

export const GRAMMAR: Grammar = { name: "php", package: "tree-sitter-php", export: "php" };

const UNKNOWN_WORDS = new RegExp(
  [
    /\((?:int|float|bool|string|array|object)\)(?=\s*(?:match|throw|yield)\b)|\(void\)/,
    // A promoted property may have only one modifier of visibility.
    /(?<=\b(?:public|protected) )(?:private|protected)\(set\)/,
    /\bfinal(?<=[(,]\s*final)(?= (?:public|protected))/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

/** Every offset stays. `clone($a, $changes)` becomes `clone($a??$changes)`, which may have the type of `$a`. */
const rewritten = (text: string): string =>
  text.replace(UNKNOWN_WORDS, (word) => " ".repeat(word.length)).replace(/(\bclone ?\(\$[\w>-]+), /g, "$1??");

/** A text that does not parse gets a second try. */
export async function parse(text: string): Promise<Tree> {
  const tree = await parseSyntax(GRAMMAR, text);
  const altered = tree.damage().length > 0 ? rewritten(text) : text;
  return altered === text ? tree : parseSyntax(GRAMMAR, altered);
}
