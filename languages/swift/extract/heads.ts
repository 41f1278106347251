/** What the attributes, modifiers and comments before a declaration say. */
import type { SymbolKind, Visibility } from "../../../schema/vocabulary.ts";
import type { Builder, SymbolOptions } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, has, isTypeBody, type Decl, type Expr } from "../../facts/model.ts";
import { docBefore, headLine, type CommentRules } from "../../facts/text.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { DISFAVOURED, IMPLICITLY_USED, OVERRIDE, PACKAGE_WIDE, UNAVAILABLE } from "../vocabulary.ts";
import { addedKey, extensionKey, globalKey, isOperator } from "../vocabulary.ts";
import { called, labelled } from "./chains.ts";
import { expression } from "./expressions.ts";
import { splitAtCommas } from "./statements.ts";
import { dottedType } from "./types.ts";

const ACCESS = Flag.Exported | Flag.Private | PACKAGE_WIDE;

const FLAGS_OF_WORD: Readonly<Record<string, number>> = {
  open: Flag.Exported,
  public: Flag.Exported,
  package: PACKAGE_WIDE,
  private: Flag.Private,
  fileprivate: Flag.Private,
  static: Flag.Static,
  class: Flag.Static,
  override: OVERRIDE,
};

/** The attributes by which something is found at run time. */
const FOUND_AT_RUN_TIME =
  /^@(main|(UI|NS)ApplicationMain|objc|IB\w+|NSManaged|GKInspectable|_cdecl|_silgen_name|_dynamicReplacement)\b/;

const DOCUMENTATION: CommentRules = { isDoc: (comment) => comment.startsWith("///") || comment.startsWith("/**") };

export interface Head extends SymbolOptions {
  flags: number;
  readonly decorators: readonly string[];
  readonly attributes: readonly Node[];
}

/** The signature runs from after the attributes to the start of `body`. */
export function headOf(b: Builder, node: Node, body: Node | undefined, spaces: number): Head {
  const { tree, scope } = b;
  const list = tree.child(node, "modifiers");
  const parts = [...tree.children(list), ...tree.children(node)];
  const attributes = parts.filter(
    (part) => tree.type(part) === "attribute" && (tree.parent(part) === list || leads(tree, part)),
  );
  const decorators = attributes.map((each) => headLine(b.text.slice(tree.start(each), tree.end(each))));
  const words = tree.children(list).flatMap((each) => (tree.type(each) === "attribute" ? [] : tree.text(each)));
  let flags = words.reduce((all, word) => all | (FLAGS_OF_WORD[word] ?? 0), 0);
  if (tree.has(node, "class") && tree.type(node) !== "class_declaration") flags |= Flag.Static;
  const inherits = scope.kind === "impl" || scope.kind === "interface" || tree.type(node) === "enum_entry";
  if (inherits && !(flags & ACCESS) && !words.includes("internal")) flags |= scope.flags & ACCESS;
  for (const text of decorators) {
    if (/^@available\(\*, unavailable/.test(text)) flags |= UNAVAILABLE;
    if (text === "@_disfavoredOverload") flags |= DISFAVOURED;
    if (FOUND_AT_RUN_TIME.test(text)) flags |= IMPLICITLY_USED;
  }
  const visibility: Visibility = flags & Flag.Exported ? "public" : flags & Flag.Private ? "private" : "internal";
  const from =
    list !== undefined ? tree.end(list) : attributes.length > 0 ? tree.end(attributes.at(-1)!) : tree.start(node);
  const rest = b.text.slice(from, body === undefined ? tree.end(node) : tree.start(body)).trim();
  const signature = headLine([...words, rest].join(" "));
  return { flags, spaces, visibility, signature, decorators, attributes, doc: docBefore(tree, node, DOCUMENTATION) };
}

/** Whether only attributes stand before a node. */
function leads(tree: Tree, node: Node): boolean {
  const before = tree.previous(node);
  return before === undefined || (tree.type(before) === "attribute" && leads(tree, before));
}

/** Declares a symbol, and lets other files find it. */
export function define(b: Builder, kind: SymbolKind, name: Node, node: Node, head: SymbolOptions): Decl {
  const { scope } = b;
  const isLocal = scope !== b.root && !isTypeBody(scope);
  const flags = isLocal ? (head.flags! & ~ACCESS) | Flag.Hoisted : head.flags!;
  const decl = b.symbol(kind, name, node, { ...head, flags, ...(isLocal && { visibility: "private" }) });
  if (b.outline.isPrelude) decl.flags |= Flag.Exported;
  if (b.outline.isPrelude && scope.kind !== "impl") return decl;
  if (scope === b.root && !has(decl, Flag.Private)) b.publish(globalKey(decl.name), decl);
  if (scope.kind === "impl") publishOnce(b, extensionKey(scope.name.split(".").at(-1)!, decl.name), scope);
  if (scope.kind === "impl" || isOperator(decl.name)) publishOnce(b, addedKey(decl.name), b.root);
  return decl;
}

export function publishOnce(b: Builder, key: string, decl: Decl): void {
  if (b.outline.published.get(key)?.at(-1) !== decl) b.publish(key, decl);
}

/**
 * An attribute as a name or a call of one. The language's own are in lower case, and name nothing. On a property it is
 * a wrapper, whose initialiser takes the property's value too.
 */
export function attribute(b: Builder, node: Node, isWrapper: boolean = false): Expr {
  const { tree } = b;
  const written = tree.first(node);
  if (/^_*[a-z]/.test(tree.text(written))) return E.builtin(tree.text(written));
  const type = dottedType(b, tree.children(written), Space.Type | Space.Macro);
  const tokens = tree.tokens(node);
  const open = tokens.findIndex((token) => tree.type(token) === "(");
  if (open < 0 && !isWrapper) return type;
  const args = splitAtCommas(tree, open < 0 ? [] : tokens.slice(open + 1, -1)).map((run) =>
    tree.type(run[1]) === ":" ? labelled(b, run[0], expression(b, run[2])) : expression(b, run[0]),
  );
  return called(b, type, args, node, { form: "wrapper" });
}

export function annotate(b: Builder, decl: Decl, { attributes }: Head, isWrapper: boolean = false): void {
  if (attributes.length > 0)
    decl.decorators = b.crediting(decl, () => attributes.map((each) => attribute(b, each, isWrapper)));
}
