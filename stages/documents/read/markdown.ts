import MarkdownIt, { type Token } from "markdown-it";
import type { Block } from "./block.ts";
import { readRst } from "./rst.ts";

// Inline markup is read by mentions.ts, for all formats alike. A table is left as a paragraph, which keeps its lines.
const parser = new MarkdownIt({ html: true }).disable(["table", "inline", "reference"]);

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n(?=\w[\w-]*\s*[:=]|#)[^]{0,20000}?\n\1[ \t]*(?=\n|$)/;
const HTML_HEADING = /<h([1-6])\b[^>]{0,200}>([^]{1,1000}?)<\/h\1>/i;
const ADMONITION = /^(note|tip|hint|important|warning|caution|admonition|seealso|deprecated|version\w+)$/;

/** MyST writes Sphinx directives as fences: ```{name} argument. */
function fenceBlocks({ info, content }: Token, line: number): Block[] {
  const [, name, argument = ""] = /^\{([\w:-]+)\}\s*(.*)/.exec(info) ?? [];
  if (name === "eval-rst") return readRst(content).map((block) => ({ ...block, line: block.line + line }));
  const body: Block = { kind: ADMONITION.test(name ?? "") ? "paragraph" : "code", line: line + 1, text: content };
  return name ? [{ kind: "directive", name, line, text: argument }, body] : [body];
}

function blocksOf(token: Token, index: number, tokens: readonly Token[]): Block[] {
  const line = (token.map?.[0] ?? 0) + 1;
  const text = token.content;
  switch (token.type) {
    case "inline": {
      const opening = tokens[index - 1]!;
      if (opening.type === "heading_open") return [{ kind: "heading", level: Number(opening.tag[1]), line, text }];
      return [{ kind: tokens[index - 2]?.type === "list_item_open" ? "item" : "paragraph", line, text }];
    }
    case "html_block": {
      if (/^\s*<(!--|script|style|pre)/i.test(text)) return [];
      const [, level, heading] = HTML_HEADING.exec(text) ?? [];
      return [
        heading ? { kind: "heading", level: Number(level), line, text: heading } : { kind: "paragraph", line, text },
      ];
    }
    case "fence":
      return fenceBlocks(token, line);
    case "code_block":
      return [{ kind: "code", line, text }];
    default:
      return [];
  }
}

/** GitHub's alerts are quotations that open with `[!NOTE]` or its like. */
function blocksIn(tokens: readonly Token[]): Block[] {
  let noticeEnd = 0;
  return tokens.flatMap((token, index) => {
    if (token.type === "blockquote_open" && /^\[!\w+\]/.test(tokens[index + 2]?.content ?? ""))
      noticeEnd = Math.max(noticeEnd, token.map![1]);
    return blocksOf(token, index, tokens).map((block) =>
      block.line <= noticeEnd ? { ...block, isNotice: true } : block,
    );
  });
}

export function readMarkdown(text: string): Block[] {
  const frontMatter = FRONT_MATTER.exec(text)?.[0] ?? "";
  const title = /^title\s*[:=][ \t]*(["']?)(.+?)\1[ \t]*$/m.exec(frontMatter)?.[2];
  // The parser would count a lone CR as a line end, which no other part of the graph does.
  const body = frontMatter.replace(/[^\n]/g, "") + text.slice(frontMatter.length).replaceAll("\r", " ");
  const blocks = blocksIn(parser.parse(body, {}));
  return title ? [{ kind: "title", line: 1, text: title }, ...blocks] : blocks;
}
