/** From the facts of a file to bytes, in the layout of layout.ts. */
import { REF_KINDS } from "../../schema/vocabulary.ts";
import { pack } from "./bytes.ts";
import { isExpr } from "./expr.ts";
import { Integers } from "./integers.ts";
import {
  DECL_KINDS,
  ExprCode,
  FIELD_TYPE_BITS,
  FieldType,
  KIND_BITS,
  REFERENCE_FIELDS,
  UNKNOWN_PLACE,
} from "./layout.ts";
import type { Lines } from "./lines.ts";
import type { Bodies, Decl, Expr, Operand, Operation, Outline } from "./model.ts";
import { spellNotes } from "./notes.ts";
import { Records } from "./records.ts";

const codesOf = (words: readonly string[]): Map<string, number> => new Map(words.map((word, code) => [word, code]));
const DECL_CODES = codesOf(DECL_KINDS);
const REF_CODES = codesOf(REF_KINDS);

/** Room for the sections of a part. All files share it, since a typed array is slow to make and to collect. */
const sections = { exprs: new Records(), decls: new Integers(), own: new Integers(), fields: new Integers() };

/**
 * An extractor may use one constant expression in many files. So an expression's `place` is counted on from file to
 * file, and one that is not above `firstPlace` is from an earlier file, and means nothing in this one.
 */
let lastPlace = 0;

class Encoder {
  private readonly decls: Decl[] = [];
  private readonly firstPlace = lastPlace;
  /** The fields of the expressions that are being written, the innermost last. */
  private readonly fields = sections.fields;
  private declsWritten = 0;
  private exprsBefore = UNKNOWN_PLACE;
  private strings = [""];
  private indexes = new Map<string, number>();

  constructor(private readonly language: string) {}

  text(value: string): number {
    if (value === "") return 0;
    let index = this.indexes.get(value);
    if (index === undefined) this.indexes.set(value, (index = this.strings.push(value) - 1));
    return index;
  }

  decl(decl: Decl | undefined): number {
    return decl === undefined ? 0 : (decl.place ||= this.decls.push(decl));
  }

  expr(expr: Expr | undefined): number {
    if (expr === undefined) return 0;
    if (expr.kind === "unknown") return UNKNOWN_PLACE;
    if (expr.place > this.firstPlace) return expr.place - this.firstPlace;
    const { fields } = this;
    const start = fields.length;
    fields.push(0);
    const code = this.writeFields(expr);
    fields.items[start] = code | ((fields.length - start - 1) << KIND_BITS);
    const place = this.exprsBefore + sections.exprs.add(fields.items, start, fields.length);
    fields.length = start;
    lastPlace = Math.max(lastPlace, (expr.place = this.firstPlace + place));
    return place;
  }

  private put(code: number, first: number, second?: number, third?: number): number {
    this.fields.push(first);
    if (second !== undefined) this.fields.push(second);
    if (third !== undefined) this.fields.push(third);
    return code;
  }

  private putAll(code: number, exprs: readonly Expr[]): number {
    for (let i = 0; i < exprs.length; i++) this.fields.push(this.expr(exprs[i]));
    return code;
  }

  /** Returns the code of the kind. `Decoder.readExpr` reads the fields in the same order. */
  private writeFields(expr: Exclude<Expr, { kind: "unknown" }>): number {
    switch (expr.kind) {
      case "name":
        if (expr.local) return this.put(ExprCode.decl, this.decl(expr.local), expr.spaces);
        return this.put(ExprCode.name, this.text(expr.name), expr.spaces, this.decl(expr.scope));
      case "decl":
        return this.put(ExprCode.decl, this.decl(expr.decl), expr.spaces);
      case "member":
        return this.put(ExprCode.member, this.expr(expr.object), this.text(expr.name), expr.spaces);
      case "call":
        this.put(ExprCode.call, expr.flags, Number(expr.isConstruction), this.expr(expr.callee));
        return this.putAll(ExprCode.call, expr.args);
      case "named":
        return this.put(ExprCode.named, this.text(expr.name), this.expr(expr.value));
      case "spread":
        return this.put(ExprCode.spread, this.expr(expr.value));
      case "generic":
        return this.putAll(this.put(ExprCode.generic, expr.flags, this.expr(expr.base)), expr.args);
      case "instance":
        return this.put(ExprCode.instance, this.expr(expr.type), expr.flags);
      case "builtin":
        return this.put(ExprCode.builtin, this.text(expr.name));
      case "module":
        return this.put(ExprCode.module, this.text(expr.specifier), this.decl(expr.from));
      case "self":
        return this.put(ExprCode.self, this.decl(expr.owner), Number(expr.isClass));
      case "tuple":
        return this.putAll(ExprCode.tuple, expr.items);
      case "union":
        return this.putAll(ExprCode.union, expr.options);
      case "item":
        return this.put(ExprCode.item, this.expr(expr.whole), expr.index);
      case "element":
        return this.put(ExprCode.element, this.expr(expr.collection));
      case "rest":
        return this.put(ExprCode.rest, this.expr(expr.whole), expr.dropped);
      case "argument":
        return this.put(ExprCode.argument, this.expr(expr.call), expr.index);
      case "returned":
        return this.put(ExprCode.returned, this.decl(expr.fn));
      case "given":
        return this.put(ExprCode.given, this.decl(expr.fn), this.text(expr.what));
      case "first":
        return this.putAll(ExprCode.first, expr.options);
      case "text":
        return this.putAll(this.put(ExprCode.text, this.text(expr.text), this.expr(expr.value)), expr.holes);
      case "op":
        return this.putOperation(expr.op);
    }
  }

  private putOperation(op: Operation): number {
    for (const name in op) {
      const value: Operand = op[name];
      if (value === undefined) continue;
      const key = this.text(name) << FIELD_TYPE_BITS;
      if (typeof value === "string") this.put(0, key | FieldType.text, this.text(value));
      else if (typeof value === "number") this.put(0, key | FieldType.number, value);
      else if (typeof value === "boolean") this.put(0, key | FieldType.boolean, Number(value));
      else if (isExpr(value)) this.put(0, key | FieldType.expr, this.expr(value));
      else if ("kind" in value) this.put(0, key | FieldType.decl, this.decl(value));
      else this.putAll(this.put(0, key | FieldType.list, value.length), value);
    }
    return ExprCode.op;
  }

  private writeExprs(out: Integers, exprs: readonly Expr[]): void {
    out.push(exprs.length);
    for (let i = 0; i < exprs.length; i++) out.push(this.expr(exprs[i]));
  }

  private writeDecls(out: Integers, decls: readonly Decl[]): void {
    out.push(decls.length);
    for (let i = 0; i < decls.length; i++) out.push(this.decl(decls[i]));
  }

  writeTable(out: Integers, table: ReadonlyMap<string, Decl[]> | undefined): void {
    out.push(table?.size ?? 0);
    table?.forEach((decls, name) => {
      out.push(this.text(name));
      this.writeDecls(out, decls);
    });
  }

  private writeDecl(out: Integers, decl: Decl): void {
    const fields = out.reserve(9);
    fields[out.length++] = DECL_CODES.get(decl.kind)!;
    fields[out.length++] = this.text(decl.name);
    // No id is met twice, so it needs no look-up.
    fields[out.length++] = decl.id === undefined ? 0 : this.strings.push(decl.id) - 1;
    fields[out.length++] = this.text(spellNotes(decl));
    fields[out.length++] = decl.flags;
    fields[out.length++] = decl.spaces;
    fields[out.length++] = this.decl(decl.parent);
    fields[out.length++] = this.expr(decl.type);
    fields[out.length++] = this.expr(decl.context);
    this.writeExprs(out, decl.values);
    this.writeExprs(out, decl.initials);
    this.writeExprs(out, decl.decorators);
    this.writeExprs(out, decl.bases);
    this.writeDecls(out, decl.params);
    this.writeDecls(out, decl.typeParams);
    this.writeTable(out, decl.members);
  }

  /** Writes a part, with every declaration and expression that it leads to. */
  part(write: (out: Integers) => void): Uint8Array {
    const { exprs, decls, own } = sections;
    const declsBefore = this.declsWritten;
    own.length = decls.length = this.fields.length = 0;
    exprs.clear();
    write(own);
    while (this.declsWritten < this.decls.length) this.writeDecl(decls, this.decls[this.declsWritten++]!);
    const head = Int32Array.of(this.text(this.language), this.declsWritten - declsBefore, exprs.count);
    const bytes = pack([head, exprs.numbers.view(), decls.view(), own.view()], this.strings);
    this.exprsBefore += exprs.count;
    this.strings = [""];
    this.indexes = new Map();
    return bytes;
  }
}

function writeBodies(
  encoder: Encoder,
  out: Integers,
  { definitions, imports, stores, spans, references }: Bodies,
  lines: Lines,
): void {
  out.push(definitions.length);
  for (const { decl, line } of definitions) {
    out.push(encoder.decl(decl));
    out.push(line);
  }
  out.push(imports.length);
  for (const entry of imports) {
    const { line, col, specifier, name, alias, isReexport, feature, module, target } = entry;
    const fields = out.reserve(12);
    fields[out.length++] = line;
    fields[out.length++] = col;
    fields[out.length++] = Number(isReexport);
    fields[out.length++] = Number(entry.isTypeOnly);
    fields[out.length++] = Number(entry.isDeferred);
    fields[out.length++] = entry.usedIn;
    fields[out.length++] = encoder.text(specifier);
    fields[out.length++] = encoder.text(name ?? "");
    fields[out.length++] = encoder.text(alias ?? "");
    fields[out.length++] = encoder.text(feature ?? "");
    fields[out.length++] = encoder.expr(module);
    fields[out.length++] = encoder.expr(target);
  }
  out.push(stores.length);
  for (const { target, value } of stores) {
    out.push(encoder.expr(target));
    out.push(encoder.expr(value));
  }
  out.push(spans.length);
  for (const { decl, line, endLine } of spans) for (const field of [encoder.decl(decl), line, endLine]) out.push(field);
  for (const { kind, expr, name, offset, source } of references) {
    const line = lines.lineAt(offset);
    const fields = out.reserve(REFERENCE_FIELDS);
    fields[out.length++] = REF_CODES.get(kind)!;
    fields[out.length++] = encoder.expr(expr);
    fields[out.length++] = encoder.text(name);
    fields[out.length++] = line;
    fields[out.length++] = offset - lines.startOf(line) + 1;
    fields[out.length++] = encoder.decl(source);
  }
}

export function encodeFacts(
  outline: Outline,
  bodies: Bodies,
  lines: Lines,
): { outline: Uint8Array; bodies: Uint8Array } {
  const encoder = new Encoder(outline.language);
  const writeOutline = (out: Integers): void => {
    out.push(encoder.decl(outline.root));
    encoder.writeTable(out, outline.published);
  };
  return {
    outline: encoder.part(writeOutline),
    bodies: encoder.part((out) => writeBodies(encoder, out, bodies, lines)),
  };
}
