/**
 * A template, rewritten as the TSX that means the same. So no grammar and no extractor has to know templates.
 *
 * `<price-tag v-for="p in prices" :cents="p" />` becomes `for (const p of (prices)) { <PriceTag cents={(p)} />; }`. That
 * does not fit the offsets of the file, so the translation remembers where each piece comes from, and its tree gives
 * those places: `p` and `prices` are copied, and `PriceTag` is said to stand where `price-tag` does.
 */
import { bisect } from "../../../schema/bisect.ts";
import type { Grammar } from "../../syntax/backend.ts";
import { parseSyntax } from "../../syntax/parser.ts";
import { Tree, type Node } from "../../syntax/tree.ts";
import { textAt, type Span } from "./markup.ts";

interface Piece extends Span {
  /** Its offset in the translation. */
  readonly at: number;
}

class TranslatedTree extends Tree {
  constructor(
    { words, source, vocabulary }: Tree,
    private readonly pieces: readonly Piece[],
  ) {
    super(words, source, vocabulary);
  }

  private placeOf(offset: number, inside: number): number {
    const piece = this.pieces[bisect(this.pieces.length, (i) => this.pieces[i]!.at <= inside) - 1];
    return piece ? Math.min(piece.start + offset - piece.at, piece.end) : 0;
  }

  override start(node: Node): number {
    return this.placeOf(super.start(node), super.start(node));
  }

  override end(node: Node): number {
    return Math.max(this.placeOf(super.end(node), super.end(node) - 1), this.start(node));
  }
}

const ENTITIES: Readonly<Record<string, string>> = { "&amp;&amp;": "&&", "&lt;": "<", "&gt;": ">", "&quot;": '"' };

export class Translation {
  private code = "";
  private readonly pieces: Piece[] = [];

  constructor(readonly text: string) {}

  of(span: Span | undefined): string {
    return textAt(this.text, span);
  }

  /** Adds code that is said to stand at an offset of the file, or else where the last piece ends. */
  put(code: string, start: number = this.pieces.at(-1)?.end ?? 0, end: number = start): this {
    this.pieces.push({ at: this.code.length, start, end });
    this.code += code;
    return this;
  }

  /** Adds parts of the file, and words of its own between them. */
  write(...parts: readonly (string | Span)[]): this {
    for (const part of parts) {
      if (typeof part === "string") this.put(part);
      else this.put(plain(this.of(part)), part.start, part.end);
    }
    return this;
  }

  /** Adds a value in parentheses. The line break ends a comment in it. */
  value(span: Span | undefined): this {
    return span && hasCode(this.of(span)) ? this.write("(", span, "\n)") : this.write("0");
  }

  async parse(grammar: Grammar): Promise<Tree> {
    return new TranslatedTree(await parseSyntax(grammar, this.code), this.pieces);
  }
}

const plain = (code: string): string =>
  code.replace(/&amp;&amp;|&(lt|gt|quot);/g, (entity) => ENTITIES[entity]!.padEnd(entity.length));

export const hasCode = (code: string): boolean => /\S/.test(code.replace(/\/\/.*|\/\*[^]*?(\*\/|$)/g, ""));

/** The part of a span between two offsets that count from its start. */
export const partOf = ({ start, end }: Span, from: number, to: number = end - start): Span => ({
  start: start + from,
  end: start + to,
});

export const camelCase = (name: string): string => name.replace(/-+(\w)/g, (_, letter: string) => letter.toUpperCase());

export const pascalCase = (name: string): string => camelCase(`-${name}`);

export const isIdentifier = (name: string): boolean => /^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(name);
