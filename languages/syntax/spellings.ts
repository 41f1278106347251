/** Past this, the table starts afresh. */
const MOST_SPELLINGS = 1 << 16;
const SLOTS = 2 * MOST_SPELLINGS;
/** A longer search is the work of words that were made to collide. They are described anew each time. */
const MOST_PROBES = 32;

export const LONGEST_SPELLING = 80;

/**
 * What is known of each word of a text. Source code repeats a few thousand words millions of times, and a `Map` would need
 * each of them cut out as a string first.
 */
export class Spellings<Value> {
  /** A hash table of two integers a slot: a word's hash, and its number from 1. */
  readonly #slots = new Int32Array(2 * SLOTS);
  /** The words end to end, and where each ends. Strings would lie all over the heap. */
  #units = new Uint16Array(1 << 16);
  readonly #ends = new Int32Array(MOST_SPELLINGS + 1);
  readonly #values: Value[] = [];

  constructor(private readonly describe: (spelling: string) => Value) {}

  at(text: Uint16Array, start: number, end: number): Value {
    const slots = this.#slots;
    let hash = 0;
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ text[at]!, 0x01000193);
    let slot = (hash ^ (hash >>> 15)) & (SLOTS - 1);
    for (let probes = 0; slots[2 * slot + 1] !== 0; slot = (slot + 1) & (SLOTS - 1)) {
      if (++probes > MOST_PROBES) return this.describe(spelled(text, start, end));
      if (slots[2 * slot] !== hash) continue;
      const number = slots[2 * slot + 1]!;
      const units = this.#units;
      const offset = this.#ends[number - 1]! - start;
      if (this.#ends[number] !== offset + end) continue;
      let same = start;
      while (same < end && units[offset + same] === text[same]) same++;
      if (same === end) return this.#values[number - 1]!;
    }
    return this.#add(spelled(text, start, end), slot, hash);
  }

  #add(word: string, slot: number, hash: number): Value {
    const value = this.describe(word);
    if (this.#values.length === MOST_SPELLINGS) {
      this.#slots.fill(0);
      this.#values.length = 0;
      return value;
    }
    const from = this.#ends[this.#values.length]!;
    if (from + word.length > this.#units.length) {
      const grown = new Uint16Array(2 * (from + word.length));
      grown.set(this.#units);
      this.#units = grown;
    }
    for (let at = 0; at < word.length; at++) this.#units[from + at] = word.charCodeAt(at);
    const number = this.#values.push(value);
    this.#ends[number] = from + word.length;
    this.#slots[2 * slot] = hash;
    this.#slots[2 * slot + 1] = number;
    return value;
  }
}

/** A part of the file's own string would keep all of that alive. */
const spelled = (text: Uint16Array, start: number, end: number): string =>
  String.fromCharCode.apply(null, text.subarray(start, end) as unknown as number[]);
