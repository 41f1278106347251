/**
 * The type of every slot in every round, as bytes that the workers share and the cache keeps. A look-up decodes one entry,
 * so neither a worker nor a refresh pays for the size of the table.
 *
 * The layout is the number of entries and of rounds, the keys in order, the end of each entry, and the entries as JSON.
 */
import type { FilledSlot, SlotTypes } from "../../languages/evaluator/source.ts";
import type { StoredType } from "../../languages/evaluator/stored-types.ts";
import { slotKey } from "../../languages/facts/keys.ts";
import { NONE } from "../../languages/facts/model.ts";
import { bisect } from "../../schema/bisect.ts";

/** What something is from each of some rounds on, in their order. */
export type History<Value> = (readonly [round: number, value: Value])[];

export const inRound = <Value>(history: History<Value> | undefined, round: number): Value | undefined =>
  history?.findLast(([from]) => from <= round)?.[1];

/** A slot, and its type in each round. */
export type SlotEntry = readonly [slot: string, history: History<StoredType>];

const HEAD = 2;

export function packSlots(slots: Iterable<SlotEntry>, rounds: number): Uint8Array {
  const entries = Array.from(slots, (entry) => ({ key: slotKey(entry[0]), text: JSON.stringify(entry) }));
  entries.sort((a, b) => a.key - b.key || (a.text < b.text ? -1 : 1));
  let end = 4 * (HEAD + 2 * entries.length);
  const bytes = Buffer.from(
    new SharedArrayBuffer(entries.reduce((sum, { text }) => sum + Buffer.byteLength(text), end)),
  );
  bytes.writeUInt32LE(entries.length);
  bytes.writeUInt32LE(rounds, 4);
  entries.forEach(({ key, text }, i) => {
    bytes.writeUInt32LE(key, 4 * (HEAD + i));
    bytes.writeUInt32LE((end += bytes.write(text, end)), 4 * (HEAD + entries.length + i));
  });
  return bytes;
}

export class SlotTable {
  readonly #bytes: Buffer;
  readonly #words: DataView;
  readonly #count: number;
  /** How many rounds have run. */
  readonly rounds: number;

  constructor(bytes: Uint8Array) {
    this.#bytes = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#count = bytes.length > 0 ? this.#word(0) : 0;
    this.rounds = bytes.length > 0 ? this.#word(1) : 0;
  }

  #word(at: number): number {
    return this.#words.getUint32(4 * at, true);
  }

  #entry(at: number): SlotEntry {
    const start = at === 0 ? 4 * (HEAD + 2 * this.#count) : this.#word(HEAD + this.#count + at - 1);
    return JSON.parse(this.#bytes.toString("utf8", start, this.#word(HEAD + this.#count + at))) as SlotEntry;
  }

  /** More than one only where keys collide. */
  withKey(key: number): SlotEntry[] {
    const entries: SlotEntry[] = [];
    let at = bisect(this.#count, (place) => this.#word(HEAD + place) < key);
    for (; at < this.#count && this.#word(HEAD + at) === key; at++) entries.push(this.#entry(at));
    return entries;
  }

  all(): SlotEntry[] {
    return Array.from({ length: this.#count }, (_, at) => this.#entry(at));
  }

  typesIn(round: number): SlotTypes {
    const known = new Map<number, readonly FilledSlot[]>();
    const decode = (key: number): readonly FilledSlot[] => {
      const entries = this.withKey(key);
      if (entries.length === 0) return NONE;
      const all = entries.map((entry) => ({ slot: entry[0], type: inRound(entry[1], round) ?? null }));
      const filled = all.filter(({ type }) => type);
      known.set(key, filled);
      return filled;
    };
    return (key) => known.get(key) ?? decode(key);
  }
}
