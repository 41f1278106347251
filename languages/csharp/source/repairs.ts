/**
 * Alters what the grammar misreads, and keeps every offset and line.
 *
 * It takes `new List<Item>(old) { … }` and `foreach (List<Item> each in …)` for comparisons, and reports no error. There the
 * type arguments are blanked, and the extractor reads them from the file's own text.
 */
import { ROOT, type Node, type Tree } from "../../syntax/tree.ts";

export const MOST_ARGUMENT_CHARS = 1000;

/** The offset after the `>` that closes the `<` at an offset, if only types stand between. */
function endOfArguments(text: string, start: number): number | undefined {
  const list = /^<[\p{L}\w\s.,<>?[\]()]*/u.exec(text.slice(start, start + MOST_ARGUMENT_CHARS))?.[0] ?? "";
  for (let i = 0, depth = 0; i < list.length; i++) {
    if (list[i] === "<") depth++;
    else if (list[i] === ">" && --depth === 0) return start + i + 1;
  }
  return undefined;
}

/** Where the type arguments of a node begin, if the grammar has not seen them as such. */
function misreadAt(tree: Tree, node: Node): number | undefined {
  const type = tree.type(node);
  if (type === "object_creation_expression") return tree.children(node).length === 1 ? tree.end(node) : undefined;
  const left = type === "foreach_statement" ? tree.field(node, "left") : undefined;
  return tree.type(left) === "binary_expression" ? tree.source.indexOf("<", tree.start(left!)) : undefined;
}

export function withoutMisreadArguments(tree: Tree): string {
  const { source } = tree;
  let shown = "";
  for (let node = ROOT, last = tree.after(ROOT); node < last; node++) {
    const start = misreadAt(tree, node);
    const end = start === undefined || start < shown.length ? undefined : endOfArguments(source, start);
    if (end !== undefined) shown += source.slice(shown.length, start) + source.slice(start, end).replace(/[^\n]/g, " ");
  }
  return shown === "" ? source : shown + source.slice(shown.length);
}

/** The grammar takes `async` for a keyword even where it names a variable, and knows no assignment to a call's result. */
export const withoutUnknownSyntax = (text: string): string =>
  text.replace(/\basync(?=\s*[),;=.?:&|])/g, "asynC").replace(/^([ \t]*[\w.<>]+\([^=\n]*\)) = /gm, "$1._=");
