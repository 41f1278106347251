/** reStructuredText, and plain text, whose underlined headings and lists are written the same way. */
import type { Block } from "./block.ts";

const ADORNMENT = /^([!-/:-@[-`{-~])\1+\s*$/;
const BULLET = /^\s*(?:[-*+•]|\d{1,3}[.)]|#\.)\s+/;
const DIRECTIVE = /^\s*\.\.\s+([\w:-]+)::\s*(.*)/;
// eslint-disable-next-line languages/language-free -- a directive of Sphinx, such as `ipython`
const CODE_DIRECTIVE = /(code|code-block|doctest|example|run|output|python|math|raw|plot|toctree|graphviz)$/;
const OPTION = /^\s+:[\w-]+:(\s|$)/;

const indentOf = (line: string): number => line.search(/\S/);
const isBlank = (line: string | undefined): boolean => line === undefined || indentOf(line) < 0;

/** Whether the line at `at` is underlined. A short underline counts if it is too long to be an accident. */
function isTitle(lines: readonly string[], at: number): boolean {
  const [title = "", underline = ""] = [lines[at], lines[at + 1]];
  return (
    ADORNMENT.test(underline) &&
    !isBlank(title) &&
    !ADORNMENT.test(title) &&
    underline.trimEnd().length >= Math.min(title.trim().length, 4)
  );
}

export function readRst(text: string): Block[] {
  const lines = text.split("\n");
  const blocks: Block[] = [];
  // A heading's level is the order in which its style of adornment first appears.
  const styles: string[] = [];
  let at = 0;

  /** Takes `first` lines, and then lines while they pass. */
  const take = (first: number, passes: (line: string) => boolean): string => {
    const start = at;
    for (at += first; at < lines.length && passes(lines[at]!);) at++;
    return lines.slice(start, at).join("\n");
  };
  const takeIndented = (indent: number): string => take(0, (line) => isBlank(line) || indentOf(line) > indent);

  while (at < lines.length) {
    const current = lines[at]!;
    const line = at + 1;
    const overline = Number(ADORNMENT.test(current) && isTitle(lines, at + 1));
    if (overline || isTitle(lines, at)) {
      const style = `${overline}${lines[at + overline + 1]![0]}`;
      if (!styles.includes(style)) styles.push(style);
      blocks.push({ kind: "heading", level: styles.indexOf(style) + 1, line, text: lines[at + overline]! });
      at += overline + 2;
    } else if (isBlank(current) || ADORNMENT.test(current) || OPTION.test(current)) {
      at++;
    } else if (/^\s*\.\.(\s|$)/.test(current)) {
      const [, name, argument = ""] = DIRECTIVE.exec(current) ?? [];
      at++;
      if (name) blocks.push({ kind: "directive", name, line, text: argument });
      // The body of any other directive is text like the rest; that of a comment is not.
      if (name && CODE_DIRECTIVE.test(name)) {
        blocks.push({ kind: "code", line: line + 1, text: takeIndented(indentOf(current)) });
      } else if (!name && !/^\s*\.\. _/.test(current)) takeIndented(indentOf(current));
    } else if (/^\s*>>>/.test(current)) {
      blocks.push({ kind: "code", line, text: take(1, (next) => !isBlank(next)) });
    } else {
      const bullet = BULLET.exec(current)?.[0] ?? "";
      const body = take(1, (next) => !isBlank(next) && !BULLET.test(next) && !DIRECTIVE.test(next));
      blocks.push({ kind: bullet ? "item" : "paragraph", line, text: body.slice(bullet.length) });
      if (body.trimEnd().endsWith("::")) {
        blocks.push({ kind: "code", line: at + 1, text: takeIndented(bullet.length || indentOf(current)) });
      }
    }
  }
  return blocks;
}
