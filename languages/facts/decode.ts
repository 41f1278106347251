/** From bytes in the layout of layout.ts to the facts of a file. */
import { REF_KINDS } from "../../schema/vocabulary.ts";
import { unpack } from "./bytes.ts";
import * as E from "./expr.ts";
import { DECL_KINDS, ExprCode, FIELD_TYPE_BITS, FieldType, KIND_BITS, REFERENCE_FIELDS } from "./layout.ts";
import { IN_BODIES, NONE, newDecl, newOutline } from "./model.ts";
import type {
  Bodies,
  CallExpr,
  Decl,
  Expr,
  Given,
  MemoOwner,
  Operand,
  Operation,
  Outline,
  Reference,
} from "./model.ts";

/** An outline, with the places that its bodies continue. */
export interface DecodedOutline {
  readonly outline: Outline;
  readonly bytes: number;
  readonly decls: readonly (Decl | undefined)[];
  readonly exprs: readonly (Expr | undefined)[];
}

export interface StoredReference extends Reference {
  /** That of its expression, which equal references share. */
  readonly place: number;
}

/** Bodies whose references, of which there may be very many, are decoded one at a time, and once. */
export interface DecodedBodies extends Omit<Bodies, "references"> {
  /** Those of the outline, and then the others. */
  readonly decls: readonly (Decl | undefined)[];
  /** How many expressions the file has, each with its `place`. */
  readonly places: number;
  readonly nextReference: () => StoredReference | undefined;
  /** In place of the references: the calls among them, and equal ones only once. */
  readonly calls: () => CallExpr[];
}

type Code = (typeof ExprCode)[keyof typeof ExprCode];

class Decoder {
  private readonly numbers: Int32Array;
  private readonly strings: readonly string[];
  readonly language: string;
  private at = 0;

  constructor(
    bytes: Uint8Array,
    readonly decls: (Decl | undefined)[],
    readonly exprs: (Expr | undefined)[],
  ) {
    ({ numbers: this.numbers, strings: this.strings } = unpack(bytes));
    this.language = this.text();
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
    const { numbers, at } = this;
    this.at += length;
    if (length === 1) return [all[numbers[at]!]!];
    if (length === 2) return [all[numbers[at]!]!, all[numbers[at + 1]!]!];
    const items: Item[] = [];
    for (let i = 0; i < length; i++) items.push(all[numbers[at + i]!]!);
    // Without the room to grow, which a kept outline would hold on to.
    return items.slice();
  }

  private listOf<Item>(all: readonly (Item | undefined)[], length: number = this.number()): readonly Item[] {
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
  graph(outline: Outline, memo: MemoOwner["memo"]): void {
    const { decls } = this;
    const first = decls.length;
    for (let left = this.number(); left > 0; left--) decls.push(newDecl("block", "", outline, undefined));
    for (let left = this.number(); left > 0; left--) {
      const head = this.number();
      const expr = this.readExpr((head & ((1 << KIND_BITS) - 1)) as Code, this.at + (head >> KIND_BITS));
      expr.memo = memo;
      this.exprs.push(expr);
    }
    for (let place = first; place < decls.length; place++) this.fill(decls[place]!, place, memo);
  }

  private readExpr(code: Code, end: number): Expr {
    switch (code) {
      case ExprCode.name:
        return E.name(this.text(), this.number(), this.decl()!);
      case ExprCode.decl:
        return E.decl(this.decl()!, this.number());
      case ExprCode.member:
        return E.member(this.expr()!, this.text(), this.number());
      case ExprCode.call: {
        const flags = this.number();
        const isConstruction = this.number() === 1;
        const call = E.bareCall(this.expr()!, this.listOf(this.exprs, end - this.at), isConstruction);
        call.flags = flags;
        return call;
      }
      case ExprCode.named:
        return E.named(this.text(), this.expr()!);
      case ExprCode.spread:
        return E.spread(this.expr()!);
      case ExprCode.generic: {
        const flags = this.number();
        return E.generic(this.expr()!, this.listOf(this.exprs, end - this.at), flags);
      }
      case ExprCode.instance:
        return E.instance(this.expr()!, this.number());
      case ExprCode.builtin:
        return E.builtin(this.text());
      case ExprCode.module:
        return E.module(this.text(), this.decl()!);
      case ExprCode.self:
        return E.self(this.decl()!, this.number() === 1);
      case ExprCode.tuple:
        return E.tuple(this.listOf(this.exprs, end - this.at));
      case ExprCode.union:
        return E.union(this.listOf(this.exprs, end - this.at));
      case ExprCode.item:
        return E.item(this.expr()!, this.number());
      case ExprCode.element:
        return E.element(this.expr()!);
      case ExprCode.rest:
        return E.rest(this.expr()!, this.number());
      case ExprCode.argument:
        return E.argument(this.expr() as CallExpr, this.number());
      case ExprCode.returned:
        return E.returned(this.decl()!);
      case ExprCode.given:
        return E.given(this.decl()!, this.text() as Given);
      case ExprCode.first:
        return E.first(this.listOf(this.exprs, end - this.at));
      case ExprCode.text:
        return E.text(this.text(), this.expr()!, this.listOf(this.exprs, end - this.at));
      case ExprCode.op: {
        const op: Record<string, Operand> = {};
        while (this.at < end) {
          const key = this.number();
          op[this.strings[key >> FIELD_TYPE_BITS]!] = this.readField(key & ((1 << FIELD_TYPE_BITS) - 1));
        }
        return E.op(op as Operation);
      }
    }
  }

  private readField(type: number): Operand {
    if (type === FieldType.text) return this.text();
    if (type === FieldType.expr) return this.expr();
    if (type === FieldType.decl) return this.decl();
    if (type === FieldType.list) return this.listOf(this.exprs);
    return type === FieldType.boolean ? this.number() === 1 : this.number();
  }

  private fill(decl: Decl, place: number, memo: MemoOwner["memo"]): void {
    const { numbers, strings, decls, exprs } = this;
    decl.kind = DECL_KINDS[numbers[this.at++]!]!;
    decl.name = strings[numbers[this.at++]!]!;
    decl.id = strings[numbers[this.at++]!] || undefined;
    const notes = strings[numbers[this.at++]!];
    if (notes) decl.notes = JSON.parse(notes) as Decl["notes"];
    decl.flags = numbers[this.at++]!;
    decl.spaces = numbers[this.at++]!;
    decl.parent = decls[numbers[this.at++]!];
    decl.type = exprs[numbers[this.at++]!];
    decl.context = exprs[numbers[this.at++]!];
    decl.values = this.listOf(exprs);
    decl.initials = this.listOf(exprs);
    decl.decorators = this.listOf(exprs);
    decl.bases = this.listOf(exprs);
    decl.params = this.listOf(decls);
    decl.typeParams = this.listOf(decls);
    decl.members = this.table();
    decl.place = place;
    decl.memo = memo;
  }

  reference(): StoredReference | undefined {
    const { numbers } = this;
    if (this.at === numbers.length) return undefined;
    return {
      kind: REF_KINDS[numbers[this.at++]!]!,
      place: numbers[this.at]!,
      expr: this.exprs[numbers[this.at++]!]!,
      name: this.strings[numbers[this.at++]!]!,
      line: numbers[this.at++]!,
      col: numbers[this.at++]!,
      source: this.decls[numbers[this.at++]!],
    };
  }

  calls(): CallExpr[] {
    const { numbers, exprs } = this;
    const isTaken = new Uint8Array(exprs.length);
    const calls: CallExpr[] = [];
    for (; this.at < numbers.length; this.at += REFERENCE_FIELDS) {
      const place = numbers[this.at + 1]!;
      if (REF_KINDS[numbers[this.at]!] !== "call" || isTaken[place] === 1) continue;
      isTaken[place] = 1;
      const expr = exprs[place]!;
      if (expr.kind === "call") calls.push(expr);
    }
    return calls;
  }
}

export function decodeOutline(path: string, bytes: Uint8Array): DecodedOutline {
  const input = new Decoder(bytes, [undefined], [undefined, E.UNKNOWN]);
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
    decls: input.decls,
    places: input.exprs.length,
    definitions: input.list(() => ({ decl: input.decl()!, line: input.number() })),
    imports: input.list(() => ({
      line: input.number(),
      col: input.number(),
      isReexport: input.number() === 1,
      isTypeOnly: input.number() === 1,
      isDeferred: input.number() === 1,
      usedIn: input.number(),
      specifier: input.text(),
      name: input.text() || null,
      alias: input.text() || null,
      feature: input.text() || null,
      module: input.expr()!,
      target: input.expr(),
    })),
    stores: input.list(() => ({ target: input.expr()!, value: input.expr()! })),
    spans: input.list(() => ({ decl: input.decl()!, line: input.number(), endLine: input.number() })),
    nextReference: () => input.reference(),
    calls: () => input.calls(),
  };
}
