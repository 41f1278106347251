/** The documentation and the attributes before an item. They come from the lexer, since the grammar does not see them. */
import { commentText, headLine } from "../../facts/text.ts";
import { firstFrom, type Span } from "../source/lexer.ts";

function textOf(comment: string): string {
  if (comment.startsWith("/*")) return commentText(comment);
  const text = `\n${comment}`.replace(/\n[ \t]*\/\/\/ ?/g, "\n").slice(1);
  return /[ \t]$/m.test(text) ? text.replace(/.+/g, (line) => line.trimEnd()) : text;
}

/** An attribute on one line. Most are written so, and need no more than a look. */
const decoratorOf = (text: string): string => (/\s\s|[\n\t]|[([] | [)\]]|^.{400}/.test(text) ? headLine(text) : text);

export interface Remarks {
  readonly doc: string;
  readonly decorators: readonly string[];
  /** Where each of those is written. */
  readonly spans: readonly Span[];
  /** Where the first attribute begins, or else the item. */
  readonly start: number;
}

/** Reads the remarks that begin between the end of one item and the start of the next. */
export function remarksBetween(text: string, remarks: readonly Span[], from: number, to: number): Remarks {
  let doc = "";
  const spans: Span[] = [];
  for (let i = firstFrom(remarks, from); i < remarks.length && remarks[i]!.start < to; i++) {
    const remark = text.slice(remarks[i]!.start, remarks[i]!.end);
    if (remark[0] !== "#") doc += `${textOf(remark)}\n`;
    else spans.push(remarks[i]!);
  }
  const decorators = spans.map(({ start, end }) => decoratorOf(text.slice(start, end)));
  return { doc: doc.trim(), decorators, spans, start: spans[0]?.start ?? to };
}
