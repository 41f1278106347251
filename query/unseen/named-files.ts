/** Where text files and strings name a file: a script that a job runs, a template that a view renders, a build's source. */
import { posix } from "node:path";
import { groupBy } from "../../schema/group.ts";
import type { SymbolRow } from "../../schema/tables/code.ts";
import type { Graph } from "../core/graph.ts";
import { distinct, pathsIn } from "../core/items.ts";
import { knownAs, languageOfPath, languagesIn, type Languages } from "../core/languages.ts";
import { linesOf } from "../core/source.ts";
import { isOneOf, sql } from "../core/sql.ts";
import { place, testFilesAmong } from "../core/symbols.ts";
import { findMentions, wordsByWord, type Weighed } from "./mentions.ts";
import { wordsOf } from "./sought.ts";

/** The names of more files than this are not looked for, which is a blind spot. */
export const MOST_NAMED_FILES = 300;

interface Spelling {
  readonly file: string;
  readonly name: string;
  readonly separator: "/" | ".";
  /** All of the name, from the project's root. */
  readonly whole: string;
  /** Those of its words that `text_words` can hold. */
  readonly words: readonly string[];
}

/** A file goes by its name, and in some languages also by its folder's and its own, with a dot between. */
function spellingsOf(languages: Languages, file: string): Spelling[] {
  const spelling = (whole: string, separator: "/" | ".", parts: number): Spelling => {
    const name = whole.split(separator).slice(-parts).join(separator);
    return { file, name, separator, whole, words: wordsOf(name).filter((word) => !/^\d/.test(word)) };
  };
  const module = knownAs(languages, file);
  const isModule = languageOfPath(languages, file)?.traits.includes("dotted_paths") && module.includes("/");
  return [spelling(file, "/", 1), ...(isModule ? [spelling(module.replaceAll("/", "."), ".", 2)] : [])];
}

/** Each way in which the line writes the name, with the folders before it. Those of another file's are left out. */
function writtenIn(line: string, { name, separator, whole }: Spelling): string[] {
  const parts = line.split(name);
  return parts.slice(1).flatMap((after, at) => {
    const before = /[\p{L}\p{N}_./-]*$/u.exec(parts[at]!.slice(-whole.length - 1))![0];
    if (/^[\p{L}\p{N}_-]/u.test(after) || (separator === "/" && /^\.\w/.test(after))) return [];
    const written = `${before}${name}`.replace(/^(.*\.\/|\/)/, "");
    const endsIn = (long: string, short: string): boolean => `${separator}${long}`.endsWith(`${separator}${short}`);
    return endsIn(whole, written) || endsIn(written, whole) ? [written] : [];
  });
}

const likelyFirst = (a: Weighed, b: Weighed): number => Number(b.is_likely) - Number(a.is_likely);

/** The likely ones first. Imports are left out, since the graph has them. */
export async function findNamedFiles(graph: Graph, paths: readonly string[]): Promise<Weighed[]> {
  if (paths.length === 0 || paths.length > MOST_NAMED_FILES) return [];
  const languages = await languagesIn(graph);
  const spellings = paths.flatMap((path) => spellingsOf(languages, path)).filter(({ words }) => words.length > 0);
  const rows = await graph.lookup(wordsByWord, distinct(spellings.flatMap(({ words }) => words)));
  const places = new Map(
    [...groupBy(rows, ({ word }) => word)].map(([word, own]) => {
      const sites = own.flatMap(({ path, origin, lines }) => lines.map((line) => ({ path, origin, line })));
      return [word, new Map(sites.filter(({ origin }) => origin !== "prose").map((site) => [place(site), site]))];
    }),
  );
  const candidates = spellings.flatMap((spelling) => {
    const [rarest, ...others] = spelling.words
      .map((word) => places.get(word))
      .sort((a, b) => (a?.size ?? 0) - (b?.size ?? 0));
    return [...(rarest ?? [])]
      .filter(([key, { path }]) => path !== spelling.file && others.every((other) => other?.has(key)))
      .map(([, site]) => ({ ...site, spelling }));
  });
  if (candidates.length === 0) return [];

  const holders = pathsIn(candidates);
  const names = distinct(candidates.map(({ spelling }) => spelling.name));
  const [lines, tests, imports, namesakes] = await Promise.all([
    linesOf(graph, holders),
    testFilesAmong(graph, holders),
    graph.column<string>(sql`SELECT concat_ws(':', path, line) FROM imports WHERE ${isOneOf("path", holders)}`),
    graph.column<string>(sql`SELECT path FROM files WHERE ${isOneOf("parse_filename(path)", names)}`),
  ]);
  const [imported, asked] = [new Set(imports), new Set(paths)];
  const others = namesakes.filter((path) => !asked.has(path));
  const found = candidates.flatMap(({ spelling, ...site }): Weighed[] => {
    const { file, name } = spelling;
    const ways = imported.has(place(site)) ? [] : writtenIn(lines.get(site.path)?.at(site.line - 1) ?? "", spelling);
    const fromHere = (written: string): string => posix.join(posix.dirname(site.path), written);
    // A name without an ending may be a mere word, and one that several files have may be another's.
    const isOnlyItsOwn = (written: string): boolean =>
      /[./]/.test(written) && !others.some((other) => `/${other}`.endsWith(`/${written}`));
    const is_likely = ways.some((way) => isOnlyItsOwn(way) || (way.includes(".") && fromHere(way) === file));
    return ways.length > 0
      ? [{ name, ...site, is_likely, isTest: tests.has(site.path), isDistinctive: is_likely }]
      : [];
  });
  return found.sort(likelyFirst);
}

/** The mentions of files and of symbols, the likely ones first. A line that names both counts for the symbol. */
export async function findAllMentions(
  graph: Graph,
  symbols: readonly SymbolRow[],
  paths: readonly string[],
): Promise<Weighed[]> {
  const [ofFiles, ofSymbols] = await Promise.all([findNamedFiles(graph, paths), findMentions(graph, symbols)]);
  const known = new Set(ofSymbols.filter(({ is_likely }) => is_likely).map(place));
  return [...ofFiles.filter((mention) => !known.has(place(mention))), ...ofSymbols].sort(likelyFirst);
}
