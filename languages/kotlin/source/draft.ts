/** A copy of a text in which characters can be replaced, so that every offset stays. */
export class Draft {
  private readonly units: Buffer;

  constructor(text: string) {
    // The grammar's scanner never returns from some texts that end without a line break.
    this.units = Buffer.from(`${text}\n`, "utf16le");
  }

  /** Repeats `filler` from `start` to `end`. */
  put(start: number, end: number, filler: string = " "): void {
    if (end > start) this.units.fill(filler, 2 * start, 2 * end, "utf16le");
  }

  /** Moves a range to the same place in another draft. */
  move(start: number, end: number, to: Draft): void {
    this.units.copy(to.units, 2 * start, 2 * start, 2 * end);
    this.put(start, end);
  }

  toString(): string {
    return this.units.toString("utf16le");
  }
}
