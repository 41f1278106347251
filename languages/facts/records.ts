import { Integers } from "./integers.ts";

const FIRST_SLOTS = 1024;

/**
 * A set of short lists of integers, kept end to end, and numbered from 1 in the order of their first adding.
 * The first integer of a record must tell its length.
 */
export class Records {
  readonly numbers = new Integers();
  count = 0;
  /** A hash table of three integers a slot: a record's number or 0, its hash, and its start. */
  private slots = new Int32Array(3 * FIRST_SLOTS);

  clear(): void {
    this.numbers.length = this.count = 0;
    this.slots = this.slots.length > 3 * FIRST_SLOTS ? new Int32Array(3 * FIRST_SLOTS) : this.slots.fill(0);
  }

  /** Takes the record that lies in a part of `source`, and returns its number. */
  add(source: Int32Array, from: number, to: number): number {
    const { slots } = this;
    const items = this.numbers.reserve(to - from);
    const start = this.numbers.length;
    let hash = 0;
    let end = start;
    for (let i = from; i < to; i++) hash = Math.imul(hash ^ (hash >>> 15) ^ (items[end++] = source[i]!), 0x9e3779b1);
    let slot = firstSlot(slots, hash);
    for (; slots[slot] !== 0; slot = (slot + 3) % slots.length) {
      if (slots[slot + 1] !== hash) continue;
      const offset = slots[slot + 2]! - start;
      let same = start;
      while (same < end && items[same] === items[same + offset]) same++;
      if (same === end) return slots[slot]!;
    }
    slots[slot] = ++this.count;
    slots[slot + 1] = hash;
    slots[slot + 2] = start;
    this.numbers.length = end;
    if (6 * this.count > slots.length) this.grow();
    return this.count;
  }

  private grow(): void {
    const old = this.slots;
    const slots = (this.slots = new Int32Array(4 * old.length));
    for (let from = 0; from < old.length; from += 3) {
      if (old[from] === 0) continue;
      let slot = firstSlot(slots, old[from + 1]!);
      while (slots[slot] !== 0) slot = (slot + 3) % slots.length;
      for (let word = 0; word < 3; word++) slots[slot + word] = old[from + word]!;
    }
  }
}

const firstSlot = (slots: Int32Array, hash: number): number => 3 * ((hash >>> 8) % (slots.length / 3));
