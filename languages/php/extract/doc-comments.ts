/** The tags of a PHPDoc comment. */
import { commentText } from "../../facts/text.ts";
import type { Node } from "../../syntax/tree.ts";
import type { Walk } from "./walk.ts";

export interface Tag {
  /** Without `@`, and without the prefix of a tool, as in `@phpstan-return`. */
  readonly name: string;
  /** From after the name to the end of the comment, with spaces for the stars that begin its lines. */
  readonly text: string;
  /** The offset of `text` in the file. */
  readonly start: number;
  readonly isOfTool: boolean;
}

export interface Doc {
  readonly prose: string | undefined;
  /** Those of tools come last, since they say more and so have the last word. */
  readonly tags: readonly Tag[];
}

const NO_DOC: Doc = { prose: undefined, tags: [] };
const TAG = /(?<=\s)@((?:phpstan|psalm|phan)-)?([\w\\-]+)/g;

export function tagsOf({ tree }: Walk, comment: Node): Tag[] {
  const written = tree.text(comment);
  if (!written.includes("@")) return [];
  const text = written.replace(/\*\/$/, "").replace(/^[ \t]*(\/?\*+|\/\/)/gm, (stars) => " ".repeat(stars.length));
  const tags = Array.from(text.matchAll(TAG), ({ index, 0: whole, 1: tool, 2: name }): Tag => {
    const at = index + whole.length;
    return { name: name!, text: text.slice(at), start: tree.start(comment) + at, isOfTool: tool !== undefined };
  });
  return tags.sort((a, b) => Number(a.isOfTool) - Number(b.isOfTool));
}

/** The comment of a declaration stands before it, or after its attributes. */
export function docOf(w: Walk, node: Node): Doc {
  const { tree } = w;
  const isDoc = (each: Node | undefined): boolean => tree.type(each) === "comment" && tree.text(each).startsWith("/**");
  const attributes = tree.field(node, "attributes");
  let comment = attributes === undefined ? undefined : tree.next(attributes);
  if (!isDoc(comment)) comment = tree.previous(node);
  while (tree.type(comment) === "comment" && !isDoc(comment)) comment = tree.previous(comment!);
  if (!isDoc(comment)) return NO_DOC;
  return { prose: commentText(tree.text(comment)) || undefined, tags: tagsOf(w, comment!) };
}

export const tagged = ({ tags }: Doc, names: RegExp): Tag[] => tags.filter(({ name }) => names.test(name));
