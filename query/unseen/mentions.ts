/** Where a symbol's name stands in text files and strings. A mention proves nothing, so it is ranked and kept apart. */
import { groupBy } from "../../schema/group.ts";
import type { SymbolRow } from "../../schema/tables/code.ts";
import { VERB_HANDLERS } from "../../schema/tables/dependencies.ts";
import type { TextWordRow, WordOrigin } from "../../schema/tables/mentions.ts";
import type { Block } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import { byPlace, idsIn, pathsIn } from "../core/items.ts";
import type { Lookup } from "../core/lookup.ts";
import { excerpt, linesOf } from "../core/source.ts";
import { isOneOf, rawSql, sql } from "../core/sql.ts";
import { place, testFilesAmong } from "../core/symbols.ts";
import { previewLines } from "../search/preview.ts";
import { declaredInText } from "./declared.ts";
import { anyWord, asProperty, contextOf, receiversOf, soughtAs, type Sought } from "./sought.ts";

export interface Mention extends Pick<TextWordRow, "path" | "origin"> {
  /** The word that was found. */
  name: string;
  line: number;
  /** False where it may as well be the same word with another meaning. */
  is_likely: boolean;
  text?: string;
}

export interface Weighed extends Mention {
  readonly isTest: boolean;
  readonly isDistinctive: boolean;
  /** Whether a framework reads it as a declaration, so that the graph knows what it means. */
  readonly isDeclaration?: boolean;
}

export interface Found extends Weighed {
  readonly sought: Sought;
  readonly isUse: boolean;
  /** Whether its class or module is named nearby. */
  readonly hasContext: boolean;
  /** Whether its class is named in the file. */
  readonly hasOwner: boolean;
  /** Whether a plain word stands right after its class, or a variable of that name, as in `check.name`. */
  readonly isQualified: boolean;
}

export const wordsByWord: Lookup<TextWordRow> = {
  rows: sql`SELECT * FROM text_words`,
  key: "word",
  order: "path, origin, is_use",
};

/** Of a plain word, an answer lists no more mentions than these. */
const MOST_PLAIN = { likely: 25, unlikely: 5 };
const ORIGINS: readonly WordOrigin[] = ["source", "string", "settings", "prose"];

/** Settings that lie among the documents describe the code, and run none of it. */
const MANUAL = /^(docs?|documentation)\//i;

function isLikely(sought: Sought, { path, origin, is_use }: TextWordRow, hasContext: boolean): boolean {
  const { symbol, isDistinctive, isProperty } = sought;
  switch (origin) {
    case "source":
      return isDistinctive || (is_use && (hasContext || (symbol.is_exported && !isProperty)));
    case "settings":
      return !MANUAL.test(path) && (isDistinctive || (is_use && hasContext));
    case "string":
      return is_use && (isDistinctive || hasContext);
    case "prose":
      return false;
  }
}

/** A string in a type's place, or in a list of exports, may be a reference that was proven. */
async function provenLines(graph: Graph, found: readonly Found[]): Promise<Set<string>> {
  const strings = found.filter(({ origin, isUse }) => origin === "string" && isUse);
  if (strings.length === 0) return new Set();
  const symbols = strings.map(({ sought }) => sought.symbol);
  const lines = await graph.column<string>(sql`
    SELECT concat_ws(':', path, line, target_id) FROM refs
    WHERE ${isOneOf("path", pathsIn(strings))} AND ${isOneOf("target_id", idsIn(symbols))}`);
  return new Set(lines);
}

/** Marks the declarations, and leaves out those of another symbol of the same name. */
async function withDeclarations(graph: Graph, found: readonly Found[]): Promise<Found[]> {
  if (found.length === 0) return [];
  const declared = await graph.memo(declaredInText);
  return found.flatMap((mention) => {
    const { path, line, name, sought } = mention;
    const here = declared.get(path)?.filter((each) => each.name === name && (each.line ?? line) === line) ?? [];
    if (here.length === 0) return [mention];
    const isOwn = here.some(({ target_id }) => target_id === null || target_id === sought.symbol.id);
    return isOwn ? [{ ...mention, isDeclaration: true }] : [];
  });
}

async function occurrences(graph: Graph, sought: readonly Sought[], origins: readonly WordOrigin[]): Promise<Found[]> {
  const rowsOf = async (words: readonly string[]): Promise<TextWordRow[]> =>
    (await graph.lookup(wordsByWord, words)).filter(({ origin }) => origins.includes(origin));
  const own = await rowsOf(sought.map(({ word }) => word));
  const byWord = groupBy(own, ({ word }) => word);
  const mentioned = sought.filter(({ word }) => byWord.has(word));
  const [around, tests] = await Promise.all([
    rowsOf(mentioned.flatMap((one) => [...contextOf(one), ...receiversOf(one)])),
    testFilesAmong(graph, pathsIn(own)),
  ]);
  const nearby = groupBy(around, ({ word, path }) => `${word} ${path}`);
  const beside = (words: readonly string[], path: string): TextWordRow[] =>
    words.flatMap((word) => nearby.get(`${word} ${path}`) ?? []);
  const rowsFor = ({ word, isProperty }: Sought): TextWordRow[] =>
    byWord.get(word)!.filter(({ origin, is_use }) => !isProperty || (origin === "source" && is_use));
  const mayBeQualified = (one: Sought, { path, is_use, lines }: TextWordRow): boolean => {
    const receiving = new Set(is_use ? beside(receiversOf(one), path).flatMap((row) => row.lines) : []);
    return !one.isDistinctive && lines.some((line) => receiving.has(line));
  };
  const qualifiable = mentioned.flatMap((one) => rowsFor(one).filter((row) => mayBeQualified(one, row)));
  const texts = await linesOf(graph, pathsIn(qualifiable));

  return mentioned.flatMap((one) =>
    rowsFor(one).flatMap((row) => {
      const { path, origin } = row;
      const { symbol, owner, word, isDistinctive } = one;
      const context = beside(one.isProperty ? receiversOf(one) : contextOf(one), path);
      const member = new RegExp(String.raw`\b(?:${receiversOf(one).join("|")})(?:[?!]?\.|::|->|#)${word}(?!\w)`);
      const text = mayBeQualified(one, row) ? texts.get(path) : undefined;
      const hasOwner = context.some((other) => other.word === owner);
      // Source names a class or a module once, at its top. Elsewhere, only the same line says what a word is of.
      const inFile =
        origin === "string"
          ? path === symbol.path
          : hasOwner || (origin === "source" && context.some(({ is_use }) => is_use));
      const qualified = new Set(context.flatMap(({ lines }) => lines));
      const isOwn = (line: number): boolean =>
        path === symbol.path && symbol.start_line <= line && line <= symbol.end_line;
      return row.lines.flatMap((line): Found[] => {
        const isQualified = member.test(text?.at(line - 1) ?? "");
        const hasContext = isQualified || inFile || qualified.has(line);
        const is_likely = !isOwn(line) && isLikely(one, row, hasContext);
        const facts = { sought: one, isTest: tests.has(path), isUse: row.is_use, hasContext, hasOwner, isQualified };
        const mention = { name: word, path, line, origin, is_likely, isDistinctive, ...facts };
        return isOwn(line) && !isDistinctive ? [] : [mention];
      });
    }),
  );
}

const weightOf = ({ is_likely, isDistinctive, isQualified, hasContext, isUse }: Found): number =>
  8 * Number(is_likely) + 4 * Number(isDistinctive || isQualified) + 2 * Number(hasContext) + Number(isUse);

/** Pass it to `graph.memo`. */
const verbHandlers = async (graph: Graph): Promise<ReadonlySet<string>> =>
  new Set(await graph.column<string>(rawSql(VERB_HANDLERS)));

/** A handler's `get` or `post` stands in every form and script, so it counts only right after its class. */
async function withoutVerbs(graph: Graph, found: readonly Found[]): Promise<readonly Found[]> {
  const isBare = ({ isDistinctive, isQualified, sought }: Found): boolean =>
    !isDistinctive && !isQualified && sought.symbol.kind === "method";
  if (!found.some(isBare)) return found;
  const handlers = await graph.memo(verbHandlers);
  return found.filter((mention) => !isBare(mention) || !handlers.has(mention.sought.symbol.id));
}

/** Of the mentions of one name on one line, keeps the first. */
export const firstOnEachLine = <Item extends Mention>(mentions: readonly Item[]): Item[] =>
  [...groupBy(mentions, (mention) => `${place(mention)} ${mention.name}`).values()].map(([first]) => first!);

/** Every mention, the likeliest first, and one for each line. */
export async function findMentions(
  graph: Graph,
  symbols: readonly SymbolRow[],
  origins: readonly WordOrigin[] = ORIGINS,
): Promise<Found[]> {
  const spellings = soughtAs(symbols).flatMap((one) => [one, ...asProperty(one)]);
  const found = await withDeclarations(graph, await withoutVerbs(graph, await occurrences(graph, spellings, origins)));
  const proven = await provenLines(graph, found);
  const ranked = found
    .filter(({ path, line, sought }) => !proven.has(`${path}:${line}:${sought.symbol.id}`))
    .sort(
      (a, b) =>
        weightOf(b) - weightOf(a) ||
        ORIGINS.indexOf(a.origin) - ORIGINS.indexOf(b.origin) ||
        Number(a.isTest) - Number(b.isTest) ||
        byPlace(a, b),
    );
  return firstOnEachLine(ranked);
}

export interface Mentions {
  mentions: Mention[];
  /** The number of all, where those of a plain word were too many to list. */
  mention_count?: number;
}

/** The mentions as an answer has them. A distinctive name keeps all of its own. */
export function listMentions(
  found: readonly Weighed[],
  keeps: "all" | "the likely" | "the best" = "the best",
): Mentions {
  const room = {
    likely: keeps === "the best" ? MOST_PLAIN.likely : Infinity,
    unlikely: keeps === "all" ? Infinity : MOST_PLAIN.unlikely,
  };
  const mentions = found
    .filter(({ isDistinctive, is_likely }) => isDistinctive || room[is_likely ? "likely" : "unlikely"]-- > 0)
    .map(({ name, path, line, origin, is_likely, text }) => ({ name, path, line, origin, is_likely, text }));
  return { mentions, ...(mentions.length < found.length && { mention_count: found.length }) };
}

export const excerptAround = (line: string | undefined = "", word: string): string =>
  excerpt(line, 1 + (/\W/.test(word) ? line.indexOf(word) : line.search(anyWord([word]))));

export async function withMentionText<Page extends Mentions>(graph: Graph, page: Page): Promise<Page> {
  const lines = await previewLines(graph, pathsIn(page.mentions.filter(({ text }) => text === undefined)));
  const mentions = page.mentions.map((mention) => ({
    ...mention,
    text: mention.text ?? excerptAround(lines.get(mention.path)?.at(mention.line - 1), mention.name),
  }));
  return { ...page, mentions };
}

export const mentionRow = (mention: Mention): Record<string, string | undefined> => ({
  at: place(mention),
  in: mention.origin,
  match: mention.is_likely ? "likely" : "same word",
  text: mention.text,
});

export const mentionBlock = ({ mentions, mention_count }: Mentions): Block => ({
  title: `Mentions in text files and strings${mention_count ? ` (the likeliest of ${mention_count})` : ""}`,
  rows: mentions.map(mentionRow),
});
