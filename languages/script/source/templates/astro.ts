/** Astro's templates, as TSX. Markup may stand wherever a value may, so each element is a list of what is in it. */
import type { Code, Element, Part } from "../markup.ts";
import { hasCode, type Translation } from "../translation.ts";
import { tag } from "./braces.ts";

const HTML_COMMENT = /<!--[^]*?(-->|$)/g;

function code(out: Translation, { start, end, elements }: Code): void {
  if (elements.length === 0 && !hasCode(out.of({ start, end }))) return void out.write("0");
  let at = start;
  const copyTo = (to: number): void => {
    const copy = out.of({ start: at, end: to }).replace(HTML_COMMENT, (comment) => " ".repeat(comment.length));
    // Elements that stand side by side need no fragment around them.
    if (at > start && to < end && !hasCode(copy)) out.write("+");
    else out.put(copy, at, to);
  };
  for (const each of elements) {
    copyTo(each.start);
    element(out, each);
    at = each.end;
  }
  copyTo(end);
}

function element(out: Translation, node: Element): void {
  tag(out.write("["), node, (each) => code(out, each));
  parts(out.write(","), node.children);
  out.write("]");
}

function parts(out: Translation, all: readonly Part[]): void {
  for (const part of all) {
    if (part.kind === "code") code(out, part);
    else element(out, part);
    out.write("\n,");
  }
}

export function translateAstro(out: Translation, all: readonly Part[]): void {
  parts(out.write("["), all);
  out.write("];");
}
