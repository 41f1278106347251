/** Parses and links the working tree in memory, and counts how much of it the grammars could read. Writes nothing. */
import type { Config } from "../../project/config.ts";
import type { Project } from "../../project/root.ts";
import { BrainError, messageOf } from "../../schema/errors.ts";
import type { SymbolRow } from "../../schema/tables/code.ts";
import type { FileStatus } from "../../schema/vocabulary.ts";
import { extractCode, type Facts } from "../../languages/extract.ts";
import { PRELUDES, languageOf, languages } from "../../languages/registry.ts";
import { createFileLinker } from "../../stages/link/link-file.ts";
import { memorySource } from "../../stages/link/memory-source.ts";
import { readScanned } from "../../stages/scan/read.ts";
import { scan } from "../../stages/scan/scan.ts";

export type FoundSymbol = Pick<SymbolRow, "name" | "kind">;

export interface AuditedFile {
  readonly path: string;
  readonly language: string;
  readonly status: FileStatus;
  readonly detail: string | null;
  readonly bytes: number;
  /** The share of the text that the grammar read. */
  readonly coverage: number;
  readonly symbols: readonly FoundSymbol[];
  /** Resolved references and the edges between declarations. */
  relations: number;
}

export interface Totals extends Record<FileStatus, number> {
  readonly files: number;
  readonly bytes: number;
  /** The share of the bytes, outside skipped files, that the grammar read. */
  readonly coverage: number;
  readonly symbols: number;
  readonly relations: number;
}

export async function auditFiles(project: Project, config: Config): Promise<AuditedFile[]> {
  const { files, emptyReason } = await scan(project, config);
  if (emptyReason) throw new BrainError("PIPELINE_FAILED", emptyReason);
  const audited: AuditedFile[] = [];
  const facts = new Map<string, Facts>();
  const manifests = new Map<string, string>();
  for (const file of files.filter(({ kind }) => kind === "code" || kind === "manifest")) {
    const { path } = file;
    const content = readScanned(project.root, file, config.project.encoding);
    if (file.kind === "manifest" && content.ok) manifests.set(path, content.text);
    if (file.kind !== "code" || file.language === null) continue;
    const unread = { path, language: file.language, bytes: content.bytes, coverage: 0, symbols: [], relations: 0 };
    if (!content.ok) {
      audited.push({ ...unread, status: "skipped", detail: content.reason });
      continue;
    }
    try {
      const { language, status, detail, errorChars, ...code } = await extractCode(path, content.text, file.language);
      const symbols = code.symbols.map(({ name, kind }) => ({ name, kind }));
      audited.push({
        ...unread,
        language,
        status,
        detail,
        symbols,
        coverage: 1 - errorChars / (content.text.length || 1),
      });
      facts.set(path, code.facts);
    } catch (error) {
      audited.push({ ...unread, status: "failed", detail: messageOf(error) });
    }
  }

  for (const [path, text] of PRELUDES) facts.set(path, (await extractCode(path, text, languageOf(path)!)).facts);
  const linker = createFileLinker(memorySource(facts, manifests));
  for (const file of audited.filter(({ path }) => facts.has(path))) {
    const { refs, relations } = linker.link(file.path);
    file.relations = refs.filter((ref) => ref.target_id !== null).length + relations.length;
  }
  return audited;
}

export function totalsOf(files: readonly AuditedFile[]): Totals {
  const sum = (of: (file: AuditedFile) => number): number => files.reduce((total, file) => total + of(file), 0);
  const count = (status: FileStatus): number => sum((file) => Number(file.status === status));
  const bytes = sum((file) => (file.status === "skipped" ? 0 : file.bytes));
  return {
    files: files.length,
    clean: count("clean"),
    recovered: count("recovered"),
    failed: count("failed"),
    skipped: count("skipped"),
    bytes,
    coverage: bytes === 0 ? 1 : sum((file) => file.bytes * file.coverage) / bytes,
    symbols: sum((file) => file.symbols.length),
    relations: sum((file) => file.relations),
  };
}

export const totalsByLanguage = (files: readonly AuditedFile[]): (Totals & { language: string })[] =>
  Object.keys(languages)
    .map((language) => ({ language, ...totalsOf(files.filter((file) => file.language === language)) }))
    .filter((totals) => totals.files > 0);
