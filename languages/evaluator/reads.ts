/**
 * What the linking of a file has read. A read is one integer: a key, or a bundle of the reads behind a memoised result,
 * which stands for them wherever that result is used again.
 */
import { Integers } from "../facts/integers.ts";
import { KEY_LIMIT } from "../facts/keys.ts";

export const NO_READS = -1;

/** A bundle is stored as the last walk that passed it, the place where it ends, and its reads. */
const [WALK, END, FIRST] = [0, 1, 2];
/** Repeats are close together, and one that is missed costs only time. */
const RECENT = 8;

/** Keys that a walk has met. It meets each hundreds of times, and this is quicker to ask than a set. */
const lately = new Int32Array(1024);

export class Reads {
  private readonly pending = new Integers();
  private readonly bundles = new Integers();
  private walks = 0;

  get count(): number {
    return this.pending.length;
  }

  add(read: number): void {
    this.pending.push(read);
  }

  /** Replaces the reads since `count` had this value by one, and returns that. */
  bundleFrom(start: number): number {
    const { pending, bundles } = this;
    if (pending.length - start <= 1) return pending.length === start ? NO_READS : pending.items[start]!;
    const stored = bundles.reserve(FIRST + pending.length - start);
    const first = bundles.length + FIRST;
    let end = first;
    for (let i = start; i < pending.length; i++) {
      const read = pending.items[i]!;
      let earlier = Math.max(first, end - RECENT);
      while (earlier < end && stored[earlier] !== read) earlier++;
      if (earlier === end) stored[end++] = read;
    }
    if (end - first > 1) {
      stored[bundles.length + WALK] = 0;
      stored[bundles.length + END] = end;
      pending.items[start] = KEY_LIMIT + bundles.length;
      bundles.length = end;
    }
    pending.length = start + 1;
    return pending.items[start]!;
  }

  /** The sorted keys behind all reads since the last call. */
  takeKeys(): Uint32Array {
    const { pending } = this;
    const stored = this.bundles.items;
    const walk = ++this.walks;
    const keys = new Set<number>();
    lately.fill(NO_READS);
    while (pending.length > 0) {
      const read = pending.items[--pending.length]!;
      const bundle = read - KEY_LIMIT;
      if (bundle < 0) {
        if (lately[read % lately.length] !== read) keys.add((lately[read % lately.length] = read));
      } else if (stored[bundle + WALK] !== walk) {
        stored[bundle + WALK] = walk;
        for (let i = bundle + FIRST; i < stored[bundle + END]!; i++) pending.push(stored[i]!);
      }
    }
    return new Uint32Array([...keys]).sort();
  }
}
