import { posix } from "node:path";
import { makeId } from "../../schema/ids.ts";
import type { SectionRow } from "../../schema/tables/documents.ts";
import { isProse, type Block } from "./read/block.ts";
import { plainText, shorten } from "./read/plain-text.ts";

export const MOST_SECTIONS = 2000;
const HEADING_LENGTH = 200;
const SUMMARY_LENGTH = 240;

export interface Section {
  readonly row: SectionRow;
  readonly blocks: Block[];
}

export const documentId = (path: string): string => makeId("doc", path);

const headingText = (block: Block): string => shorten(plainText(block.text), HEADING_LENGTH);

export function titleOf(path: string, blocks: readonly Block[]): string {
  const at = blocks.findIndex((block) => block.kind === "title" || (block.kind === "heading" && !block.isNotice));
  const first = blocks[at];
  // A lower heading after the opening text, such as "Install", names only its part.
  const isTitle = first?.kind === "heading" ? first.level === 1 || summaryOf(blocks.slice(0, at)) === "" : first;
  return (isTitle && headingText(first!)) || posix.basename(path);
}

const IMAGE = /!\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])/g;
const LINK = /<a\s[^]*?<\/a>|\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])/g;

/** What is left of a bar of links, such as that of a README's translations, in which the current one is no link. */
const BAR = /[|·•] [|·•]/;

/** A row of badges, a MyST label, an MDX import or a field of reStructuredText. */
const NOT_A_SENTENCE = /^(\[!\[|\(\S+\)=|(import|export) .*( from |=)|:[\w -]+: )/;

/** Whether a block has words of its own, unlike the logos and bars of links with which many a README opens. */
function hasWords({ text }: Block): boolean {
  const start = text.slice(0, 2000);
  const own = plainText(start.replace(IMAGE, "").replace(LINK, ""));
  return !NOT_A_SENTENCE.test(start) && /\p{L}/u.test(own) && !BAR.test(own);
}

export function summaryOf(blocks: readonly Block[]): string {
  const first = blocks.find((block) => isProse(block) && !block.isNotice && hasWords(block));
  return first ? shorten(plainText(first.text), SUMMARY_LENGTH) : "";
}

/** Splits a document at its headings. Past the limit, the last section takes the rest. */
export function sectionsOf(path: string, blocks: readonly Block[], lines: number): Section[] {
  const sections: Section[] = [];
  const above: SectionRow[] = [];
  const namesakes = new Map<string, number>();
  const document_id = documentId(path);

  const open = (heading: string, level: number, line: number): void => {
    while (above.length > 0 && above.at(-1)!.level >= level) above.pop();
    const parent = above.at(-1);
    const trail = parent ? `${parent.trail} > ${heading}` : heading;
    const ordinal = namesakes.get(trail) ?? 0;
    namesakes.set(trail, ordinal + 1);
    const id = makeId("doc", [path, trail, ordinal].join("\0"));
    const parent_id = parent?.id ?? null;
    const row = { id, document_id, path, heading, trail, level, line, end_line: lines, parent_id, summary: "" };
    if (sections.length > 0) sections.at(-1)!.row.end_line = line - 1;
    sections.push({ row, blocks: [] });
    if (level > 0) above.push(row);
  };

  for (const block of blocks) {
    if (block.kind === "heading" && sections.length < MOST_SECTIONS) open(headingText(block), block.level, block.line);
    else if (sections.length === 0) open(titleOf(path, blocks), 0, 1);
    sections.at(-1)!.blocks.push(block);
  }
  for (const section of sections) section.row.summary = summaryOf(section.blocks);
  return sections;
}
