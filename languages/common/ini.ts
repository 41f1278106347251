import { oneLine } from "../../schema/text.ts";

export type Ini = Readonly<Record<string, Readonly<Record<string, string>>>>;

/**
 * EditorConfig and Python's tools agree on sections and `key = value`. A value may go on in indented lines, which are
 * joined by `between`.
 */
export function parseIni(text: string, between: string = " "): Ini {
  const sections = text.replace(/^[ \t]*([#;].*)?(\r?\n|$)/gm, "").split(/^\[(.+)\][ \t]*(?:[#;].*)?$/m);
  const settingsIn = (body: string): Ini[string] =>
    Object.fromEntries(
      Array.from(body.matchAll(/^([\w.-]+)[ \t]*[=:](.*(?:\r?\n[ \t]+\S.*)*)/gm), ([, key, value]) => [
        key!,
        value!
          .replace(/\s[#;].*/g, "")
          .split("\n")
          .map((line) => oneLine(line))
          .filter(Boolean)
          .join(between),
      ]),
    );
  return Object.fromEntries(sections.flatMap((name, at) => (at % 2 ? [[name, settingsIn(sections[at + 1]!)]] : [])));
}
