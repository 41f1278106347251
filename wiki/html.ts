import Turndown from "turndown";
import { markdownConverter } from "../project/html.ts";
import { oneLine } from "../schema/text.ts";

/** Turndown leaves `<` alone, so the `<T>` of a text such as `List<T>` would turn into a tag. */
const escape = (text: string): string => Turndown.prototype.escape(text).replace(/<(?=[a-z/!?])/gi, "\\<");

export const htmlToMarkdown = markdownConverter({ escape, cellBreak: "<br>", hr: "---" });

/** Plain text as one line of Markdown. */
export const escapeText = (text: string): string => escape(oneLine(text));
