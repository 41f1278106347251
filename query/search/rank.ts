/** Orders the files by a weighted sum of signals. docs/search.md tells how the weights were chosen. */
import { pathsIn } from "../core/items.ts";
import type { SearchedFile } from "./catalog.ts";
import { matchOf, type Evidence } from "./evidence.ts";
import { asidePaths, coverage, namesInPath, subjectOf } from "./path-signals.ts";
import { blend, type Question } from "./question.ts";

/** For a question, and for a report. A sum that is greater by 1 makes a file about e times as likely to be wanted. */
const WEIGHTS = {
  /** Its best chunk, by words and by meaning together. */
  chunk: [4.2, 2.2],
  /** The file as a whole. */
  words: [2.4, 4.4],
  meaning: [1.4, 0],
  /** How much of its name the query says, and how much of its folder's the first line does. */
  name: [1.7, 2],
  folder: [1.8, 1.1],
  place: [7, 2],
  cited: [1.9, 1.8],
  mention: [2.8, 1.2],
  /** The match of the tests that are named after it, which often read like a report. */
  tests: [1.15, 1.15],
  precedents: [1.3, 0.7],
  /** Work is done in large files, and the main work near the root. */
  size: [0.4, 0.4],
  depth: [-0.5, 0],
  aside: [-3, -2],
  test: [-2, -2],
  generated: [-3, -3],
  prose: [-2.5, -4],
} as const;

type Signals = Record<keyof typeof WEIGHTS, number>;

const SIGNALS = Object.keys(WEIGHTS) as (keyof Signals)[];
/** The files whose paths are looked at. */
const CANDIDATES = 120;
const TYPICAL_LINES = 300;
/** Tests that match less than this share of the best say nothing. */
const LEAST_TEST_MATCH = 0.5;

export interface ScoredFile {
  readonly file: SearchedFile;
  readonly signals: Signals;
  readonly score: number;
}

function testsBySubject({ catalog, keyword }: Evidence): Map<string, number> {
  const matches = new Map<string, number>();
  keyword?.tests.forEach((match, index) => {
    if (match < LEAST_TEST_MATCH) return;
    const subject = subjectOf(catalog.files[index]!.path, catalog);
    matches.set(subject, Math.max(match ** 3, matches.get(subject) ?? 0));
  });
  return matches;
}

/** Each file with a match or a place, and the signals that take no reading of its path. */
function matchedFiles(evidence: Evidence): Omit<ScoredFile, "score">[] {
  const { catalog, keyword, meaning, places, cited, mentioned, precedents } = evidence;
  const strengths = new Map<string, number>();
  for (const { path, strength } of places) strengths.set(path, Math.max(strength, strengths.get(path) ?? 0));
  return catalog.files.flatMap((file) => {
    const { path, index, first, kind } = file;
    let chunk = 0;
    for (let at = first; at < first + file.chunks; at++) chunk = Math.max(chunk, matchOf(evidence, at));
    if (chunk === 0 && !strengths.has(path)) return [];
    const size = Math.log((file.lines + 10) / TYPICAL_LINES);
    const signals: Signals = {
      chunk,
      words: keyword?.files[index] ?? 0,
      meaning: meaning?.files[index] ?? 0,
      name: 0,
      folder: 0,
      place: strengths.get(path) ?? 0,
      cited: cited.get(path) ?? 0,
      mention: Math.log1p(mentioned.get(path) ?? 0),
      tests: 0,
      precedents: precedents?.[index] ?? 0,
      size: kind === "code" ? size : Math.min(0, size),
      depth: 0,
      aside: 0,
      test: Number(file.is_test),
      generated: Number(file.is_generated),
      prose: Number(kind !== "code"),
    };
    return { file, signals };
  });
}

/** Best first. */
export function rankFiles(evidence: Evidence, question: Question): ScoredFile[] {
  const weights = SIGNALS.map((signal) => blend(WEIGHTS[signal], question));
  const scoreOf = (signals: Signals): number =>
    SIGNALS.reduce((sum, signal, i) => sum + weights[i]! * signals[signal], 0);
  const ranked = (files: readonly Omit<ScoredFile, "score">[]): ScoredFile[] =>
    files
      .map(({ file, signals }) => ({ file, signals, score: scoreOf(signals) }))
      .sort((a, b) => b.score - a.score || a.file.index - b.file.index);

  const candidates = ranked(matchedFiles(evidence)).slice(0, CANDIDATES);
  const tests = testsBySubject(evidence);
  const aside = asidePaths(pathsIn(candidates.map(({ file }) => file)), question);
  for (const { file, signals } of candidates) {
    const names = namesInPath(file.path, evidence.catalog);
    signals.name = coverage(names.file, question);
    signals.folder = coverage(names.folder, { ...question, terms: question.titleTerms });
    signals.tests = file.kind === "code" ? (tests.get(subjectOf(file.path, evidence.catalog)) ?? 0) : 0;
    signals.depth = file.path.split("/").length;
    signals.aside = Number(aside.has(file.path));
  }
  return ranked(candidates);
}
