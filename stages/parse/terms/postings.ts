/** Counts the terms of a file, a chunk at a time. */
import { HIT_BASE, type PostingRow } from "../../../schema/tables/search.ts";
import { forEachWord, termsOfWord } from "../../../search/terms.ts";
import { LONGEST_SPELLING, Spellings } from "../../../languages/syntax/spellings.ts";

const K1 = 1.2;
const B = 0.3;
/** In place of the project's average, so that a file's rows depend on no other file and a query needs no join. */
const TYPICAL_LENGTH = 70;
const MOST_TERMS = 200_000;

/** A term serves all files of a thread, and says where it was last counted, so that counting needs no look-up. */
interface Term {
  readonly text: string;
  chunk: number;
  inChunk: number;
  /** Its latest rows, for test code and for the rest, as numbered through all files. */
  testRow: number;
  otherRow: number;
}

class Lexicon {
  readonly terms = new Map<string, Term>();
  readonly words = new Spellings((word) => this.termsOf(word));
  chunks = 0;
  rows = 0;

  termsOf(word: string): Term[] {
    return termsOfWord(word).map((text) => {
      let term = this.terms.get(text);
      if (!term) this.terms.set(text, (term = { text, chunk: 0, inChunk: 0, testRow: -1, otherRow: -1 }));
      return term;
    });
  }
}

let shared: Lexicon | undefined;

/** A thread counts one file at a time. */
export class FilePostings {
  readonly rows: (PostingRow & { hits: number[] })[] = [];
  /** The number of terms in the open chunk. */
  length = 0;
  readonly #lexicon = (shared = shared && shared.terms.size < MOST_TERMS ? shared : new Lexicon());
  readonly #firstRow = this.#lexicon.rows;
  #chunk = ++this.#lexicon.chunks;
  #open: Term[] = [];

  constructor(private readonly path: string) {}

  count(text: string, weight: number, from: number = 0, to: number = text.length): void {
    const [lexicon, chunk, open] = [this.#lexicon, this.#chunk, this.#open];
    forEachWord(text, from, to, (start, end) => {
      const terms =
        end - start > LONGEST_SPELLING ? lexicon.termsOf(text.slice(start, end)) : lexicon.words.at(text, start, end);
      for (let i = 0; i < terms.length; i++) {
        const term = terms[i]!;
        if (term.chunk !== chunk) {
          term.chunk = chunk;
          term.inChunk = 0;
          open.push(term);
        }
        term.inChunk += weight;
      }
      this.length += terms.length;
    });
  }

  closeChunk(chunk: number, isTest: boolean): void {
    const damping = K1 * (1 - B + (B * this.length) / TYPICAL_LENGTH);
    for (const term of this.#open) {
      const { inChunk } = term;
      const hit = chunk * HIT_BASE + Math.ceil((HIT_BASE - 1) * (inChunk / (inChunk + damping)));
      const index = (isTest ? term.testRow : term.otherRow) - this.#firstRow;
      if (index >= 0) {
        this.rows[index]!.hits.push(hit);
        this.rows[index]!.count += inChunk;
      } else {
        if (isTest) term.testRow = this.#lexicon.rows++;
        else term.otherRow = this.#lexicon.rows++;
        this.rows.push({ term: term.text, path: this.path, is_test: isTest, count: inChunk, hits: [hit] });
      }
    }
    this.#open = [];
    this.#chunk = ++this.#lexicon.chunks;
    this.length = 0;
  }
}
