/** The types that JSDoc comments give to JavaScript. */
import * as E from "../../facts/expr.ts";
import { Flag, Space, addMember, type Decl, type Expr } from "../../facts/model.ts";
import { commentText, headLine } from "../../facts/text.ts";
import { ROOT, type Node } from "../../syntax/tree.ts";
import { exportName, op } from "../vocabulary.ts";
import { readType } from "./jsdoc-types.ts";
import type { Walk } from "./walk.ts";

interface Tag {
  readonly word: string;
  /** What stands between braces. */
  readonly type: string | undefined;
  readonly name: string;
  /** All that follows the type. */
  readonly rest: string;
}

function tagIn(text: string): Tag {
  const [head, word] = /^(\w*)\s*/.exec(text)!;
  let end = head.length;
  if (text[end] === "{" && word !== "import")
    for (let depth = 0; end < text.length && (end === head.length || depth > 0); end++)
      depth += Number(text[end] === "{") - Number(text[end] === "}");
  const rest = text.slice(end).trim();
  const type = end > head.length ? text.slice(head.length + 1, end - 1) : undefined;
  return { word: word!, type, rest, name: /^\[?([\p{ID_Continue}$.]*)/u.exec(rest)![1]! };
}

const tagsOf = (doc: string | undefined): Tag[] =>
  doc?.includes("@")
    ? doc
        .split(/(?:^|\s)@/)
        .slice(1)
        .map(tagIn)
    : [];

function typeOfTag(w: Walk, tags: readonly Tag[], words: RegExp): Expr | undefined {
  const text = tags.find(({ word }) => words.test(word))?.type;
  const type = text === undefined ? E.UNKNOWN : readType(w, text);
  // A comment that says `{Object}` must not hide what the code shows.
  return type === E.UNKNOWN ? undefined : type;
}

/** The type that `@type` gives to a variable or property. */
export const commentType = (w: Walk, doc: string | undefined): Expr | undefined =>
  w.isJavaScript && doc?.includes("@type") ? typeOfTag(w, tagsOf(doc), /^type$/) : undefined;

/** The type that a comment right before a parenthesis casts to. */
export function commentCast(w: Walk, node: Node): Expr | undefined {
  const { text } = w.b;
  let end = w.tree.start(node);
  while (end > 0 && text[end - 1]! <= " ") end--;
  if (!text.endsWith("*/", end)) return undefined;
  return commentType(w, commentText(text.slice(text.lastIndexOf("/*", end - 3), end)));
}

function declareTemplates(w: Walk, tags: readonly Tag[]): void {
  for (const { type, rest } of tags.filter(({ word }) => word === "template")) {
    const names = /^\[?([\w$]+(?:\s*,\s*[\w$]+)*)/.exec(rest)?.[1]?.split(/\s*,\s*/) ?? [];
    for (const name of names) w.b.typeParameter(name).bases = type === undefined ? [] : [readType(w, type)];
  }
}

const PARAMETER = /^(param|arg|argument)$/;
const RETURNS = /^returns?$/;

/** An object whose properties are listed by tags of their own. */
function objectOf(w: Walk, properties: readonly Tag[], prefix: string): Expr {
  const owner = w.b.declare("object", "");
  for (const { name, type = "" } of properties)
    w.b.declare("field", name.slice(prefix.length), { owner, spaces: Space.Value, type: readType(w, type) });
  return E.decl(owner);
}

export interface CommentSignature {
  /** A parameter that is a pattern has no name, and goes by its position. */
  typeOfParameter(name: string, position: number): Expr | undefined;
  readonly returns: Expr | undefined;
}

/** Reads the comment of the function that is the current scope. */
export function commentSignature(w: Walk, fn: Decl, doc: string | undefined): CommentSignature | undefined {
  const tags = tagsOf(doc);
  if (tags.length === 0 || tags.some(startsDeclaration)) return undefined;
  declareTemplates(w, tags);
  const [receiver, whole] = [typeOfTag(w, tags, /^this$/), fn.context ? undefined : typeOfTag(w, tags, /^type$/)];
  if (receiver) w.receiver = { value: E.instance(receiver), place: undefined };
  if (whole) fn.context = E.instance(whole);
  const parameters = tags.filter(({ word }) => PARAMETER.test(word));
  const outermost = parameters.filter((each) => !each.name.includes("."));
  return {
    typeOfParameter(name, position) {
      const tag = name === "" ? outermost[position] : outermost.find((each) => each.name === name);
      if (!tag) return undefined;
      const properties = parameters.filter((each) => each.name.startsWith(`${tag.name}.`));
      return properties.length > 0 ? objectOf(w, properties, `${tag.name}.`) : typeOfTag(w, [tag], PARAMETER);
    },
    returns: typeOfTag(w, tags, RETURNS),
  };
}

/** Reads the comment of the class that is the current scope. */
export function commentHeritage(w: Walk, decl: Decl, doc: string | undefined): void {
  const tags = tagsOf(doc);
  declareTemplates(w, tags);
  const base = typeOfTag(w, tags, /^(extends|augments)$/);
  const contracts = tags.flatMap((tag) => typeOfTag(w, [tag], /^implements$/) ?? []);
  const addsArguments = base !== undefined && E.operandsOf(base)[0]?.kind === "generic";
  decl.bases = [...(addsArguments ? [base] : decl.bases), ...contracts.map((type) => op({ name: "implements", type }))];
}

const startsDeclaration = ({ word }: Tag): boolean => word === "typedef" || word === "callback";

function callbackOf(w: Walk, tags: readonly Tag[]): Expr {
  const { b } = w;
  const fn = b.declare("lambda", "", { type: typeOfTag(w, tags, RETURNS) });
  for (const { type = "" } of tags.filter(({ word }) => PARAMETER.test(word)))
    b.parameter("", { owner: fn, flags: Flag.Optional, type: readType(w, type) });
  return E.decl(fn);
}

/** A name that follows the word of a tag, or a type in braces. */
const TAGGED_NAME = /(@\w+|\})[\s*]*([\p{ID_Continue}$.]+)/gu;

function offsetOfName(comment: string, { word, name }: Tag): number {
  for (const { 0: whole, 1: before, 2: written, index } of comment.matchAll(TAGGED_NAME))
    if (written === name && (before === "}" || before === `@${word}`)) return index + whole.length - name.length;
  return 0;
}

/** A `@typedef` or `@callback`, with the tags that follow it. Its file exports it. */
function declareType(w: Walk, comment: Node, tag: Tag, details: readonly Tag[], all: readonly Tag[]): void {
  const { b, tree } = w;
  if (/^\s*import\([^)]*\)[\w$.]*\s*$/.test(tag.type ?? "") && !all.some(({ word }) => word === "template")) {
    const value = E.operandsOf(readType(w, tag.type!))[0];
    return addMember(b.root, b.declare("import", tag.name, { value, spaces: Space.Type }), exportName(tag.name));
  }
  const text = tree.text(comment);
  const decl = b.symbol("type", comment, comment, {
    name: tag.name,
    spaces: Space.Type,
    flags: Flag.Exported,
    signature: headLine(`@${tag.word} ${tag.type === undefined ? "" : `{${tag.type}} `}${tag.name}`),
    doc: commentText(text),
  });
  b.symbols.get(decl)!.nameAt += offsetOfName(text, tag);
  addMember(b.root, decl, exportName(tag.name));
  const properties = details.filter(({ word }) => word === "property" || word === "prop");
  decl.type = b.within(decl, () => {
    declareTemplates(w, all);
    if (tag.word === "callback") return callbackOf(w, details);
    return properties.length > 0 ? objectOf(w, properties, "") : readType(w, tag.type ?? "");
  });
}

/** `@import A, { B as C } from "m"`. */
function declareImports({ b }: Walk, comment: Node, { rest }: Tag): void {
  const [, clause = "", specifier] = /^([^"']*)\bfrom\s*["']([^"']+)/.exec(rest) ?? [];
  if (specifier === undefined) return;
  const module = E.module(specifier, b.root);
  for (const { 1: written, 2: alias = written!, index } of clause.matchAll(/([\w$]+|\*)(?:\s+as\s+([\w$]+))?/g)) {
    const name = written === "*" || clause.lastIndexOf("{", index) >= 0 ? written! : "default";
    const target = name === "*" ? undefined : E.member(module, name);
    b.import(comment, { specifier, module, name, alias, target, isTypeOnly: true });
    b.declare("import", alias, { value: target ?? module });
  }
}

const DECLARES = /@(typedef|callback|import)\s/;

/** Declares the types and imports that stand in comments, for the whole file. */
export function commentDeclarations(w: Walk): void {
  const { tree } = w;
  if (!DECLARES.test(tree.source)) return;
  for (let node = ROOT, end = tree.after(ROOT); node < end; node++) {
    const text = tree.type(node) === "comment" ? tree.text(node) : "";
    if (!text.startsWith("/**") || !DECLARES.test(text)) continue;
    const tags = tagsOf(commentText(text));
    tags.forEach((tag, i) => {
      if (tag.word === "import") declareImports(w, node, tag);
      if (!startsDeclaration(tag) || tag.name === "") return;
      const next = tags.findIndex((other, j) => j > i && startsDeclaration(other));
      declareType(w, node, tag, tags.slice(i + 1, next < 0 ? undefined : next), tags);
    });
  }
}
