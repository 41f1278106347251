/** The documentation and the attributes before an item. They come from the lexer, since the grammar does not see them. */
import { commentText, oneLine } from "../facts/text.ts";
import { firstFrom, type Span } from "./lexer.ts";

function textOf(comment: string): string {
  if (comment.startsWith("/*")) return commentText(comment);
  const text = `\n${comment}`.replace(/\n[ \t]*\/\/\/ ?/g, "\n").slice(1);
  return /[ \t]$/m.test(text) ? text.replace(/.+/g, (line) => line.trimEnd()) : text;
}

/** An attribute on one line. Most are written so, and need no more than a look. */
const decoratorOf = (text: string): string => (/\s\s|[\n\t]|[([] | [)\]]|^.{400}/.test(text) ? oneLine(text) : text);

export interface Notes {
  readonly doc: string;
  readonly decorators: readonly string[];
  /** Where the first attribute begins, or else the item. */
  readonly start: number;
}

/** Reads the notes that begin between the end of one item and the start of the next. */
export function notesBetween(text: string, notes: readonly Span[], from: number, to: number): Notes {
  let doc = "";
  let start = to;
  const decorators: string[] = [];
  for (let i = firstFrom(notes, from); i < notes.length && notes[i]!.start < to; i++) {
    const note = text.slice(notes[i]!.start, notes[i]!.end);
    if (note[0] !== "#") doc += `${textOf(note)}\n`;
    else if (decorators.push(decoratorOf(note)) === 1) start = notes[i]!.start;
  }
  return { doc: doc.trim(), decorators, start };
}
