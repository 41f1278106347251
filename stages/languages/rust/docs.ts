/** Documentation comments. They come from the lexer, since the grammar does not see them. */
import { commentText } from "../../facts/text.ts";
import type { Span } from "./lexer.ts";

function textOf(comment: string): string {
  if (comment.startsWith("/*")) return commentText(comment);
  const text = `\n${comment}`.replace(/\n[ \t]*\/\/\/ ?/g, "\n").slice(1);
  return /[ \t]$/m.test(text) ? text.replace(/.+/g, (line) => line.trimEnd()) : text;
}

/** The text of the comments that begin between two offsets. */
export function docBetween(text: string, docs: readonly Span[], from: number, to: number): string {
  let first = 0;
  for (let high = docs.length; first < high;) {
    const middle = (first + high) >> 1;
    if (docs[middle]!.start < from) first = middle + 1;
    else high = middle;
  }
  let doc = "";
  for (let i = first; i < docs.length && docs[i]!.start < to; i++)
    doc += `${textOf(text.slice(docs[i]!.start, docs[i]!.end))}\n`;
  return doc.trim();
}
