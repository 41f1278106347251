/** What a file's path says for it. */
import { EXAMPLE_FOLDER } from "../../schema/folders.ts";
import { partsOf, termsOf } from "../../search/terms.ts";
import type { Catalog } from "./catalog.ts";
import type { Question } from "./question.ts";

const ABBREVIATION = 0.7;

const VERSION_FOLDER = /^(|.*?\/)v(\d+)\//;
const OUTDATED_FOLDER = /(?:^|\/)_?(?:deprecated|legacy)\//i;
/** A log of changes is full of the words of past bugs, and is the place of none. */
const CHANGE_LOG = /(?:^|\/)(?:change-?log|changes|history|news|release[-_]?notes)(?:\.(?:md|rst|txt|adoc))?$/i;
const ASKS_FOR_CHANGES = /^(?:change(?:s|d|log)|releas\w+|versions?|history|news|upgrad\w+)$/;
const TEST_WORD = /^(?:tests?|spec)$/i;

/** A file that stands for its folder takes that name. Any language's stem counts, so that a page's `index` does too. */
export function namesInPath(path: string, { folderStems }: Catalog): { file: string; folder: string } {
  const parts = path.replace(/(?<=[^/])(?:\.\w+)+$/, "").split("/");
  if (parts.length > 1 && folderStems.has(parts.at(-1)!)) parts.pop();
  return { file: parts.at(-1)!, folder: parts.at(-2) ?? "" };
}

const partsIn = (name: string): string[] => partsOf(name.replace(/[^\p{L}\p{N}]+/gu, "_"));

/** The same for a file and for the tests that are named after it. */
export const subjectOf = (path: string, catalog: Catalog): string =>
  partsIn(namesInPath(path, catalog).file)
    .filter((part) => !TEST_WORD.test(part))
    .join("")
    .toLowerCase();

/** How much of a name the query says, from 0 to 1. Squared, because half a name is weak evidence. */
export function coverage(name: string, { terms, words }: Question): number {
  const parts = partsIn(name).filter((part) => termsOf(part).length > 0);
  if (parts.length === 0) return 0;
  if (terms.has(termsOf(parts.join("_"))[0]!)) return 1;
  const abbreviates = (short: string, long: string): boolean => short.length >= 3 && long.startsWith(short);
  const said = parts.map((part) => {
    if (terms.has(termsOf(part)[0]!)) return 1;
    const lower = part.toLowerCase();
    return words.some((word) => abbreviates(lower, word) || abbreviates(word, lower)) ? ABBREVIATION : 0;
  });
  return (said.reduce((sum: number, share) => sum + share, 0) / parts.length) ** 2;
}

/** The paths of examples and the like, and those in a folder such as `v1` where others lie in a `v2` beside it. */
export function asidePaths(paths: readonly string[], { terms, words }: Question): Set<string> {
  const versioned = paths.flatMap((path) => {
    const [, parent, version] = VERSION_FOLDER.exec(path) ?? [];
    return version ? [{ path, parent, version: Number(version) }] : [];
  });
  const isOlder = ({ parent, version }: (typeof versioned)[number]): boolean =>
    !terms.has(`v${version}`) && versioned.some((other) => other.parent === parent && other.version > version);
  const wantsLog = words.some((word) => ASKS_FOR_CHANGES.test(word));
  const isAside = (path: string): boolean =>
    EXAMPLE_FOLDER.test(path) || OUTDATED_FOLDER.test(path) || (!wantsLog && CHANGE_LOG.test(path));
  return new Set([...versioned.filter(isOlder).map(({ path }) => path), ...paths.filter(isAside)]);
}
