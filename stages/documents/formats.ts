import { baseNameOf } from "../../languages/facts/keys.ts";
import { CONVENTIONS } from "../../languages/registry.ts";

export type DocumentFormat = "markdown" | "rst" | "asciidoc" | "text" | "html" | "pdf" | "docx" | "pptx" | "xlsx";

const BY_EXTENSION: Readonly<Record<string, DocumentFormat>> = {
  ".md": "markdown",
  ".markdown": "markdown",
  ".mdx": "markdown",
  ".rst": "rst",
  ".adoc": "asciidoc",
  ".asciidoc": "asciidoc",
  ".txt": "text",
  ".html": "html",
  ".htm": "html",
  ".pdf": "pdf",
  ".docx": "docx",
  ".pptx": "pptx",
  ".xlsx": "xlsx",
};

const PROSE_WITHOUT_EXTENSION = /^(README|CONTRIBUTING|HACKING|CHANGELOG|CHANGES|NEWS|INSTALL)$/;

/** The lock file that Office keeps beside an open document is none, nor is a build's input that ends in `.txt`. */
const isProse = (name: string, format: DocumentFormat): boolean =>
  !name.startsWith("~$") && !(format === "text" && CONVENTIONS.some(({ settings }) => settings.test(name)));

export function documentFormat(path: string): DocumentFormat | undefined {
  const name = baseNameOf(path);
  if (PROSE_WITHOUT_EXTENSION.test(name)) return "text";
  const dot = name.lastIndexOf(".");
  const format = dot > 0 ? BY_EXTENSION[name.slice(dot).toLowerCase()] : undefined;
  return format && isProse(name, format) ? format : undefined;
}

/** Whether files of this format need a converter, not a text decoder. */
export const isBinaryFormat = (format: string): boolean => ["pdf", "docx", "pptx", "xlsx"].includes(format);

export const isConverted = (format: string): boolean => format === "html" || isBinaryFormat(format);
