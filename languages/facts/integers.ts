/** A list of integers that the garbage collector need not trace. Hot loops index `items` themselves. */
export class Integers {
  items = new Int32Array(1024);
  length = 0;

  push(value: number): void {
    if (this.length === this.items.length) this.reserve(1);
    this.items[this.length++] = value;
  }

  view(): Int32Array {
    return this.items.subarray(0, this.length);
  }

  /** Makes room for so many more, and returns `items`. */
  reserve(count: number): Int32Array {
    if (this.length + count > this.items.length) {
      const grown = new Int32Array(2 * (this.length + count));
      grown.set(this.items);
      this.items = grown;
    }
    return this.items;
  }
}
