/**
 * Finds what is known of a short range of a text, without cutting the range out. Source code repeats a few thousand words
 * millions of times, and a new string for each, which a Map must then hash, costs more than all else that is done with it.
 */

const SLOTS = 1 << 17;
/** Past this, the table starts afresh. */
const MOST_SPELLINGS = SLOTS / 2;
const MOST_UNITS = 16 * MOST_SPELLINGS;

export const LONGEST_SPELLING = 80;

export class Spellings<Value> {
  /** The number of a spelling, from 1. */
  private readonly slots = new Int32Array(SLOTS);
  /** The UTF-16 units of all spellings, and where each ends. The next is copied there to be compared. */
  private readonly units = new Uint16Array(MOST_UNITS + LONGEST_SPELLING);
  private readonly ends = new Int32Array(MOST_SPELLINGS + 1);
  private values: Value[] = [];

  /** `describe` is given a copy of the range, since a substring would keep its whole file alive. */
  constructor(private readonly describe: (spelling: string) => Value) {}

  at(text: string, start: number, end: number): Value {
    const { slots, units, ends } = this;
    const length = end - start;
    const copy = ends[this.values.length]!;
    let hash = length;
    for (let i = 0; i < length; i++)
      hash = Math.imul(hash ^ (units[copy + i] = text.charCodeAt(start + i)), 0x01000193);
    let slot = (hash ^ (hash >>> 15)) & (SLOTS - 1);
    for (let number = slots[slot]!; number !== 0; number = slots[(slot = (slot + 1) & (SLOTS - 1))]!) {
      const known = ends[number - 1]!;
      if (ends[number]! - known !== length) continue;
      let same = 0;
      while (same < length && units[known + same] === units[copy + same]) same++;
      if (same === length) return this.values[number - 1]!;
    }
    return this.add(slot, copy, copy + length);
  }

  private add(slot: number, start: number, end: number): Value {
    const value = this.describe(
      Reflect.apply(String.fromCharCode, undefined, this.units.subarray(start, end)) as string,
    );
    if (this.values.length < MOST_SPELLINGS && end <= MOST_UNITS) {
      this.ends[(this.slots[slot] = this.values.push(value))] = end;
    } else {
      this.slots.fill(0);
      this.values = [];
    }
    return value;
  }
}
