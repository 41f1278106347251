/** Chooses the grammar for a file, and hides from it the syntax that it does not know. */
import type { Grammar } from "../../syntax/backend.ts";
import { parseSyntax } from "../../syntax/parser.ts";
import type { Tree } from "../../syntax/tree.ts";

const TYPESCRIPT: Grammar = { name: "typescript", package: "tree-sitter-typescript", export: "typescript" };
export const TSX: Grammar = { name: "tsx", package: "tree-sitter-typescript", export: "tsx" };
const JAVASCRIPT: Grammar = { name: "javascript", package: "tree-sitter-javascript" };

export function grammarFor(path: string): Grammar {
  if (/\.[cm]?jsx?$/i.test(path)) return JAVASCRIPT;
  return /\.tsx$/i.test(path) ? TSX : TYPESCRIPT;
}

const blank = (text: string): string => " ".repeat(text.length);

/** Each rewrite keeps every offset, and changes nothing that extraction reads. */
const REWRITES: readonly (readonly [RegExp, (match: string) => string])[] = [
  [/\btype(?<=\bexport\s+type)(?=\s+\*)/g, blank],
  // The variance of a type parameter.
  [/\b(in out|in|out)(?<=[<,\n]\s*\1)(?= [A-Z]\w*\s*(?:[,>=]|extends\b))/g, blank],
  // `import("m")` in a type becomes one name. Extraction reads the specifier from the file's own text.
  [
    /(?<=\btypeof )import\(["'][^"'\n]*["']\)|import\(["'][^"'\n]*["']\)(?=\.[A-Z])/g,
    (match) => "_".repeat(match.length),
  ],
  // A generic call signature that only a line break parts from the member before it.
  [/ (?=<[\w\s])(?<=[\w>\])}]\n\s*)/g, () => ";"],
];

export const errorChars = (tree: Tree): number =>
  tree.damage().reduce((sum, { start, end }) => sum + end - start + 1, 0);

/** A text that does not parse gets a second try: TypeScript as rewritten, and JavaScript as if its types were Flow's. */
export async function parse(path: string, text: string): Promise<Tree> {
  const grammar = grammarFor(path);
  const tree = await parseSyntax(grammar, text);
  const damage = errorChars(tree);
  if (damage === 0) return tree;
  const isJavaScript = grammar === JAVASCRIPT;
  const altered = isJavaScript ? text : REWRITES.reduce((each, [pattern, to]) => each.replace(pattern, to), text);
  if (isJavaScript ? !text.includes("@flow") : altered === text) return tree;
  const second = await parseSyntax(isJavaScript ? TSX : grammar, altered);
  return errorChars(second) < damage ? second : tree;
}
