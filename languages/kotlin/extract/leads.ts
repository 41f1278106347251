/** What the documentation, annotations and modifiers of a declaration say. */
import { bisect } from "../../../schema/bisect.ts";
import type { SymbolKind, Visibility } from "../../../schema/vocabulary.ts";
import type { SymbolOptions } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Flag, NONE, Space, type Decl, type Expr } from "../../facts/model.ts";
import { commentText, headLine } from "../../facts/text.ts";
import { METHODS } from "../../java/vocabulary.ts";
import type { Node } from "../../syntax/tree.ts";
import type { Annotation, Lead } from "../source/leads.ts";
import { ACTUAL, DATA, EXPECT, INNER, JVM_ONLY, OPERATOR, OVERRIDE } from "../vocabulary.ts";
import { argumentsIn } from "./calls.ts";
import { typeNamed } from "./types.ts";
import { inAside, nameAt, type Walk } from "./walk.ts";

export const leadOf = (w: Walk, node: Node): Lead | undefined => w.source.leads.get(w.b.tree.start(node));

export const hasModifier = (w: Walk, node: Node, word: string): boolean =>
  leadOf(w, node)?.modifiers.includes(word) ?? false;

/** As they are written. */
export const annotationTexts = (w: Walk, node: Node): string[] =>
  (leadOf(w, node)?.annotations ?? NONE).map(({ start, end }) => headLine(w.b.text.slice(start, end)));

function annotationType(w: Walk, node: Node | undefined): Expr {
  const { tree } = w.b;
  if (tree.type(node) === "identifier") return typeNamed(w, node!);
  if (tree.type(node) !== "navigation_expression") return E.UNKNOWN;
  return typeNamed(w, tree.children(node).at(-1)!, annotationType(w, tree.first(node)));
}

/** In Java's form: a name, or a call of one, whose arguments are `named` but for a lone value. */
export function annotation(w: Walk, written: Annotation): Expr {
  const { b } = w;
  w.unread.delete(written);
  const read = (node: Node): Expr => {
    const { tree } = b;
    if (tree.type(node) !== "call_expression") return annotationType(w, node);
    const [type, list] = [annotationType(w, tree.first(node)), tree.child(node, "value_arguments")];
    for (const arg of tree.children(list)) {
      const name = tree.has(arg, "=") ? nameAt(w, arg) : "value";
      b.use(E.member(E.instance(type), name, Space.Value | METHODS), arg, Space.Value, name);
    }
    const args = argumentsIn(w, list);
    const plain = args.filter(({ kind }) => kind !== "named");
    return E.bareCall(type, plain.length > 1 ? [E.tuple(plain), ...args.slice(plain.length)] : args, false);
  };
  return inAside(w, written.nameAt, read) ?? E.UNKNOWN;
}

export const annotationsOf = (w: Walk, node: Node): readonly Expr[] =>
  leadOf(w, node)?.annotations.map((each) => annotation(w, each)) ?? NONE;

const FLAGS: Readonly<Record<string, number>> = {
  suspend: Flag.Async,
  override: OVERRIDE,
  operator: OPERATOR,
  inner: INNER,
  data: DATA,
  expect: EXPECT,
  actual: ACTUAL,
  private: Flag.Private,
};

function withoutComments({ b, source: { comments } }: Walk, start: number, end: number): string {
  let [text, from] = ["", start];
  for (let at = bisect(comments.length, (i) => comments[i]![0] < start); (comments[at]?.[0] ?? end) < end; at++) {
    text += b.text.slice(from, comments[at]![0]);
    from = comments[at]![1];
  }
  return text + b.text.slice(from, end);
}

const isVisibility = (word: string): word is Visibility => /^(public|protected|internal|private)$/.test(word);

/** Declares a symbol with what its lead says. The signature runs from its modifiers to `options.body`. */
export function symbol(w: Walk, kind: SymbolKind, name: Node, node: Node, options: SymbolOptions): Decl {
  const { b } = w;
  const { tree } = b;
  const lead = leadOf(w, node);
  const modifiers = lead?.modifiers ?? [];
  const decorators = annotationTexts(w, node);
  const visibility = modifiers.find(isVisibility) ?? "public";
  const head = withoutComments(
    w,
    tree.start(node),
    options.body === undefined ? tree.end(node) : tree.start(options.body),
  );
  const isHidden = decorators.some((text) => /^@Deprecated\b.*\bHIDDEN\b/.test(text));
  const decl = b.symbol(kind, name, node, {
    name: nameAt(w, name),
    signature: headLine([...modifiers, head].join(" ")),
    doc: lead?.doc && commentText(lead.doc),
    visibility,
    decorators,
    ...options,
    flags:
      modifiers.reduce((flags, word) => flags | (FLAGS[word] ?? 0), options.flags ?? 0) |
      (visibility === "public" || visibility === "protected" ? Flag.Exported : 0) |
      (isHidden ? JVM_ONLY : 0),
  });
  if (lead && (modifiers.length > 0 || decorators.length > 0)) b.symbols.get(decl)!.start = lead.start;
  decl.decorators = b.crediting(decl, () => annotationsOf(w, node));
  return decl;
}
