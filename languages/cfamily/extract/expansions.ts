/**
 * What the uses of a file's own macros declare and name.
 *
 * After `#define GETTER(name) static int get_##name(void) { … }`, the line `GETTER(size)` defines `get_size`, and that is
 * a symbol there. The calls that the macro's body spells out stay the macro's, which the function uses. A name that only
 * the expansion has, or that the use passes in, is a reference at the use.
 */
import { standardType } from "../../common/syntax.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, isClassLike, type Decl, type Expr } from "../../facts/model.ts";
import { ROOT, type Node } from "../../syntax/tree.ts";
import { INTERNAL, POINTER, spelledSignature } from "../vocabulary.ts";
import { expand, type Expanded } from "../source/macros.ts";
import { after, endOf, textAt, tokensBetween, type Token } from "../source/tokens.ts";
import { Macro, PRIMITIVES, isName, isWord, macroLikeness } from "../source/words.ts";
import { namesIn, unknownArguments } from "./directives.ts";
import { publishDefinition } from "./functions.ts";
import { TYPE_NAME } from "./types.ts";
import { conditionFlags, docAt, enter, isInternal, signatureOf, type Walk } from "./walk.ts";

/** One declaration in an expansion, from its first token to the one after its last. */
interface Declared {
  readonly from: number;
  readonly name: number;
  /** The index of its `{`, `=` or `;`. */
  readonly headEnd: number;
  readonly to: number;
}

/** A file may make this many tokens by expansion. */
export const MOST_EXPANDED_TOKENS = 500_000;

function expansionOf(w: Walk, use: readonly Token[]): Expanded[] {
  const tokens = w.expansionBudget > 0 ? expand(w.macros, use) : [];
  w.expansionBudget -= tokens.length + use.length;
  return tokens;
}

const UNREAD = /^(typedef|using|template|namespace|friend|extern|operator|~|::)$/;

/** The name that a head declares, if it is a plain function's or variable's, with a type before it. */
function nameIn(tokens: readonly Token[], from: number, to: number): number | undefined {
  let i = from;
  for (; i < to && textAt(tokens, i) !== "["; i = after(tokens, i)) {
    const isQualifiedType = textAt(tokens, i) === "::" && !/^[(=;]$/.test(textAt(tokens, i + 2));
    if (UNREAD.test(textAt(tokens, i)) && !isQualifiedType) return undefined;
    const isAttribute =
      macroLikeness(textAt(tokens, i - 1)) === Macro.Attribute || /^(__|decltype)/.test(textAt(tokens, i - 1));
    if (textAt(tokens, i) === "(" && !isAttribute) break;
  }
  const before = textAt(tokens, i - 2);
  const hasType = i - 2 >= from && (isName(before) || PRIMITIVES.has(before) || /^([*&>]|const)$/.test(before));
  return hasType && isName(textAt(tokens, i - 1)) && textAt(tokens, i + 1) !== "*" ? i - 1 : undefined;
}

function declarationsIn(tokens: readonly Token[]): Declared[] {
  const all: Declared[] = [];
  for (let from = 0, to = 0; from < tokens.length; from = to) {
    let headEnd = from;
    while (!"{=;".includes(textAt(tokens, headEnd))) headEnd = after(tokens, headEnd);
    for (to = headEnd; textAt(tokens, headEnd) === "=" && !";".includes(textAt(tokens, to));) to = after(tokens, to);
    to = after(tokens, to);
    const name = nameIn(tokens, from, headEnd);
    const isRecord = name !== undefined && textAt(tokens, name + 1) === "{";
    if (name !== undefined && !isRecord) all.push({ from, name, headEnd, to });
  }
  return all;
}

/** The type before a name, if it is one word and its pointers. */
function typeBefore(w: Walk, tokens: readonly Token[], at: number): Expr {
  const text = textAt(tokens, at - 1);
  if (text === "&" || text === "const") return typeBefore(w, tokens, at - 1);
  if (text === "*") return standardType(POINTER, typeBefore(w, tokens, at - 1));
  return isName(text) && textAt(tokens, at - 2) !== "::" ? w.b.lookUp(text, TYPE_NAME | Space.Other) : E.UNKNOWN;
}

const spelled = (tokens: readonly Token[]): string =>
  tokens
    .map(({ text }, i) => (i > 0 && isWord(text) && /[\w,*&]$/.test(textAt(tokens, i - 1)) ? ` ${text}` : text))
    .join("");

/** `use` is the macro's name and arguments. Without `end`, the definition is all in the macro. */
function declare(w: Walk, use: readonly Token[], tokens: readonly Token[], declared: Declared, end?: number): Decl {
  const { b } = w;
  const { scope } = b;
  const { from, name, headEnd } = declared;
  const [start, head] = [use[0]!.start, tokens.slice(from, headEnd)];
  const [isMember, isFunction] = [isClassLike(scope), textAt(tokens, name + 1) === "("];
  const isStatic = head.some(({ text }) => text === "static");
  const isElsewhere = isFunction
    ? end === undefined && textAt(tokens, headEnd) !== "{"
    : isMember && isStatic && textAt(tokens, headEnd) !== "=";
  const isPrivate = isMember ? w.access === "private" : isStatic && !w.isHeader;
  const kind = isFunction ? (isMember ? "method" : "function") : isMember ? "field" : "variable";
  const decl = b.symbol(kind, ROOT, ROOT, {
    name: textAt(tokens, name),
    unnamed: true,
    spaces: Space.Value,
    type: typeBefore(w, tokens, name),
    flags:
      conditionFlags(w, start) |
      (isStatic ? (isMember ? Flag.Static : INTERNAL) : 0) |
      (isInternal(scope) ? INTERNAL : 0) |
      (isElsewhere ? Flag.Declaration : 0) |
      (isPrivate ? 0 : Flag.Exported),
    signature: signatureOf(spelled(head)),
    doc: docAt(w, start, endOf(use.at(-1)!)),
    visibility: isMember ? w.access : undefined,
  });
  const nameAt = Math.max(start, tokens[name]!.start);
  Object.assign(b.symbols.get(decl)!, { nameAt, start, end: end ?? endOf(use.at(-1)!) });
  if (isFunction) {
    const list = spelled(tokens.slice(name + 1, after(tokens, name + 1)));
    if (list !== "(void)") unknownArguments(tokens, name + 1).forEach(() => b.parameter("", { owner: decl }));
    spelledSignature.set(decl, list.replace("(void)", "()"));
  }
  enter(w, decl, scope);
  publishDefinition(w, decl, scope);
  return decl;
}

/** Records the names in a part of an expansion that no macro's body spells. */
function givenNames(w: Walk, use: readonly Token[], tokens: readonly Expanded[], withArguments: boolean): void {
  const { start } = use[0]!;
  const placed = tokens.map((token) => ({ ...token, start: Math.max(start, token.start) }));
  namesIn(w, placed, new Set(), "", (i) => tokens[i]!.isPasted || (withArguments && tokens[i]!.start > start));
}

const usesMacro = ({ b, macros }: Walk, { text, start }: Token): Expr =>
  b.refer(macros.get(text)!.parameters ? "macro_call" : "value", b.lookUp(text, Space.Macro), text, start);

/** Reads the use of a macro among declarations. Returns whether it declares anything. */
export function declaringUse(w: Walk, use: readonly Token[]): boolean {
  const tokens = expansionOf(w, use);
  const all = declarationsIn(tokens);
  let read = 0;
  for (const declared of all) {
    givenNames(w, use, tokens.slice(read, declared.from), true);
    w.b.crediting(declare(w, use, tokens, declared), () => {
      usesMacro(w, use[0]!);
      givenNames(w, use, tokens.slice(declared.from, declared.name), true);
      givenNames(w, use, tokens.slice(declared.name + 1, declared.to), true);
    });
    read = declared.to;
  }
  givenNames(w, use, tokens.slice(read), all.length > 0);
  return all.length > 0;
}

/** The function whose head is the use of a macro, as in `COMMAND(quit) { … }`, if the expansion names it. */
export function functionWithHead(w: Walk, from: number, body: Node): Decl | undefined {
  const { b, tree } = w;
  const use = tokensBetween(b.text, from, tree.start(body));
  const tokens = w.macros.has(textAt(use, 0)) ? expansionOf(w, use) : [];
  const last = declarationsIn(tokens).at(-1);
  if (last?.headEnd !== tokens.length || textAt(tokens, last.name + 1) !== "(") return undefined;
  const decl = declare(w, use, tokens, last, tree.end(body));
  b.crediting(decl, () => usesMacro(w, use[0]!));
  return decl;
}

/** Records the names that the use of a macro in code pastes together. */
export function pastedNames(w: Walk, use: readonly Token[]): void {
  if (w.hasPasting) givenNames(w, use, expansionOf(w, use), false);
}

/** The same for a name that the grammar has read, with its arguments if it is called. */
export function pastedAt(w: Walk, name: Node): void {
  const { b, tree } = w;
  if (!w.hasPasting || !w.macros.has(tree.text(name))) return;
  const parent = tree.parent(name)!;
  const isCalled = tree.type(parent) === "call_expression" && name === parent + 1;
  pastedNames(w, tokensBetween(b.text, tree.start(name), tree.end(isCalled ? parent : name)));
}
