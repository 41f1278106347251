/** From the facts of a file to bytes, in the layout of layout.ts. */
import { LANGUAGES, REF_KINDS } from "../../schema/vocabulary.ts";
import { pack } from "./bytes.ts";
import { Integers } from "./integers.ts";
import { DECL_KINDS, EXPR_FIELDS, KIND_BITS, UNKNOWN_PLACE } from "./layout.ts";
import type { Lines } from "./lines.ts";
import { EXPR_KINDS, type Bodies, type Decl, type Expr, type Outline } from "./model.ts";
import { Records } from "./records.ts";

const codesOf = (words: readonly string[]): Map<string, number> => new Map(words.map((word, code) => [word, code]));
const DECL_CODES = codesOf(DECL_KINDS);
const EXPR_CODES = codesOf(EXPR_KINDS);
const REF_CODES = codesOf(REF_KINDS);

/** Room for the sections of a part. All files share it, since a typed array is slow to make and to collect. */
const sections = { exprs: new Records(), decls: new Integers(), own: new Integers() };

/** A declaration or an expression holds its place in its `memo`. */
class Encoder {
  private readonly decls: Decl[] = [];
  private readonly placed: Expr[] = [];
  private declsWritten = 0;
  private exprsBefore = UNKNOWN_PLACE;
  private strings = [""];
  private indexes = new Map<string, number>();

  constructor(private readonly language: number) {}

  text(value: string): number {
    if (value === "") return 0;
    let index = this.indexes.get(value);
    if (index === undefined) this.indexes.set(value, (index = this.strings.push(value) - 1));
    return index;
  }

  decl(decl: Decl | undefined): number {
    return decl === undefined ? 0 : ((decl.memo ??= this.decls.push(decl)) as number);
  }

  expr(expr: Expr | undefined): number {
    if (expr === undefined) return 0;
    if (expr.memo !== undefined) return expr.memo as number;
    if (expr.kind === "unknown") return UNKNOWN_PLACE;
    const { operands } = expr;
    const { exprs } = sections;
    for (let i = 0; i < operands.length; i++) this.expr(operands[i]);
    const fields = exprs.numbers.reserve(EXPR_FIELDS + operands.length);
    let at = exprs.numbers.length;
    fields[at++] = EXPR_CODES.get(expr.kind)! | (operands.length << KIND_BITS);
    fields[at++] = this.text(expr.text);
    fields[at++] = expr.number;
    fields[at++] = this.decl(expr.decl);
    for (let i = 0; i < operands.length; i++) fields[at++] = (operands[i]!.memo ?? UNKNOWN_PLACE) as number;
    this.placed.push(expr);
    return (expr.memo = this.exprsBefore + exprs.add(at));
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
    fields[out.length++] = this.text(decl.tag);
    fields[out.length++] = decl.flags;
    fields[out.length++] = decl.spaces;
    fields[out.length++] = this.decl(decl.parent);
    fields[out.length++] = this.expr(decl.type);
    fields[out.length++] = this.expr(decl.context);
    this.writeExprs(out, decl.values);
    this.writeExprs(out, decl.bases);
    this.writeDecls(out, decl.params);
    this.writeDecls(out, decl.typeParams);
    this.writeTable(out, decl.members);
  }

  /** Writes a part, with every declaration and expression that it leads to. */
  part(write: (out: Integers) => void): Uint8Array {
    const { exprs, decls, own } = sections;
    const declsBefore = this.declsWritten;
    own.length = decls.length = 0;
    exprs.clear();
    write(own);
    while (this.declsWritten < this.decls.length) this.writeDecl(decls, this.decls[this.declsWritten++]!);
    const head = Int32Array.of(this.language, this.declsWritten - declsBefore, exprs.count);
    const bytes = pack([head, exprs.numbers.view(), decls.view(), own.view()], this.strings);
    this.exprsBefore += exprs.count;
    this.strings = [""];
    this.indexes = new Map();
    return bytes;
  }

  /** Some expressions, such as literals, are shared between files. */
  release(): void {
    for (const expr of this.placed) expr.memo = undefined;
  }
}

function writeBodies(
  encoder: Encoder,
  out: Integers,
  { definitions, imports, references }: Bodies,
  lines: Lines,
): void {
  out.push(definitions.length);
  for (const { decl, line } of definitions) {
    out.push(encoder.decl(decl));
    out.push(line);
  }
  out.push(imports.length);
  for (const { line, col, specifier, name, alias, isReexport, feature, module, target } of imports) {
    const fields = out.reserve(9);
    fields[out.length++] = line;
    fields[out.length++] = col;
    fields[out.length++] = Number(isReexport);
    fields[out.length++] = encoder.text(specifier);
    fields[out.length++] = encoder.text(name ?? "");
    fields[out.length++] = encoder.text(alias ?? "");
    fields[out.length++] = encoder.text(feature ?? "");
    fields[out.length++] = encoder.expr(module);
    fields[out.length++] = encoder.expr(target);
  }
  for (const { kind, expr, name, offset, source } of references) {
    const line = lines.lineAt(offset);
    const fields = out.reserve(6);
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
  const encoder = new Encoder(LANGUAGES.indexOf(outline.language));
  const writeOutline = (out: Integers): void => {
    out.push(encoder.decl(outline.root));
    encoder.writeTable(out, outline.published);
  };
  try {
    return {
      outline: encoder.part(writeOutline),
      bodies: encoder.part((out) => writeBodies(encoder, out, bodies, lines)),
    };
  } finally {
    encoder.release();
  }
}
