/** The state of one file's extraction, and the one way to make a symbol in it. */
import type { FunctionVariables } from "../../common/function-values.ts";
import type { SymbolKind, Visibility } from "../../../schema/vocabulary.ts";
import type { Builder, SymbolOptions } from "../../facts/builder.ts";
import { Flag, addMember, enclosing, has, isClassLike, isModule, type Decl } from "../../facts/model.ts";
import { commentText, headLine } from "../../facts/text.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import {
  CONDITIONAL,
  ELSEWHERE,
  INTERNAL,
  NAME_PARTS,
  SWITCH,
  UNLIKELY,
  headerKey,
  isSet,
  joinPath,
  namespaceOf,
} from "../vocabulary.ts";
import { stretchAt } from "../source/branches.ts";
import { Truth } from "../source/conditions.ts";
import type { Definition } from "../source/macros.ts";
import type { Masked } from "../source/mask.ts";
import { COMMENTS } from "../source/tokens.ts";

export interface Walk {
  readonly b: Builder;
  readonly tree: Tree;
  readonly masked: Masked;
  readonly isCpp: boolean;
  readonly isHeader: boolean;
  /** The names that this file shows to be namespaces. Any other qualifier of a definition is taken for a class. */
  readonly namespaces: Set<string>;
  /** The words that `noteNamePart` has noted. */
  readonly nameParts: Set<string>;
  readonly variables: FunctionVariables;
  /** The file's own macros, as they are defined at this point. */
  readonly macros: Map<string, Definition>;
  /** Whether any of them pastes names together. */
  hasPasting: boolean;
  /** How many more tokens their expansions may have. */
  expansionBudget: number;
  /** How many of the hidden tokens have been read. */
  hiddenRead: number;
  access: Visibility;
  isExternC: boolean;
}

/** The `template <…>` lists before a declaration, outermost first, and the node at which they begin. */
export interface Templates {
  readonly lists: readonly Node[];
  readonly outer: Node | undefined;
}

export const NO_TEMPLATES: Templates = { lists: [], outer: undefined };

export function conditionFlags({ masked }: Walk, offset: number): number {
  const { truth } = stretchAt(masked.stretches, offset);
  if (truth >= Truth.Here) return 0;
  return CONDITIONAL | (truth === Truth.Unlikely ? UNLIKELY : truth < 0 ? ELSEWHERE : 0);
}

/** Notes the macro that decides whether a definition is compiled, since a header may set it. */
export function noteSwitch({ b, masked }: Walk, decl: Decl, offset: number): void {
  const { needs } = stretchAt(masked.stretches, offset);
  if (!needs || !has(decl, CONDITIONAL) || has(decl, Flag.Declaration | ELSEWHERE)) return;
  const need = b.declare("import", needs.name, { owner: decl, unnamed: true });
  isSet.set(need, needs.isSet);
  addMember(decl, need, SWITCH);
}

const textOfComments = (comments: string): string =>
  (comments.match(COMMENTS) ?? []).map(commentText).join("\n").trim();

/** The comments above `start`, or else one that follows a one-line definition on its line. */
export function docAt({ b, masked }: Walk, start: number, end: number): string | undefined {
  const above = masked.docs.get(start);
  if (above !== undefined) return textOfComments(b.text.slice(above, start));
  const trailing = /^[ \t,;]*(\/\/.*|\/\*[^]*?\*\/)/.exec(b.text.slice(end, end + 400))?.[1];
  return trailing && b.lines.lineAt(start) === b.lines.lineAt(end) ? commentText(trailing) : undefined;
}

export const signatureOf = (text: string): string =>
  headLine(text.includes("/") ? text.slice(0, 4000).replace(COMMENTS, " ") : text);

/** Lets a declaration be found by its name in a namespace or a class. */
export function enter({ b, isHeader }: Walk, decl: Decl, scope: Decl, name: string = decl.name): void {
  if (!isModule(scope)) {
    if (isClassLike(scope) || scope.kind === "object") addMember(scope, decl, name);
    else b.locals.declare(scope, decl, name);
    return;
  }
  const path = joinPath(namespaceOf(scope), name);
  if (isHeader) b.publish(headerKey(path), decl);
  else addMember(b.root, decl, path);
}

/** Notes a word that a macro is given among declarations, or that it declares itself. */
export function noteNamePart({ b, nameParts }: Walk, word: string): void {
  if (nameParts.has(word)) return;
  nameParts.add(word);
  addMember(b.root, b.declare("import", word, { owner: b.root, unnamed: true }), NAME_PARTS);
}

export const isInternal = (scope: Decl): boolean => enclosing(scope, (each) => has(each, INTERNAL)) !== undefined;

/**
 * Makes a symbol that nothing can find until it is entered. `node` is its whole declaration; the macros and attributes
 * that were masked before it count as a part of it.
 */
export function define(w: Walk, kind: SymbolKind, nameNode: Node, node: Node, options: SymbolOptions): Decl {
  const { b, tree, masked } = w;
  const first = tree.start(options.outer ?? node);
  const start = masked.prefixes.get(first) ?? first;
  const owner = options.owner ?? b.scope;
  const isMember = isClassLike(owner) && owner.kind !== "enum";
  let flags = (options.flags ?? 0) | conditionFlags(w, tree.start(nameNode));
  const isLinked =
    w.isHeader || kind === "function" || kind === "namespace" || options.qualifier !== undefined || kind === "variable";
  if (isMember ? w.access !== "private" : (isLinked || owner.kind === "enum") && (w.isHeader || !(flags & INTERNAL)))
    flags |= Flag.Exported;
  const headEnd = options.body === undefined ? tree.end(node) : tree.start(options.body);
  options.flags = flags;
  options.unnamed = true;
  options.signature ??= signatureOf(b.text.slice(start, Math.min(headEnd, start + 4000)));
  const decl = b.symbol(kind, nameNode, node, options);
  const symbol = b.symbols.get(decl)!;
  symbol.start = start;
  symbol.doc = docAt(w, start, tree.end(node));
  if (isMember) symbol.visibility = w.access;
  if (start < first) symbol.decorators = [signatureOf(b.text.slice(start, first))];
  return decl;
}

/** Whether a declaration has a keyword among its specifiers. */
export function hasSpecifier(tree: Tree, node: Node, keyword: string): boolean {
  for (let child = node + 1, end = tree.after(node); child < end; child = tree.after(child)) {
    const type = tree.type(child);
    // Only declarators follow a comma. Reading on would make a long list of them cost quadratic time.
    if (type === ",") break;
    if (type === keyword) return true;
    if (child + 1 < end && tree.type(child + 1) === keyword && /_(specifier|qualifier)$/.test(type)) return true;
  }
  return false;
}
