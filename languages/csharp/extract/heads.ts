/** What stands at the head of a declaration: documentation, attributes, modifiers and parameters. */
import type { Visibility } from "../../../schema/vocabulary.ts";
import type { Builder, SymbolOptions } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Flag, NONE, Space, isModule, type Decl, type Expr } from "../../facts/model.ts";
import { passing } from "../../facts/notes.ts";
import { docBefore, headLine, type CommentRules } from "../../facts/text.ts";
import type { Node } from "../../syntax/tree.ts";
import * as V from "../vocabulary.ts";
import { expression } from "./expressions.ts";
import { declaredType, identifier, lastWritten, lookUp, use } from "./types.ts";

const DOC: CommentRules = { isDoc: (comment) => /^(\/\/\/|\/\*\*)/.test(comment) };
const ENTITIES: Readonly<Record<string, string>> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };

/** The words of a comment in XML. */
function plainDoc(xml: string | undefined): string | undefined {
  return xml
    ?.replace(/<(?:type)?param +name="(\w*)" *>/g, "$1: ")
    .replace(/<exception +cref="([^"]*)" *>/g, "Throws $1: ")
    .replace(/<returns>(?!<\/)/g, "Returns: ")
    .replace(/<(?:see|seealso|paramref|typeparamref) +\w+="(?:\w:)?([^"]*)" *\/>/g, "$1")
    .replace(/<\/?[a-zA-Z]+( [^<>]*)?\/?>/g, "")
    .replace(/&(lt|gt|amp|quot|apos);/g, (_, name: string) => ENTITIES[name]!)
    .replace(/\n\s*\n/g, "\n")
    .trim();
}

const MODIFIERS = new Map(
  Object.entries({
    ...{ static: Flag.Static, const: Flag.Static, async: Flag.Async, abstract: Flag.Abstract, file: V.FILE_LOCAL },
    ...{ partial: V.PARTIAL, override: V.OVERRIDE, sealed: V.SEALED, this: Flag.Receiver, out: V.OUT, ref: V.REF },
    in: V.IN,
  }),
);

const ACCESS: Readonly<Record<Visibility, number>> = {
  public: Flag.Exported,
  protected: Flag.Exported | V.PROTECTED,
  internal: V.INTERNAL,
  private: Flag.Private,
};

const childrenOfType = (b: Builder, node: Node | undefined, type: string): Node[] =>
  b.tree.children(node).filter((child) => b.tree.type(child) === type);

export const modifiersOf = (b: Builder, node: Node): string[] =>
  childrenOfType(b, node, "modifier").map((modifier) => b.tree.text(modifier));

export const flagsOf = (words: readonly string[]): number =>
  words.reduce((flags, word) => flags | (MODIFIERS.get(word) ?? 0), 0);

function visibilityOf(words: readonly string[], scope: Decl): Visibility {
  if (words.includes("protected")) return words.includes("private") ? "internal" : "protected";
  const said = words.find((word) => word === "public" || word === "internal" || word === "private");
  if (said) return said;
  if (scope.kind === "interface" || scope.kind === "enum" || scope.file.isPrelude) return "public";
  return isModule(scope) && !words.includes("file") ? "internal" : "private";
}

const attributeNodes = (b: Builder, node: Node): Node[] =>
  childrenOfType(b, node, "attribute_list").flatMap((list) => childrenOfType(b, list, "attribute"));

export type Head = SymbolOptions & { flags: number };

/** The options of a symbol. Its signature runs from after the attributes to `end`. */
export function headOf(b: Builder, node: Node, end: Node | undefined, spaces: number = Space.Value): Head {
  const { tree } = b;
  const words = modifiersOf(b, node);
  const visibility = visibilityOf(words, b.scope);
  const flags = (flagsOf(words) & ~V.REF) | ACCESS[visibility] | (words.includes("internal") ? V.INTERNAL : 0);
  if (b.outline.isPrelude) return { flags, spaces, signature: "" };
  const first = tree.tokens(node).find((token) => !/^(attribute_list|comment)$/.test(tree.type(token))) ?? node;
  const text = tree.source.slice(tree.start(first), end === undefined ? tree.end(node) : tree.start(end));
  return {
    ...{ visibility, flags, spaces, doc: plainDoc(docBefore(tree, node, DOC)) },
    signature: headLine(text.replace(/(^|\s)\/\/.*/g, "").replaceAll("asynC", "async")),
    decorators: attributeNodes(b, node).map((attribute) => `[${headLine(tree.text(attribute))}]`),
  };
}

/** A call of its class, whose reference is that of a type. */
export function attribute(b: Builder, node: Node): Expr {
  const { tree } = b;
  const name = lastWritten(b, tree.field(node, "name") ?? node);
  const whole = lookUp(b, name.object, V.withArity(`${name.name}Attribute`, name.arity), Space.Type);
  const type = use(b, name, Space.Type, (written) => V.op({ name: "attribute", whole, written }));
  const args = tree.children(tree.child(node, "attribute_argument_list")).map((arg) => {
    const key = tree.field(arg, "name");
    if (tree.has(arg, "=")) b.member(E.instance(type), key);
    const value = expression(b, tree.children(arg).at(-1));
    return key === undefined ? value : E.named(identifier(b, key), value);
  });
  return E.bareCall(type, args, true);
}

export function attributesOf(b: Builder, node: Node): readonly Expr[] {
  return b.tree.has(node, "attribute_list") ? attributeNodes(b, node).map((each) => attribute(b, each)) : NONE;
}

export interface Parameter {
  readonly decl: Decl;
  readonly name: Node;
  /** The grammar gives one with `params` no node of its own, and then this is its name. */
  readonly node: Node;
  /** Its type as it is written, which tells overloads apart. */
  readonly spelling: string;
}

/** Declares the parameters of the current function. */
export function parameters(b: Builder, list: Node | undefined): Parameter[] {
  const { tree } = b;
  const declared: Parameter[] = [];
  for (const node of tree.children(list)) {
    const isParams = tree.fieldName(node) === "name";
    if (tree.type(node) === "attribute_list")
      for (const each of childrenOfType(b, node, "attribute")) attribute(b, each);
    if (!isParams && tree.type(node) !== "parameter") continue;
    const name = isParams ? node : (tree.field(node, "name") ?? node);
    const typeNode = tree.field(isParams ? list : node, "type");
    const decorators = attributesOf(b, node);
    const words = modifiersOf(b, node);
    const isOptional = tree.has(node, "=");
    if (isOptional) expression(b, tree.children(node).at(-1));
    const byType = /^(scoped )?ref (?!readonly)/.test(tree.text(typeNode)) ? V.REF : 0;
    const mode = (flagsOf(words) | byType) & ~(words.includes("readonly") ? V.REF : 0);
    const flags = mode | (isParams ? V.PARAMS | Flag.Optional : isOptional ? Flag.Optional : 0);
    const decl = b.parameter(identifier(b, name), { type: declaredType(b, typeNode), flags });
    decl.decorators = decorators;
    if (isParams) passing.set(decl, "one by one");
    const spelling = (flags & (V.OUT | V.REF) ? "&" : "") + tree.text(typeNode).replace(/\s/g, "");
    declared.push({ decl, name, node, spelling });
  }
  return declared;
}
