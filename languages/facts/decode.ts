/** From bytes in the layout of layout.ts to the facts of a file. */
import { LANGUAGES, REF_KINDS, type LanguageName } from "../../schema/vocabulary.ts";
import { unpack } from "./bytes.ts";
import { UNKNOWN, newExpr } from "./expr.ts";
import { DECL_KINDS, KIND_BITS } from "./layout.ts";
import { EXPR_KINDS, IN_BODIES, NONE, newDecl, newOutline } from "./model.ts";
import type { Bodies, Decl, Expr, Outline, Reference } from "./model.ts";

/** An outline, with the places that its bodies continue. */
export interface DecodedOutline {
  readonly outline: Outline;
  readonly bytes: number;
  readonly decls: readonly (Decl | undefined)[];
  readonly exprs: readonly (Expr | undefined)[];
}

/** Bodies whose references, of which there may be very many, are decoded one at a time, and once. */
export interface DecodedBodies extends Omit<Bodies, "references"> {
  readonly nextReference: () => Reference | undefined;
}

class Decoder {
  private readonly numbers: Int32Array;
  private readonly strings: readonly string[];
  readonly language: LanguageName;
  private at = 0;

  constructor(
    bytes: Uint8Array,
    readonly decls: (Decl | undefined)[],
    readonly exprs: (Expr | undefined)[],
  ) {
    ({ numbers: this.numbers, strings: this.strings } = unpack(bytes));
    this.language = LANGUAGES[this.number()]!;
  }

  number(): number {
    return this.numbers[this.at++]!;
  }

  text(): string {
    return this.strings[this.numbers[this.at++]!]!;
  }

  decl(): Decl | undefined {
    return this.decls[this.numbers[this.at++]!];
  }

  expr(): Expr | undefined {
    return this.exprs[this.numbers[this.at++]!];
  }

  /** The next so many of the declarations, or of the expressions. */
  private some<Item>(all: readonly (Item | undefined)[], length: number): Item[] {
    const items = new Array<Item>(length);
    for (let i = 0; i < length; i++) items[i] = all[this.numbers[this.at++]!]!;
    return items;
  }

  private listOf<Item>(all: readonly (Item | undefined)[]): readonly Item[] {
    const length = this.numbers[this.at++]!;
    return length === 0 ? NONE : this.some(all, length);
  }

  table(table?: Map<string, Decl[]>): Map<string, Decl[]> | undefined {
    for (let size = this.number(); size > 0; size--)
      (table ??= new Map<string, Decl[]>()).set(this.text(), this.some(this.decls, this.number()));
    return table;
  }

  list<Item>(read: () => Item): Item[] {
    const items: Item[] = [];
    for (let left = this.number(); left > 0; left--) items.push(read());
    return items;
  }

  /** Reads the declarations and expressions that open a part. */
  graph(outline: Outline, memo: typeof IN_BODIES | undefined): void {
    const { decls } = this;
    const first = decls.length;
    for (let left = this.number(); left > 0; left--) decls.push(newDecl("block", "", outline, undefined));
    for (let left = this.number(); left > 0; left--) this.readExpr(memo);
    for (let place = first; place < decls.length; place++) this.fill(decls[place]!, memo);
  }

  private readExpr(memo: unknown): void {
    const { numbers } = this;
    const head = numbers[this.at++]!;
    const expr = newExpr(
      EXPR_KINDS[head & ((1 << KIND_BITS) - 1)]!,
      this.strings[numbers[this.at++]!]!,
      numbers[this.at++]!,
      this.decls[numbers[this.at++]!],
      head >> KIND_BITS === 0 ? NONE : this.some(this.exprs, head >> KIND_BITS),
    );
    expr.memo = memo;
    this.exprs.push(expr);
  }

  private fill(decl: Decl, memo: unknown): void {
    const { numbers, strings, decls, exprs } = this;
    decl.kind = DECL_KINDS[numbers[this.at++]!]!;
    decl.name = strings[numbers[this.at++]!]!;
    decl.id = strings[numbers[this.at++]!] || undefined;
    decl.tag = strings[numbers[this.at++]!]!;
    decl.flags = numbers[this.at++]!;
    decl.spaces = numbers[this.at++]!;
    decl.parent = decls[numbers[this.at++]!];
    decl.type = exprs[numbers[this.at++]!];
    decl.context = exprs[numbers[this.at++]!];
    decl.values = this.listOf(exprs);
    decl.bases = this.listOf(exprs);
    decl.params = this.listOf(decls);
    decl.typeParams = this.listOf(decls);
    decl.members = this.table();
    decl.memo = memo;
  }

  reference(): Reference | undefined {
    const { numbers } = this;
    if (this.at === numbers.length) return undefined;
    return {
      kind: REF_KINDS[numbers[this.at++]!]!,
      expr: this.exprs[numbers[this.at++]!]!,
      name: this.strings[numbers[this.at++]!]!,
      line: numbers[this.at++]!,
      col: numbers[this.at++]!,
      source: this.decls[numbers[this.at++]!],
    };
  }
}

export function decodeOutline(path: string, bytes: Uint8Array): DecodedOutline {
  const input = new Decoder(bytes, [undefined], [undefined, UNKNOWN]);
  const outline = newOutline(path, input.language);
  input.graph(outline, undefined);
  outline.root = input.decl()!;
  input.table(outline.published);
  return { outline, bytes: bytes.length, decls: input.decls, exprs: input.exprs };
}

export function decodeBodies({ outline, decls, exprs }: DecodedOutline, bytes: Uint8Array): DecodedBodies {
  const input = new Decoder(bytes, decls.slice(), exprs.slice());
  input.graph(outline, IN_BODIES);
  return {
    definitions: input.list(() => ({ decl: input.decl()!, line: input.number() })),
    imports: input.list(() => ({
      line: input.number(),
      col: input.number(),
      isReexport: input.number() === 1,
      specifier: input.text(),
      name: input.text() || null,
      alias: input.text() || null,
      feature: input.text() || null,
      module: input.expr()!,
      target: input.expr(),
    })),
    nextReference: () => input.reference(),
  };
}
