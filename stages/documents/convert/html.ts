import { markdownConverter } from "../../../project/html.ts";
import { oneLine } from "../../../schema/text.ts";
import { escapeLines, heading } from "./markdown-text.ts";

const convert = markdownConverter({
  escape: escapeLines,
  cellBreak: " ",
  // At the start of a page, `---` would open front matter.
  hr: "* * *",
  dropped: ["noscript", "template", "title", "nav", "img"],
});

const CODE_BLOCK = /^(`{3,})[^]*?^\1$/gm;

/** A page without a top heading takes its `<title>` for one. */
export function htmlToMarkdown(html: string): string {
  const body = `${convert(html)}\n`;
  const title = oneLine(convert(/<title>([^<]*)<\/title>/i.exec(html)?.[1] ?? ""));
  return title === "" || /^# /m.test(body.replace(CODE_BLOCK, "")) ? body : `${heading(1, title)}\n\n${body}`;
}
