/** Shows the grammar a text that it can read, with the offsets and lines of the file's own. */
import type { Grammar } from "../../syntax/backend.ts";
import { parseSyntax } from "../../syntax/parser.ts";
import { ROOT, Tree } from "../../syntax/tree.ts";
import { DIRECTIVE } from "./conditions.ts";

export const GRAMMAR: Grammar = {
  name: "swift",
  package: "tree-sitter-swift",
  wasm: "@cursorless/tree-sitter-wasms/out/tree-sitter-swift.wasm",
  // Its own `calloc` asks for no bytes, and it then writes four.
  scannerBytes: 4,
};

const blank = (text: string): string => text.replace(/[^\r\n]/g, " ");

/**
 * What one of the two builds of the grammar does not know, and what is put in its place. A long look-behind
 * stands after something cheap, or it would be tried at every character.
 */
const REWRITES: readonly (readonly [RegExp, (found: string) => string])[] = [
  // The compiler takes a no-break space for a space.
  [/\u00a0/g, blank],
  [DIRECTIVE, blank],
  [/^[ \t]*#(warning|error|sourceLocation)\(.*\)[ \t]*\r?$/gm, blank],
  [/(?<=\b(?:throws|nonisolated))\([\w. ]+\)/g, blank],
  [/\(\)(?<=@[A-Z][\w.]*\(\))(?!\s*(?:async|throws|->))/g, blank],
  [/(?<![.`\w])try!?(?=\s)/g, blank],
  [/=(?<=\bassociatedtype [^\n=]+=)[^=\n]+(?=\bwhere\b)/g, blank],
  [/(?<=[:>(,] )(?:sending|isolated|__owned|__shared|_const)(?= +[\w@([])/g, blank],
  [
    /(?<![.\w])(?<!\b(?:func|var|let|case|for) )(?:consume|copy|discard|unsafe)(?= (?!in\b|as\b|is\b|else\b|where\b)[a-zA-Z_]\w*(?![\w:]))|\bisolated(?= deinit)|\b__consuming\b/g,
    blank,
  ],
  [/\.\.\.(?=\) *(?:async |throws )*->)(?<=[:=>] *(?:@\w+ )*\((?:[\w.<>?[\] ]+, )*[\w.<>?[\] ]+\.\.\.)/g, blank],
  // Any other name will do, for the empty tuple, a keyword that names a member, a declared operator and `_$name`.
  [/(?=\(\))(?<=[(,=:[{\n]\s{0,40}|\bin |\breturn |\? )\(\)(?!\s*(?:->|async\b|throws\b|in\b))/g, () => "_0"],
  [/(?<=\.)(?:if|switch|async|await|repeat|each)\b|\beach\b(?! +(?!in\b)[\w(])/g, (found) => "_".repeat(found.length)],
  [/(?<=\bfunc )[-/=+!*%<>&|^~?.]+?(?= *(?:<\w|\())|(?<=\._)\$/g, (found) => "o".repeat(found.length)],
  // So it will for a macro that stands for a default value, such as `#_sourceLocation`.
  [/#(?=_\w+\s*[,)])/g, () => "_"],
  // Any other operator will do, since the extractor reads the file's own.
  [/(?=[<>])(?<=\n[ \t]*)(?:<=?|>=)(?= )/g, (found) => "+".padEnd(found.length)],
  [/\?\?(?<=\bas[?!] [^\n=]{1,80}\s\?\?)(?=\s)/g, () => "||"],
];

/** Type arguments that may be those of an expression, as in `Box<Int>.empty`. */
const TYPE_ARGUMENTS = /<(?<=\b_*[A-Z]\w*<)(?:[\w .,?:[\]()]|<(?:[\w .,?:[\]()]|<[\w .,?:[\]()]+>)+>)+>(?=\s*[.({])/g;

/** The grammar often takes those for comparisons. There they are put in square brackets, which it reads as a subscript. */
function withBrackets(tree: Tree): string {
  const compared = new Set<number>();
  for (let node = ROOT, end = tree.after(ROOT); node < end; node++)
    if (tree.type(node) === "<" && !/^type_(argument|parameter)s$/.test(tree.type(tree.parent(node))))
      compared.add(tree.start(node));
  return tree.source.replace(TYPE_ARGUMENTS, (found: string, at: number) =>
    compared.has(at) ? found.replaceAll("<", "[").replaceAll(">", "]").replaceAll("()", "_0") : found,
  );
}

/** The tree has the file's own text. */
export async function parse(text: string): Promise<Tree> {
  const plain = REWRITES.reduce((altered, [pattern, replace]) => altered.replace(pattern, replace), text);
  const tree = await parseSyntax(GRAMMAR, plain);
  const mended = withBrackets(tree);
  const { words, vocabulary } = mended === plain ? tree : await parseSyntax(GRAMMAR, mended);
  return new Tree(words, text, vocabulary);
}
