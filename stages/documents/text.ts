import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { decodeText, isBinary, type Origin } from "../../project/decode.ts";
import { maskSecrets } from "../../project/mask.ts";
import { contentHash } from "../../schema/ids.ts";
import type { FileRow } from "../../schema/tables/code.ts";
import type { EarlyContext } from "../stage.ts";
import { documentFormat, type DocumentFormat } from "./formats.ts";
import { Unreadable } from "./convert/unreadable.ts";

/** Whatever `project.max_file_bytes` allows, a larger document keeps only its metadata. */
const MOST_MIB = 16;

async function convert(format: DocumentFormat, bytes: Uint8Array, origin: Origin): Promise<string> {
  switch (format) {
    case "pdf":
      return (await import("./convert/pdf.ts")).pdfToMarkdown(bytes);
    case "docx":
      return (await import("./convert/docx.ts")).docxToMarkdown(bytes);
    case "pptx":
      return (await import("./convert/pptx.ts")).pptxToMarkdown(bytes);
    case "xlsx":
      return (await import("./convert/xlsx.ts")).xlsxToMarkdown(bytes);
    default: {
      if (isBinary(bytes)) throw new Unreadable("binary, though its name is that of a text file");
      const text = decodeText(bytes, origin);
      return format === "html" ? (await import("./convert/html.ts")).htmlToMarkdown(text) : text;
    }
  }
}

/** The text that a document's lines refer to: its own, or its conversion to Markdown. Throws if it has none. */
export async function documentText(path: string, bytes: Uint8Array, encoding: string | undefined): Promise<string> {
  if (bytes.length > MOST_MIB * 2 ** 20) throw new Unreadable(`larger than ${MOST_MIB} MiB; split it to index it`);
  return maskSecrets(await convert(documentFormat(path) ?? "text", bytes, { path, encoding }));
}

/** The text of a document that has been parsed. Undefined if the file has changed since. */
export async function rereadDocument(
  { root, config }: EarlyContext,
  { path, hash }: Pick<FileRow, "path" | "hash">,
): Promise<string | undefined> {
  const bytes = await readFile(join(root, path)).catch(() => undefined);
  return bytes && contentHash(bytes) === hash ? documentText(path, bytes, config.project.encoding) : undefined;
}
