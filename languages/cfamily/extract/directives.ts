/** What the grammar was not shown: includes, macros, and the calls in their bodies and in hidden code. */
import * as E from "../../facts/expr.ts";
import { Flag, Space, addMember, isClassLike, isModule, type Expr } from "../../facts/model.ts";
import { ROOT } from "../../syntax/tree.ts";
import {
  ELSEWHERE,
  FUNCTION_LIKE,
  INCLUDES,
  NAMESPACES,
  includePath,
  isSet,
  joinPath,
  namespaceOf,
  namespacePath,
  op,
} from "../vocabulary.ts";
import { numberOf } from "../source/conditions.ts";
import { INCLUDE } from "../source/mask.ts";
import { after, endOf, isDirective, pairBrackets, partsOf, textAt, type Token } from "../source/tokens.ts";
import { CONTROL, isName, isWord } from "../source/words.ts";
import { useNamespace } from "./declarations.ts";
import { ANY_NAME } from "./types.ts";
import { conditionFlags, docAt, enter, noteNamePart, signatureOf, type Walk } from "./walk.ts";

export function includes(w: Walk): void {
  const { b, tree } = w;
  let node = ROOT;
  for (const directive of w.masked.hidden) {
    const match = isDirective(directive) && INCLUDE.exec(directive.text);
    if (!match) continue;
    // The grammar was shown a comment in its place.
    const isPassed = (): boolean =>
      tree.start(node) < directive.start || (tree.start(node) === directive.start && tree.type(node) !== "comment");
    while (node < tree.after(ROOT) && isPassed()) node++;
    if (node === tree.after(ROOT) || tree.start(node) !== directive.start) continue;
    const [, quoted, angled] = match;
    const include = b.declare("import", "", { flags: conditionFlags(w, tree.start(node)) });
    const path = angled === undefined ? (quoted ?? "") : `<${angled}`;
    includePath.set(include, path);
    addMember(b.root, include, INCLUDES);
    if (path) b.import(node, { specifier: (quoted ?? angled)!, module: E.module(path, b.root) });
  }
}

const isDue = ({ masked: { hidden }, hiddenRead }: Walk, until: number): boolean =>
  hiddenRead < hidden.length && hidden[hiddenRead]!.start < until;

/** Reads the hidden tokens that lie before an offset, in the current scope. */
export function readHidden(w: Walk, until: number): void {
  const { hidden } = w.masked;
  while (isDue(w, until)) {
    const from = w.hiddenRead;
    while (isDue(w, until) && !isDirective(hidden[w.hiddenRead]!)) w.hiddenRead++;
    if (w.hiddenRead > from) {
      const tokens = hidden.slice(from, w.hiddenRead);
      namesIn(w, tokens, new Set(), "");
      if (isModule(w.b.scope) || isClassLike(w.b.scope)) noteArguments(w, tokens);
      continue;
    }
    const directive = hidden[w.hiddenRead++]!;
    if (/^#\s*define\b/.test(directive.text)) macro(w, directive);
  }
}

/** A macro that stands among declarations may make names of its arguments. */
function noteArguments(w: Walk, tokens: readonly Token[]): void {
  tokens.forEach(({ text }, i) => {
    if (isName(text) && /^[(,]$/.test(textAt(tokens, i - 1)) && /^[,)]$/.test(textAt(tokens, i + 1)))
      noteNamePart(w, text);
  });
}

function macro(w: Walk, directive: Token): void {
  const { b } = w;
  const parts = partsOf(b.text, directive);
  const name = parts[1];
  if (!name || !isWord(name.text)) return;
  const hasParameters = textAt(parts, 2) === "(" && parts[2]!.start === endOf(name);
  const bodyFrom = hasParameters ? parts.findIndex(({ text }) => text === ")") + 1 || parts.length : 2;
  const body = parts.slice(bodyFrom);
  const end = endOf(parts.at(-1)!);
  const isShort = !hasParameters && end - directive.start < 120;
  const head = b.text.slice(directive.start, isShort ? end : endOf(parts[bodyFrom - 1]!));
  const decl = b.symbol("macro", ROOT, ROOT, {
    name: name.text,
    owner: b.root,
    unnamed: true,
    spaces: Space.Macro,
    flags: conditionFlags(w, directive.start) | (hasParameters ? FUNCTION_LIKE : 0) | (w.isHeader ? Flag.Exported : 0),
    signature: signatureOf(head.replace(/\\\n/g, " ")),
    doc: docAt(w, directive.start, end),
  });
  Object.assign(b.symbols.get(decl)!, { nameAt: name.start, start: directive.start, end });
  enter(w, decl, b.root);
  const parameters = new Set([...parts.slice(2, bodyFrom).map(({ text }) => text), "__VA_ARGS__", "__VA_OPT__"]);
  b.crediting(decl, () => namesIn(w, body, parameters, name.text));
  if (!hasParameters && (body.length === 0 || (body.length === 1 && numberOf(textAt(body, 0))))) isSet.set(decl, true);
  if (w.isCpp && !hasParameters && body.at(-1)?.text === "{")
    openedNamespaces(w, body.map(({ text }) => text).join(" "));
}

/**
 * What is declared after a macro that opens namespaces seems to be global, so the innermost is given all global names.
 * Where the macro is a source file's own, that file's code is taken to see them too.
 */
function openedNamespaces(w: Walk, body: string): void {
  if (!body.startsWith("namespace ")) return;
  const names = [...body.matchAll(/(?<!inline )namespace ([\w: ]+) \{/g)].flatMap((match) => match[1]!.split(" :: "));
  let scope = w.b.root;
  for (const name of names) {
    const path = joinPath(namespaceOf(scope), name);
    scope = w.b.declare("namespace", name, { owner: scope, unnamed: true });
    namespacePath.set(scope, path);
    addMember(w.b.root, scope, NAMESPACES);
    if (!w.isHeader) useNamespace(w, w.b.root, "", `::${path}`);
  }
  if (names.length > 0) useNamespace(w, scope, "", "::");
}

/** Records the calls and the names in some tokens. A macro does not expand inside itself, so `self` is no macro there. */
function namesIn(w: Walk, tokens: readonly Token[], parameters: ReadonlySet<string>, self: string): void {
  const { b } = w;
  pairBrackets(tokens);
  /** The names that the tokens themselves declare. */
  const locals = new Set<string>();
  let previous: Expr = E.UNKNOWN;
  tokens.forEach(({ text, start }, i) => {
    if (!isName(text)) return;
    const before = textAt(tokens, i - 1);
    const next = textAt(tokens, i + 1);
    const isTag = before === "struct" || before === "union" || before === "enum";
    if (isWord(before) && !CONTROL.has(before) && !isTag && !parameters.has(before) && next !== "::") locals.add(text);
    if (self && next === "(" && locals.has(text) && !parameters.has(text)) noteNamePart(w, text);
    if (parameters.has(text) || locals.has(text) || before.startsWith("#") || next === "##") {
      previous = E.UNKNOWN;
      return;
    }
    if (before === "." || before === "->") previous = E.member(previous, text, Space.Value);
    else if (before === "::") {
      const owner = textAt(tokens, i - 2);
      if (!isName(owner)) previous = owner === ">" ? E.UNKNOWN : op({ name: "::", file: b.root });
      previous = E.member(previous, text, ANY_NAME);
    } else previous = b.lookUp(text, isTag ? Space.Other : text === self ? Space.Value : ANY_NAME);
    const named = b.refer("value", previous, text, start);
    if (next !== "(") return;
    previous = b.call(named, unknownArguments(tokens, i + 1), ROOT);
    previous.flags = conditionFlags(w, start) & ELSEWHERE;
  });
}

/** As many arguments as a parenthesis holds, which is often enough to tell overloads apart. */
function unknownArguments(tokens: readonly Token[], open: number): Expr[] {
  const args: Expr[] = [];
  for (let i = open + 1; i < tokens[open]!.partner; i = after(tokens, i)) {
    if (i === open + 1 || textAt(tokens, i) === ",") args.push(E.UNKNOWN);
  }
  return args;
}
