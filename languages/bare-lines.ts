/**
 * A file's code without its layout, so that a review can tell a reformat from a change. Spaces cannot just be dropped: they
 * may end a statement, close a block or stand in a string. So each line is given as its part of the syntax tree.
 */
import type { Language } from "./common/language.ts";
import { languageFor } from "./extract.ts";
import { ROOT, type Node, type Tree } from "./syntax/tree.ts";

/** The nodes in which a space is content. */
const VERBATIM = /string|heredoc|nowdoc|jsx_(element|fragment)/;
const QUOTED = /^(['"])((?:(?!\1)[^\\\n]|\\.)*)\1$/;
/** Where one item means the same with a comma after it, as it does not in a tuple. */
const PLAIN_LIST = /argument|parameter|list|array|object|dictionary|import|enum/;

const isComment = (type: string): boolean => type.endsWith("comment");

/** A string of one line in double quotes, with no backslash before its own quotes. */
function requoted(token: string): string {
  const [, quote, content] = QUOTED.exec(token) ?? [];
  return content === undefined ? token : `"${content.replace(/\\./g, (pair) => (pair[1] === quote ? quote! : pair))}"`;
}

function isIdleComma(tree: Tree, node: Node): boolean {
  if (tree.type(node) !== ",") return false;
  let next = tree.next(node);
  while (isComment(tree.type(next))) next = tree.next(next!);
  if (!/^[)\]}]$/.test(tree.type(next))) return false;
  const [list, item] = [tree.parent(node)!, tree.previous(node)];
  if (item === undefined || !tree.isSignificant(item)) return false;
  return PLAIN_LIST.test(tree.type(list)) || tree.child(list, ",") !== node;
}

function linesOf(tree: Tree, text: string, { layoutOf }: Language): string[] {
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

  function drop(node: Node): void {
    skipTo(tree.start(node));
    advance(tree.end(node), () => undefined);
  }

  function visit(node: Node): void {
    const [type, layout] = [tree.type(node), layoutOf?.(tree, node)];
    if (layout?.kind === "idle" || isIdleComma(tree, node)) return drop(node);
    if (layout?.kind === "wrapper") {
      for (const part of tree.tokens(node))
        (tree.isSignificant(part) || isComment(tree.type(part)) ? visit : drop)(part);
      return;
    }
    skipTo(tree.start(node));
    add(`<${layout?.kind === "quoted" ? layout.type : type}`);
    const isVerbatim = VERBATIM.test(type) && layout?.kind !== "holds code";
    if (layout?.kind === "quoted") advance(tree.end(node), (token) => token.slice(1, -1));
    else if (isComment(type)) advance(tree.end(node), (comment) => comment.replace(/[ \t]+/g, " "));
    else if (type === "string") advance(tree.end(node), requoted);
    else if (isVerbatim || tree.after(node) === node + 1) advance(tree.end(node), (token) => token);
    else tree.tokens(node).forEach(visit);
    add(">");
  }
  tree.tokens(ROOT).forEach(visit);
  skipTo(text.length);
  return lines;
}

/** Undefined unless one grammar reads all of the text. */
export async function bareLinesOf(path: string, text: string, assumed: string): Promise<string[] | undefined> {
  const language = languageFor(path, text, assumed);
  const [first, ...others] = await language.parse(path, text);
  return first && others.length === 0 && first.tree.damage().length === 0
    ? linesOf(first.tree, text, language)
    : undefined;
}
