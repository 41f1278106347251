/** What the parse stage asks of a batch of files, and what it gets back. */
import type { Table } from "../../schema/table.ts";
import { contents, symbols, type FileRow } from "../../schema/tables/code.ts";
import { statedConventions } from "../../schema/tables/conventions.ts";
import { concepts, docMentions, documents, sections } from "../../schema/tables/documents.ts";
import { protos } from "../../schema/tables/frameworks.ts";
import { textWords, unreadFiles } from "../../schema/tables/mentions.ts";
import { chunks, postings } from "../../schema/tables/search.ts";
import { languages, roleOf } from "../../languages/registry.ts";
import type { Extensions } from "../../schema/extensions.ts";
import { isConverted } from "../documents/formats.ts";
import type { Job } from "../job.ts";
import type { StoredFacts } from "../../storage/facts/fact-index.ts";
import type { ScannedFile } from "../scan/scan.ts";
import { fingerprintOf, hashFile } from "./fingerprint.ts";

/** The tables in which a file of each kind may own rows, besides `files`. */
export const PARSE_TABLES: Readonly<Record<ScannedFile["kind"], readonly Table[]>> = {
  code: [symbols, protos, contents, chunks, postings, textWords, unreadFiles],
  document: [documents, sections, concepts, docMentions, statedConventions, contents, chunks, postings, textWords],
  manifest: [statedConventions, contents, chunks, postings, textWords],
  text: [statedConventions, protos, contents, chunks, postings, textWords, unreadFiles],
  settings: [statedConventions],
  excluded: [unreadFiles],
};

export interface ParseShared {
  readonly root: string;
  readonly factsFolder: string;
  readonly indexBody: boolean;
  /** `project.encoding`. */
  readonly encoding: string;
  readonly extensions: Extensions;
}

export interface ParseOutcome {
  readonly row: FileRow;
  readonly facts: StoredFacts;
  readonly symbols: number;
  /** It gives no row of `files`. */
  readonly isUnlisted: boolean;
  /** The failure may not recur, so it is not to be remembered. */
  readonly isTransient?: boolean;
  /** Its thread has parsed through WASM. */
  readonly usedWasm?: boolean;
}

const NO_KEYS = new Uint32Array();

/** The outcome of a file that gives no facts. */
export function emptyOutcome(
  file: ScannedFile,
  known: Pick<FileRow, "status" | "detail" | "hash"> & Partial<FileRow>,
): ParseOutcome {
  const { path, kind } = file;
  const isUnlisted = kind === "settings" || kind === "excluded";
  const language = known.language ?? file.language;
  // A folder that cannot be entered is code of no language.
  const parser = kind === "code" && language ? languages[language] : undefined;
  const row: FileRow = {
    path,
    language,
    kind: isUnlisted ? "text" : kind,
    is_test: file.isTest,
    is_generated: known.is_generated ?? false,
    bytes: known.bytes ?? file.bytes,
    lines: known.lines ?? 0,
    hash: known.hash,
    status: known.status,
    detail: known.detail,
    module_id: known.module_id ?? null,
    family: parser?.family ?? null,
    role: parser ? roleOf(path, parser) : null,
  };
  const facts = { path, kind, fingerprint: fingerprintOf(file, known.hash), keys: NO_KEYS };
  return { row, facts, symbols: 0, isUnlisted };
}

export const parseJob: Job<ParseShared, ScannedFile, ParseOutcome> = {
  name: "parse",
  load: async () => (await import("./parse-batch.ts")).parseBatch,
  weigh: (file) => (file.skipped ? 0 : file.bytes),
  // Converters have no time limit of their own.
  mayHang: (file) => isConverted(file.language ?? ""),
  lose: (file, detail, { root }) => ({
    ...emptyOutcome(file, { status: "failed", detail, hash: hashFile(root, file) }),
    isTransient: true,
  }),
};
