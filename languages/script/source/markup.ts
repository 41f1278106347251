/** Reads the markup of a Vue, Svelte or Astro file: HTML with code in it. It takes any text, and never fails. */

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** What stands between braces. */
export interface Code extends Span {
  readonly kind: "code";
  /** The elements that are written in it, as Astro allows. */
  readonly elements: readonly Element[];
}

export interface Attribute {
  /** Empty for `{name}` and `{...rest}`. */
  readonly name: string;
  readonly start: number;
  /** Without its quotes. */
  readonly value: Span | undefined;
  readonly codes: readonly Code[];
}

export interface Element extends Span {
  readonly kind: "element";
  readonly name: string;
  readonly attributes: readonly Attribute[];
  readonly content: Span;
  readonly children: readonly Part[];
}

export type Part = Code | Element;

export type Dialect = "vue" | "svelte" | "astro";

const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr)$/;

/** Deeper elements have no children: what is in them follows them. */
const MOST_DEPTH = 150;

const STRING = String.raw`"(?:[^"\\\n]|\\[^])*"?|'(?:[^'\\\n]|\\[^])*'?`;
const COMMENT = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
const TOKEN = new RegExp(String.raw`\s+|${COMMENT}|${STRING}|[\w$]+|[^]`, "y");
const REGULAR_EXPRESSION = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,200}\//y;
/** After these tokens a value begins, so `/` divides nothing and `<` compares nothing. */
const BEFORE_VALUE = /^([(,=:?&|!{[;>]|return|if)$/;

export const attributeOf = ({ attributes }: Element, name: string): Attribute | undefined =>
  attributes.find((each) => each.name === name);

export const textAt = (text: string, span: Span | undefined): string => (span ? text.slice(span.start, span.end) : "");

export const valueOf = (text: string, element: Element, name: string): string =>
  textAt(text, attributeOf(element, name)?.value);

class Scanner {
  private readonly open: string[] = [];
  private depth = 0;

  constructor(
    private readonly text: string,
    private readonly dialect: Dialect,
    private at: number,
  ) {}

  private take(pattern: RegExp): string {
    pattern.lastIndex = this.at;
    const taken = pattern.exec(this.text)?.[0] ?? "";
    this.at += taken.length;
    return taken;
  }

  private sees(pattern: RegExp): string {
    const taken = this.take(pattern);
    this.at -= taken.length;
    return taken;
  }

  /** Up to the end tag of any element that is open. */
  parts(): Part[] {
    const parts: Part[] = [];
    while (this.at < this.text.length) {
      if (this.take(/[^<{]+|<!--[^]*?(-->|$)/y)) continue;
      const closing = this.sees(/<\/[^\s<>]*/y);
      if (closing && this.open.includes(closing.slice(2))) break;
      if (this.sees(/<[A-Za-z>]/y)) parts.push(this.element());
      else if (this.dialect !== "vue" && this.text[this.at] === "{") parts.push(this.code());
      else if (this.take(/\{\{/y)) {
        parts.push({ kind: "code", ...this.spanOf(/[^]*?(?=\}\}|$)/y), elements: [] });
      } else this.at++;
    }
    return parts;
  }

  private spanOf(pattern: RegExp): Span {
    const start = this.at;
    return { start, end: start + this.take(pattern).length };
  }

  private element(): Element {
    const start = this.at++;
    const name = this.take(/[^\s/>{]*/y);
    const attributes: Attribute[] = [];
    while ((this.take(/(\s|\/(?!>))+/y), this.at < this.text.length && !this.sees(/\/?>/y)))
      attributes.push(this.attribute());
    const isEmpty = this.take(/\/?>/y) !== ">" || VOID.test(name) || this.depth >= MOST_DEPTH;
    const from = this.at;
    let children: Part[] = [];
    if (!isEmpty && this.isRaw(name, attributes)) {
      const end = this.text.indexOf(`</${name}`, from);
      this.at = end < 0 ? this.text.length : end;
    } else if (!isEmpty) {
      this.open.push(name);
      children = this.deeper(() => this.parts());
      this.open.pop();
    }
    const content = { start: from, end: this.at };
    if (!isEmpty && this.sees(/<\/[^\s<>]*/y) === `</${name}`) this.take(/[^>]*>?/y);
    return { kind: "element", name, start, end: this.at, attributes, content, children };
  }

  private deeper<Result>(read: () => Result): Result {
    this.depth++;
    const result = read();
    this.depth--;
    return result;
  }

  /** Of the blocks of a Vue file, only a template in HTML is markup. */
  private isRaw(name: string, attributes: readonly Attribute[]): boolean {
    if (name === "script" || name === "style" || attributes.some((each) => each.name === "is:raw")) return true;
    if (this.dialect !== "vue" || this.open.length > 0) return false;
    return name !== "template" || attributes.some((a) => a.name === "lang" && textAt(this.text, a.value) !== "html");
  }

  private attribute(): Attribute {
    const start = this.at;
    const hasBraces = this.dialect !== "vue";
    const name = hasBraces && this.text[start] === "{" ? "" : this.take(/[^][^\s=/>]*/y);
    if (name && !this.take(/\s*=\s*/y)) return { name, start, value: undefined, codes: [] };
    const quote = this.take(/["']/y);
    const from = this.at;
    const codes: Code[] = [];
    const isOver = (): boolean => (quote ? this.text[this.at] === quote : this.sees(/\s|\/?>/y) !== "");
    while (this.at < this.text.length && !isOver()) {
      const char = this.text[this.at];
      if (char === "{" && hasBraces && (!quote || this.dialect === "svelte")) codes.push(this.code());
      else if (char === "`" && !quote && this.dialect === "astro") {
        const opening = this.at++;
        this.skipTemplateString();
        codes.push({ kind: "code", start: opening, end: this.at, elements: [] });
      } else this.at++;
      if (!name) break;
    }
    const value = { start: from, end: this.at };
    if (quote) this.take(/["']/y);
    return { name, start, value, codes };
  }

  /** From an opening brace to the one that closes it. */
  private code(): Code {
    const start = ++this.at;
    const elements: Element[] = [];
    let last = this.take(/\/[a-z]+(?=\s*\})/y) || "{";
    for (let braces = 0; this.at < this.text.length && (braces > 0 || this.text[this.at] !== "}");) {
      if (BEFORE_VALUE.test(last)) {
        if (this.dialect === "astro" && this.take(/<!--[^]*?(-->|$)/y)) continue;
        if (this.dialect === "astro" && this.depth < MOST_DEPTH && this.sees(/<[A-Za-z>]/y)) {
          elements.push(this.deeper(() => this.element()));
          continue;
        }
        if (!this.sees(/\/[/*]/y) && this.take(REGULAR_EXPRESSION)) last = "";
        if (last === "") continue;
      }
      const token = this.take(TOKEN);
      if (token === "`") this.skipTemplateString();
      braces += token === "{" ? 1 : token === "}" ? -1 : 0;
      if (!/^(\s|\/[/*])/.test(token)) last = token;
    }
    const end = this.at;
    this.take(/\}/y);
    return { kind: "code", start, end, elements };
  }

  private skipTemplateString(): void {
    while (this.at < this.text.length && !this.take(/`/y)) {
      if (this.depth < MOST_DEPTH && this.take(/\$(?=\{)/y)) this.deeper(() => this.code());
      else this.take(/[^`$\\]+|\\?[^]/y);
    }
  }
}

export const scanMarkup = (text: string, dialect: Dialect, from: number): Part[] =>
  new Scanner(text, dialect, from).parts();

const NESTED = new RegExp(String.raw`${STRING}|\`[^\`]*\`?|[^]`, "g");

/** Code in which `_` hides what is in brackets or quotes, so that a pattern finds only what stands outside them. */
export function outermost(code: string): string {
  let depth = 0;
  return code.replace(NESTED, (token) => {
    if (/^[)\]}]/.test(token)) depth--;
    const shown = depth > 0 || token.length > 1 ? "_".repeat(token.length) : token;
    if (/^[([{]/.test(token)) depth++;
    return shown;
  });
}
