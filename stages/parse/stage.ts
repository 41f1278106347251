import { PRELUDES, languageOf, languageRows, languages } from "../../languages/registry.ts";
import type { Grammar } from "../../languages/syntax/backend.ts";
import type { Manifest, StageResult } from "../../schema/generation.ts";
import { files } from "../../schema/tables/code.ts";
import { languages as languageTable } from "../../schema/tables/languages.ts";
import { NO_FACTS, findFile, kindOf, updateIndex, type FactIndex } from "../../storage/facts/fact-index.ts";
import { clearFacts, factsFolder } from "../../storage/facts/fact-store.ts";
import type { ScannedFile } from "../scan/scan.ts";
import { listing } from "../scan/stage.ts";
import { defineArtifact, type Stage, type StageContext } from "../stage.ts";
import { PARSE_TABLES, parseJob } from "./job.ts";

/** Where the outline and the bodies of every file lie. */
export const facts = defineArtifact<FactIndex>("facts");
/** Of the files that this run parsed, as they were when they were read. */
export const parsedHashes = defineArtifact<ReadonlyMap<string, string | null>>("parsed hashes");
export const usedParser = defineArtifact<Manifest["parser"]>("parser");

/** A stub of a standard library. The linker reads its facts like a file's, but it gives no rows. */
export const isPrelude = (path: string): boolean => PRELUDES.has(path);

/** The preludes and stubs of the families that these files are in, dressed as scanned files. */
function preludesFor(scanned: readonly ScannedFile[]): ScannedFile[] {
  const met = new Set(scanned.flatMap(({ kind, language }) => (kind === "code" && language ? language : [])));
  const families = new Set([...met].map((name) => languages[name]!.family));
  const unseen = { isTest: false, mtimeMs: 0, ctimeMs: 0, skipped: null };
  return [...PRELUDES].flatMap(([path, text]): ScannedFile[] => {
    const language = languageOf(path)!;
    const { family, buildsOn } = languages[language]!;
    return (buildsOn ? met.has(language) : families.has(family))
      ? [{ path, kind: "code", language, bytes: text.length, ...unseen }]
      : [];
  });
}

function grammarsOf(scanned: readonly ScannedFile[]): Set<Grammar> {
  const grammars = new Set<Grammar>();
  for (const file of scanned) {
    if (file.kind === "code" && file.language) grammars.add(languages[file.language]!.grammar(file.path));
  }
  return grammars;
}

/** A full run is a refresh of an empty index. */
async function parse(context: StageContext): Promise<StageResult> {
  const { root, stateDir, config, changed } = context;
  const listed = context.read(listing).files;
  const { parserBackend } = await import("../../languages/syntax/parser.ts");
  // Before the workers parse, or each of them would compile what is missing.
  const foreseen = await parserBackend(grammarsOf(listed), context.warn);

  const before = context.earlier(facts) ?? NO_FACTS;
  // Another version of the program, or another configuration, never refreshes a generation, so these rows cannot change.
  if (!context.previous) context.rows.addAll(languageTable, languageRows(config.project.extensions));
  if (before === NO_FACTS) clearFacts(stateDir);
  for (const path of changed ?? []) {
    const kind = kindOf(before, path);
    for (const table of kind ? [files, ...PARSE_TABLES[kind]] : []) context.remove(table, [path]);
  }
  const isChanged = changed && new Set(changed);
  const due = isChanged ? listed.filter(({ path }) => isChanged.has(path)) : listed;
  const preludes = preludesFor(due).filter(({ path }) => findFile(before, path) === undefined);
  const shared = {
    root,
    factsFolder: factsFolder(stateDir),
    indexBody: config.search.index_body,
    encoding: config.project.encoding,
    extensions: config.project.extensions,
  };
  const outcomes = await context.runJob(parseJob, shared, [...due, ...preludes]);
  context.give(usedParser, outcomes.some(({ usedWasm }) => usedWasm) ? "wasm" : foreseen);
  const entries = outcomes.map((outcome) => outcome.facts);
  context.give(facts, updateIndex(before, changed ?? [], entries));

  const parsed = outcomes.filter(({ row }) => !isPrelude(row.path));
  context.give(parsedHashes, new Map(parsed.map(({ row }) => [row.path, row.hash])));
  const counts = { files: parsed.length, lines: 0, symbols: 0 };
  for (const { row, symbols, isUnlisted, isTransient } of parsed) {
    if (!isUnlisted) context.rows.add(files, row);
    if (isTransient) context.retry(row.path);
    counts.lines += row.lines;
    counts.symbols += symbols;
  }
  return { status: parsed.some(({ row }) => row.status === "failed") ? "partial" : "complete", counts };
}

/** All that can be done with one file alone. */
export const parseStage: Stage = {
  name: "parse",
  inputs: () => [listing],
  outputs: [facts, parsedHashes, usedParser, languageTable, files, ...new Set(Object.values(PARSE_TABLES).flat())],
  profiles: ["full", "mini", "custom"],
  job: parseJob,
  run: parse,
};
