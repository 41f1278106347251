/** Lines and columns, both from 1, of offsets in a text. */
export class Lines {
  private readonly starts: number[] = [0];
  private last = 0;

  constructor(readonly text: string) {
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.starts.push(at + 1);
    this.starts.push(text.length + 1);
  }

  get count(): number {
    return this.starts.length - 1;
  }

  startOf(line: number): number {
    return this.starts[line - 1]!;
  }

  /** Before its line break. */
  endOf(line: number): number {
    return this.starts[line]! - 1;
  }

  textOf(line: number): string {
    return line > this.count ? "" : this.text.slice(this.startOf(line), this.endOf(line));
  }

  lineAt(offset: number): number {
    const { starts } = this;
    // Most questions are about the line of the one before, or one soon after.
    if (offset >= starts[this.last]!) {
      for (let next = this.last + 1; next < starts.length && next < this.last + 8; next++) {
        if (offset < starts[next]!) return (this.last = next - 1) + 1;
      }
    }
    let low = 0;
    for (let high = starts.length - 2; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (starts[middle]! <= offset) low = middle;
      else high = middle - 1;
    }
    this.last = low;
    return low + 1;
  }

  columnAt(offset: number): number {
    return offset - this.starts[this.lineAt(offset) - 1]! + 1;
  }
}
