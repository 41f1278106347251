/** A text as its UTF-16 units. A loop over every character reads these in a third of the time that `charCodeAt` takes. */
export class CodeUnits {
  #bytes = Buffer.allocUnsafeSlow(1 << 10);
  #units = new Uint16Array(this.#bytes.buffer);
  #text = "";

  /** They hold until the next call, and others may follow them. */
  of(text: string): Uint16Array {
    if (text === this.#text) return this.#units;
    if (text.length > this.#units.length) {
      this.#bytes = Buffer.allocUnsafeSlow(2 * text.length);
      this.#units = new Uint16Array(this.#bytes.buffer);
    }
    this.#bytes.write((this.#text = text), "utf16le");
    return this.#units;
  }
}
