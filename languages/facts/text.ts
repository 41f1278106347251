/** Signatures and documentation comments, as most languages write them. */
import type { Node, Tree } from "../syntax/tree.ts";

const MOST_SIGNATURE = 400;
const LOOSE = /[^\S ]| [ )\]]|[([] /;

/** A declaration's head on one line, without the punctuation that opens its body. */
export function headLine(text: string): string {
  let line = text.slice(0, MOST_SIGNATURE * 4);
  if (LOOSE.test(line)) line = line.replace(/\s+/g, " ").replace(/([([]) |,? ([)\]])/g, "$1$2");
  line = line.trimEnd();
  if (":;{=".includes(line.slice(-1))) line = line.slice(0, -1).trimEnd();
  return line.length > MOST_SIGNATURE ? `${line.slice(0, MOST_SIGNATURE).replace(/[\ud800-\udbff]$/, "")}…` : line;
}

/** Removes the indentation that all lines after the first share, and blank lines at both ends. */
export function dedent(text: string): string {
  const lines = text.split("\n");
  let margin = Infinity;
  for (let i = 1; i < lines.length; i++) {
    const rest = lines[i]!.trimStart().length;
    if (rest > 0) margin = Math.min(margin, lines[i]!.length - rest);
  }
  for (let i = 1; i < lines.length; i++) lines[i] = lines[i]!.slice(margin);
  return lines.join("\n").trim();
}

/** The text of a comment in the style of C, without its delimiters. */
export function commentText(comment: string): string {
  if (comment.startsWith("//")) return comment.replace(/^\/\/[/!]*<? ?/, "").trimEnd();
  const inner = comment.slice(2, -2).replace(/^[*!]+<?/, "");
  return dedent(inner.replace(/^[ \t]*\*+ ?/gm, ""));
}

export interface CommentRules {
  /** Which comments are documentation. Default: all. */
  readonly isDoc?: (comment: string) => boolean;
  /** Node types that may stand between a comment and what it describes, such as attributes. */
  readonly skip?: (type: string) => boolean;
}

function beginsLine(source: string, offset: number): boolean {
  while (offset > 0 && /[^\S\n]/.test(source[offset - 1]!)) offset--;
  return offset === 0 || source[offset - 1] === "\n";
}

/** The comments that end right above a node, with no blank line between, and that trail no earlier code. */
export function docBefore(tree: Tree, node: Node, { isDoc, skip }: CommentRules = {}): string | undefined {
  const { source } = tree;
  const parts: string[] = [];
  for (
    let below = node, above = tree.previous(node);
    above !== undefined;
    below = above, above = tree.previous(above)
  ) {
    const type = tree.type(above);
    if (skip?.(type)) continue;
    if (!type.endsWith("comment") || /\n\s*\n/.test(source.slice(tree.end(above) - 1, tree.start(below)))) break;
    const start = tree.start(above);
    if (!beginsLine(source, start)) break;
    const comment = tree.text(above);
    if (isDoc && !isDoc(comment)) continue;
    parts.push(commentText(comment));
    if (comment.startsWith("/*")) break;
  }
  return parts.reverse().join("\n").trim() || undefined;
}
