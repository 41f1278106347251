/** Past this, the table starts afresh. */
const MOST_SPELLINGS = 1 << 16;

export const LONGEST_SPELLING = 80;

/** What is known of each word of a text. Source code repeats a few thousand words millions of times. */
export class Spellings<Value> {
  readonly #known = new Map<string, Value>();

  constructor(private readonly describe: (spelling: string) => Value) {}

  at(text: string, start: number, end: number): Value {
    const word = text.slice(start, end);
    return this.#known.get(word) ?? this.#add(word);
  }

  #add(word: string): Value {
    if (this.#known.size === MOST_SPELLINGS) this.#known.clear();
    // A substring would keep its whole file alive.
    const copy = word.split("").join("");
    const value = this.describe(copy);
    this.#known.set(copy, value);
    return value;
  }
}
