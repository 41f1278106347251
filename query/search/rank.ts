/** The rules that order the candidates. docs/search.md tells how the weights were chosen. */
import { isTypeKind } from "../../schema/vocabulary.ts";
import { partsOf, termsOf, termsOfWord } from "../../search/terms.ts";
import type { Candidate } from "./candidates.ts";
import { QUALIFIER, type Question } from "./question.ts";

const WEIGHTS = {
  keyword: 3.2,
  fileKeyword: 3.5,
  semantic: 1,
  siblings: 2,
  fileSemantic: 2.2,
  fileName: 2,
  folder: 0.5,
  name: 0.4,
  place: 7,
};
const FEATURES = Object.keys(WEIGHTS) as (keyof typeof WEIGHTS)[];
const PENALTIES = { document: 0.7, aside: 0.65, superseded: 0.8, test: 0.7, generated: 0.5 };
/** Each further chunk of a file keeps this share of the previous one's factor. */
const REPEAT_DECAY = 0.5;
const ABBREVIATION = 0.7;

/** Files that are named by their folder. */
const FOLDER_FILE = /\/(?:mod|index|__init__|lib|main)$/;
const VERSION_FOLDER = /^(|.*?\/)v(\d+)\//;
const ASIDE = /(?:^|\/)_?(?:examples?|samples?|demos?|bench(?:es|marks?)?|third[-_]?party|deprecated|legacy)\//i;

/** How much of an identifier the query says, from 0 to 1. Squared, because half a name is weak evidence. */
function coverage(identifier: string, { terms, words }: Question): number {
  const parts = partsOf(identifier.replace(/\W+/g, "_")).filter((part) => termsOfWord(part).length > 0);
  if (parts.length === 0) return 0;
  if (terms.has(termsOf(parts.join("_"))[0]!)) return 1;
  const abbreviates = (short: string, long: string): boolean => short.length >= 3 && long.startsWith(short);
  const said = parts.map((part) => {
    if (terms.has(termsOfWord(part)[0]!)) return 1;
    const lower = part.toLowerCase();
    return words.some((word) => abbreviates(lower, word) || abbreviates(word, lower)) ? ABBREVIATION : 0;
  });
  return (said.reduce((sum: number, share) => sum + share, 0) / parts.length) ** 2;
}

/** What a path says for all the chunks of its file. */
interface PathEvidence {
  readonly fileName: number;
  readonly folder: number;
  readonly penalty: number;
}

function weighPath(path: string, question: Question, superseded: ReadonlySet<string>): PathEvidence {
  const [file = "", folder = ""] = path
    .replace(/(?:\.\w+)+$/, "")
    .replace(FOLDER_FILE, "")
    .split("/")
    .reverse();
  return {
    fileName: coverage(file, question),
    folder: coverage(folder, question),
    penalty: (ASIDE.test(path) ? PENALTIES.aside : 1) * (superseded.has(path) ? PENALTIES.superseded : 1),
  };
}

/** The paths that lie in a folder such as `v1`, where others lie in a `v2` beside it. */
function supersededPaths(paths: readonly string[], { terms }: Question): Set<string> {
  const versioned = paths.flatMap((path) => {
    const [, parent, version] = VERSION_FOLDER.exec(path) ?? [];
    return version ? [{ path, parent, version: Number(version) }] : [];
  });
  const isOlder = ({ parent, version }: (typeof versioned)[number]): boolean =>
    !terms.has(`v${version}`) && versioned.some((other) => other.parent === parent && other.version > version);
  return new Set(versioned.filter(isOlder).map(({ path }) => path));
}

function scoreOf(candidate: Candidate, { fileName, folder, penalty }: PathEvidence, question: Question): number {
  const { chunk, keyword, fileKeyword, semantic, fileSemantic, siblings } = candidate;
  const name = isTypeKind(chunk.kind) ? coverage(chunk.title!.split(QUALIFIER).at(-1)!, question) : 0;
  const place = candidate.place?.strength ?? 0;
  const features = { keyword, fileKeyword, semantic, fileSemantic, siblings, fileName, folder, name, place };
  let score = 0;
  for (const feature of FEATURES) score += WEIGHTS[feature] * features[feature];
  if (chunk.excerpt !== null) score *= PENALTIES.document;
  if (candidate.isTest) score *= PENALTIES.test;
  if (candidate.isGenerated) score *= PENALTIES.generated;
  return score * penalty;
}

export interface Ranked {
  readonly candidate: Candidate;
  readonly score: number;
}

const byScore = (a: Ranked, b: Ranked): number => b.score - a.score;

/** Best first, with one chunk for each name in a file: not each piece of a long symbol, nor each overload. */
export function rank(candidates: readonly Candidate[], question: Question): Ranked[] {
  const paths = [...new Set(candidates.map(({ chunk }) => chunk.path))];
  const superseded = supersededPaths(paths, question);
  const byPath = new Map(paths.map((path) => [path, weighPath(path, question, superseded)]));
  const scored = candidates.map((candidate) => ({
    candidate,
    score: scoreOf(candidate, byPath.get(candidate.chunk.path)!, question),
  }));
  const shown = new Map<string, (string | null)[]>();
  const ranked: Ranked[] = [];
  for (const { candidate, score } of scored.sort(byScore)) {
    const { path, title } = candidate.chunk;
    const earlier = shown.get(path) ?? [];
    if (title !== null && earlier.includes(title)) continue;
    shown.set(path, [...earlier, title]);
    // What the query points at outright is wanted, however much else of its file is.
    ranked.push({ candidate, score: candidate.place ? score : score * REPEAT_DECAY ** earlier.length });
  }
  return ranked.sort(byScore);
}
