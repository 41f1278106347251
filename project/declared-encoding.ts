/** What a file itself says of its encoding. */
import { createRequire } from "node:module";
import type * as Markup from "encoding-sniffer/sniffer";

/** The mark of UTF-32 LE begins with that of UTF-16 LE, so it comes first. */
const MARKS = { efbbbf: "utf-8", fffe0000: "utf-32le", "0000feff": "utf-32be", fffe: "utf-16le", feff: "utf-16be" };

/** Python's comment on the first or second line (PEP 263), which Ruby shares. */
const CODING_COMMENT = /^(?:[^\r\n]*\r?\n)??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)/;

export function markedEncoding(bytes: Buffer): string | undefined {
  const start = bytes.toString("hex", 0, 4);
  return Object.entries(MARKS).find(([mark]) => start.startsWith(mark))?.[1];
}

/** Only a declaration that the file's language defines counts: `charset=` in a C string says nothing of the file. */
export function declaredEncoding(path: string, bytes: Buffer): string | undefined {
  const head = bytes.toString("latin1", 0, 1024);
  // eslint-disable-next-line languages/language-free -- queries decode files too, and may not import languages/
  if (/\.(py[iw]?|rb)$/i.test(path) || /^#!.*(python|ruby)/.test(head)) return CODING_COMMENT.exec(head)?.[1];
  if (!/\.x?html?$/i.test(path) && !head.startsWith("<?xml")) return undefined;
  const { Sniffer, ResultType } = createRequire(import.meta.url)("encoding-sniffer/sniffer") as typeof Markup;
  const sniffer = new Sniffer();
  sniffer.write(bytes);
  return sniffer.resultType === ResultType.DEFAULT ? undefined : sniffer.encoding;
}
