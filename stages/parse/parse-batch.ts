/** For each file of a batch: read, hash, parse, extract, tokenise, and write the rows. */
import { maskSettings } from "../../project/mask-settings.ts";
import { contents, symbols } from "../../schema/tables/code.ts";
import { statedConventions } from "../../schema/tables/conventions.ts";
import { concepts, docMentions, documents, sections } from "../../schema/tables/documents.ts";
import { protos } from "../../schema/tables/frameworks.ts";
import { textWords, unreadFiles } from "../../schema/tables/mentions.ts";
import { isToolConfig, toolConventions } from "../documents/tool-settings.ts";
import { extractCode } from "../../languages/extract.ts";
import { isInTemplates } from "../../languages/facts/keys.ts";
import { Lines } from "../../languages/facts/lines.ts";
import { blameFile, type Batch, type BatchResult, type Runner } from "../job.ts";
import { inTestFolder } from "../../languages/common/language.ts";
import { RPCS_KEY, isProto, readGenerated, readProto } from "../../languages/protobuf/declarations.ts";
import { PRELUDES, languageOfManifest } from "../../languages/registry.ts";
import { hasUsedWasm } from "../../languages/syntax/parser.ts";
import { manifestKeys } from "../../languages/evaluator/source.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { manifestProblem } from "./manifest-problem.ts";
import { PackWriter } from "../../storage/facts/packs.ts";
import { wordRows } from "./words.ts";
import { RowWriter } from "../../storage/row-files.ts";
import { readScanned, type FileContent } from "../scan/read.ts";
import type { ScannedFile } from "../scan/scan.ts";
import { isSourceFormat, isTemplate } from "../../languages/text-files.ts";
import { addTerms, indexCode, indexDocument } from "./terms/index-file.ts";
import { PARSE_TABLES, emptyOutcome, type ParseOutcome, type ParseShared } from "./job.ts";
import { addText, addUnread, wordsOfMdx } from "./unparsed.ts";

interface Output extends ParseShared {
  readonly rows: RowWriter;
  readonly packs: PackWriter;
  readonly runner: Runner;
}

type Readable = Extract<FileContent, { ok: true }>;

const described = ({ hash, bytes, lines, isGenerated }: Readable) =>
  ({ status: "clean", detail: null, hash, bytes, lines, is_generated: isGenerated }) as const;

type Extracted = Awaited<ReturnType<typeof extractCode>>;

function withFacts(outcome: ParseOutcome, { facts, symbols }: Extracted, packs: PackWriter): ParseOutcome {
  const { path, kind, fingerprint } = outcome.facts;
  const [outline, bodies] = [packs.append(facts.outline), packs.append(facts.bodies)];
  const stored = { path, kind, fingerprint, keys: facts.keys, outline, bodies };
  return { ...outcome, facts: stored, symbols: symbols.length };
}

async function parseCode(
  file: ScannedFile,
  language: string,
  content: Readable,
  output: Output,
): Promise<ParseOutcome> {
  const { path } = file;
  const { text, hash } = content;
  const extracted = await extractCode(path, text, language);
  // No row is written until nothing can throw any more.
  const terms = indexCode(path, text, extracted.symbols, output);
  const words = wordRows(path, new Lines(text), extracted.strings);
  output.rows.addAll(symbols, extracted.symbols);
  output.rows.addAll(textWords, words);
  if (content.isGenerated) output.rows.addAll(protos, readGenerated(path, text));
  output.rows.add(contents, { hash, text, path });
  addTerms(output.rows, terms);
  const { status, detail, moduleId: module_id } = extracted;
  const known = { ...described(content), language: extracted.language, status, detail, module_id };
  return withFacts(emptyOutcome(file, known), extracted, output.packs);
}

async function parseDocument(file: ScannedFile, content: FileContent, output: Output): Promise<ParseOutcome> {
  const { describeSkipped, extractDocument } = await import("../documents/extract.ts");
  const { status, detail, lines, text, rows } = content.ok
    ? await extractDocument(file.path, content.data, output.encoding)
    : describeSkipped(file.path, content.reason);
  if (text !== null) addTerms(output.rows, indexDocument(file.path, text, rows.sections, output));
  if (content.ok) output.rows.addAll(textWords, wordsOfMdx(file.path, content.text));
  output.rows.addAll(documents, rows.documents);
  output.rows.addAll(sections, rows.sections);
  output.rows.addAll(concepts, rows.concepts);
  output.rows.addAll(docMentions, rows.doc_mentions);
  output.rows.addAll(statedConventions, rows.stated_conventions);
  const { hash, bytes } = content;
  return emptyOutcome(file, { status, detail, hash, bytes, lines, is_generated: content.ok && content.isGenerated });
}

function parseProto(file: ScannedFile, content: Readable, output: Output): ParseOutcome {
  const { rows, fault } = readProto(file.path, content.text);
  output.rows.addAll(protos, rows);
  const outcome = emptyOutcome(file, { ...described(content), ...(fault && { status: "recovered", detail: fault }) });
  const hasRpcs = rows.some(({ kind }) => kind === "rpc");
  return hasRpcs ? { ...outcome, facts: { ...outcome.facts, keys: Uint32Array.of(RPCS_KEY) } } : outcome;
}

async function parseOther(file: ScannedFile, content: Readable, output: Output): Promise<ParseOutcome> {
  const { rows, packs } = output;
  if (isToolConfig(file.path)) rows.addAll(statedConventions, await toolConventions(file.path, content.text));
  // The linker needs a manifest's values as they are, so of most only the copy that is stored is masked.
  const stored = file.kind === "manifest" ? { ...content, text: maskSettings(file.path, content.text) } : content;
  if (file.kind !== "settings") addText(file, stored, output);
  if (file.kind === "text" && isProto(file.path)) return parseProto(file, content, output);
  if (file.kind !== "manifest" && !isInTemplates(file.path)) return emptyOutcome(file, described(content));
  const detail = file.kind === "manifest" && (await manifestProblem(file.path, content.text));
  const outcome = emptyOutcome(file, { ...described(content), ...(detail && { status: "skipped", detail }) });
  const { text } = languageOfManifest(file.path)?.namedManifests?.holdSecrets ? stored : content;
  const outline = packs.append(Buffer.from(text));
  return { ...outcome, facts: { ...outcome.facts, outline, keys: manifestKeys(file.path) } };
}

async function parseFile(file: ScannedFile, output: Output): Promise<ParseOutcome> {
  const language = file.kind === "code" ? file.language : null;
  const prelude = PRELUDES.get(file.path);
  if (prelude !== undefined && language) {
    const outcome = emptyOutcome(file, { status: "clean", detail: null, hash: null });
    return withFacts(outcome, await extractCode(file.path, prelude, language), output.packs);
  }
  const content = readScanned(output.root, file, output.encoding);
  const outcome = await parseContent(file, content, output);
  const detail = content.ok && content.doubt && [outcome.row.detail, content.doubt].filter(Boolean).join("; ");
  // A refresh compares the fingerprint with the scan's, which takes a template for a document.
  const facts = { ...outcome.facts, fingerprint: fingerprintOf(file, content.hash) };
  return { ...outcome, facts, row: detail ? { ...outcome.row, detail } : outcome.row };
}

/** A page that turns out to be a template is a part of the program. */
function asTemplate(file: ScannedFile, content: FileContent): ScannedFile | undefined {
  if (!content.ok || file.kind !== "document" || !isTemplate(file.path, file.language, content.text)) return undefined;
  const language = file.language === "html" ? "html" : "template";
  return { ...file, kind: "text", language, isTest: inTestFolder(file.path) };
}

function leaveUnread(
  file: ScannedFile,
  content: FileContent,
  status: "skipped" | "failed",
  detail: string,
  output: Output,
): ParseOutcome {
  if (PARSE_TABLES[file.kind].includes(unreadFiles)) addUnread(file, content, detail, output);
  const outcome = emptyOutcome(file, { status, detail, hash: content.hash, bytes: content.bytes });
  // Nothing had said that it was source, so its absence is no news.
  const isData = file.kind === "text" && status === "skipped" && !isSourceFormat(file.language);
  return { ...outcome, isUnlisted: outcome.isUnlisted || isData, isTransient: status === "failed" };
}

async function parseContent(scanned: ScannedFile, content: FileContent, output: Output): Promise<ParseOutcome> {
  const file = asTemplate(scanned, content) ?? scanned;
  if (file.kind === "excluded") return leaveUnread(file, content, "skipped", file.rule, output);
  try {
    if (file.kind === "document") return await parseDocument(file, content, output);
    if (!content.ok) return leaveUnread(file, content, "skipped", content.reason, output);
    const language = file.kind === "code" ? file.language : null;
    return await (language ? parseCode(file, language, content, output) : parseOther(file, content, output));
  } catch (error) {
    return leaveUnread(file, content, "failed", blameFile(error, output.runner), output);
  }
}

export async function parseBatch(
  { shared, items, rowPrefix }: Batch<ParseShared, ScannedFile>,
  runner: Runner,
): Promise<BatchResult<ParseOutcome>> {
  const packs = new PackWriter(shared.factsFolder, runner.pack);
  // A spread would give each batch's object a new shape, and V8 would discard the code that reads it.
  const output = Object.assign({ rows: new RowWriter(rowPrefix), packs, runner }, shared);
  try {
    const outcomes: ParseOutcome[] = [];
    for (const file of items) outcomes.push({ ...(await parseFile(file, output)), usedWasm: hasUsedWasm() });
    return { outcomes, rowFiles: output.rows.finish() };
  } finally {
    packs.close();
  }
}
