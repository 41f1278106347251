/** Where the strings of a file are. A name in one is no reference, though a framework or reflection may make it one. */
import { memoise } from "../../schema/group.ts";
import type { Tree, Vocabulary } from "../syntax/tree.ts";
import type { Language } from "./language.ts";

/** What stands between a pair of quotes. */
export interface StringRange {
  readonly start: number;
  readonly end: number;
  /** A docstring is prose. */
  readonly origin: "string" | "prose";
}

/** As the grammars call the text of a string, without its quotes and what is put into it. */
const CONTENT = /string_(literal_)?content$|string_fragment$|line_str_text$/;

const contentTypes = memoise(({ types }: Vocabulary) => Uint8Array.from(types, (type) => Number(CONTENT.test(type))));

function stringsIn(tree: Tree): StringRange[] {
  const strings: StringRange[] = [];
  for (const node of tree.allOf(contentTypes(tree.vocabulary))) {
    const isStatement = tree.type(tree.parent(tree.parent(node)!)) === "expression_statement";
    strings.push({ start: tree.start(node), end: tree.end(node), origin: isStatement ? "prose" : "string" });
  }
  return strings;
}

export function stringsOf({ unparsed }: Language, trees: readonly Tree[], text: string): StringRange[] {
  const strings = ([] as StringRange[]).concat(...trees.map(stringsIn));
  for (const part of unparsed ? text.matchAll(unparsed) : []) {
    for (const { index, 0: quoted } of part[0].matchAll(/"[^"]*"/g)) {
      const start = part.index + index + 1;
      strings.push({ start, end: start + quoted.length - 2, origin: "string" });
    }
  }
  return strings.sort((a, b) => a.start - b.start);
}
