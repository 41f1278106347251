/**
 * A file's code without its layout, so that a review can tell a reformat from a change. Spaces cannot just be dropped: they
 * may end a statement, close a block or stand in a string. So each line is given as its part of the syntax tree.
 */
import { languageFor } from "./extract.ts";
import { ROOT, type Node, type Tree } from "./syntax/tree.ts";

/** The nodes in which a space is content. */
const VERBATIM = /string|heredoc|nowdoc|jsx_(element|fragment)/;
const PLAIN_STRING = /^'[^'"\\\n]*'$/;
/** Where one item means the same with a comma after it, as it does not in a tuple. */
const PLAIN_LIST = /argument|parameter|list|array|object|dictionary|import/;

function isIdleComma(tree: Tree, node: Node): boolean {
  if (tree.type(node) !== "," || !/^[)\]}]$/.test(tree.type(tree.next(node)))) return false;
  const [list, item] = [tree.parent(node)!, tree.previous(node)];
  if (item === undefined || !tree.isSignificant(item)) return false;
  return PLAIN_LIST.test(tree.type(list)) || tree.child(list, ",") !== node;
}

function linesOf(tree: Tree, text: string): string[] {
  const lines = [""];
  let offset = 0;
  const add = (mark: string): void => void (lines[lines.length - 1] += mark);
  function advance(to: number, spell: (passed: string) => string | undefined): void {
    const passed = text.slice(offset, to);
    const spelt = spell(passed);
    offset = Math.max(offset, to);
    for (const [index, part] of (spelt ?? passed).split("\n").entries()) {
      if (index > 0) lines.push("");
      if (spelt !== undefined) add(JSON.stringify(part));
    }
  }
  // What lies between tokens and is no space was hidden from the grammar.
  const skipTo = (to: number): void => advance(to, (gap) => (gap.trim() === "" ? undefined : gap));

  function visit(node: Node): void {
    const type = tree.type(node);
    skipTo(tree.start(node));
    if (isIdleComma(tree, node)) return advance(tree.end(node), () => undefined);
    add(`<${type}`);
    if (type.endsWith("comment")) advance(tree.end(node), (comment) => comment.replace(/[ \t]+/g, " "));
    else if (VERBATIM.test(type) || tree.after(node) === node + 1)
      advance(tree.end(node), (token) => (PLAIN_STRING.test(token) ? token.replaceAll("'", '"') : token));
    else tree.tokens(node).forEach(visit);
    add(">");
  }
  tree.tokens(ROOT).forEach(visit);
  skipTo(text.length);
  return lines;
}

/** Undefined unless one grammar reads all of the text. */
export async function bareLinesOf(path: string, text: string, assumed: string): Promise<string[] | undefined> {
  const [first, ...others] = await languageFor(path, text, assumed).parse(path, text);
  return first && others.length === 0 && first.tree.damage().length === 0 ? linesOf(first.tree, text) : undefined;
}
