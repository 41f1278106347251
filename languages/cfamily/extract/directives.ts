/** What the grammar was not shown: includes, macros, and the calls in their bodies and in hidden code. */
import * as E from "../../facts/expr.ts";
import { folderOf } from "../../facts/keys.ts";
import { Flag, Space, addMember, isClassLike, isModule, type Expr } from "../../facts/model.ts";
import { ROOT } from "../../syntax/tree.ts";
import {
  ELSEWHERE,
  FUNCTION_LIKE,
  INCLUDES,
  NAMESPACES,
  UNLIKELY,
  includePath,
  isSet,
  isSketch,
  joinPath,
  namespaceOf,
  namespacePath,
  op,
  unitKey,
} from "../vocabulary.ts";
import { stretchAt } from "../source/branches.ts";
import { Truth, numberOf } from "../source/conditions.ts";
import { definitionIn, pastes, type Definition } from "../source/macros.ts";
import { INCLUDE } from "../source/mask.ts";
import { MODULE } from "../source/modules.ts";
import { after, endOf, isDirective, pairBrackets, textAt, type Token } from "../source/tokens.ts";
import { CONTROL, isName, isWord } from "../source/words.ts";
import { useNamespace } from "./declarations.ts";
import { declaringUse, pastedNames } from "./expansions.ts";
import { givenWords, notePasting } from "./pasted.ts";
import { ANY_NAME } from "./types.ts";
import { conditionFlags, docAt, enter, noteNamePart, signatureOf, type Walk } from "./walk.ts";

function include({ b }: Walk, path: string, flags: number = 0): void {
  const decl = b.declare("import", "", { flags });
  includePath.set(decl, path);
  addMember(b.root, decl, INCLUDES);
}

/** A unit that offers a module, or a partition of one, is published under its name. Any other takes in what it names. */
function modulePathOf({ b }: Walk, { exported, keyword, name }: Record<string, string>, own: string): string {
  if (keyword === "module" && (exported || name!.includes(":"))) {
    b.publish(unitKey(name!), b.root);
    return "";
  }
  return unitKey(name!.startsWith(":") ? own + name : name!);
}

export function includes(w: Walk): void {
  const { b, tree } = w;
  let node = ROOT;
  let ownModule = "";
  for (const directive of w.masked.hidden) {
    const match = isDirective(directive) && (MODULE.exec(directive.text) ?? INCLUDE.exec(directive.text));
    if (!match) continue;
    // The grammar was shown a comment in its place.
    const isPassed = (): boolean =>
      tree.start(node) < directive.start || (tree.start(node) === directive.start && tree.type(node) !== "comment");
    while (node < tree.after(ROOT) && isPassed()) node++;
    if (node === tree.after(ROOT) || tree.start(node) !== directive.start) continue;
    const { groups: line, 1: quoted, 2: angled } = match;
    if (line?.keyword === "module") ownModule ||= line.name!.split(":")[0]!;
    const path = line ? modulePathOf(w, line, ownModule) : angled === undefined ? (quoted ?? "") : `<${angled}`;
    if (path || !line) include(w, path, conditionFlags(w, tree.start(node)));
    if (path) b.import(node, { specifier: (line?.name ?? quoted ?? angled)!, module: E.module(path, b.root) });
  }
  if (!isSketch(b.outline.path)) return;
  // Arduino joins the sketches of a folder into one file, after its own header.
  const folder = unitKey(`${folderOf(b.outline.path)}/`);
  b.publish(folder, b.root);
  for (const path of [folder, "<Arduino.h"]) include(w, path);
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
      hiddenCode(w, hidden.slice(from, w.hiddenRead));
      continue;
    }
    const directive = hidden[w.hiddenRead++]!;
    const definition = definitionIn(w.b.text, directive);
    if (definition) macro(w, directive, definition);
    else w.macros.delete(/^#\s*undef\s+(\w+)/.exec(directive.text)?.[1] ?? "");
  }
}

function hiddenCode(w: Walk, tokens: readonly Token[]): void {
  const isAmongDeclarations = isModule(w.b.scope) || isClassLike(w.b.scope);
  const declaring = new Set<number>();
  pairBrackets(tokens);
  for (let i = 0, depth = 0; i < tokens.length; i++) {
    const { text, start } = tokens[i]!;
    depth += Number("({".includes(text)) - Number(")}".includes(text));
    const macro = w.macros.get(text);
    if (!macro && textAt(tokens, i + 1) === "(") givenWords(w, text, loneArguments(tokens, i + 1));
    if (!macro) continue;
    const use = tokens.slice(i, macro.parameters ? after(tokens, i + 1) : i + 1);
    const mayDeclare = isAmongDeclarations && depth === 0 && stretchAt(w.masked.stretches, start).truth !== Truth.Never;
    if (!mayDeclare) pastedNames(w, use);
    else if (declaringUse(w, use)) {
      // A macro that is passed to another leaves no trace in the expansion.
      for (let n = 0; n < use.length; n++) if (n === 0 || !w.macros.has(use[n]!.text)) declaring.add(i + n);
    }
    i += use.length - 1;
  }
  namesIn(w, tokens, new Set(), "", (i) => !declaring.has(i));
  if (isAmongDeclarations) noteArguments(w, tokens);
}

/** A macro that stands among declarations may make names of its arguments. */
function noteArguments(w: Walk, tokens: readonly Token[]): void {
  tokens.forEach(({ text }, i) => {
    if (isName(text) && /^[(,]$/.test(textAt(tokens, i - 1)) && /^[,)]$/.test(textAt(tokens, i + 1)))
      noteNamePart(w, text);
  });
}

function macro(w: Walk, directive: Token, definition: Definition): void {
  const { b } = w;
  const { name, body, headEnd } = definition;
  const hasParameters = definition.parameters !== undefined;
  const end = body.length > 0 ? endOf(body.at(-1)!) : headEnd;
  const isShort = !hasParameters && end - directive.start < 120;
  const head = b.text.slice(directive.start, isShort ? end : headEnd);
  // Of the definitions in the branches of an `#if`, that of a plain build counts.
  if (!w.macros.has(name.text) || !(conditionFlags(w, directive.start) & (UNLIKELY | ELSEWHERE)))
    w.macros.set(name.text, definition);
  w.hasPasting ||= pastes(definition);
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
  notePasting(w, decl, definition);
  const parameters = new Set([...(definition.parameters ?? []), "__VA_ARGS__", "__VA_OPT__"]);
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

/**
 * Records the calls and the names in some tokens, or in those of them that are wanted. A macro does not expand inside
 * itself, so `self` is no macro there.
 */
export function namesIn(
  w: Walk,
  tokens: readonly Token[],
  parameters: ReadonlySet<string>,
  self: string,
  isWanted?: (index: number) => boolean,
): void {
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
    if (isWanted?.(i) === false) return void (previous = next === "(" ? E.UNKNOWN : previous);
    const named = b.refer("value", previous, text, start);
    if (next !== "(") return;
    previous = b.call(named, unknownArguments(tokens, i + 1), ROOT);
    previous.flags = conditionFlags(w, start) & ELSEWHERE;
  });
}

/** For each argument in a parenthesis, its token if it has only one. */
function loneArguments(tokens: readonly Token[], open: number): (Token | undefined)[] {
  const args: (Token | undefined)[] = [];
  for (let i = open + 1; i < tokens[open]!.partner; i = after(tokens, i)) {
    if (/^[(,]$/.test(textAt(tokens, i - 1))) args.push(/^[,)]$/.test(textAt(tokens, i + 1)) ? tokens[i] : undefined);
  }
  return args;
}

/** As many arguments as a parenthesis holds, which is often enough to tell overloads apart. */
export const unknownArguments = (tokens: readonly Token[], open: number): Expr[] =>
  loneArguments(tokens, open).map(() => E.UNKNOWN);
