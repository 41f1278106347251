/** Counts the terms of a file, a chunk at a time. */
import { CodeUnits } from "../../../schema/code-units.ts";
import { HIT_BASE, type PostingRow } from "../../../schema/tables/search.ts";
import { forEachWord, termsOfWord } from "../../../search/terms.ts";
import { Integers } from "../../../languages/facts/integers.ts";
import { LONGEST_SPELLING, Spellings } from "../../../languages/syntax/spellings.ts";

const K1 = 1.2;
const B = 0.3;
/** In place of the project's average, so that a file's rows depend on no other file and a query needs no join. */
const TYPICAL_LENGTH = 70;
/** Past this, a thread's lexicon starts afresh. */
const MOST_LISTED = 600_000;

/**
 * The fields of a term, which serves all files of a thread. It says where it was last counted, so that counting needs no
 * look-up: the chunk, its count in that, and its latest rows for test code and for the rest, as numbered through all files.
 */
const [CHUNK, IN_CHUNK, TEST_ROW, OTHER_ROW, FIELDS] = [0, 1, 2, 3, 4];

/** A term is the place of its fields. Objects would lie all over the heap, and each word would wait for memory. */
class Lexicon {
  readonly texts: string[] = [];
  readonly fields = new Integers();
  /** For each word, the number of its terms and then those. */
  readonly lists = new Integers();
  readonly words = new Spellings((word) => this.listOf(word));
  /** The terms of the open chunk. */
  readonly open = new Integers();
  chunks = 0;
  rows = 0;
  readonly #terms = new Map<string, number>();

  listOf(word: string): number {
    const texts = termsOfWord(word);
    const start = this.lists.length;
    this.lists.push(texts.length);
    for (const text of texts) this.lists.push(this.#terms.get(text) ?? this.#add(text));
    return start;
  }

  #add(text: string): number {
    const term = this.fields.length;
    this.fields.reserve(FIELDS).fill(-1, term, (this.fields.length += FIELDS));
    this.texts.push(text);
    this.#terms.set(text, term);
    return term;
  }
}

let shared: Lexicon | undefined;
/** A file's text is read a piece at a time, with names in between. */
const [ofFile, ofPhrase] = [new CodeUnits(), new CodeUnits()];

/** A thread counts one file at a time. */
export class FilePostings {
  readonly rows: (PostingRow & { hits: number[] })[] = [];
  /** The number of terms in the open chunk. */
  length = 0;
  readonly #lexicon = (shared = shared && shared.lists.length < MOST_LISTED ? shared : new Lexicon());
  readonly #firstRow = this.#lexicon.rows;
  #chunk = ++this.#lexicon.chunks;
  #text = "";
  #units: Uint16Array = new Uint16Array();
  #weight = 0;

  constructor(private readonly path: string) {
    this.#lexicon.open.length = 0;
  }

  count(text: string, weight: number, from: number = 0, to: number = text.length): void {
    this.#text = text;
    this.#units = (to - from < text.length ? ofFile : ofPhrase).of(text);
    this.#weight = weight;
    forEachWord(this.#units, from, to, this.#countWord);
  }

  readonly #countWord = (start: number, end: number): void => {
    const lexicon = this.#lexicon;
    const text = this.#text;
    const list =
      end - start > LONGEST_SPELLING
        ? lexicon.listOf(text.slice(start, end))
        : lexicon.words.at(this.#units, start, end);
    const lists = lexicon.lists.items;
    const fields = lexicon.fields.items;
    for (let at = list + 1; at <= list + lists[list]!; at++) {
      const term = lists[at]!;
      if (fields[term + CHUNK] !== this.#chunk) {
        fields[term + CHUNK] = this.#chunk;
        fields[term + IN_CHUNK] = 0;
        lexicon.open.push(term);
      }
      fields[term + IN_CHUNK]! += this.#weight;
    }
    this.length += lists[list]!;
  };

  closeChunk(chunk: number, isTest: boolean): void {
    const lexicon = this.#lexicon;
    const fields = lexicon.fields.items;
    const latestRow = isTest ? TEST_ROW : OTHER_ROW;
    const damping = K1 * (1 - B + (B * this.length) / TYPICAL_LENGTH);
    for (let at = 0; at < lexicon.open.length; at++) {
      const term = lexicon.open.items[at]!;
      const count = fields[term + IN_CHUNK]!;
      const hit = chunk * HIT_BASE + Math.ceil((HIT_BASE - 1) * (count / (count + damping)));
      const index = fields[term + latestRow]! - this.#firstRow;
      if (index >= 0) {
        this.rows[index]!.hits.push(hit);
        this.rows[index]!.count += count;
      } else {
        fields[term + latestRow] = lexicon.rows++;
        this.rows.push({ term: lexicon.texts[term / FIELDS]!, path: this.path, is_test: isTest, count, hits: [hit] });
      }
    }
    lexicon.open.length = 0;
    this.#chunk = ++lexicon.chunks;
    this.length = 0;
  }
}
