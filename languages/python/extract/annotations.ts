/** Type annotations, written out or quoted. */
import * as E from "../../facts/expr.ts";
import { Space, enclosing, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { expression } from "./expressions.ts";
import { op } from "../vocabulary.ts";
import type { Walk } from "./walk.ts";

const TOKEN = /[\p{L}_][\p{L}\p{N}_]*|\.\.\.|#.*|\S/gu;
const MOST_LENGTH = 2000;

/** Reads an annotation from its text, which treats a forward reference in quotes like any other type. */
class AnnotationReader {
  private readonly tokens: { text: string; offset: number }[];
  private at = 0;

  constructor(
    private readonly w: Walk,
    node: Node,
    /** The calls in it, by their offsets. */
    private readonly calls: ReadonlyMap<number, Expr>,
  ) {
    const start = w.tree.start(node);
    this.tokens = [...w.tree.text(node).matchAll(TOKEN)]
      .filter(([text]) => !/^["'#()*\\]/.test(text))
      .map((match) => ({ text: match[0], offset: start + match.index }));
  }

  private take(text: string): boolean {
    const matches = this.tokens[this.at]?.text === text;
    if (matches) this.at++;
    return matches;
  }

  union(): Expr {
    const options = [this.primary()];
    while (this.take("|")) options.push(this.primary());
    return E.union(options);
  }

  /** The types up to the closing bracket. */
  private list(): Expr[] {
    const items: Expr[] = [];
    while (this.at < this.tokens.length && !this.take("]")) if (!this.take(",")) items.push(this.union());
    return items;
  }

  private skipToClosingBracket(): void {
    for (let depth = 1; depth > 0 && this.at < this.tokens.length; this.at++) {
      depth += Number(this.tokens[this.at]!.text === "[") - Number(this.tokens[this.at]!.text === "]");
    }
  }

  private primary(): Expr {
    const { b } = this.w;
    if (this.take("[")) return E.tuple(this.list());
    let token = this.tokens[this.at++];
    if (token?.text === "...") return E.builtin("ellipsis");
    if (!token || token.text === "None" || !/^[\p{L}_]/u.test(token.text)) return E.UNKNOWN;
    let type = b.refer("type", b.lookUp(token.text), token.text, token.offset);
    while (this.take(".") && this.tokens[this.at]) {
      token = this.tokens[this.at++]!;
      type = b.refer("type", E.member(type, token.text, Space.Value), token.text, token.offset);
    }
    if (token.text === "Any") return E.UNKNOWN;
    if (token.text === "Self") {
      const owner = enclosing(b.scope, (scope) => scope.kind === "class");
      return owner ? E.self(owner) : type;
    }
    return this.take("[") ? this.subscripted(token.text, type) : type;
  }

  private subscripted(name: string, base: Expr): Expr {
    if (name === "Literal" || name === "Annotated") {
      const type = name === "Annotated" ? this.union() : E.UNKNOWN;
      const first = this.at;
      this.skipToClosingBracket();
      const extras = this.tokens.slice(first, this.at).flatMap(({ offset }) => this.calls.get(offset) ?? []);
      return extras.length > 0 ? op({ name: "annotated", type, extras }) : type;
    }
    const args = this.list();
    if (name !== "Callable") return op({ name: "subscript", base, indices: args });
    const { b } = this.w;
    const signature = b.declare("lambda", "", { type: args[1] ?? E.UNKNOWN });
    for (const type of args[0]?.kind === "tuple" ? args[0].items : []) b.parameter("", { type, owner: signature });
    return E.decl(signature);
  }
}

export function annotation(w: Walk, node: Node): Expr {
  const { tree } = w;
  const inner = tree.type(node) === "type" ? tree.first(node) : node;
  if (inner === undefined || tree.type(inner) === "none" || tree.end(node) - tree.start(node) > MOST_LENGTH)
    return E.UNKNOWN;
  if (tree.type(inner) === "call") return expression(w, inner);
  // `Annotated[int, Depends(f)]` holds calls, which are call sites like any other.
  const calls = new Map<number, Expr>();
  for (let part = inner + 1; part < tree.after(inner); part++) {
    if (tree.type(part) !== "call") continue;
    calls.set(tree.start(part), expression(w, part));
    part = tree.after(part) - 1;
  }
  return new AnnotationReader(w, inner, calls).union();
}
